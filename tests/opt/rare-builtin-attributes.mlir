// RUN: shale opt %s --allow-unregistered-dialect | FileCheck %s

#inner = loc("a":1:2)
#outer = loc(callsite(#inner at #inner))

// CHECK: environment = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>
// CHECK-SAME: place = loc(callsite("a":1:2 at "a":1:2))
// CHECK-SAME: typed = ["text" : i32]
"outside.op"() {environment = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>, place = #outer, typed = ["text" : i32]} : () -> ()
