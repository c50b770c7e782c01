// RUN: shale compile -T cs_6_6 %s -fvk-t-shift 10 1 -fspv-preserve-bindings | FileCheck %s

// Stated bindings come first, then registers, then the lowest that are free. The counter of an
// append buffer follows it, and that of a structured buffer comes when it is first used.
// CHECK-DAG: OpDecorate %stated Binding 1
// CHECK-DAG: OpDecorate %shifted Binding 12
// CHECK-DAG: OpDecorate %shifted DescriptorSet 1
// CHECK-DAG: OpDecorate %counted Binding 0
// CHECK-DAG: OpDecorate %_Globals Binding 2
// CHECK-DAG: OpDecorate %inside Binding 3
// CHECK-DAG: OpDecorate %Settings Binding 4
// CHECK-DAG: OpDecorate %appended Binding 5
// CHECK-DAG: OpDecorate %counter_var_appended Binding 6
// CHECK-DAG: OpDecorate %grid Binding 7
// CHECK-DAG: OpDecorate %counter_var_counted Binding 8
// CHECK-DAG: OpDecorate %ResourceDescriptorHeap Binding 9

// An array of arrays is one array.
// CHECK: OpAccessChain {{.*}} %grid %uint_5

RWStructuredBuffer<float> counted;
float loose;
[[vk::binding(1)]] Texture2D stated : register(t7);
Texture2D shifted : register(t2, space1);
cbuffer Settings { float gain; Texture2D inside; };
AppendStructuredBuffer<float> appended;
Buffer<float> grid[2][3];

[numthreads(1, 1, 1)]
void main() {
  Buffer<float> chosen = ResourceDescriptorHeap[4];
  counted[counted.IncrementCounter()] = grid[1][2][0] + chosen[0];
}
