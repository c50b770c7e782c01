// RUN: shale opt %s --sccp | FileCheck %s
// A loop whose first test fails never changes its counter.

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  // CHECK: %[[zero:.*]] = spirv.Constant 0 : i32
  // CHECK: spirv.ReturnValue %[[zero]]
  spirv.func @f() -> i32 "None" {
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %total = spirv.mlir.loop -> i32 {
      spirv.Branch ^header(%zero : i32)
    ^header(%i: i32):
      %more = spirv.ULessThan %i, %zero : i32
      spirv.BranchConditional %more, ^body, ^merge
    ^body:
      %square = spirv.IMul %i, %i : i32
      spirv.Branch ^continue
    ^continue:
      %next = spirv.IAdd %i, %one : i32
      spirv.Branch ^header(%next : i32)
    ^merge:
      spirv.mlir.merge %i : i32
    }
    spirv.ReturnValue %total : i32
  }
}
