; Bitcode.Valid: + %a = add i32 %b, 1 %b = add i32 1, 2
; Bitcode.Valid: ^ !llvm.ident = !{!{i32 1}}
; Bitcode.Valid: ^ !llvm.module.flags = !{!{i32 9, !"a", i32 1}}
; Decl.DxilFnExtern: ^ declare void @outside() && + call void @outside()
; Decl.DxilNsReserved: ^ define internal void @dx.mine() { ret void }
; Decl.FnAttribute: @main() { => @main() "speed"="high" {
; Decl.FnFlattenParam: ^ define internal void @takes(%Settings* %s) { ret void }
; Decl.NotUsedExternal: ^ @outside = external global i32 && + %a = load i32, i32* @outside
; Decl.NotUsedExternal: ^ @far = internal addrspace(1) global i32 0 && + %a = load i32, i32 addrspace(1)* @far
; Decl.UsedExternalFunction: ^ declare i32 @dx.op.groupId.i32(i32, i32)
; Decl.UsedInternal: ^ @idle = internal global i32 0
; Flow.DeadLoop: label %4, label %11 => label %4, label %4 && [ %7, %4 ] => [ %7, %4 ], [ %7, %4 ]
; Flow.NoRecursion: + call void @main()
; Flow.Reducible: + br i1 %10, label %a, label %b a: br label %b b: br i1 %10, label %a, label %c c:
; Instr.Allowed: + fence seq_cst
; Instr.AtomicConst: external addrspace(3) global [2 x i32] => internal addrspace(3) constant [2 x i32] zeroinitializer
; Instr.AtomicIntrinNonUAV: i32 78, %dx.types.Handle %counts_UAV_structbuf => i32 78, %dx.types.Handle %bytes_texture_rawbuf
; Instr.AtomicOpNonGroupsharedOrRecord: + %a = alloca i32 %b = atomicrmw add i32* %a, i32 1 seq_cst
; Instr.BarrierModeNoMemory: i32 80, i32 9 => i32 80, i32 1
; Instr.BarrierModeUselessUGroup: i32 80, i32 9 => i32 80, i32 6
; Instr.BufferUpdateCounterOnResHasCounter: i1 false, i1 true, i1 false => i1 false, i1 false, i1 false
; Instr.BufferUpdateCounterOnUAV: i32 70, %dx.types.Handle %counts_UAV_structbuf => i32 70, %dx.types.Handle %bytes_texture_rawbuf
; Instr.CBufferClassForCBufferHandle: i32 59, %dx.types.Handle %Settings_cbuffer => i32 59, %dx.types.Handle %results_UAV_buf
; Instr.CBufferOutOfBound: %Settings_cbuffer, i32 0 => %Settings_cbuffer, i32 1
; Instr.CallOload: i32 23, float => i32 35, float
; Instr.ConstAlignForRawBuf: i32 undef, i8 1, i32 4 => i32 undef, i8 1, i32 %1
; Instr.CoordinateCountForRawTypedBuf: i32 %sum.0, i32 undef => i32 %sum.0, i32 0
; Instr.CoordinateCountForStructBuf: i32 %12, i32 0 => i32 %12, i32 undef
; Instr.DxilStructUser: + %a = select i1 %10, %dx.types.ResRet.i32 %RawBufferLoad, %dx.types.ResRet.i32 %RawBufferLoad
; Instr.ExpDXILOpCodeRequiresExpSM: i32 23, float => i32 -2147483648, float
; Instr.ExtractValue: + %a = extractvalue %Settings { i32 1, float 2.0 }, 0
; Instr.FailToResloveTGSMPointer: + %a = select i1 %10, i32 addrspace(3)* %2, i32 addrspace(3)* %2
; Instr.HandleNotFromCreateHandle: %12 = call => %a = select i1 %10, %dx.types.Handle %results_UAV_buf, %dx.types.Handle %results_UAV_buf %12 = call && i32 69, %dx.types.Handle %results_UAV_buf => i32 69, %dx.types.Handle %a
; Instr.HandleNotFromCreateHandle: i32 69, %dx.types.Handle %results_UAV_buf => i32 69, %dx.types.Handle undef
; Instr.IllegalDXILOpCode: i32 23, float => i32 999, float
; Instr.IllegalDXILOpFunction: i32 93, i32 0 => i32 94, i32 0
; Instr.InBoundsAccess: @total, i32 0, i32 %1 => @total, i32 0, i32 2
; Instr.MinPrecisionNotPrecise: + %a = fadd half 0xH3C00, 0xH3C00, !dx.precise !{i32 1}
; Instr.MinPrecisonBitCast: + %a = bitcast half 0xH3C00 to i16
; Instr.NoGenericPtrAddrSpaceCast: + %a = addrspacecast i32 addrspace(3)* %2 to i32*
; Instr.NoIDivByZero: udiv i32 %5, 3 => sdiv i32 %5, 0
; Instr.NoIndefiniteAcos: i32 23, float %14 => i32 15, float 0x7FF0000000000000
; Instr.NoIndefiniteAsin: i32 23, float %14 => i32 16, float 0x7FF0000000000000
; Instr.NoIndefiniteDsxy: i32 23, float %14 => i32 83, float 0x7FF0000000000000
; Instr.NoIndefiniteLog: i32 23, float %14 => i32 23, float 0x7FF0000000000000
; Instr.NoReadingUninitialized: add i32 %6 => add i32 undef
; Instr.NoReadingUninitialized: + %a = load i32, i32 addrspace(3)* getelementptr ([2 x i32], [2 x i32] addrspace(3)* @total, i32 0, i32 undef)
; Instr.NoUDivByZero: udiv i32 %5, 3 => udiv i32 %5, 0
; Instr.Oload: ^ declare i32 @dx.op.unary.i32(i32, i32) && + %a = call i32 @dx.op.unary.i32(i32 13, i32 1)
; Instr.OnlyOneAllocConsume: + %a = call i32 @dx.op.bufferUpdateCounter(i32 70, %dx.types.Handle %counts_UAV_structbuf, i8 -1)
; Instr.OpConst: i32 80, i32 9 => i32 80, i32 %1
; Instr.OpConstRange: i8 1, i32 1, i32 1, i1 => i8 1, i32 1, i32 2, i1
; Instr.PtrBitCast: + %a = alloca i32 %b = bitcast i32* %a to double*
; Instr.PtrBitCast: + %a = alloca [2 x i32] %b = bitcast [2 x i32]* %a to float*
; Instr.ReorderCoherentRequiresSM69: !{i32 0, i32 9} => !{i32 0, i32 9, i32 4, i1 true}
; Instr.ResourceClassForLoad: i32 139, %dx.types.Handle %bytes_texture_rawbuf => i32 139, %dx.types.Handle %Settings_cbuffer
; Instr.ResourceClassForUAVStore: i32 69, %dx.types.Handle %results_UAV_buf => i32 69, %dx.types.Handle %bytes_texture_rawbuf
; Instr.ResourceKindForBufferLoadStore: i32 1, i32 10, i1 => i32 1, i32 2, i1
; Instr.StructBitCast: + %a = alloca %Settings %b = bitcast %Settings* %a to i32*
; Instr.UndefinedValueForUAVStore: i32 0, i32 %7 => i32 0, i32 undef
; Instr.WriteMaskForTypedUAVStore: float %15, i8 15 => float undef, i8 7
; Instr.WriteMaskGapForUAV: i32 %7, i32 undef, i32 undef, i32 undef, i8 1 => i32 %7, i32 undef, i32 %7, i32 undef, i8 5
; Instr.WriteMaskMatchValueForUAVStore: i32 %7, i32 undef => i32 %7, i32 %7
; Meta.BranchFlatten: %11, !llvm.loop !27 => %11, !dx.controlflow.hints !{null, null, i32 1, i32 2}
; Meta.CoherenceNotOnAppendConsume: i1 false, i1 true, i1 false => i1 true, i1 true, i1 false
; Meta.ComputeWithNode: i32 4, !26 => i32 4, !26, i32 13, i32 1
; Meta.ControlFlowHintNotOnControlFlow: + %a = add i32 1, 2, !dx.controlflow.hints !{null, null, i32 1}
; Meta.DenseResIDs: !{i32 1, %"class.RWBuffer => !{i32 2, %"class.RWBuffer
; Meta.EntryFunction: !{void ()* @main, !"main" => !{null, !"main"
; Meta.FlagsUsage: i64 16 => i64 0
; Meta.ForceCaseOnSwitch: %11, !llvm.loop !27 => %11, !dx.controlflow.hints !{null, null, i32 5}
; Meta.InvalidControlFlowHint: %11, !llvm.loop !27 => %11, !dx.controlflow.hints !{null, null, i32 9}
; Meta.Known: ^ !notes = !{!23}
; Meta.StructBufAlignment: !{i32 1, i32 4} => !{i32 1, i32 6}
; Meta.StructBufAlignmentOutOfBound: !{i32 1, i32 4} => !{i32 1, i32 2052}
; Meta.Target: dxil-ms-dx => x86_64-pc-linux
; Meta.TextureType: type { float } => type { <5 x float> }
; Meta.Used: + %a = add i32 1, 2, !note !23
; Meta.ValueRange: i32 0, i32 %1 => i32 0, i32 %1, !dx.nonuniform !{i32 2}
; Meta.VersionSupported: !{i32 1, i32 10} => !{i32 1, i32 40}
; Meta.WellFormed: unroll.disable => spin
; Meta.WellFormed: !21 = !{!22} => !21 = !{!22, !22}
; Meta.WellFormed: !{i32 0, !23, !23} => !{i32 0, null, !23}
; Meta.WellFormed: ^ !dx.viewIdState = !{!26}
; Sm.64bitRawBufferLoadStore: ^ declare void @dx.op.rawBufferStore.i64(i32, %dx.types.Handle, i32, i32, i64, i64, i64, i64, i8, i32) && + call void @dx.op.rawBufferStore.i64(i32 140, %dx.types.Handle %counts_UAV_structbuf, i32 0, i32 0, i64 1, i64 undef, i64 undef, i64 undef, i8 1, i32 8)
; Sm.CBufferArrayOffsetAlignment: type { i32, float } => type { i32, [1 x float] }
; Sm.CBufferElementOverflow: !"scale", i32 3, i32 4 => !"scale", i32 3, i32 8
; Sm.CBufferOffsetOverlap: !"scale", i32 3, i32 4 => !"scale", i32 3, i32 0
; Sm.CBufferSize: i32 1, i32 8, null => i32 1, i32 65540, null
; Sm.CBufferTemplateTypeMustBeStruct: %Settings* undef => float* undef
; Sm.CSNoSignatures: !"main", null => !"main", !{!{!{i32 0, !"A", i8 9, i8 0, !{i32 0}, i8 0, i32 1, i8 1, i32 0, i8 0, null}}, null, null}
; Sm.CounterOnlyOnStructBuf: i32 10, i1 false, i1 false => i32 10, i1 false, i1 true
; Sm.DxilVersion: !{i32 1, i32 2} => !{i32 1, i32 1}
; Sm.DxilVersion: !1 = !{i32 1, i32 2} => !1 = !{i32 2, i32 2}
; Sm.IncompatibleCallInEntry: ^ define internal void @slope() { %a = call float @dx.op.unary.f32(i32 83, float 1.0) ret void } && + call void @slope()
; Sm.IncompatibleDerivInComputeShaderModel: i32 23, float => i32 83, float
; Sm.IncompatibleOperation: i32 23, float => i32 83, float
; Sm.IncompatibleShaderModel: i32 23, float => i32 83, float
; Sm.IncompatibleThreadGroupDim: i32 23, float => i32 83, float && !{i32 8, i32 1, i32 1} => !{i32 6, i32 1, i32 1}
; Sm.InvalidResourceCompType: !{i32 0, i32 9} => !{i32 0, i32 1}
; Sm.InvalidResourceKind: i32 1, i32 11, i32 0 => i32 1, i32 14, i32 0
; Sm.InvalidSamplerFeedbackType: i32 1, i32 10, i1 => i32 1, i32 17, i1 && !{i32 0, i32 9} => !{i32 2, i32 7}
; Sm.InvalidTextureKindOnUAV: i32 1, i32 10, i1 => i32 1, i32 5, i1
; Sm.IsSpecialFloat: ^ declare i1 @dx.op.isSpecialFloat.f16(i32, half) && + %a = call i1 @dx.op.isSpecialFloat.f16(i32 11, half 0xH3C00)
; Sm.MaxTGSMSizeOnEntry: ^ @large = external addrspace(3) global [8192 x i32] && + %a = getelementptr [8192 x i32], [8192 x i32] addrspace(3)* @large, i32 0, i32 %1
; Sm.MaxTheadGroup: !{i32 8, i32 1, i32 1} => !{i32 8, i32 129, i32 1}
; Sm.Name: !"cs", i32 6, i32 2 => !"cs", i32 6, i32 10
; Sm.Opcode: ^ declare void @dx.op.discard(i32, i1) && + call void @dx.op.discard(i32 82, i1 true)
; Sm.OpcodeInInvalidFunction: !"cs", i32 6, i32 2 => !"cs", i32 6, i32 6
; Sm.OpcodeInInvalidFunction: + %a = call i64 @dx.op.atomicBinOp.i64(i32 78, %dx.types.Handle %results_UAV_buf, i32 0, i32 0, i32 undef, i32 undef, i64 1) && ^ declare i64 @dx.op.atomicBinOp.i64(i32, %dx.types.Handle, i32, i32, i32, i32, i64)
; Sm.ROVOnlyInPS: i1 false, !11 => i1 true, !11
; Sm.ResourceRangeOverlap: !"results", i32 0, i32 1 => !"results", i32 0, i32 0
; Sm.SampleCountOnlyOn2DMS: i32 11, i32 0 => i32 11, i32 4
; Sm.ThreadGroupChannelRange: !{i32 8, i32 1, i32 1} => !{i32 1, i32 1, i32 65}
; Sm.WaveSizeExpectsOneParam: i32 4, !26 => i32 4, !26, i32 11, !{i32 4, i32 8}
; Sm.WaveSizeNeedsSM66or67: i32 4, !26 => i32 4, !26, i32 11, !{i32 4}
; Sm.WaveSizeRangeNeedsSM68Plus: i32 4, !26 => i32 4, !26, i32 23, !{i32 4, i32 8, i32 0}
; Types.Defined: + %a = alloca fp128
; Types.I8: + %a = trunc i32 %1 to i8
; Types.IntWidth: + %a = trunc i32 %1 to i24
; Types.IntWidth: + %a = icmp eq i7 0, 0
; Types.NoMultiDim: + %a = alloca [2 x [2 x float]]
; Types.NoPtrToPtr: + %a = alloca float**
; Types.NoVector: + %a = alloca <2 x float>

target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

%dx.types.Handle = type { i8* }
%dx.types.ResRet.i32 = type { i32, i32, i32, i32, i32 }
%dx.types.CBufRet.i32 = type { i32, i32, i32, i32 }
%dx.types.CBufRet.f32 = type { float, float, float, float }
%struct.ByteAddressBuffer = type { i32 }
%"class.RWStructuredBuffer<unsigned int>" = type { i32 }
%"class.RWBuffer<float>" = type { float }
%Settings = type { i32, float }

@total = external addrspace(3) global [2 x i32], align 4

define void @main() {
  %results_UAV_buf = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 1, i32 1, i1 false)
  %counts_UAV_structbuf = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  %bytes_texture_rawbuf = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 0, i32 0, i32 0, i1 false)
  %Settings_cbuffer = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 2, i32 0, i32 0, i1 false)
  %1 = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  %2 = getelementptr [2 x i32], [2 x i32] addrspace(3)* @total, i32 0, i32 %1
  %3 = atomicrmw add i32 addrspace(3)* %2, i32 1 seq_cst
  call void @dx.op.barrier(i32 80, i32 9)
  br label %4, !llvm.loop !27

; <label>:4                                     
  %sum.0 = phi i32 [ 0, %0 ], [ %7, %4 ]
  %RawBufferLoad = call %dx.types.ResRet.i32 @dx.op.rawBufferLoad.i32(i32 139, %dx.types.Handle %bytes_texture_rawbuf, i32 %sum.0, i32 undef, i8 1, i32 4)
  %5 = extractvalue %dx.types.ResRet.i32 %RawBufferLoad, 0
  %6 = udiv i32 %5, 3
  %7 = add i32 %6, %sum.0
  %8 = call %dx.types.CBufRet.i32 @dx.op.cbufferLoadLegacy.i32(i32 59, %dx.types.Handle %Settings_cbuffer, i32 0)
  %9 = extractvalue %dx.types.CBufRet.i32 %8, 0
  %10 = icmp ult i32 %7, %9
  br i1 %10, label %4, label %11, !llvm.loop !27

; <label>:11                                    
  %12 = call i32 @dx.op.bufferUpdateCounter(i32 70, %dx.types.Handle %counts_UAV_structbuf, i8 1)
  call void @dx.op.rawBufferStore.i32(i32 140, %dx.types.Handle %counts_UAV_structbuf, i32 %12, i32 0, i32 %7, i32 undef, i32 undef, i32 undef, i8 1, i32 4)
  %AtomicOr = call i32 @dx.op.atomicBinOp.i32(i32 78, %dx.types.Handle %counts_UAV_structbuf, i32 2, i32 0, i32 0, i32 undef, i32 1)
  %13 = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %Settings_cbuffer, i32 0)
  %14 = extractvalue %dx.types.CBufRet.f32 %13, 1
  %Log = call float @dx.op.unary.f32(i32 23, float %14)
  %15 = fmul fast float %Log, 0x3FE62E4300000000
  call void @dx.op.bufferStore.f32(i32 69, %dx.types.Handle %results_UAV_buf, i32 %1, i32 undef, float %15, float %15, float %15, float %15, i8 15)
  ret void
}

declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1) #0
declare i32 @dx.op.threadId.i32(i32, i32) #1
declare void @dx.op.barrier(i32, i32) #2
declare %dx.types.ResRet.i32 @dx.op.rawBufferLoad.i32(i32, %dx.types.Handle, i32, i32, i8, i32) #0
declare %dx.types.CBufRet.i32 @dx.op.cbufferLoadLegacy.i32(i32, %dx.types.Handle, i32) #0
declare i32 @dx.op.bufferUpdateCounter(i32, %dx.types.Handle, i8) #3
declare void @dx.op.rawBufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8, i32) #3
declare i32 @dx.op.atomicBinOp.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32) #3
declare %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32, %dx.types.Handle, i32) #0
declare float @dx.op.unary.f32(i32, float) #1
declare void @dx.op.bufferStore.f32(i32, %dx.types.Handle, i32, i32, float, float, float, float, i8) #3

attributes #0 = { nounwind readonly }
attributes #1 = { nounwind readnone }
attributes #2 = { noduplicate nounwind }
attributes #3 = { nounwind }

!dx.version = !{!1}
!dx.valver = !{!2}
!dx.shaderModel = !{!3}
!dx.resources = !{!4}
!dx.typeAnnotations = !{!14, !20}
!dx.entryPoints = !{!24}

!1 = !{i32 1, i32 2}
!2 = !{i32 1, i32 10}
!3 = !{!"cs", i32 6, i32 2}
!4 = !{!5, !7, !12, null}
!5 = !{!6}
!6 = !{i32 0, %struct.ByteAddressBuffer* undef, !"bytes", i32 0, i32 0, i32 1, i32 11, i32 0, null}
!7 = !{!8, !10}
!8 = !{i32 0, %"class.RWStructuredBuffer<unsigned int>"* undef, !"counts", i32 0, i32 0, i32 1, i32 12, i1 false, i1 true, i1 false, !9}
!9 = !{i32 1, i32 4}
!10 = !{i32 1, %"class.RWBuffer<float>"* undef, !"results", i32 0, i32 1, i32 1, i32 10, i1 false, i1 false, i1 false, !11}
!11 = !{i32 0, i32 9}
!12 = !{!13}
!13 = !{i32 0, %Settings* undef, !"Settings", i32 0, i32 0, i32 1, i32 8, null}
!14 = !{i32 0, %"class.RWStructuredBuffer<unsigned int>" undef, !15, %Settings undef, !17}
!15 = !{i32 4, !16}
!16 = !{i32 6, !"h", i32 3, i32 0, i32 7, i32 5}
!17 = !{i32 8, !18, !19}
!18 = !{i32 6, !"limit", i32 3, i32 0, i32 7, i32 5}
!19 = !{i32 6, !"scale", i32 3, i32 4, i32 7, i32 9}
!20 = !{i32 1, void ()* @main, !21}
!21 = !{!22}
!22 = !{i32 0, !23, !23}
!23 = !{}
!24 = !{void ()* @main, !"main", null, !4, !25}
!25 = !{i32 0, i64 16, i32 4, !26}
!26 = !{i32 8, i32 1, i32 1}
!27 = distinct !{!27, !28}
!28 = !{!"llvm.loop.unroll.disable"}
