; DXIL may load from a variable that was never written, but may not compute with `undef`.
; RUN: shale validate %s
; RUN: shale opt %s --mem2reg -o %t.ll && shale validate %t.ll && FileCheck %s < %t.ll
; CHECK: %sum = fadd float 0.000000e+00, 1.000000e+00

target triple = "dxil-ms-dx"

define void @main() {
  %variable = alloca float
  %unknown = load float, float* %variable
  %sum = fadd float %unknown, 1.0
  ret void
}

!dx.version = !{!{i32 1, i32 0}}
!dx.shaderModel = !{!{!"cs", i32 6, i32 0}}
!dx.entryPoints = !{!{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}}
