// RUN: shale opt %s --licm | FileCheck %s
// What does not change leaves the loop, unless it is convergent or could divide by zero.

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  // CHECK: spirv.IMul
  // CHECK-NEXT: spirv.mlir.loop
  // CHECK: spirv.UDiv
  // CHECK-NEXT: spirv.DPdx
  spirv.func @f(%n: i32, %x: f32) "None" {
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    spirv.mlir.loop {
      spirv.Branch ^header(%zero : i32)
    ^header(%i: i32):
      %more = spirv.ULessThan %i, %n : i32
      spirv.BranchConditional %more, ^body, ^merge
    ^body:
      %square = spirv.IMul %n, %n : i32
      %quotient = spirv.UDiv %one, %n : i32
      %slope = spirv.DPdx %x : f32
      spirv.Branch ^continue
    ^continue:
      %next = spirv.IAdd %i, %one : i32
      spirv.Branch ^header(%next : i32)
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
}
