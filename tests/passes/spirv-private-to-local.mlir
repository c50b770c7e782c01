// RUN: shale opt %s --spirv-private-to-local | FileCheck %s
// A private variable of one entry point becomes its own.

spirv.module Logical GLSL450 requires #spirv.vce<v1.4, [Shader], []> {
  // CHECK-NOT: spirv.GlobalVariable
  // CHECK: %[[count:.*]] = spirv.Variable init(%{{.*}}) {name = "count"}
  // CHECK-NEXT: spirv.Load "Function" %[[count]]
  // CHECK: spirv.EntryPoint "GLCompute" @main{{$}}
  spirv.GlobalVariable @count initializer(3 : i32) : !spirv.ptr<i32, Private>
  spirv.func @main() "None" {
    %count = spirv.mlir.addressof @count : !spirv.ptr<i32, Private>
    %read = spirv.Load "Private" %count : i32
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main, @count
}
