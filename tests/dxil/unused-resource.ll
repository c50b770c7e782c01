; A library's resource that loses its last use keeps its binding, but must lose its variable.
; RUN: shale validate %s
; RUN: shale opt %s --dce -o %t.ll && shale validate %t.ll
; RUN: FileCheck %s --implicit-check-not=@values < %t.ll
; CHECK: %Buffer* undef, !"values", i32 0, i32 5,

target triple = "dxil-ms-dx"

%Buffer = type { float }

@values = external constant %Buffer

define void @read() {
  %buffer = load %Buffer, %Buffer* @values
  ret void
}

!dx.version = !{!{i32 1, i32 3}}
!dx.shaderModel = !{!{!"lib", i32 6, i32 3}}
!dx.resources = !{!0}
!dx.entryPoints = !{!{null, !"", null, !0, null}}

!0 = !{!{!{i32 0, %Buffer* @values, !"values", i32 0, i32 5, i32 1, i32 10, i32 0, !{i32 0, i32 9}}}, null, null, null}
