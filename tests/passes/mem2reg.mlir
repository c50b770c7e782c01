// RUN: shale opt %s --mem2reg | FileCheck %s
// A value stored in a region leaves it as a block argument and then a result.

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  // CHECK: @f(%[[c:.*]]: i1, %[[a:.*]]: i32, %[[b:.*]]: i32)
  // CHECK-NEXT: %[[result:.*]] = spirv.mlir.selection -> i32
  // CHECK-NEXT: spirv.BranchConditional %[[c]], ^{{.*}}, ^[[merge:.*]](%[[a]] : i32)
  // CHECK: spirv.Branch ^[[merge]](%[[b]] : i32)
  // CHECK: spirv.ReturnValue %[[result]]
  spirv.func @f(%c: i1, %a: i32, %b: i32) -> i32 "None" {
    %x = spirv.Variable init(%a) : !spirv.ptr<i32, Function>
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^then, ^merge
    ^then:
      spirv.Store "Function" %x, %b : i32
      spirv.Branch ^merge
    ^merge:
      spirv.mlir.merge
    }
    %read = spirv.Load "Function" %x : i32
    spirv.ReturnValue %read : i32
  }
}
