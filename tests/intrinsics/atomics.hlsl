// RUN: shale compile -T cs_6_6 %s -Fc - | FileCheck %s

[[vk::image_format("r32ui")]] RWTexture2D<uint> counts;
RWByteAddressBuffer words;
AppendStructuredBuffer<uint> list;
groupshared int least;

void count(RWTexture2D<uint> image, uint2 at) { InterlockedAdd(image[at], 1); }

[numthreads(8, 8, 1)]
void main(uint2 at : SV_DispatchThreadID) {
    // CHECK: [[TEXEL:%.*]] = OpImageTexelPointer {{%.*}} %counts
    // CHECK: OpAtomicIAdd %uint [[TEXEL]] %uint_1 %uint_0 %uint_1
    count(counts, at);
    // CHECK: OpAtomicSMin %int %least %uint_2 %uint_0
    InterlockedMin(least, at.x);
    // CHECK: OpControlBarrier %uint_2 %uint_2 %uint_264
    GroupMemoryBarrierWithGroupSync();
    // The new value comes before the expected one.
    // CHECK: OpAtomicCompareExchange %uint {{.*}} %uint_9 %uint_7
    uint original;
    words.InterlockedCompareExchange(4, 7, 9, original);
    // CHECK: OpAtomicUMax
    words.InterlockedMax(0, 42);
    // CHECK: OpAtomicSMin
    words.InterlockedMin(0, -1);
    // CHECK: OpAtomicIAdd %int
    list.Append(original);
}
