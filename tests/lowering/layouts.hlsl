// RUN: shale compile -T ps_6_0 %s | FileCheck %s --check-prefix=RELAXED
// RUN: shale compile -T ps_6_0 %s -fvk-use-gl-layout | FileCheck %s --check-prefix=GL
// RUN: shale compile -T ps_6_0 %s -fvk-use-dx-layout | FileCheck %s --check-prefix=DX
// RUN: shale compile -T ps_6_0 %s -fvk-use-scalar-layout | FileCheck %s --check-prefix=SCALAR

cbuffer Frame {
  float time;
  float3 wind;
  // RELAXED: %type_Frame 1 Offset 4
  // GL: %type_Frame 1 Offset 16
  // DX: %type_Frame 1 Offset 4
  // SCALAR: %type_Frame 1 Offset 4
  float weights[2];
  bool lit;
  // RELAXED: %type_Frame 3 Offset 48
  // GL: %type_Frame 3 Offset 64
  // DX: %type_Frame 3 Offset 36
  // SCALAR: %type_Frame 3 Offset 24
  float2x3 warp;
  // RELAXED: %type_Frame 4 MatrixStride 16
  // SCALAR: %type_Frame 4 MatrixStride 8
  float last;
  // RELAXED: %type_Frame 5 Offset 112
  // GL: %type_Frame 5 Offset 128
  // DX: %type_Frame 5 Offset 88
  // SCALAR: %type_Frame 5 Offset 52
};

float4 main() : SV_Target { return last; }
