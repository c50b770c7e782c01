// Jumps out of statements, forward and back, and GNU C's blocks with a value.
// RUN: shale compile %s | FileCheck %s
// RUN: shale compile %s -DBACK | FileCheck %s --check-prefix=BACK
// RUN: not shale compile %s -DWRONG 2>&1 | FileCheck %s --check-prefix=WRONG

int classify(int x) {
  int result = 1;
  switch (x) {
    case 1: if (x) goto odd;
    case 2: goto end;
  }
  return 9;
odd:
  result += 10;
end:
  return result;
}

#if defined BACK
// Only what the jump spans is repeated, so all work-items meet the barrier together.
// BACK: OpLoopMerge %[[MERGE:[0-9]+]]
// BACK: %[[MERGE]] = OpLabel
// BACK: OpControlBarrier
kernel void k(global int* lock) {
retry:
  if (atomic_xchg(lock, 1)) goto retry;
  barrier(CLK_GLOBAL_MEM_FENCE);
}
#elif defined WRONG
kernel void k(global int* out) {
  // WRONG: goto.cl:34:{{.*}} error: '({ ... })' cannot hold a 'return'
  // WRONG: goto.cl:35:{{.*}} error: 'goto' can leave a loop, an 'if' or a case, but cannot enter one
  // WRONG: goto.cl:36:{{.*}} error: this function has no such label
  *out = ({ return; 1; });
  goto inside;
  goto nowhere;
  while (*out) inside: --*out;
}
#else
kernel void k(volatile global uint* out) {
  // CHECK: OpStore %{{.*}} %uint_1119 Volatile
  *out = classify(1) * 100 + classify(2) * 10 + classify(3);
  // CHECK: OpStore %{{.*}} %uint_12 Volatile
  *out = ({ int twice = 2; if (twice) twice *= 2; twice; }) * 3;
}
#endif
