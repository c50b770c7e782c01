// An inline instruction is held to the types that the dialect knows it to take.
// RUN: not shale compile -T cs_6_0 %s 2>&1 | FileCheck %s
// CHECK: inline-spirv-types.hlsl:9:{{.*}} error: 'spirv.Store' op cannot have the type (f32, f32)

[[vk::ext_instruction(62)]] void store(float not_a_pointer, float value);

[numthreads(1, 1, 1)] void main() {
  float place = 0;
  store(place, 1);
}
