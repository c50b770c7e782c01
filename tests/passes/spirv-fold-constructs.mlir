// RUN: shale opt %s --spirv-fold-constructs | FileCheck %s
// A selection that always goes one way is replaced by that way.

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  // CHECK: %[[square:.*]] = spirv.IMul
  // CHECK-NEXT: spirv.ReturnValue %[[square]]
  spirv.func @f(%a: i32) -> i32 "None" {
    %c = spirv.Constant true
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
}
