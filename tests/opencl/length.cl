// Only `fast_length` may overflow where its result would not.
// RUN: shale compile %s | FileCheck %s
// CHECK: %[[SCALE:[0-9]+]] = OpSelect %float %{{.*}} %float_1208925800000000000000000
// CHECK: %[[LENGTH:[0-9]+]] = OpExtInst %float %{{.*}} Length
// CHECK: OpFDiv %float %[[LENGTH]] %[[SCALE]]
// CHECK: %[[FAST:[0-9]+]] = OpExtInst %float %{{.*}} Length
// CHECK-NOT: OpFDiv
// CHECK: OpStore %{{.*}} %[[FAST]]

kernel void k(global float* out, float2 v) {
  out[0] = length(v);
  out[1] = fast_length(v);
}
