//! The ops: declarations, then memory, then values.

use shale_ir::builtin::SymbolRef;
use shale_ir::{Attribute, Integer, Ir, Name, Op, OpResult, Operand, Operands, Region, Type};

use crate::{Argument, Builtin, PointerType, Space, Target, verify};

/// A program: its variables, its kernels, and the functions that those reach.
#[derive(Op)]
#[op(
    name = "opencl.module",
    traits(SymbolTable, IsolatedFromAbove, NoTerminator),
    single_block
)]
pub struct Module {
    pub target: Target,
    pub body: Region,
}

/// Memory outside of functions: constants, a `local` variable, or what an argument points to.
#[derive(Op)]
#[op(
    name = "opencl.global",
    traits(Symbol),
    format = "$sym_name $space attr-dict `:` $ty"
)]
pub struct Global {
    pub sym_name: Name,
    pub space: Space,
    /// What it holds. For an argument, that is one of any number of elements.
    pub ty: Type,
    /// The bytes of a constant, in hexadecimal.
    pub content: Option<Name>,
    /// The specialization constant that counts the elements of a `local` argument.
    pub count: Option<SymbolRef>,
    /// Whether a host gives it as a uniform buffer.
    pub is_uniform: bool,
}

impl Global {
    /// `bytes` as [`Self::content`] holds them.
    pub fn encode(ir: &mut Ir, bytes: &[u8]) -> Name {
        let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
        ir.name(
            &digits
                .filter_map(|digit| char::from_digit(digit.into(), 16))
                .collect::<String>(),
        )
    }

    /// The bytes of a constant.
    pub fn bytes(&self, ir: &Ir) -> Option<Vec<u8>> {
        let digit = |letter: u8| char::from(letter).to_digit(16);
        let (pairs, _) = ir.text(self.content?).as_bytes().as_chunks();
        pairs
            .iter()
            .map(|&[high, low]| Some((digit(high)? << 4 | digit(low)?) as u8))
            .collect()
    }
}

/// Makes a function a kernel. A struct that it takes by value is a pointer to a private copy.
#[derive(Op)]
#[op(name = "opencl.kernel", format = "$function $name attr-dict")]
pub struct Kernel {
    pub function: SymbolRef,
    /// The name that a host asks for.
    pub name: Name,
    pub arguments: Vec<Argument>,
    /// The three numbers of `reqd_work_group_size`, or none.
    pub required_size: Vec<u32>,
    /// Its attributes, as `CL_KERNEL_ATTRIBUTES` gives them.
    pub attributes: Name,
}

/// A private variable, whose content is undefined until it is stored.
#[derive(Op)]
#[op(name = "opencl.variable", traits(Allocates), infer = pointer, format = "($name^)? `:` $ty")]
pub struct Variable {
    pub name: Option<Name>,
    pub ty: Type,
    pub result: OpResult<PointerType>,
}

/// A pointer to the start of a [`Global`].
#[derive(Op)]
#[op(name = "opencl.address_of", traits(Pure), infer = pointer, format = "$global")]
pub struct AddressOf {
    pub global: SymbolRef,
    pub result: OpResult<PointerType>,
}

/// The null pointer.
#[derive(Op)]
#[op(name = "opencl.null", traits(Pure), infer = pointer, format = "attr-dict")]
pub struct Null {
    pub result: OpResult<PointerType>,
}

/// The pointer `index` times `stride` bytes after `base`.
#[derive(Op)]
#[op(name = "opencl.offset", traits(Pure), infer = pointer, format = "$base `,` $index `by` $stride")]
pub struct Offset {
    pub base: Operand<PointerType>,
    /// An integer of 32 bits.
    pub index: Operand<Integer>,
    pub stride: u32,
    pub result: OpResult<PointerType>,
}

/// Takes a pointer apart, to compare or subtract it.
#[derive(Op)]
#[op(name = "opencl.locate", traits(Pure))]
pub struct Locate {
    pub pointer: Operand<PointerType>,
    /// 0 for null, and else a number of the variable's own, whose two low bits are its [`Space`].
    pub variable: OpResult<Integer>,
    /// In bytes.
    pub offset: OpResult<Integer>,
}

/// Reads a number, a vector or a handle.
#[derive(Op)]
#[op(
    name = "opencl.load",
    traits(ReadOnly),
    format = "$pointer `align` $alignment attr-dict `:` type($result)"
)]
pub struct Load {
    pub pointer: Operand<PointerType>,
    /// A power of two that the offset is a multiple of.
    pub alignment: u32,
    pub volatile: bool,
    pub result: OpResult,
}

/// Writes a number, a vector or a handle.
#[derive(Op)]
#[op(
    name = "opencl.store",
    format = "$pointer `,` $value `align` $alignment attr-dict"
)]
pub struct Store {
    pub pointer: Operand<PointerType>,
    pub value: Operand,
    /// A power of two that the offset is a multiple of.
    pub alignment: u32,
    pub volatile: bool,
}

/// Copies a `ty` to `target`, or without a `source` fills one with zeros.
#[derive(Op)]
#[op(
    name = "opencl.copy",
    format = "$target (`from` $source^)? `align` $alignment `:` $ty"
)]
pub struct CopyMemory {
    pub target: Operand<PointerType>,
    pub source: Option<Operand<PointerType>>,
    pub ty: Type,
    /// A power of two that both offsets are multiples of.
    pub alignment: u32,
}

/// What an [`Atomic`] does.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "opencl.atomic_operation")]
pub enum AtomicOperation {
    Load,
    Store,
    Exchange,
    /// Takes the new value, then the expected one.
    CompareExchange,
    Add,
    Subtract,
    And,
    Or,
    Xor,
    SignedMin,
    UnsignedMin,
    SignedMax,
    UnsignedMax,
}

/// Which accesses an atomic or a fence orders.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "opencl.memory_order")]
pub enum MemoryOrder {
    Relaxed,
    Acquire,
    Release,
    AcquireRelease,
}

/// Among which work-items an atomic or a fence orders them.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "opencl.memory_scope")]
pub enum MemoryScope {
    SubGroup,
    WorkGroup,
    Device,
}

/// One atomic access to an integer, which the many atomic built-in functions come down to.
#[derive(Op)]
#[op(name = "opencl.atomic")]
pub struct Atomic {
    pub operation: AtomicOperation,
    pub order: MemoryOrder,
    pub scope: MemoryScope,
    pub pointer: Operand<PointerType>,
    pub values: Operands<Integer>,
    /// What was there before. That of a store is undefined.
    pub result: OpResult<Integer>,
}

/// A number or a vector of them.
#[derive(Op)]
#[op(name = "opencl.constant", traits(Pure, Constant))]
pub struct Constant {
    pub value: Attribute,
    pub result: OpResult,
}

/// Any value of a type.
#[derive(Op)]
#[op(name = "opencl.undefined", traits(Pure))]
pub struct Undefined {
    pub result: OpResult,
}

/// A sampler that the source describes.
#[derive(Op)]
#[op(name = "opencl.sampler", traits(Pure))]
pub struct LiteralSampler {
    /// Its `CLK_` flags.
    pub mask: u32,
    pub result: OpResult,
}

/// Converts each lane as C does. `true` is 1 in a scalar and -1 in a vector. A pointer may become a
/// `bool` or an integer.
#[derive(Op)]
#[op(name = "opencl.cast", traits(Pure), verify = verify::cast)]
pub struct Cast {
    pub value: Operand,
    pub result: OpResult,
}

/// The vector of the lanes of `parts` in order. One scalar fills it.
#[derive(Op)]
#[op(name = "opencl.construct", traits(Pure))]
#[op(verify = verify::construct)]
pub struct Construct {
    pub parts: Operands,
    pub result: OpResult,
}

/// Picks from the lanes of `sources`, which are numbered in order.
#[derive(Op)]
#[op(
    name = "opencl.swizzle",
    traits(Pure),
    format = "$lanes `of` $sources `:` type($result)"
)]
#[op(verify = verify::swizzle)]
pub struct Swizzle {
    pub sources: Operands,
    pub lanes: Vec<u32>,
    pub result: OpResult,
}

/// The operator of a [`Unary`].
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "opencl.unary_operator")]
pub enum UnaryOperator {
    Negate,
    /// `~`, and of `bool`s `!`.
    Not,
}

/// Applies an operator to each lane.
#[derive(Op)]
#[op(
    name = "opencl.unary",
    traits(Pure),
    format = "$operator $value `:` type($result)"
)]
#[op(verify = verify::unary)]
pub struct Unary {
    pub operator: UnaryOperator,
    pub value: Operand,
    pub result: OpResult,
}

/// The operator of a [`Binary`]. A shift counts modulo the width.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "opencl.binary_operator")]
pub enum BinaryOperator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

/// Applies an operator to each pair of lanes of two operands of one type. A comparison gives
/// `bool`s. Pointers can be compared, and subtracted to give a count of bytes.
#[derive(Op)]
#[op(
    name = "opencl.binary",
    traits(Pure),
    format = "$operator $left `,` $right `:` type($result)"
)]
#[op(traits(SameTypeOperands), verify = verify::binary)]
pub struct Binary {
    pub operator: BinaryOperator,
    pub left: Operand,
    pub right: Operand,
    pub result: OpResult,
}

/// A `?:` on vectors, which evaluates both sides. The condition is a `bool` for each lane.
#[derive(Op)]
#[op(name = "opencl.select", traits(Pure))]
#[op(verify = verify::select)]
pub struct Select {
    pub condition: Operand,
    pub if_true: Operand,
    pub if_false: Operand,
    pub result: OpResult,
}

/// The suffix of a conversion, such as `_rte`.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "opencl.rounding")]
pub enum Rounding {
    #[keyword = "rte"]
    NearestEven,
    #[keyword = "rtz"]
    TowardZero,
    #[keyword = "rtp"]
    Up,
    #[keyword = "rtn"]
    Down,
}

/// Calls a built-in function, with arguments of just the types of one of its signatures.
#[derive(Op)]
#[op(
    name = "opencl.builtin",
    format = "$function `` `(` $arguments `)` attr-dict (`:` type($result)^)?"
)]
#[op(verify = verify::builtin)]
pub struct CallBuiltin {
    pub function: Builtin,
    pub rounding: Option<Rounding>,
    pub arguments: Operands,
    pub result: Option<OpResult>,
}

fn pointer(ir: &mut Ir, _: &[shale_ir::Value]) -> Type {
    ir.intern(PointerType)
}
