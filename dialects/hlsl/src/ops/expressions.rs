//! Constants, conversions and operators.

use shale_ir::{Attribute, Name, Op, OpResult, Operand, Operands};

use super::verify;
use crate::{Numbers, Requirements};

/// A constant of any type that is made of numbers.
#[derive(Op)]
#[op(name = "hlsl.constant", traits(Pure))]
#[op(format = "$value `:` type($result)")]
#[op(verify = verify::constant)]
pub struct Constant {
    /// Its components.
    pub value: Numbers,
    /// The constant.
    pub result: OpResult,
}

/// A string literal.
#[derive(Op)]
#[op(name = "hlsl.string", traits(Pure))]
#[op(format = "$text `:` type($result)")]
pub struct StringLiteral {
    /// Its characters, without escapes.
    pub text: Name,
    /// The string.
    pub result: OpResult,
}

/// Any conversion of a value, implicit or written.
///
/// A single component fills the result. A matrix becomes a smaller one by keeping its upper left
/// corner. A `vk::BufferPointer` converts to another, to and from `uint64_t`, and to `bool`.
/// Otherwise the result takes the first components of `value` in the order of an initializer list.
#[derive(Op)]
#[op(name = "hlsl.cast", traits(Pure))]
#[op(verify = verify::values)]
pub struct Cast {
    /// What is converted.
    pub value: Operand,
    /// The same, in the new type.
    pub result: OpResult,
}

/// A constructor or an initializer list: the components of `parts`, in order and each converted,
/// fill the result. A resource counts as one component.
#[derive(Op)]
#[op(name = "hlsl.construct", traits(Pure))]
#[op(verify = verify::values)]
pub struct Construct {
    /// The arguments or the items of the list.
    pub parts: Operands,
    /// The new value.
    pub result: OpResult,
}

/// The operator of a [`Unary`].
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "hlsl.unary_operator")]
pub enum UnaryOperator {
    /// `-`
    Negate,
    /// `~`
    Complement,
    /// `!`, of `bool`s.
    Not,
}

/// Applies an operator to each component. The result has the type of `value`.
#[derive(Op)]
#[op(name = "hlsl.unary", traits(Pure))]
#[op(format = "$operator $value `:` type($result)")]
#[op(verify = verify::unary)]
pub struct Unary {
    /// Which.
    pub operator: UnaryOperator,
    /// The operand.
    pub value: Operand,
    /// What it gives.
    pub result: OpResult,
}

/// The operator of a [`Binary`].
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "hlsl.binary_operator")]
pub enum BinaryOperator {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Takes the sign of the left operand.
    Remainder,
    /// Uses only the bits of the count that are less than the width.
    ShiftLeft,
    ShiftRight,
    /// `&`, and of `bool`s an `&&` that does not short-circuit.
    And,
    /// `|`, and of `bool`s an `||` that does not short-circuit.
    Or,
    Xor,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

impl BinaryOperator {
    /// Whether it gives `bool`s whatever it takes.
    pub fn is_comparison(self) -> bool {
        self as u8 >= Self::Equal as u8
    }
}

/// Applies an operator to each pair of components of two operands of one type. The result has that
/// type, or for a comparison that shape in `bool`s.
#[derive(Op)]
#[op(name = "hlsl.binary", traits(Pure))]
#[op(format = "$operator $left `,` $right `:` type($result)")]
#[op(verify = verify::binary)]
pub struct Binary {
    /// Which.
    pub operator: BinaryOperator,
    /// The first operand.
    pub left: Operand,
    /// The second.
    pub right: Operand,
    /// What it gives.
    pub result: OpResult,
}

/// A `?:` that evaluates both sides. The condition is one `bool`, or has the result's shape.
#[derive(Op)]
#[op(name = "hlsl.conditional", traits(Pure))]
#[op(verify = verify::conditional)]
pub struct Conditional {
    /// Which side each component comes from.
    pub condition: Operand,
    /// The result where it holds.
    pub if_true: Operand,
    /// The result where it does not.
    pub if_false: Operand,
    /// The choice.
    pub result: OpResult,
}

/// `discard`. It is no terminator: the pixel's thread may go on as a helper.
#[derive(Op)]
#[op(name = "hlsl.discard")]
pub struct Discard {}

/// A call of a function that `vk::ext_instruction` declares.
#[derive(Op)]
#[op(name = "hlsl.spirv_instruction")]
pub struct SpirvInstruction {
    /// The number of the instruction.
    pub opcode: u32,
    /// The extended instruction set, if it is from one.
    pub set: Option<Name>,
    /// The positions of the arguments marked `vk::ext_literal`, each a [`Constant`].
    pub literals: Vec<u32>,
    /// What using it needs.
    pub requirements: Requirements,
    /// Those marked `vk::ext_reference` are places.
    pub arguments: Operands,
    /// What it gives, unless that is void.
    pub result: Option<OpResult>,
}
