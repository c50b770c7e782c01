// RUN: shale compile -T ps_6_7 %s -Fc - | FileCheck %s

Texture2D<float2> flat;
Texture2DArray<float4> layers;
SamplerState linear_sampler;
SamplerComparisonState shadow;

float2 shifted(float2 at, int2 offset) { return flat.SampleGrad(linear_sampler, at, at, at, offset); }

float4 main(float4 at : AT, int2 offset : OFFSET) : SV_Target {
    // An offset need only be constant once its function is inlined.
    // CHECK: OpImageSampleExplicitLod %v4float {{.*}} Grad|ConstOffset
    float4 sum = shifted(at.xy, int2(1, 2)).xyxy;
    // CHECK: OpImageSampleDrefExplicitLod %float {{.*}} Lod %float_0
    sum += flat.SampleCmpLevelZero(shadow, at.xy, at.z);
    // CHECK: OpImageGather %v4float {{.*}} %uint_1 Offset
    sum += flat.GatherGreen(linear_sampler, at.xy, offset);
    // CHECK: OpImageGather %v4float {{.*}} %uint_0 ConstOffsets
    sum += flat.GatherRed(linear_sampler, at.xy, int2(0, 1), int2(1, 0), int2(2, 0), int2(0, 2));
    // CHECK: OpImageFetch %v4float {{.*}} Lod|ConstOffset
    sum += layers.Load(int4(at), int2(1, -1));
    // CHECK: OpImageSparseSampleImplicitLod {{.*}} MinLod
    // CHECK: OpImageSparseTexelsResident
    uint status;
    sum += layers.Sample(linear_sampler, at.xyz, 0, at.w, status);
    return CheckAccessFullyMapped(status) ? sum : 0;
}
