// RUN: shale translate --import-hlsl -T lib_6_3 %s | FileCheck %s

struct Packed { uint low : 3; };

// The value of the assignment is what the field then holds.
// CHECK: hlsl.store [[FIELD:%[0-9]+]], %1
// CHECK-NEXT: [[KEPT:%[0-9]+]] = hlsl.load [[FIELD]]
// CHECK-NEXT: flow.return [[KEPT]]
export uint assign(inout Packed packed, uint value) { return packed.low = value; }
