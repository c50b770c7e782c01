// From HLSL 202x on, a decimal literal that is too large for an `int` has 64 bits and keeps its sign.
// RUN: shale compile -T cs_6_0 -HV 202x %s -Fc - | FileCheck %s
// CHECK: OpStore {{%.*}} %long_n5
RWStructuredBuffer<int64_t> result;
[numthreads(1, 1, 1)] void main() { result[0] = clamp(-5L, -2147483648, 2147483647); }
