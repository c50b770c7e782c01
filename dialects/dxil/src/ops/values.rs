//! LLVM's instructions that make values, pick among them and take them apart.

use shale_ir::builtin::VectorType;
use shale_ir::{Attribute, Bool, Integer, Op, OpResult, Operand, SmallVec};

use super::Code;
use crate::verify;

/// A [constant](crate::constants), as a value. It is no instruction: writers put the constant
/// wherever the value is used.
#[derive(Op)]
#[op(name = "dxil.constant", traits(Pure, Constant), verify = verify::constant)]
#[op(print = crate::syntax::print_constant, parse = crate::syntax::parse_constant)]
pub struct ConstantOp {
    /// The constant.
    pub value: Attribute,
    /// The same as a value.
    pub result: OpResult,
}

/// Metadata as an argument of a debug intrinsic. It is no instruction either.
#[derive(Op)]
#[op(name = "dxil.as_metadata", traits(Pure, Unspeculatable, Mentions), verify = verify::as_metadata)]
#[op(format = "($value^)? (`=` $metadata^)? attr-dict `:` type($result)")]
pub struct AsMetadata {
    /// A value of the function, as metadata.
    pub value: Option<Operand>,
    /// Or else any other metadata.
    pub metadata: Option<Attribute>,
    /// The argument.
    pub result: OpResult,
}

/// One of two values.
#[derive(Op)]
#[op(name = "dxil.select", code = Code::Select, traits(Pure), verify = verify::instruction)]
pub struct Select {
    /// Which one.
    pub condition: Operand<Bool>,
    /// The result if it is true.
    pub if_true: Operand,
    /// The result if it is false.
    pub if_false: Operand,
    /// The one picked.
    pub result: OpResult,
}

/// One component of a vector.
#[derive(Op)]
#[op(name = "dxil.extractelement", code = Code::ExtractElement, traits(Pure), verify = verify::instruction)]
pub struct ExtractElement {
    /// The vector.
    pub vector: Operand<VectorType>,
    /// Which component.
    pub index: Operand<Integer>,
    /// The component.
    pub result: OpResult,
}

/// A vector with one component replaced.
#[derive(Op)]
#[op(name = "dxil.insertelement", code = Code::InsertElement, traits(Pure), verify = verify::instruction)]
pub struct InsertElement {
    /// The vector.
    pub vector: Operand<VectorType>,
    /// The new component.
    pub element: Operand,
    /// Which component.
    pub index: Operand<Integer>,
    /// The new vector.
    pub result: OpResult,
}

/// A vector of components picked from two.
#[derive(Op)]
#[op(name = "dxil.shufflevector", code = Code::ShuffleVector, traits(Pure), verify = verify::instruction)]
pub struct ShuffleVector {
    /// The components numbered first.
    pub first: Operand<VectorType>,
    /// The components numbered after those.
    pub second: Operand<VectorType>,
    /// A constant vector of the numbers to pick.
    pub mask: Operand<Integer>,
    /// The new vector.
    pub result: OpResult,
}

/// The path to a member of a struct or an array.
pub type Indices = SmallVec<[u32; 4]>;

/// One member of a struct or an array.
#[derive(Op)]
#[op(name = "dxil.extractvalue", code = Code::ExtractValue, traits(Pure), verify = verify::instruction)]
#[op(format = "$aggregate `` $indices attr-dict `:` type($result)")]
pub struct ExtractValue {
    /// The struct or the array.
    pub aggregate: Operand,
    /// The path to the member.
    pub indices: Indices,
    /// The member.
    pub result: OpResult,
}

/// A struct or an array with one member replaced.
#[derive(Op)]
#[op(name = "dxil.insertvalue", code = Code::InsertValue, traits(Pure), verify = verify::instruction)]
#[op(format = "$aggregate `` $indices `,` $value attr-dict `:` type($result)")]
pub struct InsertValue {
    /// The struct or the array.
    pub aggregate: Operand,
    /// The new member.
    pub value: Operand,
    /// The path to the member.
    pub indices: Indices,
    /// The new struct or array.
    pub result: OpResult,
}
