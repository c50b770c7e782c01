// The last work-group of a range may be smaller from OpenCL C 2.0 on, so the host sets the size.
// RUN: shale compile %s | FileCheck %s --check-prefix=FIXED
// RUN: shale compile %s -cl-std=CL2.0 | FileCheck %s --check-prefix=SET

__attribute__((reqd_work_group_size(8, 2, 1))) kernel void size(global uint* out) { *out = get_local_size(0); }

// FIXED: OpExecutionMode %size LocalSize 8 2 1
// FIXED: OpStore %{{.*}} %uint_8
// SET: OpCompositeExtract %uint %workgroup_size 0
