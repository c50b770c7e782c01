// RUN: shale compile -T lib_6_3 %s -fspv-target-env=vulkan1.2 | FileCheck %s

// The payload is written before the shader ends, not copied out after.
// CHECK: %payload = OpVariable %_ptr_IncomingRayPayloadKHR_Payload IncomingRayPayloadKHR
// CHECK: OpStore
// CHECK-NEXT: OpIgnoreIntersectionKHR

struct Payload { float shade; };

[shader("anyhit")]
void hit(inout Payload payload, BuiltInTriangleIntersectionAttributes where) {
  payload.shade = where.barycentrics.x;
  IgnoreHit();
}
