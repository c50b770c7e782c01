// A textured surface under a few point lights.
#include "lighting.hlsli"

#ifndef MAX_LIGHTS
#define MAX_LIGHTS 8
#endif

cbuffer Scene : register(b0) {
    Light lights[MAX_LIGHTS];
    float3 ambient;
    uint lightCount;
};
Texture2D<float4> albedo : register(t1);
SamplerState linearSampler : register(s2);

struct Surface {
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD;
};

float4 main(Surface surface) : SV_Target {
    float4 base = albedo.Sample(linearSampler, surface.uv);
#ifdef ALPHA_TEST
    clip(base.a - 0.5);
#endif
    float3 light = ambient;
    for (uint i = 0; i < MAX_LIGHTS; ++i) {
        if (i == lightCount)
            break;
        light += shade(lights[i], surface.position, normalize(surface.normal));
    }
    return float4(base.rgb * light, base.a);
}
