; The doubles, the operation, the variable and the helper all go, and so must the flag for doubles
; and the declarations.
; RUN: shale validate %s
; RUN: shale opt %s --inline --mem2reg --sccp --canonicalize --simplify-cfg --cse --dce --symbol-dce -o %t.dxil
; RUN: shale validate %t.dxil
; RUN: shale translate --export-dxil-text %t.dxil | FileCheck %s --implicit-check-not=unary --implicit-check-not=@table

; CHECK: define void @main() {
; CHECK-NEXT: done:
; CHECK-NEXT: call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float 3.000000e+00)
; CHECK-NEXT: ret void
; CHECK: !{void ()* @main, !"main", !{{[0-9]+}}, null, null}

target triple = "dxil-ms-dx"

@table = internal constant [2 x float] [float 1.0, float 2.0]

define internal float @halve(float %value) {
  %half = fmul fast float %value, 0.5
  ret float %half
}

define void @main() {
  %variable = alloca float
  %narrow = fptrunc double 6.0 to float
  store float %narrow, float* %variable
  %is_less = icmp slt i32 -1, 1
  br i1 %is_less, label %done, label %never
never:
  %element = load float, float* getelementptr ([2 x float], [2 x float]* @table, i32 0, i32 1)
  %sine = call float @dx.op.unary.f32(i32 13, float %element)
  store float %sine, float* %variable
  br label %done
done:
  %value = load float, float* %variable
  %result = call float @halve(float %value)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %result)
  ret void
}

declare float @dx.op.unary.f32(i32, float) nounwind readnone
declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float) nounwind

!dx.version = !{!{i32 1, i32 0}}
!dx.shaderModel = !{!{!"ps", i32 6, i32 0}}
!dx.entryPoints = !{!{void ()* @main, !"main", !{null, !{!0}, null}, null, !{i32 0, i64 4}}}
!0 = !{i32 0, !"SV_Target", i8 9, i8 16, !{i32 0}, i8 0, i32 1, i8 1, i32 0, i8 0, null}
