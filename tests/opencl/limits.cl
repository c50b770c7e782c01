// What would take far more memory than its source is refused before that is taken.
// RUN: not shale compile %s -DCALLS 2>&1 | FileCheck %s --check-prefix=CALLS
// RUN: not shale compile %s -DCONSTANTS 2>&1 | FileCheck %s --check-prefix=CONSTANTS
// RUN: not shale compile %s 2>&1 | FileCheck %s --check-prefix=ELEMENTS

#if defined CALLS
// CALLS: error: inlining here goes past the limit of 8000000 ops
#define FOUR(f, x) f(f(f(f(x))))
#define LEVEL(outer, inner) int outer(int x) { return FOUR(inner, FOUR(inner, FOUR(inner, x))); }
int a(int x) { return x * x; }
LEVEL(b, a) LEVEL(c, b) LEVEL(d, c) LEVEL(e, d) LEVEL(f, e) LEVEL(g, f) LEVEL(h, g) LEVEL(i, h)
kernel void k(global int* out) { *out = i(*out); }
#elif defined CONSTANTS
// CONSTANTS: limits.cl:16:{{.*}} error: the constants so far are larger than the limit
constant char first[40 << 20] = {1};
constant char second[40 << 20] = {2};
#else
// ELEMENTS: limits.cl:19:{{.*}} error: this constant has more than the limit of 65532 elements
constant int table[70000] = {1};
kernel void k(global int* out) { *out = table[*out]; }
#endif
