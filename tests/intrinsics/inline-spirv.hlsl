// RUN: shale compile -T cs_6_0 -fspv-target-env=vulkan1.1 %s -Fc - | FileCheck %s

[[vk::ext_instruction(342)]] uint count(uint scope, [[vk::ext_literal]] uint operation, uint4 lanes);
[[vk::ext_instruction(34, "GLSL.std.450")]] float2x2 inverse(float2x2 m);
[[vk::ext_instruction(234)]] uint add([[vk::ext_reference]] uint place, uint scope, uint semantics, uint value);

RWStructuredBuffer<uint4> lanes;
RWStructuredBuffer<float2x2> matrices;
groupshared uint total;

// CHECK: OpExecutionMode %main SignedZeroInfNanPreserve 32
[numthreads(1, 1, 1)]
void main() {
    vk::ext_execution_mode(4461, 32);
    // CHECK: [[COUNT:%.*]] = OpGroupNonUniformBallotBitCount %uint %uint_3 InclusiveScan
    // CHECK: OpAtomicIAdd %uint %total %uint_2 %uint_0 [[COUNT]]
    add(total, 2, 0, count(3, 1, lanes[0]));
    // CHECK: MatrixInverse
    matrices[0] = inverse(matrices[1]);
}
