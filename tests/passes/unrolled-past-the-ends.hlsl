// Unrolling leaves indices outside their arrays, under tests that keep them from being used.
// RUN: shale compile -T ps_6_0 -fspv-flatten-resource-arrays %s | FileCheck %s --implicit-check-not=OpConstantNull
// CHECK: OpAccessChain %{{.*}} %uint_0 %uint_4294967295

Texture2D<float> layers[2];
SamplerState point_sampler;
cbuffer Filter { float weights[2]; int first, last; };

float main(float2 at : AT) : SV_Target {
  float sum = 0;
  [unroll] for (int i = -1; i <= 2; i++)
    if (first <= i && i <= last) sum += weights[i] * layers[i].SampleLevel(point_sampler, at, 0);
  return sum;
}
