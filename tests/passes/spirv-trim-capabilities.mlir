// RUN: shale opt %s --spirv-trim-capabilities | FileCheck %s
// What an unused capability only implied is declared if it is needed.

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Float64, Int64Atomics, Geometry], []> {
  // CHECK: [Shader, Geometry, Int64]
  spirv.func @f(%wide: i64) "None" {
    spirv.Return
  }
}
