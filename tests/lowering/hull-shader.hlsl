// RUN: shale compile -T hs_6_0 %s | FileCheck %s

// Locations follow the names, which the domain shader has too.
// CHECK-DAG: OpExecutionMode %main OutputVertices 3
// CHECK-DAG: OpDecorate %out_var_CENTER Location 0
// CHECK-DAG: OpDecorate %out_var_CENTER Patch
// CHECK-DAG: OpDecorate %out_var_POINT Location 1

// CHECK: [[ID:%.+]] = OpLoad %uint %gl_InvocationID
// CHECK: OpAccessChain %_ptr_Output_float %out_var_POINT [[ID]]
// CHECK: OpControlBarrier
// CHECK: OpIEqual %bool [[ID]] %uint_0
// CHECK: OpAccessChain %_ptr_Output_float %gl_TessLevelInner %uint_0

struct Point { float at : POINT; };
struct Patch { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float center : CENTER; };

Patch constants(OutputPatch<Point, 3> points) { return (Patch)points[1].at; }

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("constants")]
Point main(InputPatch<Point, 3> points, uint id : SV_OutputControlPointID) { return points[id]; }
