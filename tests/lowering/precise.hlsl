// RUN: shale compile -T ps_6_0 %s | FileCheck %s

// CHECK: OpDecorate [[PRODUCT:%[0-9]+]] NoContraction
// CHECK: OpDecorate [[SUM:%[0-9]+]] NoContraction
// CHECK-NOT: NoContraction
// CHECK: [[PRODUCT]] = OpFMul
// CHECK: [[SUM]] = OpFAdd

float product(float a, float b) { return a * b; }

float main(float3 v : V) : SV_Target {
  precise float exact = product(v.x, v.y) + v.z;
  return exact - v.x;
}
