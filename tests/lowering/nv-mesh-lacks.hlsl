// Below SPIR-V 1.4 a mesh shader uses SPV_NV_mesh_shader, which can neither cull nor take derivatives.
// RUN: not shale compile -T ms_6_6 %s -DMEMBER=SV_CullPrimitive 2>&1 | FileCheck %s --check-prefix=CULL
// RUN: not shale compile -T ms_6_6 %s -DMEMBER=FLAG 2>&1 | FileCheck %s --check-prefix=DERIVATIVE
// RUN: shale compile -T ms_6_6 %s -DMEMBER=SV_CullPrimitive -fspv-target-env=vulkan1.2 -o %t.spv
// CULL: error: 'SV_CullPrimitive' needs SPV_EXT_mesh_shader
// DERIVATIVE: error: a derivative is not possible in a mesh shader

struct Vertex { float4 position : SV_Position; };
struct Primitive { bool flag : MEMBER; };

[numthreads(4, 1, 1)] [outputtopology("triangle")]
void main(uint i : SV_GroupIndex, out vertices Vertex corners[4], out indices uint3 faces[4],
          out primitives Primitive flags[4]) {
  SetMeshOutputCounts(4, 4);
  corners[i].position = ddx(float(i));
  flags[i].flag = true;
}
