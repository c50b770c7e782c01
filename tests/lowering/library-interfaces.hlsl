// RUN: shale compile -T lib_6_3 %s -fspv-target-env=vulkan1.2 | FileCheck %s

// A built-in that an intrinsic reads is listed only by the entry points that reach it.
// CHECK: OpEntryPoint Vertex %place "place" %gl_Position{{$}}
// CHECK: OpEntryPoint RayGenerationKHR %launch "launch" {{.*}}%gl_LaunchIdKHR

RWStructuredBuffer<uint> marks;

[shader("vertex")] float4 place() : SV_Position { return 0; }
[shader("raygeneration")] void launch() { marks[DispatchRaysIndex().x] = 1; }
