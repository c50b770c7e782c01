// RUN: shale opt %s --spirv-propagate-copies --dce | FileCheck %s
// A copy of an input array is read from the input.

!Four = !spirv.array<4 x i32>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  // CHECK-NOT: spirv.Variable
  // CHECK: spirv.AccessChain {{.*}} -> !spirv.ptr<i32, Input>
  // CHECK-NEXT: spirv.Load "Input"
  // CHECK-NEXT: spirv.ReturnValue
  spirv.GlobalVariable @input : !spirv.ptr<!Four, Input>
  spirv.func @f(%i: i32) -> i32 "None" {
    %input = spirv.mlir.addressof @input : !spirv.ptr<!Four, Input>
    %all = spirv.Load "Input" %input : !Four
    %copy = spirv.Variable : !spirv.ptr<!Four, Function>
    spirv.Store "Function" %copy, %all : !Four
    %element = spirv.AccessChain %copy[%i] : !spirv.ptr<!Four, Function>, i32 -> !spirv.ptr<i32, Function>
    %read = spirv.Load "Function" %element : i32
    spirv.ReturnValue %read : i32
  }
}
