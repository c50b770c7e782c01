// RUN: shale translate --import-hlsl -T ps_6_6 %s | FileCheck %s

// A register for the stage wins over one for any, and one for another stage does not count.
// CHECK: hlsl.global @staged {{.*}}number = 3>, space = 1
Texture2D staged : register(t1) : register(vs, t2) : register(ps, t3, space1);

// CHECK: hlsl.heap {{.*}}coherent
float4 main() : SV_Target {
  globallycoherent RWBuffer<float4> view = ResourceDescriptorHeap[0];
  return view[0];
}
