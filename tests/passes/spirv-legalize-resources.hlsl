// RUN: shale compile -T ps_6_0 -O0 %s -o %t.mlir
// RUN: FileCheck %s --input-file %t.mlir
// RUN: not shale compile -T ps_6_0 -O0 -DCHOOSE %s -o %t.mlir 2>&1 | FileCheck %s --check-prefix=REFUSED
// A function that takes resources in a struct is inlined even at -O0, and others are not.

// CHECK-NOT: spirv.func @sample
// CHECK: spirv.ImageSampleImplicitLod
// CHECK: spirv.FunctionCall @brighten
// CHECK-NOT: spirv.func @sample

Texture2D day, night;
SamplerState bilinear;
struct Material { Texture2D albedo; SamplerState state; };

float4 sample(Material material, float2 uv) { return material.albedo.Sample(material.state, uv); }
float4 brighten(float4 color) { return color * 2; }

float4 main(float2 uv : UV) : SV_Target {
  Material material = { day, bilinear };
#ifdef CHOOSE
  // REFUSED: .hlsl:[[@LINE+1]]:3: error: which resource this is can only be known at run time
  if (uv.x > 0) material.albedo = night;
#endif
  return brighten(sample(material, uv));
}
