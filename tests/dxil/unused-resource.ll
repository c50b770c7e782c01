; A library's resource that loses its last use goes with its variable, and the next one takes its number.
; RUN: shale validate %s
; RUN: shale opt %s --dce -o %t.ll && shale validate %t.ll
; RUN: FileCheck %s --implicit-check-not=values < %t.ll
; CHECK: !{i32 0, %Buffer* @others, !"others", i32 0, i32 6,

target triple = "dxil-ms-dx"

%Buffer = type { float }

@values = external constant %Buffer
@others = external constant %Buffer

define void @read() {
  %buffer = load %Buffer, %Buffer* @values
  %other = load volatile %Buffer, %Buffer* @others
  ret void
}

!dx.version = !{!{i32 1, i32 3}}
!dx.shaderModel = !{!{!"lib", i32 6, i32 3}}
!dx.resources = !{!0}
!dx.entryPoints = !{!{null, !"", null, !0, null}}

!0 = !{!{!1, !2}, null, null, null}
!1 = !{i32 0, %Buffer* @values, !"values", i32 0, i32 5, i32 1, i32 10, i32 0, !{i32 0, i32 9}}
!2 = !{i32 1, %Buffer* @others, !"others", i32 0, i32 6, i32 1, i32 10, i32 0, !{i32 0, i32 9}}
