// A pointer that may be in either of two buffers needs no variable pointers, even inside a struct.
// RUN: shale compile %s | FileCheck %s

typedef struct { global int* at; } Cursor;
void put(Cursor* cursor, int value) { *cursor->at++ = value; }

kernel void route(global int* left, global int* right, int side) {
  Cursor cursor = {side ? left : right + 4};
  put(&cursor, 7);
}

// CHECK-NOT: VariablePointers
// CHECK-NOT: OpVariable {{.*}} Function
// CHECK-DAG: OpAccessChain %_ptr_StorageBuffer_uint %left
// CHECK-DAG: OpAccessChain %_ptr_StorageBuffer_uint %right
