// RUN: shale opt %s --canonicalize | FileCheck %s
// Constants fold at the width of their type. What is undefined or must stay exact does not.

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Int8, Float16], []> {
  // CHECK-LABEL: @wraps
  // CHECK-NEXT: %[[c:.*]] = spirv.Constant 44 : i8
  // CHECK-NEXT: spirv.ReturnValue %[[c]]
  spirv.func @wraps() -> i8 "None" {
    %a = spirv.Constant 200 : i8
    %b = spirv.Constant 100 : i8
    %sum = spirv.IAdd %a, %b : i8
    spirv.ReturnValue %sum : i8
  }
  // CHECK-LABEL: @rounds_to_half
  // CHECK-NEXT: spirv.Constant 2.048000e+03 : f16
  // CHECK-NEXT: spirv.ReturnValue
  spirv.func @rounds_to_half() -> f16 "None" {
    %a = spirv.Constant 2048.0 : f16
    %b = spirv.Constant 1.0 : f16
    %sum = spirv.FAdd %a, %b : f16
    spirv.ReturnValue %sum : f16
  }
  // CHECK-LABEL: @by_zero
  // CHECK: spirv.UDiv
  spirv.func @by_zero() -> i32 "None" {
    %zero = spirv.Constant 0 : i32
    %quotient = spirv.UDiv %zero, %zero : i32
    spirv.ReturnValue %quotient : i32
  }
  // CHECK-LABEL: @precise
  // CHECK: spirv.FAdd {{.*}}no_contraction
  // CHECK-NEXT: spirv.ReturnValue
  spirv.func @precise(%x: f32) -> f32 "None" {
    %zero = spirv.Constant 0.0 : f32
    %exact = spirv.FAdd %x, %zero {no_contraction} : f32
    %loose = spirv.FAdd %exact, %zero : f32
    spirv.ReturnValue %loose : f32
  }
  spirv.SpecConstant @size = 4 : i32
  // CHECK-LABEL: @specialized
  // CHECK: spirv.IMul
  spirv.func @specialized() -> i32 "None" {
    %size = spirv.mlir.referenceof @size : i32
    %square = spirv.IMul %size, %size : i32
    spirv.ReturnValue %square : i32
  }
}
