; Decl.AllocateRayQuery2FlagsAreConst: i32 1024, i32 1 => i32 1024, i32 undef
; Decl.AllocateRayQueryFlagsAreConst: ^ declare i32 @dx.op.allocateRayQuery(i32, i32) && + %a = add i32 1, 2 %b = call i32 @dx.op.allocateRayQuery(i32 178, i32 %a)
; Decl.AllowOpacityMicromapsExpectedGivenForceOMM2State: i32 1024, i32 1 => i32 1024, i32 0
; Decl.AttrStruct: ^ define void @hit(%struct.Payload* %p, float* %a) { ret void } && void (%struct.Payload*)* @miss, !"miss" => void (%struct.Payload*, float*)* @hit, !"hit" && i32 8, i32 11 => i32 8, i32 10
; Decl.ExtraArgs: ^ define void @two(%struct.Payload* %p, float* %a) { ret void } && void (%struct.Payload*)* @miss, !"miss" => void (%struct.Payload*, float*)* @two, !"two"
; Decl.FnIsCalled: ^ declare void @outside() && + %a = icmp eq void ()* @outside, null
; Decl.MultipleNodeInputs: !{!30} => !{!30, !30}
; Decl.NodeLaunchInputType: i32 1, i32 65 => i32 1, i32 97
; Decl.ParamStruct: ^ define void @plain(float* %p) { ret void } && void (%struct.Payload*)* @miss, !"miss" => void (float*)* @plain, !"plain" && i32 8, i32 11 => i32 8, i32 12
; Decl.PayloadStruct: ^ define void @plain(float* %p) { ret void } && void (%struct.Payload*)* @miss, !"miss" => void (float*)* @plain, !"plain"
; Decl.ResourceInFnSig: ^ define void @takes(%struct.RWByteAddressBuffer* %buffer) { ret void }
; Decl.ShaderMissingArg: i32 8, i32 11 => i32 8, i32 10
; Decl.ShaderReturnVoid: ^ define float @gives() { ret float 1.0 } && void ()* @generate, !"generate" => float ()* @gives, !"gives"
; Decl.UsedInternal: %1 = load %dx.types.Handle, %dx.types.Handle* @output => %1 = load %dx.types.Handle, %dx.types.Handle* null
; Flow.FunctionCall: i32 8, i32 11 => i32 8, i32 7
; Instr.BarrierFlagInvalid: i32 244, i32 1 => i32 244, i32 16
; Instr.BarrierNonConstantFlagArgument: i32 244, i32 1 => i32 244, i32 %1
; Instr.BarrierRequiresNode: + call void @dx.op.barrierByMemoryType(i32 244, i32 4, i32 4)
; Instr.MayReorderThreadUndefCoherenceHintParam: i32 3, i32 2) => i32 undef, i32 2)
; Instr.NodeRecordHandleUseAfterComplete: %6 = call => call void @dx.op.outputComplete(i32 241, %dx.types.NodeRecordHandle %5) %6 = call
; Instr.ParamMultiple: ^ declare i32 @dx.op.hitObject_LoadLocalRootTableConstant(i32, %dx.types.HitObject, i32) && call void @dx.op.maybe => %a = call i32 @dx.op.hitObject_LoadLocalRootTableConstant(i32 288, %dx.types.HitObject %3, i32 6) call void @dx.op.maybe
; Instr.ResourceKindForTraceRay: ^ declare %dx.types.HitObject @dx.op.hitObject_TraceRay.struct.Payload(i32, %dx.types.Handle, i32, i32, i32, i32, i32, float, float, float, float, float, float, float, float, %struct.Payload*) && + %a = call %dx.types.HitObject @dx.op.hitObject_TraceRay.struct.Payload(i32 262, %dx.types.Handle %3, i32 0, i32 0, i32 0, i32 0, i32 0, float 0.0, float 0.0, float 0.0, float 0.0, float 1.0, float 0.0, float 0.0, float 1.0, %struct.Payload* %p)
; Instr.ResourceMapToSingleEntry: ^ @other = external constant %dx.types.Handle && * @output, align => * @other, align
; Instr.ResourceUser: + %a = icmp eq %dx.types.Handle* @output, null
; Instr.SVConflictingLaunchMode: i32 13, i32 2 => i32 13, i32 3
; Instr.UndefHitObject: %dx.types.HitObject %3 => %dx.types.HitObject undef
; Meta.FlagsUsage: i64 8623489040 => i64 0
; Sm.IncompatibleDerivLaunch: i32 13, i32 2 => i32 13, i32 3 && ^ declare float @dx.op.unary.f32(i32, float) && store i32 %1 => %a = call float @dx.op.unary.f32(i32 83, float 1.0) store i32 %1
; Sm.RayShaderPayloadSize: i32 11, i32 6, i32 4 => i32 11, i32 6, i32 3
; Sm.RayShaderSignatures: !"miss", null => !"miss", !{!{!{i32 0, !"A", i8 9, i8 0, !22, i8 0, i32 1, i8 1, i32 0, i8 0, null}}, null, null}
; Sm.WaveSizeAllZeroWhenUndefined: i32 16, i32 64, i32 32 => i32 0, i32 64, i32 32
; Sm.WaveSizeMaxAndPreferredZeroWhenNoRange: i32 16, i32 64, i32 32 => i32 16, i32 0, i32 16
; Sm.WaveSizeMaxGreaterThanMin: i32 16, i32 64, i32 32 => i32 16, i32 8, i32 0
; Sm.WaveSizeNeedsConstantOperands: i32 16, i32 64, i32 32 => i32 16, i32 64, null
; Sm.WaveSizeOnComputeOrNode: i32 8, i32 7 => i32 8, i32 7, i32 23, !27
; Sm.WaveSizePreferredInRange: i32 16, i32 64, i32 32 => i32 16, i32 64, i32 128
; Sm.WaveSizeRangeExpectsThreeParams: i32 16, i32 64, i32 32 => i32 16, i32 64
; Sm.WaveSizeTagDuplicate: i32 23, !27 => i32 23, !27, i32 23, !27
; Sm.WaveSizeValue: i32 16, i32 64, i32 32 => i32 12, i32 64, i32 32

target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%dx.types.Handle = type { i8* }
%struct.Payload = type { float }
%dx.types.ResourceProperties = type { i32, i32 }
%dx.types.HitObject = type { i8* }
%dx.types.NodeHandle = type { i8* }
%dx.types.NodeInfo = type { i32, i32 }
%dx.types.NodeRecordHandle = type { i8* }
%dx.types.NodeRecordInfo = type { i32, i32 }
%struct.Record = type { i32 }
%struct.RWByteAddressBuffer = type { i32 }

@output = external constant %dx.types.Handle, align 4

define void @miss(%struct.Payload* noalias nocapture %p) #0 {
  %1 = load %dx.types.Handle, %dx.types.Handle* @output, align 4
  %2 = call %dx.types.Handle @dx.op.createHandleForLib.dx.types.Handle(i32 160, %dx.types.Handle %1)
  %3 = call %dx.types.Handle @dx.op.annotateHandle(i32 216, %dx.types.Handle %2, %dx.types.ResourceProperties { i32 4107, i32 0 })
  call void @dx.op.rawBufferStore.i32(i32 140, %dx.types.Handle %3, i32 0, i32 undef, i32 5, i32 undef, i32 undef, i32 undef, i8 1, i32 4)
  %4 = getelementptr inbounds %struct.Payload, %struct.Payload* %p, i32 0, i32 0
  store float 1.000000e+00, float* %4, align 4
  ret void
}

define void @generate() #0 {
  %1 = call i32 @dx.op.allocateRayQuery2(i32 258, i32 1024, i32 1)
  %2 = call i1 @dx.op.rayQuery_Proceed.i1(i32 180, i32 %1)
  %3 = call %dx.types.HitObject @dx.op.hitObject_MakeNop(i32 266)
  call void @dx.op.maybeReorderThread(i32 268, %dx.types.HitObject %3, i32 3, i32 2)
  ret void
}

define void @node() {
  %1 = call i32 @dx.op.flattenedThreadIdInGroup.i32(i32 96)
  %2 = call %dx.types.NodeHandle @dx.op.createNodeOutputHandle(i32 247, i32 0)
  %3 = call %dx.types.NodeHandle @dx.op.annotateNodeHandle(i32 249, %dx.types.NodeHandle %2, %dx.types.NodeInfo { i32 6, i32 4 })
  %4 = call %dx.types.NodeRecordHandle @dx.op.allocateNodeOutputRecords(i32 238, %dx.types.NodeHandle %3, i32 1, i1 false)
  %5 = call %dx.types.NodeRecordHandle @dx.op.annotateNodeRecordHandle(i32 251, %dx.types.NodeRecordHandle %4, %dx.types.NodeRecordInfo { i32 70, i32 4 })
  %6 = call %struct.Record addrspace(6)* @dx.op.getNodeRecordPtr.struct.Record(i32 239, %dx.types.NodeRecordHandle %5, i32 0)
  %7 = getelementptr %struct.Record, %struct.Record addrspace(6)* %6, i32 0, i32 0
  store i32 %1, i32 addrspace(6)* %7, align 4
  call void @dx.op.outputComplete(i32 241, %dx.types.NodeRecordHandle %5)
  call void @dx.op.barrierByMemoryType(i32 244, i32 1, i32 4)
  ret void
}

declare %dx.types.Handle @dx.op.createHandleForLib.dx.types.Handle(i32, %dx.types.Handle) #1

declare %dx.types.Handle @dx.op.annotateHandle(i32, %dx.types.Handle, %dx.types.ResourceProperties) #2

declare void @dx.op.rawBufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8, i32) #0

declare i32 @dx.op.allocateRayQuery2(i32, i32, i32) #0

declare i1 @dx.op.rayQuery_Proceed.i1(i32, i32) #0

declare %dx.types.HitObject @dx.op.hitObject_MakeNop(i32) #2

declare void @dx.op.maybeReorderThread(i32, %dx.types.HitObject, i32, i32) #0

declare i32 @dx.op.flattenedThreadIdInGroup.i32(i32) #2

declare %dx.types.NodeHandle @dx.op.createNodeOutputHandle(i32, i32) #2

declare %dx.types.NodeHandle @dx.op.annotateNodeHandle(i32, %dx.types.NodeHandle, %dx.types.NodeInfo) #2

declare %dx.types.NodeRecordHandle @dx.op.allocateNodeOutputRecords(i32, %dx.types.NodeHandle, i32, i1) #0

declare %dx.types.NodeRecordHandle @dx.op.annotateNodeRecordHandle(i32, %dx.types.NodeRecordHandle, %dx.types.NodeRecordInfo) #2

declare %struct.Record addrspace(6)* @dx.op.getNodeRecordPtr.struct.Record(i32, %dx.types.NodeRecordHandle, i32) #2

declare void @dx.op.outputComplete(i32, %dx.types.NodeRecordHandle) #0

declare void @dx.op.barrierByMemoryType(i32, i32, i32) #3

attributes #0 = { nounwind }
attributes #1 = { nounwind readonly }
attributes #2 = { nounwind readnone }
attributes #3 = { noduplicate nounwind }

!dx.version = !{!1}
!dx.valver = !{!2}
!dx.shaderModel = !{!3}
!dx.resources = !{!4}
!dx.typeAnnotations = !{!7}
!dx.dxrPayloadAnnotations = !{!15}
!dx.entryPoints = !{!18, !20, !23, !25}

!1 = !{i32 1, i32 9}
!2 = !{i32 1, i32 10}
!3 = !{!"lib", i32 6, i32 9}
!4 = !{null, !5, null, null}
!5 = !{!6}
!6 = !{i32 0, %struct.RWByteAddressBuffer* bitcast (%dx.types.Handle* @output to %struct.RWByteAddressBuffer*), !"output", i32 -1, i32 -1, i32 1, i32 11, i1 false, i1 false, i1 false, null}
!7 = !{i32 1, void (%struct.Payload*)* @miss, !8, void ()* @generate, !12, void ()* @node, !13}
!8 = !{!9, !11}
!9 = !{i32 1, !10, !10}
!10 = !{}
!11 = !{i32 2, !10, !10}
!12 = !{!9}
!13 = !{!14}
!14 = !{i32 0, !10, !10}
!15 = !{i32 0, %struct.Payload undef, !16}
!16 = !{!17}
!17 = !{i32 0, i32 513}
!18 = !{null, !"", null, !4, !19}
!19 = !{i32 0, i64 8623489040}
!20 = !{void ()* @generate, !"generate", null, null, !21}
!21 = !{i32 8, i32 7, i32 5, !22}
!22 = !{i32 0}
!23 = !{void (%struct.Payload*)* @miss, !"miss", null, null, !24}
!24 = !{i32 8, i32 11, i32 6, i32 4, i32 5, !22}
!25 = !{void ()* @node, !"node", null, null, !26}
!26 = !{i32 8, i32 15, i32 13, i32 2, i32 23, !27, i32 15, !28, i32 16, i32 -1, i32 20, !29, i32 21, !32, i32 4, !35, i32 5, !22}
!27 = !{i32 16, i32 64, i32 32}
!28 = !{!"node", i32 0}
!29 = !{!30}
!30 = !{i32 1, i32 65, i32 2, !31, i32 3, i32 1}
!31 = !{i32 0, i32 4, i32 2, i32 4}
!32 = !{!33}
!33 = !{i32 1, i32 6, i32 2, !31, i32 3, i32 1, i32 0, !34}
!34 = !{!"next", i32 0}
!35 = !{i32 4, i32 1, i32 1}
