// The matrices of `SPV_KHR_cooperative_matrix`, whose components are spread over the threads of a scope.
#pragma once

#if __SPIRV_MINOR_VERSION__ < 6
#error "cooperative matrices need -fspv-target-env=vulkan1.3 or later"
#endif

#include <vk/spirv.h>

namespace vk {
namespace detail {

static const uint OpLoad = 61, OpStore = 62, OpAccessChain = 65, OpCompositeConstruct = 80,
                  OpConvertFToU = 109, OpConvertFToS = 110, OpConvertSToF = 111, OpConvertUToF = 112,
                  OpUConvert = 113, OpSConvert = 114, OpFConvert = 115, OpBitcast = 124, OpSNegate = 126,
                  OpFNegate = 127, OpIAdd = 128, OpFAdd = 129, OpISub = 130, OpFSub = 131, OpIMul = 132,
                  OpFMul = 133, OpUDiv = 134, OpSDiv = 135, OpFDiv = 136, OpMatrixTimesScalar = 143,
                  OpTypeMatrix = 4456, OpMatrixLoad = 4457, OpMatrixStore = 4458, OpMatrixMulAdd = 4459,
                  OpMatrixLength = 4460;

static const uint CapabilityVulkanMemoryModel = 5345, CapabilityCooperativeMatrix = 6022;

// What makes an access see, or be seen by, the other threads of a scope.
static const uint Visible = MemoryAccessMakePointerVisibleMask | MemoryAccessNonPrivatePointerMask;
static const uint Available = MemoryAccessMakePointerAvailableMask | MemoryAccessNonPrivatePointerMask;

template <uint opcode, class Result, class A> [[vk::ext_instruction(opcode)]] Result apply(A a);
template <uint opcode, class Result, class A, class B> [[vk::ext_instruction(opcode)]] Result apply(A a, B b);

template <class T, class Matrix> [[vk::ext_instruction(OpAccessChain)]]
Pointer<StorageClassFunction, T> component([[vk::ext_reference]] Matrix whole, uint index);

template <class Matrix, class T> [[vk::ext_instruction(OpMatrixLoad)]]
Matrix load([[vk::ext_reference]] T first, int layout, uint stride, [[vk::ext_literal]] uint access);
template <class Matrix, class T> [[vk::ext_instruction(OpMatrixLoad)]]
Matrix load([[vk::ext_reference]] T first, int layout, uint stride, [[vk::ext_literal]] uint access, uint scope);
template <class Matrix, class T> [[vk::ext_instruction(OpMatrixLoad)]]
Matrix loadShared(T pointer, int layout, uint stride, [[vk::ext_literal]] uint access, uint scope);

template <class Matrix, class T> [[vk::ext_instruction(OpMatrixStore)]]
void store([[vk::ext_reference]] T first, Matrix value, int layout, uint stride, [[vk::ext_literal]] uint access);
template <class Matrix, class T> [[vk::ext_instruction(OpMatrixStore)]]
void store([[vk::ext_reference]] T first, Matrix value, int layout, uint stride, [[vk::ext_literal]] uint access,
           uint scope);
template <class Matrix, class T> [[vk::ext_instruction(OpMatrixStore)]]
void storeShared(T pointer, Matrix value, int layout, uint stride, [[vk::ext_literal]] uint access, uint scope);

template <class A, class B, class C> [[vk::ext_instruction(OpMatrixMulAdd)]]
C multiplyAdd(A a, B b, C c, [[vk::ext_literal]] uint operands);

// The one of three values that is for the class of `T`.
template <class T, uint ifFloat, uint ifSigned, uint ifUnsigned>
static const uint pick = (T)0.5 != 0 ? ifFloat : (T)-1 < 0 ? ifSigned : ifUnsigned;

template <class From, class To>
static const uint conversion =
    std::is_same<From, To>::value
        ? OpCopyObject
        : pick<From, pick<To, OpFConvert, OpConvertFToS, OpConvertFToU>,
               pick<To, OpConvertSToF, sizeof(From) == sizeof(To) ? OpBitcast : OpSConvert,
                    sizeof(From) == sizeof(To) ? OpBitcast : OpSConvert>,
               pick<To, OpConvertUToF, sizeof(From) == sizeof(To) ? OpBitcast : OpSConvert, OpUConvert> >;

// The type that a `From` passes through on its way to a `To`, since `OpUConvert` gives no signed type.
template <class From, class To, bool widensToSigned = (pick<From, 0, 0, 1> && pick<To, 0, 1, 0> && sizeof(From) < sizeof(To))>
struct Between { typedef To type; };
template <class From> struct Between<From, int, true> { typedef uint type; };
template <class From> struct Between<From, int64_t, true> { typedef uint64_t type; };

}

namespace khr {

template <typename T, Scope scope, uint rows, uint columns, CooperativeMatrixUse use>
class CooperativeMatrix {
  using SpirvMatrixType =
      SpirvOpaqueType<detail::OpTypeMatrix, T, integral_constant<uint, scope>, integral_constant<uint, rows>,
                      integral_constant<uint, columns>, integral_constant<uint, use> >;

  [[vk::ext_extension("SPV_KHR_cooperative_matrix")]]
  [[vk::ext_capability(detail::CapabilityCooperativeMatrix)]]
  [[vk::ext_capability(detail::CapabilityVulkanMemoryModel)]]
  SpirvMatrixType _matrix;

  static const bool hasSignedIntegerComponentType = detail::pick<T, 0, 1, 0>;

  static CooperativeMatrix of(SpirvMatrixType value) {
    CooperativeMatrix wrapped = {value};
    return wrapped;
  }

  // The matrix whose components are all `value`.
  static CooperativeMatrix Splat(T value) {
    return of(detail::apply<detail::OpCompositeConstruct, SpirvMatrixType>(value));
  }

  // How many components this thread holds. Which they are is up to the device.
  static uint GetLength() {
    SpirvMatrixType any;
    return detail::apply<detail::OpMatrixLength, uint>(any);
  }

  T Get(uint index) {
    SpirvMatrixType copy = _matrix;
    return detail::apply<detail::OpLoad, T>(detail::component<T>(copy, index));
  }

  void Set(T value, uint index) {
    SpirvMatrixType copy = _matrix;
    detail::apply<detail::OpStore, void>(detail::component<T>(copy, index), value);
    _matrix = copy;
  }

  // Conversion and arithmetic work component by component.

  template <class To> CooperativeMatrix<To, scope, rows, columns, use> cast() {
    return convert<typename detail::Between<T, To>::type>().template convert<To>();
  }

  template <class To> CooperativeMatrix<To, scope, rows, columns, use> convert() {
    using Result = CooperativeMatrix<To, scope, rows, columns, use>;
    return Result::of(detail::apply<detail::conversion<T, To>, typename Result::SpirvMatrixType>(_matrix));
  }

  template <uint ifFloat, uint ifSigned, uint ifUnsigned = ifSigned>
  CooperativeMatrix combine(CooperativeMatrix other) {
    return of(detail::apply<detail::pick<T, ifFloat, ifSigned, ifUnsigned>, SpirvMatrixType>(_matrix, other._matrix));
  }

  CooperativeMatrix negate() {
    const uint opcode = detail::pick<T, detail::OpFNegate, detail::OpSNegate, detail::OpSNegate>;
    return of(detail::apply<opcode, SpirvMatrixType>(_matrix));
  }

  CooperativeMatrix operator+(CooperativeMatrix other) { return combine<detail::OpFAdd, detail::OpIAdd>(other); }
  CooperativeMatrix operator-(CooperativeMatrix other) { return combine<detail::OpFSub, detail::OpISub>(other); }
  CooperativeMatrix operator*(CooperativeMatrix other) { return combine<detail::OpFMul, detail::OpIMul>(other); }

  CooperativeMatrix operator/(CooperativeMatrix other) {
    return combine<detail::OpFDiv, detail::OpSDiv, detail::OpUDiv>(other);
  }

  CooperativeMatrix operator*(T factor) {
    return of(detail::apply<detail::OpMatrixTimesScalar, SpirvMatrixType>(_matrix, factor));
  }

  // A matrix in memory starts at element `index` or at `pointer`, and has its rows or its columns
  // `stride` elements apart. `access` is a `MemoryAccessMask`.

  template <uint access, CooperativeMatrixLayout layout, class Buffer>
  static CooperativeMatrix Load(Buffer buffer, uint index, uint stride) {
    return of(detail::load<SpirvMatrixType>(buffer[index], layout, stride, access));
  }

  template <uint access, CooperativeMatrixLayout layout, class Buffer>
  static CooperativeMatrix CoherentLoad(Buffer buffer, uint index, uint stride) {
    return of(detail::load<SpirvMatrixType>(buffer[index], layout, stride, access | detail::Visible, ScopeQueueFamily));
  }

  template <uint access, CooperativeMatrixLayout layout, class Pointer>
  static CooperativeMatrix Load(Pointer pointer, uint stride) {
    return of(detail::loadShared<SpirvMatrixType>(pointer, layout, stride, access | detail::Visible, ScopeWorkgroup));
  }

  template <uint access, CooperativeMatrixLayout layout, class Element>
  void Store(RWStructuredBuffer<Element> buffer, uint index, uint stride) {
    detail::store(buffer[index], _matrix, layout, stride, access);
  }

  template <uint access, CooperativeMatrixLayout layout, class Element>
  void CoherentStore(RWStructuredBuffer<Element> buffer, uint index, uint stride) {
    detail::store(buffer[index], _matrix, layout, stride, access | detail::Available, ScopeQueueFamily);
  }

  template <uint access, CooperativeMatrixLayout layout, class Pointer>
  void Store(Pointer pointer, uint stride) {
    detail::storeShared(pointer, _matrix, layout, stride, access | detail::Available, ScopeWorkgroup);
  }

  // The same without an `access`.

  template <CooperativeMatrixLayout layout, class Buffer>
  static CooperativeMatrix Load(Buffer buffer, uint index, uint stride) { return Load<0, layout>(buffer, index, stride); }

  template <CooperativeMatrixLayout layout, class Buffer>
  static CooperativeMatrix CoherentLoad(Buffer buffer, uint index, uint stride) {
    return CoherentLoad<0, layout>(buffer, index, stride);
  }

  template <CooperativeMatrixLayout layout, class Pointer>
  static CooperativeMatrix Load(Pointer pointer, uint stride) { return Load<0, layout>(pointer, stride); }

  template <CooperativeMatrixLayout layout, class Buffer>
  void Store(Buffer buffer, uint index, uint stride) { Store<0, layout>(buffer, index, stride); }

  template <CooperativeMatrixLayout layout, class Buffer>
  void CoherentStore(Buffer buffer, uint index, uint stride) { CoherentStore<0, layout>(buffer, index, stride); }

  template <CooperativeMatrixLayout layout, class Pointer>
  void Store(Pointer pointer, uint stride) { Store<0, layout>(pointer, stride); }
};

template <typename T, Scope scope, uint rows, uint columns>
using CooperativeMatrixA = CooperativeMatrix<T, scope, rows, columns, CooperativeMatrixUseMatrixAKHR>;

template <typename T, Scope scope, uint rows, uint columns>
using CooperativeMatrixB = CooperativeMatrix<T, scope, rows, columns, CooperativeMatrixUseMatrixBKHR>;

template <typename T, Scope scope, uint rows, uint columns>
using CooperativeMatrixAccumulator =
    CooperativeMatrix<T, scope, rows, columns, CooperativeMatrixUseMatrixAccumulatorKHR>;

// `a * b + c`, as in linear algebra. `operands` is a further `CooperativeMatrixOperandsMask`.
template <uint operands = 0, typename T, Scope scope, uint rows, uint columns, uint inner>
CooperativeMatrixAccumulator<T, scope, rows, columns>
cooperativeMatrixMultiplyAdd(CooperativeMatrixA<T, scope, rows, inner> a, CooperativeMatrixB<T, scope, inner, columns> b,
                             CooperativeMatrixAccumulator<T, scope, rows, columns> c) {
  const uint allSigned = CooperativeMatrixOperandsSaturatingAccumulationKHRMask - 1;
  return c.of(detail::multiplyAdd(a._matrix, b._matrix, c._matrix, operands | detail::pick<T, 0, allSigned, 0>));
}

// Likewise, where a sum of integers stops at the ends of its range.
template <class A, class B, class C> C cooperativeMatrixSaturatingMultiplyAdd(A a, B b, C c) {
  return cooperativeMatrixMultiplyAdd<CooperativeMatrixOperandsSaturatingAccumulationKHRMask>(a, b, c);
}

}
}
