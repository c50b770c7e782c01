// Each mistake is reported at its line, and checking goes on after it.
// RUN: not shale compile %s 2>&1 | FileCheck %s

global int counter;
// CHECK: errors.cl:4:12: error: a variable that outlives a kernel must be in the 'constant' address space
kernel void unplaced(int* p) {}
// CHECK: errors.cl:6:27: error: a kernel's pointer must point to 'global', 'constant' or 'local' memory
kernel void wrong(global int* p, constant int* c, read_only image2d_t image) {
  float4 f = (int4)(1);
  // CHECK: errors.cl:9:{{.*}} error: cannot convert 'int4' to 'float4'
  local int* q = p;
  // CHECK: errors.cl:11:{{.*}} error: cannot convert 'global int*' to 'local int*'
  *c = 1;
  // CHECK: errors.cl:13:{{.*}} error: this is constant, and cannot be assigned to
  p = (global int*)16;
  // CHECK: errors.cl:15:{{.*}} error: Vulkan has no addresses
  write_imagef(image, (int2)(0), 0.f);
  // CHECK: errors.cl:17:{{.*}} error: no form of 'write_imagef' takes (read_only image2d_t, int2, float)
  int a[2] = {1, 2, 3};
  // CHECK: errors.cl:19:{{.*}} error: 'int[2]' has no room for this initializer
  ((global int4*)p)->lo[*c] = 1;
  // CHECK: errors.cl:21:{{.*}} error: this is constant, and cannot be assigned to
}
__attribute__((reqd_work_group_size(1 << 30, 1, 4))) kernel void vast() {}
// CHECK: errors.cl:24:{{.*}} error: 'reqd_work_group_size' takes three numbers
kernel void ordered(global int* p) { atomic_fetch_or(p, 1, memory_order_release); }
// CHECK: errors.cl:26:{{.*}} error: no form of 'atomic_fetch_or' takes
