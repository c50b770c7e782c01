// RUN: shale compile -T ps_6_0 %s | FileCheck %s

// With such a struct about, an array takes a binding for each element.
// CHECK-DAG: OpName [[IMAGE:%.+]] "materials[1].image"
// CHECK-DAG: OpName [[FILTER:%.+]] "materials[0].filter"
// CHECK-DAG: OpDecorate [[IMAGE]] Binding 6
// CHECK-DAG: OpDecorate [[FILTER]] Binding 5

struct Material { Texture2D image; SamplerState filter; };
Texture2D unused[4];
Material materials[2];

float4 main(float2 at : AT) : SV_Target {
  return materials[1].image.Sample(materials[0].filter, at);
}
