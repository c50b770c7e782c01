// What a function or its variables require is declared if the function is reached.
// RUN: shale compile -T cs_6_0 %s | FileCheck %s
// CHECK-NOT: unreached
// CHECK-DAG: OpExtension "SPV_of_function"
// CHECK-DAG: OpExtension "SPV_of_variable"
// CHECK-NOT: unreached

[[vk::ext_extension("SPV_of_function")]] void called() {
  [[vk::ext_extension("SPV_of_variable")]] int variable;
}

[[vk::ext_extension("SPV_unreached")]] void unreached() {}

[numthreads(1, 1, 1)] void main() { called(); }
