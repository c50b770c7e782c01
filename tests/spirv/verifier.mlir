// RUN: shale opt %s --split-input-file --verify-diagnostics

spirv.func @signedness_may_differ(%a: i32, %b: si32, %x: f32) "None" {
  %fine = spirv.IAdd %a, %b : si32
  // expected-error @below {{cannot have the type (i32, f32) -> i32}}
  %wrong = spirv.IAdd %a, %x : i32
  spirv.Return
}

// -----

spirv.func @member(%p: !spirv.ptr<!spirv.struct<(f32)>, Function>, %i: i32) "None" {
  // expected-error @below {{cannot have the type}}
  %member = spirv.AccessChain %p[%i] : !spirv.ptr<!spirv.struct<(f32)>, Function>, i32 -> !spirv.ptr<f32, Function>
  spirv.Return
}

// -----

spirv.func @missing_parameter(%p: !spirv.ptr<f32, Function>) "None" {
  // expected-error @below {{does not have the operands that its instruction takes}}
  %value = spirv.Load "Function" %p ["Aligned"] : f32
  spirv.Return
}

// -----

spirv.func @leaves_outer_if(%c: i1) "None" {
  spirv.mlir.selection {
    spirv.BranchConditional %c, ^then, ^outer
  ^then:
    spirv.mlir.selection {
      // expected-error @below {{may leave its region only for the merge or continue block of the innermost loop}}
      spirv.BranchConditional %c, ^outer, ^inner
    ^inner:
      spirv.mlir.merge
    }
    spirv.Branch ^outer
  ^outer:
    spirv.mlir.merge
  }
  spirv.Return
}

// -----

spirv.func @no_back_edge() "None" {
  // expected-error @below {{must have exactly one branch back to its header}}
  spirv.mlir.loop {
    spirv.Branch ^header
  ^header:
    spirv.Branch ^continue
  ^continue:
    spirv.Branch ^break
  ^break:
    spirv.mlir.merge
  }
  spirv.Return
}

// -----

spirv.module Logical GLSL450 {
  spirv.GlobalVariable @v : !spirv.ptr<f32, Private>
  spirv.func @wrong_type() "None" {
    // expected-error @below {{refers to '@v', which is not a global variable of its type}}
    %p = spirv.mlir.addressof @v : !spirv.ptr<i32, Private>
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  spirv.func @returns_nothing() -> f32 "None" {
    // expected-error @below {{must return what its function does}}
    spirv.Return
  }
}

// -----

// expected-error @below {{a struct may contain itself only through a pointer}}
!endless = !spirv.struct<A, (!spirv.struct<A>)>

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.func @f(%value: !spirv.struct<(f32)>) "None" {
    %place = spirv.Variable : !spirv.ptr<!spirv.struct<(f32, i32)>, Function>
    // expected-error @+1 {{cannot have the type}}
    "spirv.Store"(%place, %value) : (!spirv.ptr<!spirv.struct<(f32, i32)>, Function>, !spirv.struct<(f32)>) -> ()
    spirv.Return
  }
}
