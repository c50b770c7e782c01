// What Vulkan cannot express is an error at its line.
// RUN: not shale compile %s -DRECURSION 2>&1 | FileCheck %s --check-prefix=RECURSION
// RUN: not shale compile %s -DIMAGE 2>&1 | FileCheck %s --check-prefix=IMAGE
// RUN: not shale compile %s -DATOMIC 2>&1 | FileCheck %s --check-prefix=ATOMIC
// RUN: not shale compile %s -DPOINTER 2>&1 | FileCheck %s --check-prefix=POINTER
// RUN: not shale compile %s 2>&1 | FileCheck %s --check-prefix=EMPTY

#if defined RECURSION
int sum(int n) { return n ? n + sum(n - 1) : 0; }
kernel void k(global int* out) { *out = sum(*out); }
#elif defined IMAGE
kernel void k(global int* out, image2d_t a, image2d_t b) { *out = get_image_width(*out ? a : b); }
#elif defined ATOMIC
kernel void k(global int* out) { int own = 0; *out = atomic_inc(&own); }
#elif defined POINTER
kernel void k(global struct Node { global struct Node* next; }* list) {}
#endif

// RECURSION: inexpressible.cl:9:{{.*}} error: this call of 'sum' is recursive
// IMAGE: inexpressible.cl:12:{{.*}} error: Vulkan must know which image
// ATOMIC: inexpressible.cl:14:{{.*}} error: an atomic must be in 'global' or 'local' memory
// POINTER: inexpressible.cl:16:{{.*}} error: Vulkan has no addresses
// EMPTY: error: this program has no kernel
