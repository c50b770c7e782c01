// RUN: shale translate --serialize-spirv %s -o %t.spv
// RUN: shale reflect %t.spv | FileCheck %s
// RUN: shale reflect --format=json %t.spv | FileCheck %s --check-prefix=JSON

// CHECK: SPIR-V 1.3: Shader
// CHECK: Entry point shade (Fragment), OriginUpperLeft
// CHECK: in 2 float4x2 varyings.frame
// CHECK-NEXT: in 6 float varyings.fog
// CHECK-NEXT: in FragCoord float4 position
// CHECK: Entry point update (GLCompute), workgroup 64 (constant 1) x 2 x 2
// CHECK: 0 1 storage buffer Lights lights read update
// CHECK-NEXT: 1 0 sampled image image2DArray<float>[] textures read unused
// CHECK: Push constants
// CHECK: 16 48 Push unused
// CHECK: 1 uint width 64
// CHECK: Layout of lights (set 0, binding 1)
// CHECK: 16 Light[] all stride 32
// CHECK-NEXT: 16 12 float3 color
// CHECK-NEXT: 32 4 float range
// CHECK: 16 48 float2x3 turn rows 16 apart

// JSON: "kind": "storage_buffer"
// JSON: "stride": 32
// JSON: "writable": false
// JSON: "unbounded": true

!Light = !spirv.struct<Light, ("color": vector<3xf32> [0], "range": f32 [16])>
!Lights = !spirv.ptr<!spirv.struct<Lights, ("all": !spirv.rtarray<!Light, stride=32> [16, NonWritable]), Block>, StorageBuffer>
!image = !spirv.image<f32, Dim2D, NoDepth, Arrayed, SingleSampled, NeedSampler, Unknown>
!Varyings = !spirv.struct<Varyings, ("frame": !spirv.matrix<4 x vector<2xf32>>, "fog": f32), Block>
!Push = !spirv.struct<Push, ("turn": !spirv.matrix<2 x vector<3xf32>> [16, MatrixStride=16, RowMajor]), Block>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.GlobalVariable @textures bind(1, 0) : !spirv.ptr<!spirv.rtarray<!image>, UniformConstant>
  spirv.GlobalVariable @lights bind(0, 1) : !Lights
  spirv.GlobalVariable @spirv_var_1 : !spirv.ptr<!Push, PushConstant>
  spirv.GlobalVariable @position built_in("FragCoord") : !spirv.ptr<vector<4xf32>, Input>
  spirv.GlobalVariable @varyings {location = 2 : i32} : !spirv.ptr<!Varyings, Input>
  spirv.SpecConstant @width spec_id(1) = 64 : i32
  spirv.SpecConstantComposite @size (@width, 2 : i32, 2 : i32) {built_in = "WorkgroupSize"} : vector<3xi32>
  spirv.func @read() "None" {
    %lights = spirv.mlir.addressof @lights : !Lights
    %count = spirv.ArrayLength %lights, 0 : !Lights -> i32
    spirv.Return
  }
  spirv.func @shade() "None" {
    spirv.Return
  }
  spirv.func @update() "None" {
    spirv.FunctionCall @read() : () -> ()
    spirv.Return
  }
  spirv.EntryPoint "Fragment" @shade, @position, @varyings
  spirv.ExecutionMode @shade "OriginUpperLeft"
  spirv.EntryPoint "GLCompute" @update
  spirv.ExecutionMode @update "LocalSize", 1, 1, 1
}
