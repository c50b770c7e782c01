//! Constants, memory and composites.

use shale_ir::builtin::SymbolRef;
use shale_ir::{Attribute, Bool, Integer, Op, OpResult, Operand, Operands, Type};

use crate::syntax::{instruction, values as syntax};
use crate::types::PointerType;
use crate::{Literals, Opcode, verify};

/// A constant, near its use. A binary declares each one once.
#[derive(Op)]
#[op(name = "spirv.Constant", code = Opcode::Constant.code(), traits(Pure, Constant))]
#[op(print = syntax::print_constant, parse = syntax::parse_constant, verify = verify::constant)]
pub struct Constant {
    /// See [`constants`](crate::constants).
    pub value: Attribute,
    /// The same, as a value.
    pub result: OpResult,
}

/// Any value of a type.
#[derive(Op)]
#[op(name = "spirv.Undef", code = Opcode::Undef.code(), traits(Pure))]
#[op(format = "attr-dict `:` type($result)")]
pub struct Undef {
    /// The value.
    pub result: OpResult,
}

/// A pointer to a global variable.
#[derive(Op)]
#[op(name = "spirv.mlir.addressof", traits(Pure))]
#[op(format = "$variable attr-dict `:` type($result)")]
pub struct AddressOf {
    /// A `spirv.GlobalVariable`.
    pub variable: SymbolRef,
    /// The pointer.
    pub result: OpResult<PointerType>,
}

/// The value of a specialization constant or of a `spirv.mlir.declare`, or the id of a function.
#[derive(Op)]
#[op(name = "spirv.mlir.referenceof", traits(Pure))]
#[op(format = "$symbol attr-dict `:` type($result)")]
pub struct ReferenceOf {
    /// What it refers to.
    pub symbol: SymbolRef,
    /// Its value.
    pub result: OpResult,
}

/// An `OpSpecConstantOp` where it is used, which is how upstream MLIR writes one.
#[derive(Op)]
#[op(name = "spirv.SpecConstantOperation", code = Opcode::SpecConstantOp.code(), traits(Pure))]
#[op(print = syntax::print_wrapped, parse = syntax::parse_wrapped, verify = verify::spec_operation)]
pub struct SpecConstantOperation {
    /// Constants, specialization constants, and results of ops like this one.
    pub operands: Operands,
    /// The number of the wrapped instruction, then its literals.
    pub literals: Literals,
    /// What it gives.
    pub result: OpResult,
}

/// Memory that lives as long as the call. It may stand anywhere in its function.
#[derive(Op)]
#[op(name = "spirv.Variable", code = Opcode::Variable.code(), traits(Allocates), verify = verify::variable)]
#[op(format = "(`init` `(` $initializer^ `)`)? attr-dict `:` type($result)")]
pub struct Variable {
    /// What is stored in it each time the op runs.
    pub initializer: Option<Operand>,
    /// A pointer into the `Function` storage class.
    pub result: OpResult<PointerType>,
}

/// Reads memory.
#[derive(Op)]
#[op(name = "spirv.Load", code = Opcode::Load.code(), traits(ReadOnly, Unspeculatable))]
#[op(print = syntax::print_access, parse = syntax::parse_access, verify = verify::typed)]
pub struct Load {
    /// Where.
    pub pointer: Operand,
    /// Ids that `access` takes, which are nearly always none.
    pub access_operands: Operands,
    /// A `MemoryAccess` mask and its parameters.
    pub access: Option<Literals>,
    /// What was there.
    pub result: OpResult,
}

/// Writes memory.
#[derive(Op)]
#[op(name = "spirv.Store", code = Opcode::Store.code())]
#[op(print = syntax::print_access, parse = syntax::parse_access, verify = verify::typed)]
pub struct Store {
    /// Where.
    pub pointer: Operand,
    /// What.
    pub value: Operand,
    /// Ids that `access` takes, which are nearly always none.
    pub access_operands: Operands,
    /// A `MemoryAccess` mask and its parameters.
    pub access: Option<Literals>,
}

/// Copies from memory to memory.
#[derive(Op)]
#[op(name = "spirv.CopyMemory", code = Opcode::CopyMemory.code())]
#[op(print = syntax::print_access, parse = syntax::parse_access, verify = verify::typed)]
pub struct CopyMemory {
    /// What is written.
    pub target: Operand,
    /// What is read.
    pub source: Operand,
    /// Ids that `access` takes, which are nearly always none.
    pub access_operands: Operands,
    /// A `MemoryAccess` mask and its parameters, and perhaps another for the source.
    pub access: Option<Literals>,
}

/// A pointer to a part of a composite.
#[derive(Op)]
#[op(name = "spirv.AccessChain", code = Opcode::AccessChain.code(), traits(Pure))]
#[op(print = instruction::print, parse = instruction::parse, verify = verify::typed)]
pub struct AccessChain {
    /// A pointer to the whole.
    pub base: Operand<PointerType>,
    /// The way to the part. An index into a struct is a constant.
    pub indices: Operands<Integer>,
    /// A pointer to the part.
    pub result: OpResult<PointerType>,
}

/// A composite made of its parts. A vector may also be made of shorter vectors.
#[derive(Op)]
#[op(name = "spirv.CompositeConstruct", code = Opcode::CompositeConstruct.code(), traits(Pure))]
#[op(print = instruction::print, parse = instruction::parse, verify = verify::typed)]
pub struct CompositeConstruct {
    /// The parts.
    pub constituents: Operands,
    /// The whole.
    pub result: OpResult,
}

/// A part of a composite.
#[derive(Op)]
#[op(name = "spirv.CompositeExtract", code = Opcode::CompositeExtract.code(), traits(Pure))]
#[op(print = syntax::print_extract, parse = syntax::parse_extract, verify = verify::typed)]
pub struct CompositeExtract {
    /// The whole.
    pub composite: Operand,
    /// The way to the part.
    pub indices: Literals,
    /// The part.
    pub result: OpResult,
}

/// A composite with one part replaced.
#[derive(Op)]
#[op(name = "spirv.CompositeInsert", code = Opcode::CompositeInsert.code(), traits(Pure))]
#[op(print = syntax::print_insert, parse = syntax::parse_insert, verify = verify::typed)]
pub struct CompositeInsert {
    /// The new part.
    pub object: Operand,
    /// The old whole.
    pub composite: Operand,
    /// The way to the part.
    pub indices: Literals,
    /// The new whole.
    pub result: OpResult,
}

/// A vector of components picked from two others.
#[derive(Op)]
#[op(name = "spirv.VectorShuffle", code = Opcode::VectorShuffle.code(), traits(Pure))]
#[op(print = syntax::print_shuffle, parse = syntax::parse_shuffle, verify = verify::typed)]
pub struct VectorShuffle {
    /// Its components are numbered from 0.
    pub first: Operand,
    /// Its components are numbered after those.
    pub second: Operand,
    /// The number of each component, or `u32::MAX` for one that is undefined.
    pub components: Literals,
    /// The new vector.
    pub result: OpResult,
}

/// One of two values, or component by component if the condition is a vector.
#[derive(Op)]
#[op(name = "spirv.Select", code = Opcode::Select.code(), traits(Pure))]
#[op(print = instruction::print, parse = instruction::parse, verify = verify::typed)]
pub struct Select {
    /// Which.
    pub condition: Operand<Bool>,
    /// The result where it holds.
    pub true_value: Operand,
    /// The result where it does not.
    pub false_value: Operand,
    /// The choice.
    pub result: OpResult,
}

/// How many components of a cooperative matrix each invocation holds.
#[derive(Op)]
#[op(name = "spirv.KHR.CooperativeMatrixLength", code = Opcode::CooperativeMatrixLengthKHR.code())]
#[op(traits(Pure), format = "attr-dict `:` $matrix", infer = |_, _| Type::I32)]
pub struct CooperativeMatrixLength {
    /// The type of the matrix.
    pub matrix: Type,
    /// An `i32`.
    pub result: OpResult<Integer>,
}
