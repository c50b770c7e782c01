// RUN: shale opt %s --convert-flow-to-spirv | FileCheck %s

// CHECK: spirv.mlir.loop
// CHECK: spirv.BranchConditional %{{.+}}, ^[[BODY:[a-z0-9]+]], ^[[EXIT:[a-z0-9]+]]
// CHECK: spirv.Switch
// CHECK: default: ^[[DEFAULT:[a-z0-9]+]]
// CHECK: -1: ^[[FIRST:[a-z0-9]+]]
// CHECK: ^[[FIRST]]:
// CHECK-NEXT: spirv.Branch ^[[DEFAULT]]
// CHECK: ^[[DEFAULT]]:
// CHECK-NEXT: spirv.Branch ^continue
// CHECK: ^[[EXIT]]:
// CHECK: [[MISSING:%.+]] = spirv.Undef : si32
// CHECK-NEXT: spirv.ReturnValue [[MISSING]]
flow.func @walk "walk" : (i1, si32) -> si32 {
^entry(%more: i1, %step: si32):
  flow.loop head {
    flow.condition %more
  } body {
    flow.switch %step {
      flow.case [-1] {
        flow.yield
      }
      flow.case [] attributes {default} {
        flow.continue
      }
      flow.yield
    }
    flow.break
  }
  flow.yield
}
