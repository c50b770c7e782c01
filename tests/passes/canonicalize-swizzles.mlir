// RUN: shale opt %s --canonicalize | FileCheck %s
// Components are traced to where they were computed.

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  // CHECK: @f(%[[a:.*]]: vector<2xf32>, %[[b:.*]]: vector<2xf32>)
  // CHECK-NEXT: spirv.VectorShuffle [1 : i32, 2 : i32] %[[a]], %[[b]]
  // CHECK-NEXT: spirv.ReturnValue
  spirv.func @f(%a: vector<2xf32>, %b: vector<2xf32>) -> vector<2xf32> "None" {
    %both = spirv.CompositeConstruct %a, %b : (vector<2xf32>, vector<2xf32>) -> vector<4xf32>
    %y = spirv.CompositeExtract %both[1 : i32] : vector<4xf32>
    %z = spirv.CompositeExtract %both[2 : i32] : vector<4xf32>
    %yz = spirv.CompositeConstruct %y, %z : (f32, f32) -> vector<2xf32>
    spirv.ReturnValue %yz : vector<2xf32>
  }
}
