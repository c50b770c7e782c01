; A module that even LLVM would refuse is shown in the generic form, and cannot be written.
; RUN: shale translate --deserialize-dxil %s 2>&1 | FileCheck %s
; RUN: not --status=1 shale translate --serialize-dxil %s -o %t.dxil

; CHECK-DAG: warning: 'dxil.add' op uses a value that is not defined on every path
; CHECK-DAG: %{{[0-9]+}} = "dxil.add"

define void @main() {
  %early = add i32 %late, 1
  %late = add i32 1, 2
  ret void
}
