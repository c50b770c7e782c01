// RUN: shale translate --import-hlsl -T ps_6_6 %s | FileCheck %s

// The first register counts, whatever its profile, as in DXC's SPIR-V.
// CHECK: hlsl.global @staged {{.*}}number = 2>, space = 1
Texture2D staged : register(vs, t2, space1) : register(ps, t3);

// A choice between two elements of a heap is a choice of the index.
// CHECK: %[[INDEX:.*]] = hlsl.conditional
// CHECK: hlsl.heap %[[INDEX]]{{.*}}coherent
float4 main(bool first : FIRST) : SV_Target {
  globallycoherent RWBuffer<float4> view = first ? ResourceDescriptorHeap[0] : ResourceDescriptorHeap[4];
  return view[0];
}
