// RUN: shale opt %s --simplify-cfg | FileCheck %s
// A known branch folds, the other way goes, and the blocks join.

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Kernel], []> {
  // CHECK: @f(%[[a:.*]]: i32, %{{.*}}: i32)
  // CHECK-NEXT: spirv.Constant true
  // CHECK-NEXT: spirv.ReturnValue %[[a]]
  // CHECK-NEXT: }
  spirv.func @f(%a: i32, %b: i32) -> i32 "None" {
    %true = spirv.Constant true
    spirv.BranchConditional %true, ^yes, ^no
  ^yes:
    spirv.Branch ^end(%a : i32)
  ^no:
    spirv.Branch ^end(%b : i32)
  ^end(%result: i32):
    spirv.ReturnValue %result : i32
  }
}
