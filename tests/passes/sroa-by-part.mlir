// RUN: shale opt %s --pass-pipeline="builtin.module(sroa{max-parts=1})" | FileCheck %s
// Splitting a large variable adds no code if each access already names its part.
// CHECK-NOT: spirv.array
// CHECK: spirv.ReturnValue

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.func @f(%value: f32) -> f32 "None" {
    %one = spirv.Constant 1 : i32
    %all = spirv.Variable : !spirv.ptr<!spirv.array<2 x f32>, Function>
    %to = spirv.AccessChain %all[%one] : !spirv.ptr<!spirv.array<2 x f32>, Function>, i32 -> !spirv.ptr<f32, Function>
    spirv.Store "Function" %to, %value : f32
    %from = spirv.AccessChain %all[%one] : !spirv.ptr<!spirv.array<2 x f32>, Function>, i32 -> !spirv.ptr<f32, Function>
    %read = spirv.Load "Function" %from : f32
    spirv.ReturnValue %read : f32
  }
}
