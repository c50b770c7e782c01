// RUN: color opt %s --cse --canonicalize | FileCheck %s

spirv.module Logical GLSL450 {
  // CHECK: spirv.func @there_and_back([[CHANNELS:%[a-z0-9_]+]]
  // CHECK-NEXT: spirv.ReturnValue [[CHANNELS]]
  spirv.func @there_and_back(%channels: vector<3xf32>) -> vector<3xf32> "None" {
    %light = color.pack %channels : !color.rgb<linear>
    %encoded = color.convert %light to !color.rgb<gamma>
    %decoded = color.convert %encoded to !color.rgb<linear>
    %result = color.unpack %decoded
    spirv.ReturnValue %result : vector<3xf32>
  }

  // CHECK: spirv.func @repeated
  // CHECK-NEXT: [[LIGHT:%.*]] = color.pack
  // CHECK-NEXT: color.mix [[LIGHT]], [[LIGHT]]
  spirv.func @repeated(%channels: vector<3xf32>) -> vector<3xf32> "None" {
    %first = color.pack %channels : !color.rgb<linear>
    %second = color.pack %channels : !color.rgb<linear>
    %mixed = color.mix %first, %second by %channels
    %result = color.unpack %mixed
    spirv.ReturnValue %result : vector<3xf32>
  }
}
