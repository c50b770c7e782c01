; Container.RootSignatureIncompatible: ^ !dx.rootSignature = !{!{[24 x i8] c"\02\00\00\00\00\00\00\00\18\00\00\00\00\00\00\00\18\00\00\00\00\00\00\00"}}
; Instr.AttributeAtVertexNoInterpolation: ^ declare float @dx.op.attributeAtVertex.f32(i32, i32, i32, i8, i8) && + %a = call float @dx.op.attributeAtVertex.f32(i32 137, i32 0, i32 0, i8 0, i8 0) && !"ps", i32 6, i32 0 => !"ps", i32 6, i32 1
; Instr.BarrierModeForNonCS: ^ declare void @dx.op.barrier(i32, i32) && + call void @dx.op.barrier(i32 80, i32 9)
; Instr.CannotPullPosition: i32 89, i32 0 => i32 89, i32 2
; Instr.CheckAccessFullyMapped: ^ declare i1 @dx.op.checkAccessFullyMapped.i32(i32, i32) && + %a = call i1 @dx.op.checkAccessFullyMapped.i32(i32 71, i32 %5)
; Instr.EvalInterpolationMode: i32 89, i32 0 => i32 89, i32 1
; Instr.ImmBiasForSampleB: float 2.000000e+00 => float 16.0
; Instr.MipLevelForGetDimension: i32 2, i1 false => i32 10, i1 false
; Instr.MipOnUAVLoad: %1, i32 undef, i32 %5 => %1, i32 0, i32 %5
; Instr.OffsetOnUAVLoad: i32 2, i32 undef, i32 undef => i32 2, i32 undef, i32 1
; Instr.OperandRange: i32 4, i32 1, i32 0 => i32 4, i32 1, i32 1
; Instr.ResourceClassForSamplerGather: i32 73, %dx.types.Handle %2 => i32 73, %dx.types.Handle %1
; Instr.ResourceCoordinateMiss: %3, float %6 => %3, float undef
; Instr.ResourceCoordinateTooMany: float %7, float undef, i1 => float %7, float %7, i1
; Instr.ResourceKindForCalcLOD: i32 2, i32 0, !7 => i32 3, i32 0, !7
; Instr.ResourceKindForGather: i32 2, i32 0, !7 => i32 4, i32 0, !7
; Instr.ResourceKindForGetDim: i32 72, %dx.types.Handle %1 => i32 72, %dx.types.Handle %3
; Instr.ResourceKindForSample: i32 2, i32 0, !7 => i32 3, i32 0, !7
; Instr.ResourceKindForSampleC: i32 2, i32 0, !7 => i32 4, i32 0, !7
; Instr.ResourceKindForTextureLoad: i32 2, i1 false => i32 10, i1 false
; Instr.ResourceKindForTextureStore: i32 2, i1 false => i32 10, i1 false
; Instr.ResourceOffsetMiss: i32 1, i32 2, i32 undef => i32 1, i32 undef, i32 undef
; Instr.ResourceOffsetTooMany: i32 1, i32 2, i32 undef => i32 1, i32 2, i32 3
; Instr.SampleCompType: !7 = !{i32 0, i32 9} => !7 = !{i32 0, i32 5}
; Instr.SampleIndexForLoad2DMS: i32 2, i1 false => i32 3, i1 false
; Instr.SamplerModeForLOD: %4, float %6, float %7, float undef, i1 => %3, float %6, float %7, float undef, i1
; Instr.SamplerModeForSample: i32 61, %dx.types.Handle %2, %dx.types.Handle %4 => i32 61, %dx.types.Handle %2, %dx.types.Handle %3
; Instr.SamplerModeForSampleC: %dx.types.Handle %3, float => %dx.types.Handle %4, float
; Instr.SignatureOperationNotInEntry: ^ define internal void @inner() { %a = call float @dx.op.evalCentroid.f32(i32 89, i32 0, i32 0, i8 0) ret void }
; Instr.TextureOffset: i32 1, i32 2, i32 undef => i32 1, i32 8, i32 undef
; Instr.UndefResultForGetDimension: %8, 0 => %8, 2
; Meta.BarycentricsFloat3: !"UV", i8 9, i8 0 => !"UV", i8 9, i8 28 && !"ps", i32 6, i32 0 => !"ps", i32 6, i32 1
; Meta.BarycentricsInterpolation: !"LEVEL", i8 5, i8 0 => !"LEVEL", i8 5, i8 28 && !"ps", i32 6, i32 0 => !"ps", i32 6, i32 1
; Meta.BarycentricsTwoPerspectives: !"UV", i8 9, i8 0 => !"UV", i8 9, i8 28 && !"LEVEL", i8 5, i8 0 => !"LEVEL", i8 5, i8 28
; Meta.DuplicateSysValue: !"UV", i8 9, i8 0 => !"UV", i8 9, i8 3
; Meta.IntegerInterpMode: i8 5, i8 0, !18, i8 1 => i8 5, i8 0, !18, i8 2
; Meta.InterpModeInOneRow: i8 1, i32 1, i8 0, !21 => i8 1, i32 0, i8 2, !21
; Meta.InterpModeValid: i8 0, !18, i8 2 => i8 0, !18, i8 9
; Meta.NoSemanticOverlap: !"LEVEL" => !"uv"
; Meta.SemanticCompType: !"SV_Depth", i8 9 => !"SV_Depth", i8 5
; Meta.SemanticIndexMax: i8 17, !18 => i8 17, !{i32 1}
; Meta.SemanticLen: !"UV" => !""
; Meta.SemanticShouldBeAllocated: i8 2, i32 0, i8 0, !19 => i8 2, i32 -1, i8 -1, !19
; Meta.SemanticShouldNotBeAllocated: i32 -1, i8 -1 => i32 1, i8 0
; Meta.SignatureCompType: !"UV", i8 9 => !"UV", i8 0
; Meta.SignatureDataWidth: !"LEVEL", i8 5, i8 0, !18, i8 1, i32 1, i8 1, i32 1, i8 0 => !"LEVEL", i8 8, i8 0, !18, i8 2, i32 1, i8 1, i32 0, i8 2 && !4, null} => !4, !{i32 0, i64 8388608}}
; Meta.SignatureIllegalComponentOrder: !"UV", i8 9, i8 0 => !"UV", i8 9, i8 6 && i8 5, i8 0, !18, i8 1, i32 1, i8 1, i32 1, i8 0 => i8 9, i8 0, !18, i8 2, i32 1, i8 1, i32 0, i8 2
; Meta.SignatureIndexConflict: i8 1, i32 1, i8 1, i32 1, i8 0 => i8 1, i32 2, i8 1, i32 1, i8 0
; Meta.SignatureOutOfRange: i8 2, i32 0, i8 0, !19 => i8 2, i32 0, i8 3, !19
; Meta.SignatureOverlap: i8 5, i8 0, !18, i8 1, i32 1, i8 1, i32 1 => i8 9, i8 0, !18, i8 2, i32 1, i8 1, i32 0
; Meta.SystemValueRows: i8 4, i32 1, i8 4 => i8 4, i32 2, i8 4
; Meta.ValidSamplerMode: i32 1, i32 0, null => i32 1, i32 3, null
; Sm.IncompatibleRequiresGroup: ^ @shared = external addrspace(3) global i32 && + store i32 1, i32 addrspace(3)* @shared
; Sm.IncompatibleStage: ^ declare void @dx.op.barrier(i32, i32) && + call void @dx.op.barrier(i32 80, i32 9)
; Sm.NoInterpMode: i8 16, !18, i8 0 => i8 16, !18, i8 2
; Sm.NoPSOutputIdx: i8 16, !18, i8 0, i32 1 => i8 16, !18, i8 0, i32 2
; Sm.Operand: i8 1, i32 undef => i8 1, i32 0
; Sm.PSConsistentInterp: i8 9, i8 17 => i8 9, i8 18
; Sm.PSCoverageAndInnerCoverage: ^ declare i32 @dx.op.coverage.i32(i32) declare i32 @dx.op.innerCoverage.i32(i32) && + %a = call i32 @dx.op.coverage.i32(i32 91) %b = call i32 @dx.op.innerCoverage.i32(i32 92)
; Sm.PSMultipleDepthSemantic: i8 9, i8 16 => i8 9, i8 19
; Sm.PSOutputSemantic: i8 9, i8 16 => i8 9, i8 0
; Sm.PSTargetCol0: i8 1, i32 0, i8 0, !21 => i8 1, i32 0, i8 1, !21
; Sm.PSTargetIndexMatchesRow: i8 1, i32 0, i8 0, !21 => i8 1, i32 1, i8 0, !21
; Sm.PatchConstantOnlyForHSDS: !{!16, !23, null} => !{!16, !23, !16}
; Sm.Semantic: !"UV", i8 9, i8 0 => !"UV", i8 9, i8 1
; Sm.StreamIndexRange: !{i32 3, i32 3} => !{i32 0, i32 1}
; Sm.TGSMUnsupported: ^ @shared = external addrspace(3) global i32 && + store i32 1, i32 addrspace(3)* @shared
; Sm.UndefinedOutput: i32 5, i32 1, i32 0 => i32 5, i32 0, i32 0
; Sm.ViewIDNeedsSlot: i8 4, i32 2, i8 0, null => i8 4, i32 31, i8 0, null && !4, null} => !4, !{i32 0, i64 2097152}}

target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%dx.types.Handle = type { i8* }
%dx.types.Dimensions = type { i32, i32, i32, i32 }
%dx.types.ResRet.f32 = type { float, float, float, float, i32 }
%"class.Texture2D<float>" = type { float, %"class.Texture2D<float>::mips_type" }
%"class.Texture2D<float>::mips_type" = type { i32 }
%"class.RWTexture2D<float>" = type { float }
%struct.SamplerState = type { i32 }
%struct.SamplerComparisonState = type { i32 }

define void @main() {
  %1 = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  %2 = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
  %3 = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 1, i32 1, i1 false)
  %4 = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 3, i32 0, i32 0, i1 false)
  %5 = call i32 @dx.op.loadInput.i32(i32 4, i32 1, i32 0, i8 0, i32 undef)
  %6 = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 undef)
  %7 = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 1, i32 undef)
  %8 = call %dx.types.Dimensions @dx.op.getDimensions(i32 72, %dx.types.Handle %1, i32 0)
  %9 = extractvalue %dx.types.Dimensions %8, 0
  %10 = call %dx.types.ResRet.f32 @dx.op.sampleCmp.f32(i32 64, %dx.types.Handle %2, %dx.types.Handle %3, float %6, float %7, float undef, float undef, i32 0, i32 0, i32 undef, float 5.000000e-01, float undef)
  %11 = extractvalue %dx.types.ResRet.f32 %10, 0
  call void @dx.op.storeOutput.f32(i32 5, i32 1, i32 0, i8 0, float %11)
  %12 = call %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32 66, %dx.types.Handle %1, i32 undef, i32 %5, i32 2, i32 undef, i32 undef, i32 undef, i32 undef)
  %13 = extractvalue %dx.types.ResRet.f32 %12, 0
  %14 = call float @dx.op.calculateLOD.f32(i32 81, %dx.types.Handle %2, %dx.types.Handle %4, float %6, float %7, float undef, i1 true)
  %15 = fadd fast float %14, %13
  call void @dx.op.textureStore.f32(i32 67, %dx.types.Handle %1, i32 %9, i32 1, i32 undef, float %15, float %15, float %15, float %15, i8 15)
  %16 = call %dx.types.ResRet.f32 @dx.op.sampleBias.f32(i32 61, %dx.types.Handle %2, %dx.types.Handle %4, float %6, float %7, float undef, float undef, i32 1, i32 2, i32 undef, float 2.000000e+00, float undef)
  %17 = extractvalue %dx.types.ResRet.f32 %16, 0
  %18 = call %dx.types.ResRet.f32 @dx.op.textureGather.f32(i32 73, %dx.types.Handle %2, %dx.types.Handle %4, float %6, float %7, float undef, float undef, i32 0, i32 0, i32 0)
  %19 = extractvalue %dx.types.ResRet.f32 %18, 0
  %20 = fadd fast float %19, %17
  %21 = call float @dx.op.evalCentroid.f32(i32 89, i32 0, i32 0, i8 0)
  %22 = fadd fast float %20, %21
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %22)
  ret void
}

declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1) #0
declare i32 @dx.op.loadInput.i32(i32, i32, i32, i8, i32) #1
declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32) #1
declare %dx.types.Dimensions @dx.op.getDimensions(i32, %dx.types.Handle, i32) #0
declare %dx.types.ResRet.f32 @dx.op.sampleCmp.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32, float, float) #0
declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float) #2
declare %dx.types.ResRet.f32 @dx.op.textureLoad.f32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i32) #0
declare float @dx.op.calculateLOD.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, i1) #0
declare void @dx.op.textureStore.f32(i32, %dx.types.Handle, i32, i32, i32, float, float, float, float, i8) #2
declare %dx.types.ResRet.f32 @dx.op.sampleBias.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32, float, float) #0
declare %dx.types.ResRet.f32 @dx.op.textureGather.f32(i32, %dx.types.Handle, %dx.types.Handle, float, float, float, float, i32, i32, i32) #0
declare float @dx.op.evalCentroid.f32(i32, i32, i32, i8) #1

attributes #0 = { nounwind readonly }
attributes #1 = { nounwind readnone }
attributes #2 = { nounwind }

!dx.version = !{!1}
!dx.valver = !{!2}
!dx.shaderModel = !{!3}
!dx.resources = !{!4}
!dx.viewIdState = !{!13}
!dx.entryPoints = !{!14}

!1 = !{i32 1, i32 0}
!2 = !{i32 1, i32 10}
!3 = !{!"ps", i32 6, i32 0}
!4 = !{!5, !8, null, !10}
!5 = !{!6}
!6 = !{i32 0, %"class.Texture2D<float>"* undef, !"", i32 0, i32 0, i32 1, i32 2, i32 0, !7}
!7 = !{i32 0, i32 9}
!8 = !{!9}
!9 = !{i32 0, %"class.RWTexture2D<float>"* undef, !"", i32 0, i32 0, i32 1, i32 2, i1 false, i1 false, i1 false, !7}
!10 = !{!11, !12}
!11 = !{i32 0, %struct.SamplerState* undef, !"", i32 0, i32 0, i32 1, i32 0, null}
!12 = !{i32 1, %struct.SamplerComparisonState* undef, !"", i32 0, i32 1, i32 1, i32 1, null}
!13 = !{[14 x i32] [i32 12, i32 1, i32 1, i32 1, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0]}
!14 = !{void ()* @main, !"main", !15, !4, null}
!15 = !{!16, !23, null}
!16 = !{!17, !20, !22}
!17 = !{i32 0, !"UV", i8 9, i8 0, !18, i8 2, i32 1, i8 2, i32 0, i8 0, !19}
!18 = !{i32 0}
!19 = !{i32 3, i32 3}
!20 = !{i32 1, !"LEVEL", i8 5, i8 0, !18, i8 1, i32 1, i8 1, i32 1, i8 0, !21}
!21 = !{i32 3, i32 1}
!22 = !{i32 2, !"SV_Position", i8 9, i8 3, !18, i8 4, i32 1, i8 4, i32 2, i8 0, null}
!23 = !{!24, !25}
!24 = !{i32 0, !"SV_Target", i8 9, i8 16, !18, i8 0, i32 1, i8 1, i32 0, i8 0, !21}
!25 = !{i32 1, !"SV_Depth", i8 9, i8 17, !18, i8 0, i32 1, i8 1, i32 -1, i8 -1, !21}
