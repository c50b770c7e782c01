// The mark moves from the index to what is accessed, through calls and arithmetic.
// RUN: shale compile -T ps_6_0 %s -Fc - | FileCheck %s --implicit-check-not=OpCopyObject
// RUN: shale compile -T ps_6_0 -O0 %s -Fc - | FileCheck %s --implicit-check-not=OpCopyObject
// CHECK: OpCapability SampledImageArrayNonUniformIndexing
// CHECK-COUNT-3: NonUniform{{$}}
// CHECK-NOT: NonUniform{{$}}

Texture2D textures[];
SamplerState linear_sampler;

float4 fetch(uint index, float2 at) { return textures[index + 1].Sample(linear_sampler, at); }

float4 main(float2 at : AT, uint index : INDEX) : SV_Target {
    return fetch(NonUniformResourceIndex(index), at) + textures[0].Sample(linear_sampler, at);
}
