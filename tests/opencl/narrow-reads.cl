// A byte that is only read is cut out of its word, so that the words beside it stay whole.
// RUN: shale compile %s | FileCheck %s

typedef struct { float weight; uchar flags[4]; } Edge;
kernel void scale(global Edge* edge) { edge->weight *= edge->flags[1]; }

// CHECK: OpTypeRuntimeArray %uint
// CHECK: OpShiftRightLogical %uint %{{.*}} %uint_8
