// Vulkan finds and counts the bits of 32-bit integers only.
// RUN: shale compile -T lib_6_6 -fspv-target-env=universal1.5 -enable-16bit-types -fcgl %s -Fc - | FileCheck %s

// CHECK-LABEL: %lowest = OpFunction
// CHECK: [[LOW:%.*]] = OpExtInst %uint {{.*}} FindILsb
// CHECK: [[HIGH:%.*]] = OpExtInst %uint {{.*}} FindILsb
// CHECK: [[RAISED:%.*]] = OpBitwiseOr %uint [[HIGH]] %uint_32
// CHECK: UMin [[LOW]] [[RAISED]]
export uint lowest(uint64_t x) { return firstbitlow(x); }

// CHECK-LABEL: %count = OpFunction
// CHECK: OpUConvert %uint
// CHECK: OpBitCount %uint
export uint count(int16_t x) { return countbits(x); }

// CHECK-LABEL: %unpack = OpFunction
// CHECK: OpShiftLeftLogical %v4int
// CHECK: OpShiftRightArithmetic %v4int
export int4 unpack(int8_t4_packed x) { return unpack_s8s32(x); }
