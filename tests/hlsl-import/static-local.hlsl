// RUN: shale translate --import-hlsl -T lib_6_3 %s | FileCheck %s

// CHECK: hlsl.global @current static
// CHECK: hlsl.global @init.done.current static
// CHECK: hlsl.address_of @init.done.current
// CHECK: flow.if
// CHECK: } else {
// CHECK: hlsl.address_of @current
export uint serial(uint start) {
  static uint current = start;
  return ++current;
}
