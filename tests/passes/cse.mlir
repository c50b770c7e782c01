// RUN: shale opt %s --cse | FileCheck %s
// Equal ops merge, but not a derivative across a branch, a load across a store, or volatile loads.

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  // CHECK: spirv.FAdd
  // CHECK-NEXT: spirv.DPdx
  // CHECK-NEXT: spirv.Load
  // CHECK-NEXT: spirv.Store
  // CHECK-NEXT: spirv.Load
  // CHECK-NEXT: spirv.Load {{.*}}Volatile
  // CHECK-NEXT: spirv.Load {{.*}}Volatile
  // CHECK-NOT: spirv.FAdd
  // CHECK: spirv.DPdx
  spirv.func @f(%a: f32, %b: f32, %c: i1, %p: !spirv.ptr<i32, Function>) "None" {
    %sum = spirv.FAdd %a, %b : f32
    %slope = spirv.DPdx %a : f32
    %0 = spirv.Load "Function" %p : i32
    %1 = spirv.Load "Function" %p : i32
    spirv.Store "Function" %p, %1 : i32
    %2 = spirv.Load "Function" %p : i32
    %3 = spirv.Load "Function" %p ["Volatile"] : i32
    %4 = spirv.Load "Function" %p ["Volatile"] : i32
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^then, ^merge
    ^then:
      %swapped = spirv.FAdd %b, %a : f32
      %again = spirv.DPdx %a : f32
      spirv.Branch ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
}
