// RUN: uniformity compile -T cs_6_0 %s -Fo %t.spv
// RUN: uniformity opt %t.spv --report-divergence --mlir-pass-statistics -o %t.mlir 2>&1 | FileCheck %s

// Only the second loop runs a different number of times within a workgroup.
// CHECK: (S) 1 divergent branches
// CHECK: (S) 1 uniform branches
// CHECK: warning: only some invocations may reach this spirv.ControlBarrier
// CHECK-NOT: warning

[numthreads(64, 1, 1)]
void main(uint3 group : SV_GroupID, uint thread : SV_GroupIndex) {
    for (uint i = 0; i < group.x; ++i)
        GroupMemoryBarrierWithGroupSync();
    for (uint j = 0; j < thread; ++j)
        GroupMemoryBarrierWithGroupSync();
}
