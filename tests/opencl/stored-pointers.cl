// An atomic goes through a pointer that lies in memory beside one to a private variable.
// RUN: shale compile %s | FileCheck %s
// CHECK: OpAtomicIAdd
// CHECK-NOT: OpAtomicIAdd

kernel void k(global int* total, int own) {
  struct { global int* total; int* own; int weights[2]; } state = {total, &own, {1, 2}};
  atomic_add(state.total, state.weights[own] + *state.own);
}
