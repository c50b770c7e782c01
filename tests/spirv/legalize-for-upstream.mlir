// RUN: shale opt %s --legalize-for-upstream --verify-each | FileCheck %s

!inner = !spirv.struct<(f32 [0])>

// CHECK: [SPV_KHR_storage_buffer_storage_class]
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
  // CHECK: @buffer bind(0, 0) : !spirv.ptr<!spirv.struct<(i32 [0]), Block>, StorageBuffer>
  spirv.GlobalVariable @buffer bind(0, 0) : !spirv.ptr<!spirv.struct<(i32 [0]), BufferBlock>, Uniform>

  // CHECK-LABEL: @early_exit
  // CHECK: [[NO:%[0-9]+]] = spirv.Constant false
  // CHECK: [[YES:%[0-9]+]] = spirv.Constant true
  // CHECK: [[LEAVES:%[0-9]+]] = spirv.mlir.selection -> i1 {
  // CHECK-NEXT: spirv.BranchConditional {{.*}}, ^[[MERGE:merge[0-9]+]]([[NO]] : i1)
  // CHECK: spirv.Branch ^[[MERGE]]([[YES]] : i1)
  // CHECK: spirv.BranchConditional [[LEAVES]], ^break
  spirv.func @early_exit(%c: i1) "None" {
    spirv.mlir.loop {
      spirv.Branch ^header
    ^header:
      spirv.Branch ^body
    ^body:
      spirv.mlir.selection {
        spirv.BranchConditional %c, ^then, ^merge
      ^then:
        spirv.Branch ^break
      ^merge:
        spirv.mlir.merge
      }
      spirv.Branch ^continue
    ^continue:
      spirv.Branch ^header
    ^break:
      spirv.mlir.merge
    }
    spirv.Return
  }

  // CHECK-LABEL: @inner_struct
  // CHECK: [[MEMBER:%[0-9]+]] = spirv.AccessChain {{.*}} -> !spirv.ptr<f32, Uniform>
  // CHECK-NEXT: [[LOADED:%[0-9]+]] = spirv.Load "Uniform" [[MEMBER]]
  // CHECK-NEXT: spirv.CompositeConstruct [[LOADED]]
  spirv.func @inner_struct(%block: !spirv.ptr<!spirv.struct<(!inner [0]), Block>, Uniform>) "None" {
    %zero = spirv.Constant 0 : i32
    %pointer = spirv.AccessChain %block[%zero] : !spirv.ptr<!spirv.struct<(!inner [0]), Block>, Uniform>, i32 -> !spirv.ptr<!inner, Uniform>
    %whole = spirv.Load "Uniform" %pointer : !inner
    spirv.Return
  }

  // CHECK-LABEL: @instructions
  // CHECK: [[CAST:%[0-9]+]] = spirv.Bitcast {{%[0-9]+}} : si32 to i32
  // CHECK-NEXT: spirv.IAdd {{%[0-9]+}}, [[CAST]] : i32
  // CHECK: spirv.LogicalOr
  // CHECK: spirv.CompositeConstruct {{.*}} : (f32, i32) -> !spirv.struct<(f32, i32)>
  spirv.func @instructions(%a: i32, %b: si32, %bools: vector<2xi1>) "None" {
    %sum = spirv.IAdd %a, %b : i32
    %any = spirv.Any %bools : vector<2xi1> -> i1
    %pair = spirv.Constant [1.0 : f32, 2 : i32] : !spirv.struct<(f32, i32)>
    spirv.Return
  }
}
