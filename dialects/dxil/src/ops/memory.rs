//! LLVM's instructions on memory.

use shale_ir::{Attribute, Integer, Op, OpResult, Operand, Operands, Parameter};

use super::Code;
use crate::{PointerType, verify};

/// How an atomic access is ordered with others. Its number in bitcode is one more than its place.
#[derive(Parameter, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ordering {
    /// It does not tear.
    Unordered,
    /// The accesses to its address have one order.
    Monotonic,
    /// It sees what came before a release.
    Acquire,
    /// What came before it is seen after an acquire.
    Release,
    /// Both.
    AcqRel,
    /// All such accesses have one order.
    SeqCst,
}

/// What makes an access atomic.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "dxil.atomic")]
pub struct Atomic {
    /// How it is ordered.
    pub ordering: Ordering,
    /// For `cmpxchg`: how it is ordered if it writes nothing.
    pub failure: Option<Ordering>,
    /// Whether that holds only within one thread.
    pub singlethread: bool,
}

/// What `atomicrmw` does, in the order of the numbers in bitcode.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "dxil.update")]
pub enum Update {
    /// Replaces.
    Xchg,
    /// Adds.
    Add,
    /// Subtracts.
    Sub,
    /// Keeps the bits that are set in both.
    And,
    /// The complement of `and`.
    Nand,
    /// Keeps the bits that are set in either.
    Or,
    /// Keeps the bits that differ.
    Xor,
    /// Keeps the greater, signed.
    Max,
    /// Keeps the lesser, signed.
    Min,
    /// Keeps the greater, unsigned.
    Umax,
    /// Keeps the lesser, unsigned.
    Umin,
}

/// Memory that lasts until the function returns.
#[derive(Op)]
#[op(name = "dxil.alloca", code = Code::Alloca, traits(Allocates), verify = verify::instruction)]
#[op(format = "($count^)? attr-dict `:` type($result)")]
pub struct Alloca {
    /// How many values there is room for, unless it is one.
    pub count: Option<Operand<Integer>>,
    /// The pointer to it.
    pub result: OpResult<PointerType>,
    /// In bytes.
    pub alignment: Option<u32>,
}

/// The address of something inside what a pointer points at.
#[derive(Op)]
#[op(name = "dxil.getelementptr", code = Code::GetElementPtr, traits(Pure), verify = verify::instruction)]
#[op(format = "$base `[` $indices `]` attr-dict `:` type($result)")]
pub struct GetElementPtr {
    /// The pointer.
    pub base: Operand<PointerType>,
    /// The first steps over whole values, and the others go into one.
    pub indices: Operands<Integer>,
    /// The address.
    pub result: OpResult,
    /// Whether the address is known to be inside the variable.
    pub inbounds: bool,
}

/// Reads memory.
#[derive(Op)]
#[op(name = "dxil.load", code = Code::Load, traits(ReadOnly), verify = verify::instruction)]
pub struct Load {
    /// Where.
    pub pointer: Operand<PointerType>,
    /// What is there.
    pub result: OpResult,
    /// In bytes.
    pub alignment: Option<u32>,
}

/// A `load` that is volatile or atomic, and so must be neither moved nor dropped.
#[derive(Op)]
#[op(name = "dxil.ordered_load", code = Code::Load, verify = verify::instruction)]
pub struct OrderedLoad {
    /// Where.
    pub pointer: Operand<PointerType>,
    /// What is there.
    pub result: OpResult,
    /// In bytes.
    pub alignment: Option<u32>,
    /// Whether it is volatile.
    pub volatile: bool,
    /// How it is atomic.
    pub atomic: Option<Atomic>,
}

/// Writes memory.
#[derive(Op)]
#[op(name = "dxil.store", code = Code::Store, verify = verify::instruction)]
pub struct Store {
    /// Where.
    pub pointer: Operand<PointerType>,
    /// What.
    pub value: Operand,
    /// In bytes.
    pub alignment: Option<u32>,
    /// Whether it is volatile.
    pub volatile: bool,
    /// How it is atomic.
    pub atomic: Option<Atomic>,
}

/// Changes an integer in memory, atomically.
#[derive(Op)]
#[op(name = "dxil.atomicrmw", code = Code::AtomicUpdate, verify = verify::instruction)]
#[op(format = "$update $pointer `,` $value $atomic attr-dict `:` type($result)")]
pub struct AtomicRmw {
    /// Where.
    pub pointer: Operand<PointerType>,
    /// What it is combined with.
    pub value: Operand<Integer>,
    /// What was there.
    pub result: OpResult,
    /// How they are combined.
    pub update: Update,
    /// Whether it is volatile.
    pub volatile: bool,
    /// How it is atomic.
    pub atomic: Atomic,
}

/// Writes memory if it holds what is expected, atomically.
#[derive(Op)]
#[op(name = "dxil.cmpxchg", code = Code::CompareExchange, verify = verify::instruction)]
#[op(format = "$pointer `,` $expected `,` $new $atomic attr-dict `:` type($result)")]
pub struct CmpXchg {
    /// Where.
    pub pointer: Operand<PointerType>,
    /// What must be there.
    pub expected: Operand<Integer>,
    /// What is written.
    pub new: Operand,
    /// What was there, and whether it was what was expected.
    pub result: OpResult,
    /// Whether it may fail for no reason.
    pub weak: bool,
    /// Whether it is volatile.
    pub volatile: bool,
    /// How it is atomic.
    pub atomic: Atomic,
}

/// Orders the accesses around it. DXIL does not allow it.
#[derive(Op)]
#[op(name = "dxil.fence", code = Code::Fence, format = "$atomic attr-dict")]
pub struct Fence {
    /// How.
    pub atomic: Atomic,
}
