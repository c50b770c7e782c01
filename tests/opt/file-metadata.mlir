// The blobs that passed-through attributes refer to pass through too.
// RUN: shale opt %s --allow-unregistered-dialect | FileCheck %s

// CHECK: dense_resource<weights>
// CHECK: {-#
// CHECK: weights: "0x0400000001020304"
"outside.constant"() {value = dense_resource<weights> : tensor<4xi8>} : () -> ()

{-#
  dialect_resources: { builtin: { weights: "0x0400000001020304" } }
#-}
