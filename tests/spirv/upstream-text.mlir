// Forms that upstream MLIR prints and shale does not.
// RUN: shale translate --export-spirv-text %s | FileCheck %s

// CHECK-NOT: OpName {{.*}} "spirv_
// CHECK: OpDecorate {{%[0-9]+}} Aliased
// CHECK: OpSpecConstantCompositeReplicateEXT %v2uint
// CHECK: OpSpecConstantOp %uint IMul
// CHECK-NOT: OpSpecConstantOp
// CHECK: [[PAIR:%.*]] = OpConstantCompositeReplicateEXT %v2uint %uint_9
// CHECK: OpConstantCompositeReplicateEXT {{.*}} [[PAIR]]
// CHECK: OpCopyMemory
// CHECK: OpCooperativeMatrixLengthKHR %uint
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
  spirv.SpecConstant @spirv_spec_const_5 spec_id(7) = 6 : i32
  spirv.EXT.SpecConstantCompositeReplicate @both (@spirv_spec_const_5) : vector<2xi32>
  spirv.func @spirv_fn_9(%arg0: !spirv.ptr<i32, Function> {spirv.decoration = #spirv.decoration<Aliased>}) -> i32 "None" {
    %0 = spirv.mlir.referenceof @spirv_spec_const_5 : i32
    %1 = spirv.SpecConstantOperation wraps "spirv.IMul"(%0, %0) : (i32, i32) -> i32
    %2 = spirv.SpecConstantOperation wraps "spirv.IMul"(%0, %0) : (i32, i32) -> i32
    spirv.CopyMemory  "Function" %arg0,  "Function" %arg0,  : i32
    %nines = spirv.EXT.ConstantCompositeReplicate [9 : i32] : !spirv.array<3 x vector<2xi32>>
    %nine = spirv.CompositeExtract %nines[0 : i32, 1 : i32] : !spirv.array<3 x vector<2xi32>>
    %length = spirv.KHR.CooperativeMatrixLength : !spirv.coopmatrix<8x8xf32, Subgroup, MatrixAcc>
    %3:2 = spirv.mlir.selection -> i32, i32 {
      spirv.Switch %1 : i32, [
        default: ^bb1,
        4294967254: ^bb1
      ]
    ^bb1:  // 2 preds: ^bb0, ^bb0
      spirv.mlir.merge %1, %2 : i32, i32
    }
    spirv.ReturnValue %3#1 : i32
  }
}
