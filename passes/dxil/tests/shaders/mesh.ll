; Instr.MissingSetMeshOutputCounts: call void @dx.op.setMeshOutputCounts(i32 168, i32 2, i32 1) => %a = add i32 1, 2
; Instr.MultipleGetMeshPayload: + %a = call %struct.Payload* @dx.op.getMeshPayload.struct.Payload(i32 170)
; Instr.MultipleSetMeshOutputCounts: + call void @dx.op.setMeshOutputCounts(i32 168, i32 2, i32 1)
; Instr.NonDominatingDispatchMesh: !"ms" => !"as" && ^ declare void @dx.op.dispatchMesh.struct.Payload(i32, i32, i32, i32, %struct.Payload*) && + br i1 true, label %a, label %b a: call void @dx.op.dispatchMesh.struct.Payload(i32 173, i32 1, i32 1, i32 1, %struct.Payload* %1) br label %b b:
; Instr.NonDominatingSetMeshOutputCounts: call void @dx.op.setMeshOutputCounts(i32 168, i32 2, i32 1) => br i1 true, label %a, label %b a: call void @dx.op.setMeshOutputCounts(i32 168, i32 2, i32 1) br label %b b:
; Instr.NotOnceDispatchMesh: !"ms" => !"as"
; Sm.AmplificationShaderPayloadSize: !"ms" => !"as" && i32 1, i32 4} => i32 1, i32 16388} && ^ declare void @dx.op.dispatchMesh.struct.Payload(i32, i32, i32, i32, %struct.Payload*) && + call void @dx.op.dispatchMesh.struct.Payload(i32 173, i32 1, i32 1, i32 1, %struct.Payload* %1)
; Sm.AmplificationShaderPayloadSizeDeclared: !"ms" => !"as" && i32 1, i32 4} => i32 1, i32 3} && ^ declare void @dx.op.dispatchMesh.struct.Payload(i32, i32, i32, i32, %struct.Payload*) && + call void @dx.op.dispatchMesh.struct.Payload(i32 173, i32 1, i32 1, i32 1, %struct.Payload* %1)
; Sm.ConstantInterpMode: i8 5, i8 0, !9, i8 1 => i8 5, i8 0, !9, i8 0
; Sm.MeshPSigRowCount: !9, i8 1, i32 1, i8 1, i32 0 => !9, i8 1, i32 1, i8 1, i32 32
; Sm.MeshShaderInOutSize: i32 1, i32 4} => i32 1, i32 48000}
; Sm.MeshShaderMaxPrimitiveCount: !15, i32 2, i32 1 => !15, i32 2, i32 257
; Sm.MeshShaderMaxVertexCount: !15, i32 2 => !15, i32 257
; Sm.MeshShaderOutputSize: !15, i32 2 => !15, i32 256 && !9, i8 2, i32 1, i8 1 => !9, i8 2, i32 8, i8 4
; Sm.MeshShaderPayloadSize: i32 1, i32 4} => i32 1, i32 16388}
; Sm.MeshShaderPayloadSizeDeclared: i32 1, i32 4} => i32 1, i32 3}
; Sm.MeshTotalSigRowCount: !9, i8 1, i32 1, i8 1, i32 0 => !9, i8 1, i32 1, i8 1, i32 31
; Sm.MeshVSigRowCount: !9, i8 2, i32 1, i8 1, i32 0 => !9, i8 2, i32 1, i8 1, i32 32

target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%struct.Payload = type { float }

define void @main() {
  %1 = call %struct.Payload* @dx.op.getMeshPayload.struct.Payload(i32 170)
  call void @dx.op.setMeshOutputCounts(i32 168, i32 2, i32 1)
  %2 = getelementptr inbounds %struct.Payload, %struct.Payload* %1, i32 0, i32 0
  %3 = load float, float* %2, align 4, !tbaa !16
  call void @dx.op.storeVertexOutput.f32(i32 171, i32 0, i32 0, i8 0, float %3, i32 0)
  call void @dx.op.storePrimitiveOutput.i32(i32 172, i32 0, i32 0, i8 0, i32 7, i32 0)
  ret void
}

declare %struct.Payload* @dx.op.getMeshPayload.struct.Payload(i32) #0
declare void @dx.op.setMeshOutputCounts(i32, i32, i32) #1
declare void @dx.op.storeVertexOutput.f32(i32, i32, i32, i8, float, i32) #1
declare void @dx.op.storePrimitiveOutput.i32(i32, i32, i32, i8, i32, i32) #1

attributes #0 = { nounwind readonly }
attributes #1 = { nounwind }

!dx.version = !{!1}
!dx.valver = !{!2}
!dx.shaderModel = !{!3}
!dx.viewIdState = !{!4}
!dx.entryPoints = !{!5}

!1 = !{i32 1, i32 5}
!2 = !{i32 1, i32 10}
!3 = !{!"ms", i32 6, i32 5}
!4 = !{[3 x i32] [i32 0, i32 1, i32 1]}
!5 = !{void ()* @main, !"main", !6, null, !13}
!6 = !{null, !7, !11}
!7 = !{!8}
!8 = !{i32 0, !"WEIGHT", i8 9, i8 0, !9, i8 2, i32 1, i8 1, i32 0, i8 0, !10}
!9 = !{i32 0}
!10 = !{i32 3, i32 1}
!11 = !{!12}
!12 = !{i32 0, !"TAG", i8 5, i8 0, !9, i8 1, i32 1, i8 1, i32 0, i8 0, !10}
!13 = !{i32 9, !14}
!14 = !{!15, i32 2, i32 1, i32 1, i32 4}
!15 = !{i32 1, i32 1, i32 1}
!16 = !{!17, !17, i64 0}
!17 = !{!"float", !18, i64 0}
!18 = !{!"omnipotent char", !19, i64 0}
!19 = !{!"Simple C/C++ TBAA"}
