// RUN: shale opt %s --spirv-infer-capabilities | FileCheck %s
// Types and instructions bring their capabilities, and those their extensions.

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  // CHECK: [Shader, Float64, DerivativeControl, DemoteToHelperInvocation], [SPV_EXT_demote_to_helper_invocation]
  spirv.func @f(%x: f32, %wide: f64) "None" {
    %slope = spirv.DPdxFine %x : f32
    spirv.DemoteToHelperInvocation
    spirv.Return
  }
}
