// RUN: shale translate --import-hlsl -T lib_6_3 %s | FileCheck %s

groupshared uint total;
void count(inout uint counter) { InterlockedAdd(counter, 1); }

// CHECK: [[TOTAL:%[0-9]+]] = hlsl.address_of @total
// CHECK-NEXT: flow.call @count([[TOTAL]])
export void run() { count(total); }
