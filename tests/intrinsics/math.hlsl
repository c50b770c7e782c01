// RUN: shale compile -T lib_6_6 -fspv-target-env=universal1.5 -fcgl %s -Fc - | FileCheck %s
// RUN: shale compile -T lib_6_6 -fspv-target-env=universal1.5 -fcgl -ffinite-math-only %s -Fc - | FileCheck %s --check-prefix=FINITE

// CHECK-LABEL: %extremes = OpFunction
// CHECK: NMax
// CHECK: SMin
// CHECK: UClamp
// FINITE: FMax
export float extremes(float f, int i, uint u) { return max(f, 1) + min(i, 1) + clamp(u, 1u, 9u); }

// An unsigned argument makes a wider one unsigned too.
// CHECK-LABEL: %mixed = OpFunction
// CHECK: OpExtInst %ulong {{.*}} UMax
export float mixed(uint narrow, int64_t wide) { return max(narrow, wide); }

// A matrix is taken row by row.
// CHECK-LABEL: %rows = OpFunction
// CHECK-COUNT-2: OpExtInst %v3float {{.*}} Sqrt
// CHECK-NOT: Sqrt
export float2x3 rows(float2x3 m) { return sqrt(m); }

// The remainder has the sign of its first operand.
// CHECK-LABEL: %remainder = OpFunction
// CHECK: OpFRem
export float remainder(float x, float y) { return fmod(x, y); }

// The specular factor is a power.
// CHECK-LABEL: %lighting = OpFunction
// CHECK: Pow
export float4 lighting(float3 v) { return lit(v.x, v.y, v.z); }

// CHECK-LABEL: %parts = OpFunction
// CHECK: ModfStruct
// CHECK: FrexpStruct
// CHECK: OpConvertSToF %v2float
export float2 parts(float2 x) {
    float2 whole, exponent;
    return modf(x, whole) + frexp(x, exponent) + whole + exponent;
}
