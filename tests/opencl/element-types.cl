// A buffer has the type of its accesses if they agree, and else an integer no wider than its stores.
// RUN: shale compile %s | FileCheck %s

kernel void move(global uchar* bytes, global float4* mixed, int i) {
  float4 value = ((global float4*)bytes)[i];
  mixed[i] = value;
  ((global ushort*)mixed)[1] = 0;
}

// CHECK: OpDecorate %bytes NonWritable
// CHECK: OpTypeRuntimeArray %v4float
// CHECK: OpTypeRuntimeArray %ushort
// CHECK: [[I:%.*]] = OpCompositeExtract %uint
// CHECK: OpAccessChain %_ptr_StorageBuffer_v4float %bytes %uint_0 [[I]]
