// RUN: shale opt %s --spirv-dead-components --dce | FileCheck %s
// A component that nothing reads is not computed.

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  // CHECK-NOT: spirv.FDiv
  // CHECK: spirv.FMul
  spirv.func @f(%a: f32, %b: f32) -> f32 "None" {
    %unread = spirv.FDiv %a, %b : f32
    %vector = spirv.CompositeConstruct %a, %unread : (f32, f32) -> vector<2xf32>
    %square = spirv.FMul %vector, %vector : vector<2xf32>
    %x = spirv.CompositeExtract %square[0 : i32] : vector<2xf32>
    spirv.ReturnValue %x : f32
  }
}
