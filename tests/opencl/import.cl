// A cast of a pointer is no op, a struct stays in memory, and only what a kernel reaches is built.
// RUN: shale translate --import-opencl %s -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: shale opt %t.mlir | cmp - %t.mlir
// RUN: shale opt %t.mlir --lower-opencl --verify-each | FileCheck %s --check-prefix=LOWERED

typedef struct { char tag; float4 value; } Item;
constant short table[] = {1, -1};
float unused(float x) { return x; }

kernel void copy(global Item* items, global uchar* bytes, int n) {
  items[1] = items[n];
  *(global uint*)(bytes + 4) = convert_uint_sat_rte(items->value.y) + table[n];
}

// CHECK: !Item = !opencl.struct<name = "Item", fields = [si8 at 0, vector<4xf32> at 16], size = 32, alignment = 16>
// CHECK: opencl.kernel @copy "copy"
// CHECK: opencl.offset %{{.*}} by 32
// CHECK: opencl.copy %{{.*}} from %{{.*}} align 16 : !Item
// CHECK: opencl.builtin convert_sat(%{{.*}}) {rounding = {{.*}}rte{{.*}}} : ui32
// CHECK: opencl.store %{{.*}} align 4
// CHECK: opencl.global @table constant {content = "0100ffff"}
// CHECK-NOT: unused

// LOWERED: spirv.module
// LOWERED-NOT: opencl.
