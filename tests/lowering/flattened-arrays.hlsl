// RUN: shale compile -T ps_6_0 %s -fspv-flatten-resource-arrays | FileCheck %s

// Each element is a variable, so a run-time index branches. Past the end it reads zero.
// CHECK-DAG: OpDecorate %layers_1_ Binding 3
// CHECK: OpBranchConditional
// CHECK-DAG: OpLoad {{.*}} %layers_0_
// CHECK-DAG: OpLoad {{.*}} %layers_1_
// CHECK: OpPhi

Texture2D layers[2] : register(t2);

float4 main(uint layer : LAYER) : SV_Target { return layers[layer][uint2(0, 0)]; }
