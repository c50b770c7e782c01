// Where arguments go under each of clspv's flags.
// RUN: shale compile %s -o %t.spv
// RUN: shale reflect --format=clspv %t.spv | FileCheck %s --check-prefix=PUSH
// RUN: shale compile %s -o %t.spv -pod-ubo
// RUN: shale reflect --format=clspv %t.spv | FileCheck %s --check-prefix=UBO
// RUN: shale compile %s -o %t.spv -cluster-pod-kernel-args=0 -no-8bit-storage=ubo
// RUN: shale reflect --format=clspv %t.spv | FileCheck %s --check-prefix=APART
// RUN: shale compile %s -o %t.spv -cl-std=CL2.0 -global-offset
// RUN: shale reflect --format=clspv %t.spv | FileCheck %s --check-prefix=RANGES
// RUN: not shale compile %s -pod-pushconstant -max-pushconstant-size=8 2>&1 | FileCheck %s --check-prefix=FULL

typedef struct { int low, high; } Span;

kernel void scale(char by, local float2* spare, global int* out, Span span) {
  out[get_global_id(0)] = by * (span.high - span.low);
}

// PUSH:      kernel_decl,scale
// PUSH-NEXT: kernel,scale,arg,spare,argOrdinal,1,argKind,local,arrayElemSize,8,arrayNumElemSpecId,3
// PUSH-NEXT: kernel,scale,arg,out,argOrdinal,2,descriptorSet,0,binding,0,offset,0,argKind,buffer
// PUSH-NEXT: kernel,scale,arg,by,argOrdinal,0,offset,0,argKind,pod_pushconstant,argSize,1
// PUSH-NEXT: kernel,scale,arg,span,argOrdinal,3,offset,4,argKind,pod_pushconstant,argSize,8
// PUSH-NEXT: spec_constant,workgroup_size_x,spec_id,0

// UBO: arg,span,argOrdinal,3,descriptorSet,0,binding,1,offset,16,argKind,pod_ubo,argSize,8

// APART:      arg,by,argOrdinal,0,descriptorSet,0,binding,0,offset,0,argKind,pod,argSize,1
// APART-NEXT: arg,out,argOrdinal,2,descriptorSet,0,binding,1,
// APART-NEXT: arg,span,argOrdinal,3,descriptorSet,0,binding,2,
// APART-NEXT: arg,spare,

// RANGES:      pushconstant,name,global_offset,offset,0,size,12
// RANGES-NEXT: pushconstant,name,region_offset,offset,16,size,12
// RANGES:      arg,by,argOrdinal,0,offset,32,

// FULL: error: the push constants take 12 bytes, and -max-pushconstant-size is 8
