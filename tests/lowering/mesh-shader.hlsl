// RUN: shale compile -T ms_6_5 %s -fspv-target-env=vulkan1.3 | FileCheck %s
// RUN: shale compile -T ms_6_5 %s | FileCheck %s --check-prefix=NV

// Each thread writes only its own vertex, through a helper too, and reads no output.
// CHECK: OpEntryPoint MeshEXT
// CHECK: [[ID:%.+]] = OpLoad %uint %gl_LocalInvocationIndex
// CHECK: OpSetMeshOutputsEXT %uint_3 %uint_1
// CHECK-NEXT: [[AT:%.+]] = OpAccessChain %_ptr_Output_v4float %gl_Position [[ID]]
// CHECK-NEXT: OpStore [[AT]]
// CHECK-NOT: OpLoad

// NV: OpEntryPoint MeshNV
// NV: OpStore %gl_PrimitiveCountNV %uint_1
// NV: OpAccessChain %_ptr_Output_uint %gl_PrimitiveIndicesNV %uint_2

struct Vertex { float4 at : SV_Position; };

void place(out vertices Vertex corners[3], uint id) { corners[id].at = 1; }

[outputtopology("triangle")] [numthreads(3, 1, 1)]
void main(uint id : SV_GroupIndex, out vertices Vertex corners[3], out indices uint3 faces[1]) {
  SetMeshOutputCounts(3, 1);
  place(corners, id);
  faces[0] = uint3(0, 1, 2);
}
