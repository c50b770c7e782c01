; Meta.MaxTessFactor: 6.400000e+01 => 65.0
; Meta.TessellatorOutputPrimitive: i32 2, float 6 => i32 0, float 6
; Meta.TessellatorPartition: i32 1, i32 2, float 6 => i32 0, i32 2, float 6
; Sm.DSInputControlPointCountRange: !"hs" => !"ds" && !{i32 3, !15} => !{i32 2, !{i32 1, i32 33}}
; Sm.DomainLocationIdxOOB: !"hs" => !"ds" && !{i32 3, !15} => !{i32 2, !{i32 1, i32 2}} && ^ declare float @dx.op.domainLocation.f32(i32, i8) && %2 = call => %a = call float @dx.op.domainLocation.f32(i32 105, i8 2) %2 = call
; Sm.HSInputControlPointCountRange: @patch, i32 2 => @patch, i32 33
; Sm.HullPassThruControlPointCountMatch: !{void ()* @main, => !{null, && @patch, i32 2 => @patch, i32 3
; Sm.InsideTessFactorSizeMatchDomain: i8 9, i8 25 => i8 9, i8 26
; Sm.IsoLineOutputPrimitiveMismatch: i32 2, float 6 => i32 3, float 6
; Sm.OpcodeInInvalidFunction: + %a = call i32 @dx.op.outputControlPointID.i32(i32 107)
; Sm.OutputControlPointCountRange: @patch, i32 2, i32 2 => @patch, i32 2, i32 0
; Sm.OutputControlPointsTotalScalars: !{void ()* @main, => !{null, && @patch, i32 2, i32 2 => @patch, i32 32, i32 32 && i8 2, i32 1, i8 1 => i8 2, i32 32, i8 4
; Sm.TessFactorForDomain: i8 9, i8 25 => i8 9, i8 0
; Sm.TessFactorSizeMatchDomain: i8 0, i32 2, i8 1 => i8 0, i32 3, i8 1
; Sm.TriOutputPrimitiveMismatch: i32 2, i32 2, i32 1 => i32 2, i32 2, i32 2
; Sm.ValidDomain: i32 2, i32 2, i32 1 => i32 2, i32 2, i32 4
; Sm.ZeroHSInputControlPointWithInput: @patch, i32 2 => @patch, i32 0

target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
target triple = "dxil-ms-dx"

define void @patch() {
  call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float 1.000000e+00)
  call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 1, i8 0, float 2.000000e+00)
  ret void
}

define void @main() {
  %1 = call i32 @dx.op.outputControlPointID.i32(i32 107)
  %2 = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 %1)
  call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %2)
  ret void
}

declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float) #0
declare i32 @dx.op.outputControlPointID.i32(i32) #1
declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32) #1
declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float) #0

attributes #0 = { nounwind }
attributes #1 = { nounwind readnone }

!dx.version = !{!1}
!dx.valver = !{!2}
!dx.shaderModel = !{!3}
!dx.viewIdState = !{!4}
!dx.entryPoints = !{!5}

!1 = !{i32 1, i32 0}
!2 = !{i32 1, i32 10}
!3 = !{!"hs", i32 6, i32 0}
!4 = !{[5 x i32] [i32 1, i32 1, i32 1, i32 8, i32 0]}
!5 = !{void ()* @main, !"main", !6, null, !14}
!6 = !{!7, !7, !11}
!7 = !{!8}
!8 = !{i32 0, !"WEIGHT", i8 9, i8 0, !9, i8 2, i32 1, i8 1, i32 0, i8 0, !10}
!9 = !{i32 0}
!10 = !{i32 3, i32 1}
!11 = !{!12}
!12 = !{i32 0, !"SV_TessFactor", i8 9, i8 25, !13, i8 0, i32 2, i8 1, i32 0, i8 3, !10}
!13 = !{i32 0, i32 1}
!14 = !{i32 3, !15}
!15 = !{void ()* @patch, i32 2, i32 2, i32 1, i32 1, i32 2, float 6.400000e+01}
