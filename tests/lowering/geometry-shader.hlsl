// RUN: shale compile -T gs_6_0 %s -fvk-invert-y | FileCheck %s

// CHECK-DAG: OpExecutionMode %main InputLines
// CHECK-DAG: OpExecutionMode %main OutputPoints
// CHECK: OpFNegate
// CHECK: OpStore
// CHECK: OpEmitVertex
// CHECK-NEXT: OpEndPrimitive

struct Vertex { float4 at : SV_Position; };

void emit(inout PointStream<Vertex> points, Vertex vertex) {
  points.Append(vertex);
  points.RestartStrip();
}

[maxvertexcount(1)]
void main(line Vertex ends[2], inout PointStream<Vertex> points) { emit(points, ends[1]); }
