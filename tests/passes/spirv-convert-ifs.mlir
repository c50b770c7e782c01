// RUN: shale opt %s --spirv-convert-ifs | FileCheck %s
// A short arm is run either way, unless it could divide by zero.

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  // CHECK-LABEL: @cheap
  // CHECK-NEXT: %[[square:.*]] = spirv.IMul %[[a:.*]], %
  // CHECK-NEXT: spirv.Select %{{.*}}, %[[square]], %[[a]]
  spirv.func @cheap(%c: i1, %a: i32) -> i32 "None" {
    %chosen = spirv.mlir.selection -> i32 {
      spirv.BranchConditional %c, ^then, ^merge(%a : i32)
    ^then:
      %square = spirv.IMul %a, %a : i32
      spirv.Branch ^merge(%square : i32)
    ^merge(%value: i32):
      spirv.mlir.merge %value : i32
    }
    spirv.ReturnValue %chosen : i32
  }
  // CHECK-LABEL: @guarded
  // CHECK-NEXT: spirv.mlir.selection
  spirv.func @guarded(%c: i1, %a: i32) -> i32 "None" {
    %chosen = spirv.mlir.selection -> i32 {
      spirv.BranchConditional %c, ^then, ^merge(%a : i32)
    ^then:
      %quotient = spirv.UDiv %a, %a : i32
      spirv.Branch ^merge(%quotient : i32)
    ^merge(%value: i32):
      spirv.mlir.merge %value : i32
    }
    spirv.ReturnValue %chosen : i32
  }
}
