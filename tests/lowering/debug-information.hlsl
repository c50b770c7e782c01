// RUN: shale compile -T ps_6_0 %s -Zi | FileCheck %s --check-prefix=LINES
// RUN: shale compile -T ps_6_0 %s -Od -fspv-debug=vulkan-with-source | FileCheck %s

// The embedded source has these lines too, so the checks start after it.
// LINES: {{^ *}}%main = OpFunction
// CHECK: {{^ *%[0-9]+}} = OpExtInst {{.*}} DebugCompilationUnit
// CHECK: DebugEntryPoint
// CHECK: DebugLocalVariable {{.*}} %uint_[[@LINE+3]]
// CHECK: DebugFunctionDefinition
float main(float x : X) : SV_Target {
  float doubled = x + x;
  // LINES: OpLine {{%.+}} [[@LINE-1]]
  // LINES-NEXT: OpFAdd
  // CHECK: DebugLine {{%.+}} %uint_[[@LINE-3]]
  return doubled;
}
