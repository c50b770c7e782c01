// RUN: shale opt %s --spirv-forward-stores | FileCheck %s
// A load gets what was just stored, unless another pointer may have written there.

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  // CHECK: @f(%[[p:.*]]: !spirv.ptr<i32, Function>, %[[q:.*]]: !spirv.ptr<i32, Function>, %{{.*}}: i32, %[[b:.*]]: i32)
  // CHECK-NEXT: spirv.Store "Function" %[[p]], %[[b]]
  // CHECK-NEXT: spirv.Store "Function" %[[q]], %[[b]]
  // CHECK-NEXT: spirv.Load "Function" %[[p]]
  spirv.func @f(%p: !spirv.ptr<i32, Function>, %q: !spirv.ptr<i32, Function>, %a: i32, %b: i32) -> i32 "None" {
    spirv.Store "Function" %p, %a : i32
    spirv.Store "Function" %p, %b : i32
    %forwarded = spirv.Load "Function" %p : i32
    spirv.Store "Function" %q, %forwarded : i32
    %kept = spirv.Load "Function" %p : i32
    spirv.ReturnValue %kept : i32
  }
}
