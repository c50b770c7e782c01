// Vulkan does not define OpSRem for negative operands.
// RUN: shale compile %s | FileCheck %s --implicit-check-not=OpSRem
// CHECK: OpSDiv
// CHECK: OpUMod

kernel void k(global int* a, global uint* b) {
  a[0] %= a[1];
  b[0] %= b[1];
}
