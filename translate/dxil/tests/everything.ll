target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%"class.Pair<float>" = type { float, %0 }
%0 = type <{ i16, <2 x half> }>
%struct.Hidden = type opaque
%dx.types.CBufRet.f32 = type { float, float, float, float }
%dx.types.Handle = type { i8* }

@"\01?pair@@3U\FF" = internal unnamed_addr constant %"class.Pair<float>" { float 0x7FF8000020000000, %0 <{ i16 -3, <2 x half> <half 0xH3C00, half 0xH8000> }> }, align 4
@shared = external addrspace(3) global [4 x i32], section "lds"
@text = private constant [3 x i8] c"a\22\00"
@0 = global [2 x double] [double 0x3FD5555555555555, double -1.250000e-01]
@hidden = global %struct.Hidden* null

; Function Attrs: noinline nounwind
define internal fastcc i64 @scalars(i32 signext %count, float* nocapture dereferenceable(4)) #0 {
entry:
  %wide = sext i32 %count to i64
  br label %loop

loop:                                             ; preds = %loop, %loop, %entry
  %"the sum" = phi i64 [ -9223372036854775808, %entry ], [ %next, %loop ], [ %next, %loop ], !dbg !5
  %next = add nuw nsw i64 %"the sum", %wide, !dbg !5
  %1 = lshr exact i64 %next, 1
  %2 = load volatile float, float* %0, align 4
  %3 = fmul nnan arcp float %2, 0x3FB99999A0000000
  %4 = fcmp fast une float %3, 1.000000e+10
  %5 = select i1 %4, i32 %count, i32 undef
  switch i32 %5, label %6 [
    i32 -1, label %loop
    i32 7, label %loop
  ]

; <label>:6                                       ; preds = %loop
  %7 = icmp sle i64 %1, 0
  br i1 %7, label %8, label %9, !dx.controlflow.hints !12

; <label>:8                                       ; preds = %6
  unreachable

; <label>:9                                       ; preds = %6
  ret i64 %1
}

define void @main() {
  %1 = alloca [2 x float], align 4
  %2 = alloca i32, i32 3
  %3 = getelementptr inbounds [2 x float], [2 x float]* %1, i32 0, i32 1
  call void @llvm.dbg.value(metadata i64 %4, i64 0, metadata !13, metadata !15), !dbg !9
  %4 = tail call fastcc i64 @scalars(i32 2, float* nonnull %3) #1
  store atomic i32 1, i32* %2 singlethread release, align 4
  %5 = atomicrmw volatile umax i32 addrspace(3)* getelementptr inbounds ([4 x i32], [4 x i32] addrspace(3)* @shared, i32 0, i32 2), i32 1 seq_cst
  %6 = cmpxchg weak i32 addrspace(3)* bitcast ([4 x i32] addrspace(3)* @shared to i32 addrspace(3)*), i32 %5, i32 0 acq_rel monotonic
  %7 = insertvalue { i32, i1 } %6, i1 true, 1
  fence acquire
  %8 = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle zeroinitializer, i32 %5)  ; CBufferLoadLegacy(handle,regIndex)
  %9 = extractvalue %dx.types.CBufRet.f32 %8, 3
  %10 = insertelement <2 x float> undef, float %9, i32 0
  %11 = shufflevector <2 x float> %10, <2 x float> zeroinitializer, <3 x i32> <i32 0, i32 undef, i32 2>
  %12 = extractelement <3 x float> %11, i64 1
  ret void
}

; Function Attrs: nounwind
declare void @llvm.dbg.value(metadata, i64, metadata, metadata) #1

; Function Attrs: nounwind readonly
declare %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32, %dx.types.Handle, i32) #2

attributes #0 = { noinline nounwind "fp32-denorm-mode"="ftz" }
attributes #1 = { nounwind }
attributes #2 = { nounwind readonly }

!dx.version = !{!0}
!dx.shaderModel = !{!1}
!dx.entryPoints = !{!2}

!0 = !{i32 1, i32 0}
!1 = !{!"cs", i32 6, i32 0}
!2 = !{void ()* @main, !"main", null, null, !3}
!3 = !{i32 4, !4}
!4 = !{i32 8, i32 1, i32 1}
!5 = !DILocation(line: 3, column: 9, scope: !6, inlinedAt: !9)
!6 = !DISubprogram(name: "scalars", scope: !7, file: !7, line: 2, isLocal: true, isDefinition: true, flags: DIFlagPublic | DIFlagPrototyped, isOptimized: false, variables: !8)
!7 = !DIFile(filename: "C:\5Ca.hlsl", directory: "")
!8 = !{!6}
!9 = !DILocation(line: 0, scope: !10)
!10 = distinct !DILexicalBlock(scope: !6, file: !11, line: 7)
!11 = !DISubrange(count: -1, lowerBound: -2)
!12 = distinct !{!12, !"dx.controlflow.hints", i32 1}
!13 = !DILocalVariable(tag: DW_TAG_auto_variable, name: "total", scope: !10, type: !14)
!14 = !DIBasicType(name: "int64_t", size: 64, encoding: DW_ATE_signed)
!15 = !DIExpression(DW_OP_bit_piece, 0, 6)
