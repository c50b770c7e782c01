// Outside the shader an enumeration of `uint` is signed, as DXC has it. Inside, it stays unsigned.
// RUN: shale compile -T vs_6_6 %s | FileCheck %s
// CHECK-DAG: %in_var_KIND = OpVariable %_ptr_Input_int Input
// CHECK-DAG: OpTypeRuntimeArray %int
// A resource comes from the heap that is named, whatever its type.
// CHECK-DAG: %SamplerDescriptorHeap = OpVariable
// CHECK: OpULessThan
enum Kind : uint { First };
bool main(Kind kind : KIND) : LESS {
  StructuredBuffer<Kind> kinds = SamplerDescriptorHeap[0];
  return kind < kinds[0];
}
