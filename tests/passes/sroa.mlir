// RUN: shale opt %s --sroa | FileCheck %s
// A struct becomes a variable for each member that is used.

!Pair = !spirv.struct<(f32, i32)>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  // CHECK: %[[part:.*]] = spirv.Variable : !spirv.ptr<i32, Function>
  // CHECK-NOT: spirv.Variable
  // CHECK: %[[member:.*]] = spirv.CompositeExtract %{{.*}}[1 : i32]
  // CHECK-NEXT: spirv.Store "Function" %[[part]], %[[member]]
  // CHECK: spirv.Load "Function" %[[part]]
  spirv.func @f(%whole: !Pair) -> i32 "None" {
    %one = spirv.Constant 1 : i32
    %pair = spirv.Variable : !spirv.ptr<!Pair, Function>
    spirv.Store "Function" %pair, %whole : !Pair
    %second = spirv.AccessChain %pair[%one] : !spirv.ptr<!Pair, Function>, i32 -> !spirv.ptr<i32, Function>
    %read = spirv.Load "Function" %second : i32
    spirv.ReturnValue %read : i32
  }
}
