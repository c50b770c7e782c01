; Instr.OperandRange: i32 97, i8 0 => i32 97, i8 1
; Meta.ClipCullMaxComponents: i8 6, !9, i8 2, i32 1, i8 1 => i8 6, !9, i8 2, i32 3, i8 3
; Meta.ClipCullMaxRows: i8 6, !9, i8 2, i32 1 => i8 6, !9, i8 2, i32 3
; Sm.CompletePosition: i8 3, float => i8 2, float
; Sm.GSInstanceCountRange: i32 1, i32 3, i32 1, i32 3, i32 1 => i32 1, i32 3, i32 1, i32 3, i32 33
; Sm.GSOutputVertexCountRange: !{i32 1, i32 3, i32 1, => !{i32 1, i32 1025, i32 1,
; Sm.GSTotalOutputVertexDataRange: !{i32 1, i32 3, i32 1, => !{i32 1, i32 205, i32 1,
; Sm.GSValidInputPrimitive: !{i32 1, i32 3, i32 1, => !{i32 4, i32 3, i32 1,
; Sm.GSValidOutputPrimitiveTopology: i32 3, i32 1, i32 3, i32 1} => i32 3, i32 1, i32 2, i32 1}
; Sm.MultiStreamMustBePoint: !{i32 3, i32 15} => !{i32 0, i32 1}

target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

define void @main() {
  %1 = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 0)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float 0.000000e+00)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 1, float 0.000000e+00)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 2, float 0.000000e+00)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 3, float 1.000000e+00)
  call void @dx.op.storeOutput.f32(i32 5, i32 1, i32 0, i8 0, float %1)
  call void @dx.op.emitStream(i32 97, i8 0)
  ret void
}

declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32) #0
declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float) #1
declare void @dx.op.emitStream(i32, i8) #1

attributes #0 = { nounwind readnone }
attributes #1 = { nounwind }

!dx.version = !{!1}
!dx.valver = !{!2}
!dx.shaderModel = !{!3}
!dx.viewIdState = !{!4}
!dx.entryPoints = !{!5}

!1 = !{i32 1, i32 0}
!2 = !{i32 1, i32 10}
!3 = !{!"gs", i32 6, i32 0}
!4 = !{[6 x i32] [i32 1, i32 5, i32 16, i32 0, i32 0, i32 0]}
!5 = !{void ()* @main, !"main", !6, null, !15}
!6 = !{!7, !11, null}
!7 = !{!8}
!8 = !{i32 0, !"WEIGHT", i8 9, i8 0, !9, i8 2, i32 1, i8 1, i32 0, i8 0, !10}
!9 = !{i32 0}
!10 = !{i32 3, i32 1}
!11 = !{!12, !14}
!12 = !{i32 0, !"SV_Position", i8 9, i8 3, !9, i8 4, i32 1, i8 4, i32 0, i8 0, !13}
!13 = !{i32 3, i32 15}
!14 = !{i32 1, !"SV_ClipDistance", i8 9, i8 6, !9, i8 2, i32 1, i8 1, i32 1, i8 0, !10}
!15 = !{i32 1, !16}
!16 = !{i32 1, i32 3, i32 1, i32 3, i32 1}
