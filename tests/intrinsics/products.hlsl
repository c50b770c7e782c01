// RUN: shale compile -T lib_6_6 -fspv-target-env=universal1.5 -fcgl %s -Fc - | FileCheck %s

// HLSL's rows are SPIR-V's columns, so the factors swap.
// CHECK-LABEL: %row_vector = OpFunction
// CHECK: [[LOADED:%.*]] = OpLoad %mat2v3float
// CHECK: OpMatrixTimesVector %v3float [[LOADED]]
export float3 row_vector(float2 v, float2x3 m) { return mul(v, m); }

// CHECK-LABEL: %outer = OpFunction
// CHECK: OpOuterProduct %mat2v3float
export float2x3 outer(float2x1 a, float1x3 b) { return mul(a, b); }

// CHECK-LABEL: %integers = OpFunction
// CHECK-COUNT-2: OpIMul %v3int
// CHECK-NEXT: OpIAdd %v3int
export int3 integers(int2 v, int2x3 m) { return mul(v, m); }
