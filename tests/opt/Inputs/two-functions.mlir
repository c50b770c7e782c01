spirv.module Logical GLSL450 {
  spirv.func @repeats(%x: f32) -> f32 "None" {
    %0 = spirv.FMul %x, %x : f32
    %1 = spirv.FMul %x, %x : f32
    %2 = spirv.FMul %x, %x : f32
    %3 = spirv.FAdd %0, %1 : f32
    %4 = spirv.FAdd %3, %2 : f32
    spirv.ReturnValue %4 : f32
  }
  spirv.func @"<b>\22&"(%x: f32, %c: i1) -> f32 "None" {
    %unused = spirv.FNegate %x : f32
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^then, ^merge
    ^then:
      spirv.ReturnValue %x : f32
    ^merge:
      spirv.mlir.merge
    }
    spirv.Unreachable
  }
}
