// RUN: shale opt %s --canonicalize | FileCheck %s

dxil.module {
  // CHECK-LABEL: @wraps
  // CHECK: dxil.constant -2 : i16
  dxil.func @wraps : () -> i16 {
    %most = dxil.constant 32767 : i16
    %sum = dxil.add %most, %most : i16
    dxil.ret %sum : i16
  }
  // CHECK-LABEL: @shifts_in_the_sign
  // CHECK: dxil.constant -2 : i32
  dxil.func @shifts_in_the_sign : () -> i32 {
    %value = dxil.constant -8 : i32
    %two = dxil.constant 2 : i32
    %shifted = dxil.ashr %value, %two : i32
    dxil.ret %shifted : i32
  }
  // CHECK-LABEL: @leaves_what_is_undefined
  // CHECK: dxil.fptoui
  // CHECK: dxil.udiv
  dxil.func @leaves_what_is_undefined : () -> i32 {
    %negative = dxil.constant -1.0 : f32
    %zero = dxil.constant 0 : i32
    %cast = dxil.fptoui %negative : f32 to i32
    %quotient = dxil.udiv %cast, %zero : i32
    dxil.ret %quotient : i32
  }
  // CHECK-LABEL: @leaves_denormals_to_the_device
  // CHECK: dxil.fmul
  dxil.func @leaves_denormals_to_the_device : () -> f32 {
    %small = dxil.constant 1.0e-20 : f32
    %product = dxil.fmul %small, %small {fast} : f32
    dxil.ret %product : f32
  }
}
