// RUN: shale compile -T ps_6_0 %s | FileCheck %s --implicit-check-not=UNREAD
// RUN: shale compile -T ps_6_0 %s -fspv-preserve-interface -fvk-stage-io-order=alpha | FileCheck %s --check-prefix=ALPHA
// RUN: shale compile -T ps_6_0 %s -pack-optimized | FileCheck %s --check-prefix=PACKED

// CHECK-DAG: OpExecutionMode %main DepthGreater
// CHECK-DAG: OpDecorate %in_var_UV4 Location 0
// CHECK-DAG: OpDecorate %in_var_UV5 Location 1
// CHECK-DAG: OpDecorate %in_var_UV5 Centroid
// CHECK-DAG: OpDecorate %in_var_FLAG Location 3
// CHECK-DAG: OpDecorate %in_var_FLAG Flat
// CHECK-DAG: OpDecorate %out_var_SV_Target2 Location 2
// CHECK-DAG: %in_var_FLAG = OpVariable %_ptr_Input_uint Input

// ALPHA-DAG: OpDecorate %in_var_FLAG Location 0
// ALPHA-DAG: OpDecorate %in_var_UNREAD Location 1

// PACKED: OpDecorate %in_var_UV5 Component 2

struct Pair { float2 first : IGNORED; float2 second; };

float4 main(centroid Pair pair : UV4, float unread : UNREAD, bool flag : FLAG,
            out float depth : SV_DepthGreaterEqual) : SV_Target2 {
  depth = flag;
  return float4(pair.first, pair.second);
}
