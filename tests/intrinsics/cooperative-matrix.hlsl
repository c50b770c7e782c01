// RUN: shale compile -T cs_6_0 -fspv-target-env=vulkan1.3 %s | FileCheck %s
// The header is no file, so no build depends on it.
// RUN: shale compile -T cs_6_0 -fspv-target-env=vulkan1.3 -M %s | FileCheck %s --check-prefix=DEPS
// DEPS: cooperative-matrix.hlsl
// DEPS-NOT: spirv.h
#include <vk/khr/cooperative_matrix.h>

RWStructuredBuffer<int> data;
groupshared float tile[256];

[numthreads(32, 1, 1)] void main() {
  using namespace vk::khr;
  // CHECK: OpCooperativeMatrixLoadKHR {{.*}} %uint_1 %uint_16
  auto a = CooperativeMatrixA<int, vk::ScopeSubgroup, 16, 8>::Load<vk::CooperativeMatrixLayoutColumnMajorKHR>(data, 0, 16);
  auto b = CooperativeMatrixB<int, vk::ScopeSubgroup, 8, 4>::Splat(2);
  auto c = CooperativeMatrixAccumulator<uint, vk::ScopeSubgroup, 16, 4>::Splat(data[0]);
  // CHECK: OpCooperativeMatrixLengthKHR
  c.Set(c.Get(0) + 1, c.GetLength() - 1);
  // CHECK: OpUDiv
  // CHECK: OpBitcast
  // CHECK: OpCooperativeMatrixMulAddKHR {{.*}}ResultSigned{{.*}}Sat
  auto sum = cooperativeMatrixSaturatingMultiplyAdd(a, b, (c / c).cast<int>());
  // CHECK: OpConvertSToF
  // CHECK: OpCooperativeMatrixStoreKHR {{.*}} MakePointerAvailable|NonPrivatePointer %uint_2
  sum.cast<float>().Store<vk::CooperativeMatrixLayoutRowMajorKHR>(vk::GetGroupSharedAddress(tile[0]), 4);
}
