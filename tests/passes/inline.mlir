// RUN: shale opt %s --inline --symbol-dce | FileCheck %s
// An early return becomes a break out of a switch. A recursive function stays.

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  // CHECK-NOT: @pick
  spirv.func @pick(%c: i1, %a: i32, %b: i32) -> i32 "None" {
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^then, ^merge
    ^then:
      spirv.ReturnValue %a : i32
    ^merge:
      spirv.mlir.merge
    }
    spirv.ReturnValue %b : i32
  }
  // CHECK: spirv.func @forever
  spirv.func @forever() "None" {
    spirv.FunctionCall @forever() : () -> ()
    spirv.Return
  }
  // CHECK: spirv.func @main
  // CHECK: spirv.mlir.selection -> i32
  // CHECK-NEXT: spirv.Switch
  // CHECK-NEXT: default: ^
  // CHECK-NEXT: ]
  // CHECK-NOT: spirv.ReturnValue
  // CHECK: spirv.FunctionCall @forever
  spirv.func @main() "None" {
    %c = spirv.Undef : i1
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %picked = spirv.FunctionCall @pick(%c, %zero, %one) : (i1, i32, i32) -> i32
    spirv.FunctionCall @forever() : () -> ()
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
}
