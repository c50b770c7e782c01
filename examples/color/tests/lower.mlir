// RUN: color opt %s --convert-color-to-spirv=gamma=2 | FileCheck %s
// RUN: color opt %s --convert-color-to-spirv -O -o %t.spv && color validate %t.spv

spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
  spirv.GlobalVariable @paint {location = 0 : i32} : !spirv.ptr<vector<3xf32>, Input>
  spirv.GlobalVariable @pixel {location = 0 : i32} : !spirv.ptr<vector<3xf32>, Output>
  spirv.func @main() "None" {
    %paint = spirv.mlir.addressof @paint : !spirv.ptr<vector<3xf32>, Input>
    %pixel = spirv.mlir.addressof @pixel : !spirv.ptr<vector<3xf32>, Output>
    %half = spirv.Constant dense<0.5> : vector<3xf32>
    // CHECK: [[CHANNELS:%.*]] = spirv.Load
    %channels = spirv.Load "Input" %paint : vector<3xf32>
    %encoded = color.pack %channels : !color.rgb<gamma>
    // CHECK-NEXT: [[GAMMA:%.*]] = spirv.Constant dense<2.0
    // CHECK-NEXT: [[LIGHT:%.*]] = spirv.GL.Pow [[CHANNELS]], [[GAMMA]]
    %light = color.convert %encoded to !color.rgb<linear>
    %fog = color.pack %half : !color.rgb<linear>
    // CHECK-NEXT: [[FOGGY:%.*]] = spirv.GL.FMix [[LIGHT]]
    %foggy = color.mix %light, %fog by %half
    %result = color.unpack %foggy
    // CHECK-NEXT: spirv.Store "Output" {{.*}}, [[FOGGY]]
    spirv.Store "Output" %pixel, %result : vector<3xf32>
    spirv.Return
  }
  spirv.EntryPoint "Fragment" @main, @paint, @pixel
  spirv.ExecutionMode @main "OriginUpperLeft"
}
