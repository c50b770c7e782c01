// RUN: shale opt %s --sroa --mlir-pass-statistics -o %t.mlir 2>&1 | FileCheck %s
// Splitting all the way would make 8^11 variables.
// CHECK: 8192 variables split

!T1 = !spirv.array<8 x f32>
!T2 = !spirv.array<8 x !T1>
!T3 = !spirv.array<8 x !T2>
!T4 = !spirv.array<8 x !T3>
!T5 = !spirv.array<8 x !T4>
!T6 = !spirv.array<8 x !T5>
!T7 = !spirv.array<8 x !T6>
!T8 = !spirv.array<8 x !T7>
!T9 = !spirv.array<8 x !T8>
!T10 = !spirv.array<8 x !T9>
!T11 = !spirv.array<8 x !T10>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.func @f(%whole: !T11) -> !T11 "None" {
    %place = spirv.Variable : !spirv.ptr<!T11, Function>
    spirv.Store "Function" %place, %whole : !T11
    spirv.Store "Function" %place, %whole : !T11
    %read = spirv.Load "Function" %place : !T11
    spirv.ReturnValue %read : !T11
  }
}
