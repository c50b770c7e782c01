// A phi has one value for each block before it, so two edges with different values need two blocks.
// RUN: shale translate --export-dxil-text %s | FileCheck %s

// CHECK: br i1 %0, label %3, label %2
// CHECK: phi i32 [ 1, %1 ], [ 2, %2 ]

dxil.module {
  dxil.func @pick : (i1) -> i32 {
  ^entry(%condition: i1):
    %one = dxil.constant 1 : i32
    %two = dxil.constant 2 : i32
    dxil.cond_br %condition, ^done(%one : i32), ^done(%two : i32)
  ^done(%picked: i32):
    dxil.ret %picked : i32
  }
}
