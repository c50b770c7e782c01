// The binding that a flag gives `$Globals` is shifted as a constant buffer's is.
// RUN: shale compile -T ps_6_0 -fvk-bind-globals 5 1 -fvk-auto-shift-bindings -fvk-b-shift 200 1 %s | FileCheck %s
// CHECK: OpDecorate %_Globals Binding 205
float level;
float main() : SV_Target { return level; }
