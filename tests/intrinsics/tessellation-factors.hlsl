// RUN: shale compile -T hs_6_0 %s -Fc - | FileCheck %s

struct Point { float4 position : POSITION; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };

// The edges are raised to 1 and average 5. Half of that is rounded up.
// CHECK-DAG: OpStore {{%.*}} %float_1{{$}}
// CHECK-DAG: OpStore {{%.*}} %float_5{{$}}
// CHECK-DAG: OpStore {{%.*}} %float_10{{$}}
// CHECK-DAG: OpStore {{%.*}} %float_3{{$}}
Factors factors() {
    Factors result;
    float3 edges;
    float unrounded;
    ProcessTriTessFactorsAvg(float3(0, 4.5, 9.5), 0.5, edges, result.inside, unrounded);
    result.edges = (float[3])edges;
    return result;
}

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("factors")]
Point main(InputPatch<Point, 3> patch, uint id : SV_OutputControlPointID) { return patch[id]; }
