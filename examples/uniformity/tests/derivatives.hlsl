// RUN: uniformity compile -T ps_6_0 %s -Fo %t.spv \
// RUN:   --pass-pipeline=spirv-simplify,report-divergence{branches} 2>&1 | FileCheck %s --implicit-check-not=warning:

Texture2D<float4> image;
SamplerState nearest;
cbuffer Settings { float threshold; };

float4 main(float2 uv : TEXCOORD) : SV_Target {
    float4 color = 0;
    if (threshold > 0.5)
        color += image.Sample(nearest, uv);
    // CHECK: :[[@LINE+3]]:{{.*}} remark: divergent branch
    // CHECK: :[[@LINE+3]]:{{.*}} warning: only some invocations may reach this spirv.ImageSampleImplicitLod
    // CHECK: :[[@LINE+1]]:{{.*}} note: they part ways here
    if (uv.x > threshold)
        color += image.Sample(nearest, 2 * uv);
    return color + image.Sample(nearest, 3 * uv);
}
