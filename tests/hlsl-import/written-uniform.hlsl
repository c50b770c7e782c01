// RUN: shale translate --import-hlsl -T ps_6_0 -HV 2016 %s | FileCheck %s

// CHECK: hlsl.global @gain uniform
// CHECK: hlsl.global @gain.2 static {{.*}}initializer = @init.gain
float gain;

// CHECK: flow.func @main
// CHECK: hlsl.address_of @gain.2
float main() : SV_Target { return gain *= 2; }
