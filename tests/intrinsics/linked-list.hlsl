// RUN: shale compile -T cs_6_0 -fspv-target-env=vulkan1.2 %s -Fc - | FileCheck %s
// CHECK: OpMemoryModel PhysicalStorageBuffer64
// CHECK: OpLoad {{.*}} Aligned
// CHECK: OpBitcast %_ptr_PhysicalStorageBuffer_Link
// CHECK: OpStore {{%.*}} %uint_7 Aligned

#if __has_feature(hlsl_vk_buffer_pointer) && !__has_feature(cxx_rtti)
struct Link { uint value; vk::BufferPointer<Link> next; };
struct Roots { vk::BufferPointer<Link> first; };
[[vk::push_constant]] Roots roots;

[numthreads(1, 1, 1)] void main() { roots.first.Get().next.Get().value = 7; }
#endif
