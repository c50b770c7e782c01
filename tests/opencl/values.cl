// What the language and the built-in functions give, where the optimizer can work it out.
// RUN: shale compile %s | FileCheck %s

struct Nested { int a[2]; struct { int b, c; }; union { uint word; uchar bytes[4]; } d; };
struct __attribute__((packed)) Packed { char a; int b; };

constant struct Packed table[] = {(struct Packed){1, 2}, (struct Packed){.b = 74}};

kernel void values(volatile global uint* out) {
  struct Nested elided = {1, 2, 3, 4, 0x01020304}, designated = {.c = 9, {7}, .a[1] = 5};
  // CHECK: OpStore %{{.*}} %uint_403 Volatile
  *out = elided.c * 100 + elided.d.bytes[1];
  // CHECK: OpStore %{{.*}} %uint_957 Volatile
  *out = designated.c * 100 + designated.a[1] * 10 + designated.d.word + designated.b;
  // CHECK: OpStore %{{.*}} %uint_516 Volatile
  *out = sizeof(struct Packed) * 100 + sizeof(float3);

  // CHECK: OpStore %{{.*}} %uint_74 Volatile
  *out = table[1].b;

  int8 wide = (int8)((int2)(1, 2), 3, (int4)(4), 8);
  wide.odd.hi = (int2)(6, 9);
  // CHECK: OpStore %{{.*}} %uint_69 Volatile
  *out = wide.s5 * 10 + wide.hi.w;
  // CHECK: OpStore %{{.*}} %uint_4294967295 Volatile
  *out = (wide > 3).s7;

  uint count = 33;
  // CHECK: OpStore %{{.*}} %uint_2 Volatile
  *out = 1 << count;
  // CHECK: OpStore %{{.*}} %uint_255 Volatile
  *out = add_sat((uchar)200, (uchar)100);
  // CHECK: OpStore %{{.*}} %uint_2147483647 Volatile
  *out = convert_int_sat(3e9f);
  // CHECK: OpStore %{{.*}} %uint_3 Volatile
  *out = rotate(0x80000001u, 1u);

  __const uchar narrow = 200;
  // CHECK: OpStore %{{.*}} %uint_40200 Volatile
  *out = mad24(narrow, narrow, narrow) + any(narrow);

  uchar text[] = "\xff\200";
  // CHECK: OpStore %{{.*}} %uint_3383 Volatile
  *out = sizeof text * 1000 + text[0] + text[1];
  // Just above the middle of two floats, and too little so for a double to tell.
  // CHECK: OpStore %{{.*}} %uint_1065353217 Volatile
  *out = as_uint(1.00000005960464477539062500000001f);
  struct Nested overridden = {.a = {1, 2}, .a = {4}};
  // CHECK: OpStore %{{.*}} %uint_40 Volatile
  *out = overridden.a[0] * 10 + overridden.a[1];
  switch (count) case 1: count = 0;
  // CHECK: OpStore %{{.*}} %uint_33 Volatile
  *out = count;
  // 10¹⁰ is 9765625 · 2¹⁰, so bits 9 to 104 of 2/π reduce it.
  // CHECK: OpUMulExtended %{{.*}} %uint_9765625 %uint_660066805
  // CHECK: OpUMulExtended %{{.*}} %uint_9765625 %uint_1142237692
  *out = sin(-1e10f) * 10000;
}
