//! LLVM's calls and terminators. Phis are block arguments.

use shale_ir::builtin::SymbolRef;
use shale_ir::{Attribute, Bool, Integer, Op, OpResult, Operand, Operands, Successor, Successors};

use super::Code;
use crate::{PointerType, verify};

/// Calls a function that is not one of DXIL's [operations](crate::Opcode).
#[derive(Op)]
#[op(name = "dxil.call", code = Code::Call, traits(Call))]
#[op(format = "$callee `(` $arguments `)` attr-dict `:` functional-type")]
pub struct Call {
    /// The function.
    pub callee: SymbolRef,
    /// What it is given.
    pub arguments: Operands,
    /// What it gives.
    pub result: Option<OpResult>,
}

/// Calls through a pointer. DXIL does not allow it.
#[derive(Op)]
#[op(name = "dxil.indirect_call", code = Code::IndirectCall, verify = verify::instruction)]
#[op(format = "$callee `(` $arguments `)` attr-dict `:` functional-type")]
pub struct IndirectCall {
    /// The pointer.
    pub callee: Operand<PointerType>,
    /// What the function is given.
    pub arguments: Operands,
    /// What it gives.
    pub result: Option<OpResult>,
}

/// Leaves the function.
#[derive(Op)]
#[op(name = "dxil.ret", code = Code::Return, traits(Terminator, Return))]
#[op(format = "($value^ `:` type($value))? attr-dict")]
pub struct Ret {
    /// What the function gives.
    pub value: Option<Operand>,
}

/// Goes to a block.
#[derive(Op)]
#[op(name = "dxil.br", code = Code::Branch, traits(Terminator, Jump), format = "$target attr-dict")]
pub struct Br {
    /// Where.
    pub target: Successor,
}

/// Goes to one of two blocks.
#[derive(Op)]
#[op(name = "dxil.cond_br", code = Code::Branch, traits(Terminator), verify = verify::instruction)]
#[op(format = "$condition `,` $if_true `,` $if_false attr-dict")]
pub struct CondBr {
    /// Which.
    pub condition: Operand<Bool>,
    /// Where if it is true.
    pub if_true: Successor,
    /// Where if it is false.
    pub if_false: Successor,
}

/// Goes to the block of the case that an integer equals.
#[derive(Op)]
#[op(name = "dxil.switch", code = Code::Switch, traits(Terminator), verify = verify::instruction)]
#[op(format = "$selector `,` `default` $default `,` `cases` $values `[` $cases `]` attr-dict")]
pub struct Switch {
    /// The integer.
    pub selector: Operand<Integer>,
    /// The integer of each case.
    pub values: Vec<Attribute>,
    /// Where if it equals none.
    pub default: Successor,
    /// The block of each case.
    pub cases: Successors,
}

/// Is never reached.
#[derive(Op)]
#[op(name = "dxil.unreachable", code = Code::Unreachable, traits(Terminator), format = "attr-dict")]
pub struct Unreachable {}
