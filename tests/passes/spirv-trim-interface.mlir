// RUN: shale opt %s --spirv-trim-interface | FileCheck %s
// An unused resource goes, and an unused input stays unless it says otherwise.

spirv.module Logical GLSL450 requires #spirv.vce<v1.4, [Shader], []> {
  // CHECK: spirv.module
  // CHECK-NEXT: @input
  // CHECK-NEXT: @kept
  // CHECK-NEXT: spirv.func
  // CHECK: spirv.EntryPoint "Fragment" @main, @input, @kept{{$}}
  spirv.GlobalVariable @input : !spirv.ptr<f32, Input>
  spirv.GlobalVariable @spare {keep = false} : !spirv.ptr<f32, Input>
  spirv.GlobalVariable @unused bind(0, 0) : !spirv.ptr<!spirv.sampler, UniformConstant>
  spirv.GlobalVariable @kept bind(0, 1) {keep} : !spirv.ptr<!spirv.sampler, UniformConstant>
  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "Fragment" @main, @input, @spare, @unused, @kept
}
