// What Vulkan cannot express is an error at its line.

Texture2D image;
SamplerState linear_sampler;
SamplerComparisonState shadow;
RWByteAddressBuffer words;

// RUN: not shale compile -T ps_6_6 -E offset %s 2>&1 | FileCheck %s --check-prefix=OFFSET
// OFFSET: :[[@LINE+1]]:{{.*}} the offset of a sample or a load must be a constant
float4 offset(float2 at : AT, int2 by : BY) : SV_Target { return image.Sample(linear_sampler, at, by); }

// RUN: not shale compile -T vs_6_6 -E vertex %s 2>&1 | FileCheck %s --check-prefix=VERTEX
// VERTEX: :[[@LINE+1]]:{{.*}} this stage has no implicit level of detail
float4 vertex(float2 at : AT) : SV_Position { return image.Sample(linear_sampler, at); }

// RUN: not shale compile -T cs_6_6 -E odd_group %s 2>&1 | FileCheck %s --check-prefix=GROUP
// GROUP: :[[@LINE+1]]:{{.*}} a derivative is not possible in a compute shader unless its threads form quads
[numthreads(3, 1, 1)] void odd_group() { words.Store(0, ddx(words.Load<float>(0))); }

// RUN: not shale compile -T ps_6_6 -E green %s 2>&1 | FileCheck %s --check-prefix=GREEN
// GREEN: :[[@LINE+1]]:{{.*}} only the red component can be compared
float4 green(float2 at : AT) : SV_Target { return image.GatherCmpGreen(shadow, at, 1); }

// RUN: not shale compile -T ps_6_6 -E smooth -DSMOOTH %s 2>&1 | FileCheck %s --check-prefix=SMOOTH
#ifdef SMOOTH
// SMOOTH: :[[@LINE+1]]:{{.*}} 'nointerpolation'
float4 smooth(float4 color : COLOR) : SV_Target { return GetAttributeAtVertex(color, 1); }
#endif

// Code that never runs may take a derivative.
// RUN: shale compile -T vs_6_6 -E dead %s -Fo %t.spv
float4 slope_if(bool wanted, float4 of) { return wanted ? ddx(of) : 0; }
float4 dead(float4 at : AT) : SV_Position { return slope_if(false, at); }

// RUN: not shale compile -T cs_6_6 -E format %s 2>&1 | FileCheck %s --check-prefix=FORMAT
// FORMAT: :[[@LINE+2]]:{{.*}} an atomic operation needs an image whose format is r32i
[[vk::image_format("rgba8ui")]] RWTexture1D<uint> bytes;
[numthreads(1, 1, 1)] void format() { InterlockedAdd(bytes[0], 1); }

// RUN: not shale compile -T vs_6_6 -E primitive %s 2>&1 | FileCheck %s --check-prefix=PRIMITIVE
// PRIMITIVE: :[[@LINE+1]]:{{.*}} the index of a primitive is not possible in a vertex shader
uint primitive() : INDEX { return PrimitiveIndex(); }

// A function's parameter may turn out to be shared or not.
// RUN: shale compile -T cs_6_6 -E on_shared -O0 %s -Fo %t.spv
// RUN: not shale compile -T cs_6_6 -E on_local %s 2>&1 | FileCheck %s --check-prefix=LOCAL
// LOCAL: :[[@LINE+1]]:{{.*}} an atomic operation on a variable that threads do not share
void bump(inout uint count) { InterlockedAdd(count, 1); }
groupshared uint total;
[numthreads(1, 1, 1)] void on_shared() { bump(total); }
[numthreads(1, 1, 1)] void on_local() { uint own = 0; bump(own); }
