// RUN: shale opt %s --dce | FileCheck %s
// A loop that only writes a variable that is never read goes, with the variable.

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  // CHECK: spirv.func @f
  // CHECK-NEXT: spirv.Return
  spirv.func @f(%n: i32) "None" {
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %unread = spirv.Variable : !spirv.ptr<i32, Function>
    spirv.mlir.loop {
      spirv.Branch ^header(%zero : i32)
    ^header(%i: i32):
      %more = spirv.ULessThan %i, %n : i32
      spirv.BranchConditional %more, ^body, ^merge
    ^body:
      spirv.Store "Function" %unread, %i : i32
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
