// RUN: shale compile -T ps_6_1 %s -Fc - | FileCheck %s

struct Input { float4 color : COLOR; nointerpolation float weight : WEIGHT; };

float2 snapped(float2 value) { return EvaluateAttributeSnapped(value, int2(4, 15)); }

// The offset is four signed bits, in sixteenths of a pixel.
// CHECK: OpDecorate %in_var_WEIGHT PerVertexKHR
// CHECK: [[OFFSET:%.*]] = OpConstantComposite %v2float %float_0_25 %float_n0_0625
// CHECK: InterpolateAtOffset %in_var_COLOR [[OFFSET]]
// CHECK: OpAccessChain {{%.*}} %in_var_WEIGHT %uint_2
float2 main(Input input) : SV_Target {
    return snapped(input.color.zw) * GetAttributeAtVertex(input.weight, 2);
}
