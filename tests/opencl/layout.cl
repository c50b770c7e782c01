// What attributes and pragmas do to types.
// RUN: shale compile %s | FileCheck %s
// RUN: not shale compile %s -DUNKNOWN 2>&1 | FileCheck %s --check-prefix=UNKNOWN

#pragma pack(push, 2)
struct Tight { char a; int b; };
#pragma pack(pop)
struct Loose { char a; int b; };
typedef float Color __attribute__((ext_vector_type(4)));
typedef uint Unaligned __attribute__((aligned(1)));
enum Flags { NONE, TOP = 0x80000000 };
enum Wide { FAR = 1L << 40 };
typedef enum __attribute__((packed)) { LOW, HIGH = 200 } Small;
#ifdef UNKNOWN
// UNKNOWN: error: the attribute 'mode' is not supported
typedef int Byte __attribute__((mode(QI)));
#endif

kernel void k(volatile global uint* out) {
  // CHECK: OpStore %{{.*}} %uint_68 Volatile
  *out = sizeof(struct Tight) * 10 + sizeof(struct Loose);
  // CHECK: OpStore %{{.*}} %uint_163 Volatile
  *out = sizeof(Color) * 10 + (Color)(1, 2, 3, 4).z;
  uint words[2] = {0x02000000, 0x00000001};
  // CHECK: OpStore %{{.*}} %uint_258 Volatile
  *out = *(Unaligned*)((char*)words + 3);
  enum Flags flags = TOP;
  // CHECK: OpStore %{{.*}} %uint_1481 Volatile
  *out = (flags > 0) * 1000 + (FAR >> 38) * 100 + sizeof(enum Wide) * 10 + sizeof(Small);
}
