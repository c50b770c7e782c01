// RUN: shale compile -T ps_6_0 %s | FileCheck %s

// CHECK: OpMemberName %type__Globals 0 "after"
// CHECK: OpMemberDecorate %type__Globals 0 Offset 52
// CHECK: OpMemberDecorate %type__Globals 1 Offset 48
// CHECK: OpMemberDecorate %type__Globals 2 Offset 16

float after;
float high : register(c3);
float low : register(c1);

float4 main() : SV_Target { return after; }
