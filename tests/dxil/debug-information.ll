; `dxv` refuses debug information in the `DXIL` part, so it gets a part of its own.
; RUN: shale translate --serialize-dxil %s -o %t.dxil && shale validate %t.dxil
; RUN: shale translate --deserialize-dxil %t.dxil | FileCheck %s --implicit-check-not=dbg
; CHECK: dxil.fadd
; CHECK: dxil.part "ILDB" =
; CHECK-NEXT: dxil.part "DXIL"

; Bare bitcode keeps it.
; RUN: shale translate --serialize-dxil-bitcode %s -o %t.bc
; RUN: shale translate --export-dxil-text %t.bc | FileCheck %s --check-prefix=BITCODE
; BITCODE: !DILocation(line: 3

target triple = "dxil-ms-dx"

define void @main() {
  %sum = fadd float 1.0, 2.0, !dbg !3
  call void @llvm.dbg.value(metadata float %sum, i64 0, metadata !4, metadata !DIExpression()), !dbg !3
  ret void, !dbg !3
}

declare void @llvm.dbg.value(metadata, i64, metadata, metadata) nounwind readnone

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!{i32 2, !"Debug Info Version", i32 3}}
!dx.version = !{!{i32 1, i32 0}}
!dx.shaderModel = !{!{!"cs", i32 6, i32 0}}
!dx.entryPoints = !{!{void ()* @main, !"main", null, null, !{i32 4, !{i32 1, i32 1, i32 1}}}}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, subprograms: !{!2})
!1 = !DIFile(filename: "sum.hlsl", directory: "")
!2 = !DISubprogram(name: "main", file: !1, line: 2, function: void ()* @main)
!3 = !DILocation(line: 3, column: 5, scope: !2)
!4 = !DILocalVariable(tag: DW_TAG_auto_variable, name: "sum", scope: !2)
