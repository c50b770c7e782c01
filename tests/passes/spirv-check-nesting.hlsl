// RUN: shale compile -T cs_6_0 -O0 %s -Fo %t.spv
// RUN: not shale compile -T cs_6_0 %s -Fo %t.spv 2>&1 | FileCheck %s
// Each function nests 512 deep, which is too much only once one is inlined into the other.
// CHECK: .hlsl:{{.*}} error: control flow nests deeper here than SPIR-V's limit of 1023

RWByteAddressBuffer words;

#define IF1 if (words.Load(0))
#define IF8 IF1 IF1 IF1 IF1 IF1 IF1 IF1 IF1
#define IF64 IF8 IF8 IF8 IF8 IF8 IF8 IF8 IF8
#define IF512 IF64 IF64 IF64 IF64 IF64 IF64 IF64 IF64

void inner() { IF512 words.Store(0, 0); }

[numthreads(1, 1, 1)]
void main() { IF512 inner(); }
