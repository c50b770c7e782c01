// RUN: shale opt %s --spirv-sink-handles | FileCheck %s
// An image is loaded in the block that uses it.

!Image = !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  // CHECK-NOT: spirv.Load
  // CHECK: spirv.BranchConditional
  // CHECK: spirv.Load "UniformConstant"
  // CHECK-NEXT: spirv.ImageQueryLevels
  spirv.GlobalVariable @texture bind(0, 0) : !spirv.ptr<!Image, UniformConstant>
  spirv.func @f(%c: i1) "None" {
    %texture = spirv.mlir.addressof @texture : !spirv.ptr<!Image, UniformConstant>
    %image = spirv.Load "UniformConstant" %texture : !Image
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^then, ^merge
    ^then:
      %levels = spirv.ImageQueryLevels %image : !Image -> i32
      spirv.Branch ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
}
