// RUN: shale compile -T ps_6_0 %s -fvk-use-dx-layout | FileCheck %s

// A member lies in the last register of `spin`, so its rows are an array. `grid` is stored by columns.
// CHECK: OpMemberDecorate %type_Frame 1 Offset 24
// CHECK: %type_Frame = OpTypeStruct %_arr_v2float_uint_2 %float %_arr_v2int_uint_3
// CHECK: OpAccessChain %_ptr_Uniform_int %Frame %uint_2 %uint_2 %uint_1

cbuffer Frame {
  row_major float2x2 spin;
  float gain;
  int2x3 grid;
};

float4 main() : SV_Target { return grid[1][2]; }
