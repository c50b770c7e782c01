// RUN: shale compile -T lib_6_5 -fspv-target-env=vulkan1.2 %s -Fc - | FileCheck %s

RaytracingAccelerationStructure scene;
struct Payload { float4 color; };
struct Hit { float2 weights; };

// CHECK-LABEL: %shade = OpFunction
[shader("closesthit")] void shade(inout Payload payload, Hit hit) {
    RayDesc ray = {WorldRayOrigin(), 0, WorldRayDirection(), RayTCurrent()};
    // CHECK: OpStore [[CARRIER:%payload[_0-9]*]]
    // CHECK: OpTraceRayKHR {{.*}} [[CARRIER]]
    TraceRay(scene, 0, 255, 0, 1, 0, ray, payload);
    // The flags of the type and of the call both count.
    // CHECK: OpRayQueryInitializeKHR {{%.*}} {{%.*}} %uint_5 %uint_255
    RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
    query.TraceRayInline(scene, RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH, 255, ray);
    // CHECK: [[MATRIX:%.*]] = OpRayQueryGetIntersectionObjectToWorldKHR %mat4v3float {{%.*}} %uint_1
    // CHECK: OpTranspose %mat3v4float [[MATRIX]]
    payload.color += query.CommittedObjectToWorld3x4()[0];
}

// CHECK-LABEL: %filter = OpFunction
// CHECK: OpStore
// CHECK-NEXT: OpIgnoreIntersectionKHR
[shader("anyhit")] void filter(inout Payload payload, Hit hit) {
    payload.color = 1;
    IgnoreHit();
}
