; A block may come before the one that defines its values, and the text must still be read back.
; RUN: shale translate --deserialize-dxil %s | shale opt - | FileCheck %s

; CHECK: dxil.fcmp olt %[[VALUE:[a-z_0-9]+]], %[[VALUE]] {{.*}} : f32 -> i1
; CHECK: %[[VALUE]] = dxil.fadd

define i1 @main(float %input) {
  br label %first
second:
  %is_less = fcmp olt float %sum, %sum
  %bits = bitcast float %sum to i32
  %twice = fadd float %sum, %sum
  ret i1 %is_less
first:
  %sum = fadd float %input, %input
  br label %second
}
