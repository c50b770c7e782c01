// RUN: shale compile -T cs_6_0 %s -fspv-use-vulkan-memory-model -fspv-target-env=vulkan1.2 \
// RUN:   | FileCheck %s --implicit-check-not=Coherent --implicit-check-not=DeviceScope

// CHECK: OpMemoryModel Logical Vulkan
// CHECK: OpLoad {{.*}} MakePointerVisible|NonPrivatePointer %uint_5
// CHECK: OpStore {{.*}} MakePointerAvailable|NonPrivatePointer %uint_2
// CHECK: OpControlBarrier %uint_2 %uint_5
// CHECK: OpImageWrite {{.*}} MakeTexelAvailable|NonPrivateTexel %uint_5

globallycoherent RWStructuredBuffer<float> source;
globallycoherent RWBuffer<float> sink;
groupshared float staged[2];

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex) {
  staged[i] = source[i];
  AllMemoryBarrierWithGroupSync();
  sink[i] = staged[1 - i];
}
