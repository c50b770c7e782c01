// RUN: shale compile -T ps_6_0 -O0 %s | FileCheck %s

// CHECK: %small = OpVariable %_ptr_UniformConstant__arr_
// CHECK: %open = OpVariable %_ptr_UniformConstant__runtimearr_
// CHECK-COUNT-2: OpImageFetch

Buffer<float4> small[4] : register(t0);
Buffer<float4> open[] : register(t0, space1);

float4 first(Buffer<float4> buffers[], uint index) { return buffers[index][0]; }

float4 main(uint index : INDEX) : SV_Target { return first(small, index) + first(open, index); }
