// On a device without bytes, a byte is written into its word by atomics, since another work-item
// may be writing the byte beside it. Four together are a plain store.
// RUN: shale compile %s -int8=0 | FileCheck %s

kernel void fill(global char* single, global uchar4* four, char value) {
  single[get_global_id(0)] = value;
  *four = (uchar4)(1, 2, 3, 4) + (uchar4)(255);
}

// CHECK-NOT: Int8
// CHECK: OpAtomicAnd
// CHECK: OpAtomicOr
// CHECK: OpStore %{{.*}} %uint_50462976
