; RUN: not --status=1 shale validate %s 2>&1 | FileCheck %s
; RUN: not --status=1 shale validate --format=json %s ../../examples/shaders/scale.ll | FileCheck %s --check-prefix=JSON

; CHECK: error: The target triple must be `dxil-ms-dx`. [Meta.Target]
; CHECK-NEXT: Function: ?main@@YAXXZ: error: An unsigned division must not be by zero. [Instr.NoUDivByZero]
; CHECK-NEXT: note: at '%1 = udiv i32 7, 0' in block '#0' of function '?main@@YAXXZ'.
; CHECK-NEXT: Validation failed.

; JSON-DAG: "rule": "Instr.NoUDivByZero"
; JSON-DAG: "line": 15
; JSON-DAG: "valid": false
; JSON-DAG: "valid": true

define void @"\01?main@@YAXXZ"() {
  %1 = udiv i32 7, 0
  ret void
}

!dx.version = !{!{i32 1, i32 0}}
!dx.shaderModel = !{!{!"vs", i32 6, i32 0}}
!dx.entryPoints = !{!{void ()* @"\01?main@@YAXXZ", !"main", null, null, null}}
