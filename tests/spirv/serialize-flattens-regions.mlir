// RUN: shale translate --export-spirv-text %s | FileCheck %s

!image = !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  // A branch that is the only way into its target is left out, and so is the start of a selection.
  // A variable moves to the first block, and its initializer still runs in place.
  // CHECK: = OpFunction {{%}}
  // CHECK: OpLabel
  // CHECK-NEXT: [[VARIABLE:%[0-9]+]] = OpVariable {{.*}} Function{{$}}
  // CHECK-NEXT: OpSelectionMerge
  // CHECK-NEXT: OpBranchConditional
  // CHECK-NEXT: OpLabel
  // CHECK-NEXT: OpStore [[VARIABLE]]
  spirv.func @hoists(%c: i1) "None" {
    spirv.Branch ^next
  ^next:
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^then, ^merge
    ^then:
      %one = spirv.Constant 1 : i32
      %variable = spirv.Variable init(%one) : !spirv.ptr<i32, Function>
      spirv.Branch ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }

  // A phi has one value for each block, so the second of two edges takes a block of its own.
  // CHECK: = OpFunction {{%}}
  // CHECK: [[ENTRY:%[0-9]+]] = OpLabel
  // CHECK: OpBranchConditional {{%[0-9]+}} [[MERGE:%[0-9]+]] [[DETOUR:%[0-9]+]]
  // CHECK-NEXT: [[DETOUR]] = OpLabel
  // CHECK-NEXT: OpBranch [[MERGE]]
  // CHECK: OpPhi %uint {{%[0-9]+}} [[ENTRY]] {{%[0-9]+}} [[DETOUR]]
  spirv.func @detours(%c: i1, %a: i32, %b: i32) -> i32 "None" {
    %chosen = spirv.mlir.selection -> i32 {
      spirv.BranchConditional %c, ^merge(%a : i32), ^merge(%b : i32)
    ^merge(%either: i32):
      spirv.mlir.merge %either : i32
    }
    spirv.ReturnValue %chosen : i32
  }

  // A block has one merge instruction, so a selection in a loop's header starts another. A sampled
  // image is made again in each block that uses it.
  // CHECK: = OpFunction {{%}}
  // CHECK: OpLoopMerge
  // CHECK-NEXT: OpBranch
  // CHECK-NEXT: OpLabel
  // CHECK-NEXT: OpSelectionMerge
  // CHECK: OpLabel
  // CHECK-NEXT: [[AGAIN:%[0-9]+]] = OpSampledImage
  // CHECK-NEXT: OpImage {{%[0-9]+}} [[AGAIN]]
  spirv.func @splits(%c: i1, %sampler: !spirv.sampler) "None" {
    %image = spirv.Undef : !image
    %both = spirv.SampledImage %image, %sampler : !image, !spirv.sampler -> !spirv.sampled_image<!image>
    spirv.mlir.loop {
      spirv.Branch ^header
    ^header:
      spirv.mlir.selection {
        spirv.BranchConditional %c, ^then, ^merge
      ^then:
        %again = spirv.Image %both : !spirv.sampled_image<!image>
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
}
