#ifndef LIGHTING_HLSLI
#define LIGHTING_HLSLI

struct Light {
    float3 position;
    float radius;
    float3 color;
};

float3 shade(Light light, float3 position, float3 normal) {
    float3 toLight = light.position - position;
    float distance = length(toLight);
    if (distance > light.radius)
        return 0;
    float falloff = 1 - distance / light.radius;
    return light.color * falloff * saturate(dot(normal, toLight / distance));
}

#endif
