// RUN: shale opt %s --spirv-unroll | FileCheck %s
// A marked loop with a known count becomes straight code.

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  // CHECK-NOT: spirv.mlir.loop
  // CHECK-DAG: %[[zero:.*]] = spirv.Constant 0 : i32
  // CHECK-DAG: %[[one:.*]] = spirv.Constant 1 : i32
  // CHECK-DAG: %[[two:.*]] = spirv.Constant 2 : i32
  // CHECK: spirv.Store "Function" %{{.*}}, %[[zero]]
  // CHECK-NEXT: spirv.Store "Function" %{{.*}}, %[[one]]
  // CHECK-NEXT: spirv.ReturnValue %[[two]]
  spirv.func @f(%p: !spirv.ptr<i32, Function>) -> i32 "None" {
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %n = spirv.Constant 2 : i32
    %total = spirv.mlir.loop control(Unroll) -> i32 {
      spirv.Branch ^header(%zero : i32)
    ^header(%i: i32):
      %more = spirv.ULessThan %i, %n : i32
      spirv.BranchConditional %more, ^body, ^merge
    ^body:
      spirv.Store "Function" %p, %i : i32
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
