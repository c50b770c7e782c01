// A 64-bit atomic needs a second view of the words, at the same binding.
// RUN: shale compile -T cs_6_6 %s -Fc - | FileCheck %s
// CHECK-COUNT-2: Binding 3
// CHECK: OpAccessChain {{%.*}} {{%.*}} %uint_1
// CHECK: OpAccessChain {{%.*}} {{%.*}} %uint_0 %uint_2
// CHECK: OpAtomicUMax %ulong

RWByteAddressBuffer buffers[2] : register(u3);

void raise(RWByteAddressBuffer buffer) { buffer.InterlockedMax64(16, buffer.Load<uint64_t>(0)); }

[numthreads(1, 1, 1)] void main() { raise(buffers[1]); }
