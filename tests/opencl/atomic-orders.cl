// An atomic of C11 that names no order has the strongest that Vulkan has. One of 1.2 is relaxed.
// RUN: shale compile %s -cl-std=CL2.0 | FileCheck %s

kernel void count(global int* old, global atomic_int* new, local atomic_int* near) {
  // CHECK: OpAtomicIAdd %uint %{{.*}} %uint_1 %uint_0 %uint_7
  atomic_add(old, 7);
  // CHECK: OpAtomicIAdd %uint %{{.*}} %uint_1 %uint_72 %uint_7
  atomic_fetch_add(new, 7);
  // CHECK: OpAtomicStore %{{.*}} %uint_1 %uint_68 %uint_7
  atomic_store(new, 7);
  // CHECK: OpAtomicLoad %uint %{{.*}} %uint_2 %uint_258
  *old = atomic_load_explicit(near, memory_order_acquire, memory_scope_work_group);
}
