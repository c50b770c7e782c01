// RUN: shale translate --import-hlsl -T ps_6_0 %s | FileCheck %s --implicit-check-not=unused

// CHECK: hlsl.global @bound
Texture2D bound;
static float unusedStatic = 1;
float unusedFunction() { return unusedStatic; }
float used() { return 2; }

// CHECK: flow.func @main
// CHECK: flow.func @used
float main() : SV_Target {
  if (false) return unusedFunction();
  return used();
}
