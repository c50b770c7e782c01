// RUN: shale compile -T cs_6_7 -fspv-target-env=vulkan1.1 %s -Fc - | FileCheck %s
// RUN: not shale compile -T cs_6_7 %s 2>&1 | FileCheck %s --check-prefix=OLD

RWStructuredBuffer<uint> values;

[numthreads(8, 1, 1)]
void main(uint id : SV_GroupIndex) {
    uint value = values[id];
    // CHECK: OpGroupNonUniformIAdd %uint %uint_3 ExclusiveScan
    // OLD: :[[@LINE+1]]:{{.*}} 'WavePrefixSum' needs -fspv-target-env=vulkan1.1
    value = WavePrefixSum(value);
    // CHECK: OpGroupNonUniformQuadBroadcast %uint %uint_3 {{%.*}} %uint_2
    value = QuadReadLaneAt(value, 2);
    // CHECK: OpGroupNonUniformShuffle
    value = QuadReadLaneAt(value, id);
    // CHECK: OpGroupNonUniformBallot
    // CHECK: OpBitwiseAnd %v4uint
    // CHECK: OpGroupNonUniformBallotBitCount %uint %uint_3 ExclusiveScan
    values[id] = WaveMultiPrefixCountBits(value > 1, id);
}
