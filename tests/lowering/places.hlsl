// RUN: shale compile -T cs_6_0 -fcgl %s | FileCheck %s

struct Cell { float4 color; bool live; int low : 4; int high : 6; };
RWStructuredBuffer<Cell> cells;

[numthreads(1, 1, 1)]
void main(uint i : SV_GroupIndex) {
  // Another thread may be writing the other components.
  // CHECK: [[Z:%.+]] = OpAccessChain %_ptr_Uniform_float %cells %uint_0 {{%.+}} %uint_0 %uint_2
  // CHECK-NEXT: OpStore [[Z]] %float_1
  // CHECK-NEXT: [[X:%.+]] = OpAccessChain %_ptr_Uniform_float %cells %uint_0 {{%.+}} %uint_0 %uint_0
  // CHECK-NEXT: OpStore [[X]] %float_2
  cells[i].color.zx = float2(1, 2);

  // CHECK: [[FIELD:%.+]] = OpBitFieldSExtract %int {{%.+}} %uint_4 %uint_6
  // CHECK: [[LIVE:%.+]] = OpSLessThan %bool [[FIELD]] %int_0
  // CHECK: OpSelect %uint [[LIVE]] %uint_1 %uint_0
  cells[i].live = cells[i].high < 0;
}
