// RUN: shale translate --import-hlsl -T lib_6_3 %s | FileCheck %s

void both(inout float a, inout float b) { a += b; }

// Two variables that only this function can see are passed as they are.
// CHECK-LABEL: flow.func @apart
// CHECK: [[X:%[0-9]+]] = hlsl.variable "x"
// CHECK: [[Y:%[0-9]+]] = hlsl.variable "y"
// CHECK: flow.call @both([[X]], [[Y]])
export float apart(float x, float y) { both(x, y); return x; }

// One variable passed twice is copied twice, and converted each way.
// CHECK-LABEL: flow.func @aliased
// CHECK: [[N:%[0-9]+]] = hlsl.variable "n"
// CHECK: [[A:%[0-9]+]] = hlsl.variable :
// CHECK: [[B:%[0-9]+]] = hlsl.variable :
// CHECK: flow.call @both([[A]], [[B]])
// CHECK-NEXT: [[OUT:%[0-9]+]] = hlsl.load [[A]]
// CHECK-NEXT: [[INT:%[0-9]+]] = hlsl.cast [[OUT]] : !int
// CHECK-NEXT: hlsl.store [[N]], [[INT]]
export int aliased(int n) { both(n, n); return n; }
