// RUN: shale opt %s --symbol-dce | FileCheck %s
// What only unused functions use goes too. A specialization constant stays.

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  // CHECK: spirv.module
  // CHECK-NEXT: spirv.SpecConstant @open
  // CHECK-NEXT: spirv.func @main
  spirv.GlobalVariable @scratch : !spirv.ptr<i32, Private>
  spirv.func @unused() "None" {
    %scratch = spirv.mlir.addressof @scratch : !spirv.ptr<i32, Private>
    spirv.Return
  }
  spirv.SpecConstant @open = 1 : i32
  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
}
