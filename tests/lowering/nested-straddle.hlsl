// `Inner` is aligned to 8 bytes, which here puts its vector at byte 12.
// RUN: not shale compile -T cs_6_0 %s -DBEFORE=float2 2>&1 | FileCheck %s
// RUN: shale compile -T cs_6_0 %s -DBEFORE=float4 -o %t.spv
// RUN: shale compile -T cs_6_0 %s -DBEFORE=float2 -fvk-use-scalar-layout -o %t.spv
// CHECK: error: a vector in 'Outer' cannot lie across a multiple of 16 bytes

struct Inner { uint id; float2 at; };
struct Outer { BEFORE before; Inner inner; };
RWStructuredBuffer<Outer> all;

[numthreads(1, 1, 1)] void main() { all[0].inner.at = 1; }
