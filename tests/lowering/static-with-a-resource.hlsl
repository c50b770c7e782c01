// RUN: shale compile -T cs_6_0 %s | FileCheck %s
// RUN: shale compile -T cs_6_0 %s -O0 | FileCheck %s

// The numbers of a static start as zero, also beside a resource.
// CHECK: OpStore {{%.+}} %uint_7

struct Writer { RWStructuredBuffer<uint> sink; uint count; };
static Writer writer;
RWStructuredBuffer<uint> results;

[numthreads(1, 1, 1)]
void main() {
  writer.sink = results;
  writer.sink[0] = writer.count + 7;
}
