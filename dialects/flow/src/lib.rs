//! The `flow` dialect: functions and statements as the C family writes them.
//!
//! HLSL and OpenCL C share their control flow, so both import it as these ops and one pass lowers
//! it. The ops say nothing about types: a condition is whatever the language calls `bool`.
//!
//! Every region holds one block, which ends in a terminator. [`Yield`] goes on to what follows;
//! [`Break`], [`Continue`] and [`Return`] may end the block of any statement nested in their
//! target. An importer drops the statements that follow one of them.

mod verify;

use shale_ir::builtin::SymbolRef;
use shale_ir::{
    Attribute, Definition, DialectInfo, Name, Op, OpDefinition, OpResult, Operand, Operands,
    Region, Type,
};

/// The dialect.
pub static DIALECT: DialectInfo = DialectInfo {
    name: "flow",
    doc: "Functions and statements as the C family writes them.",
    ops: || {
        &[
            Func::INFO,
            Call::INFO,
            Return::INFO,
            If::INFO,
            Loop::INFO,
            Condition::INFO,
            Switch::INFO,
            Case::INFO,
            Break::INFO,
            Continue::INFO,
            Yield::INFO,
        ]
    },
    elements: &[Inlining::INFO, BranchHint::INFO, LoopHint::INFO],
    ..DialectInfo::EMPTY
};

/// Defines a function. The arguments of its block are its parameters.
#[derive(Op)]
#[op(name = "flow.func", traits(Symbol, Function, IsolatedFromAbove))]
#[op(format = "$sym_name $name `:` $function_type (`inline` $inlining^)? $body")]
#[op(verify = verify::function)]
pub struct Func {
    /// The symbol that calls name, unique in the module.
    pub sym_name: Name,
    /// The name in the source, which overloads share.
    pub name: Name,
    /// A `FunctionType` with no result or one.
    pub function_type: Type,
    /// What the source asks of the inliner.
    pub inlining: Option<Inlining>,
    /// The statements. Falling off the end, with [`Yield`], returns an undefined value.
    pub body: Region,
}

/// Calls a function.
#[derive(Op)]
#[op(name = "flow.call", traits(Call))]
#[op(format = "$callee `` `(` $arguments `)` (`:` type($result)^)?")]
pub struct Call {
    /// A [`Func`].
    pub callee: SymbolRef,
    /// One for each parameter.
    pub arguments: Operands,
    /// What it returns, unless that is nothing.
    pub result: Option<OpResult>,
}

/// Leaves the function.
#[derive(Op)]
#[op(name = "flow.return", traits(Terminator, Return))]
pub struct Return {
    /// What the function gives. Without it, one that has a result gives an undefined value.
    pub value: Option<Operand>,
}

/// Runs one of two regions. With a result it is `?:`, or `&&` and `||` that short-circuit.
#[derive(Op)]
#[op(name = "flow.if")]
#[op(format = "$condition (`hint` $hint^)? (`:` type($result)^)? $then (`else` $otherwise^)?")]
#[op(verify = verify::branch)]
pub struct If {
    /// One `bool`.
    pub condition: Operand,
    /// What the source asks for.
    pub hint: Option<BranchHint>,
    /// Runs if the condition holds.
    pub then: Region,
    /// Has no block if the statement has no `else`.
    pub otherwise: Region,
    /// What the region that ran yields.
    pub result: Option<OpResult>,
}

/// Repeats `head`, `body` and `step`, in that order.
///
/// `for` and `while` end `head` with a [`Condition`], and `do` ends `step` with one. A `head` or a
/// `step` with nothing to do has no block.
#[derive(Op)]
#[op(name = "flow.loop")]
#[op(
    format = "(`hint` $hint^)? attr-dict-with-keyword (`head` $head^)? `body` $body (`step` $step^)?"
)]
#[op(verify = verify::repeat)]
pub struct Loop {
    /// What the source asks for.
    pub hint: Option<LoopHint>,
    /// Runs first in each iteration.
    pub head: Region,
    /// The statements.
    pub body: Region,
    /// Where [`Continue`] goes.
    pub step: Region,
}

/// Ends the `head` or the `step` of a [`Loop`]: goes on if `condition` holds, else leaves the loop.
#[derive(Op)]
#[op(name = "flow.condition", traits(Terminator))]
#[op(verify = verify::condition)]
pub struct Condition {
    /// One `bool`.
    pub condition: Operand,
}

/// Jumps to the [`Case`] that lists `selector`, or else to the default one, or else past the end.
#[derive(Op)]
#[op(
    name = "flow.switch",
    single_block,
    format = "$selector (`hint` $hint^)? $cases"
)]
#[op(verify = verify::switch)]
pub struct Switch {
    /// An integer.
    pub selector: Operand,
    /// What the source asks for.
    pub hint: Option<BranchHint>,
    /// Holds the cases in source order, then a [`Yield`].
    pub cases: Region,
}

/// A run of labels in a [`Switch`] and the statements after them. A [`Yield`] falls through to the
/// next case.
#[derive(Op)]
#[op(name = "flow.case", single_block, format = "$values $body")]
#[op(verify = verify::case)]
pub struct Case {
    /// The labels, sign-extended if the selector is signed.
    pub values: Vec<i64>,
    /// Whether `default` is among the labels.
    pub default: bool,
    /// The statements.
    pub body: Region,
}

/// Leaves the innermost [`Loop`] or [`Switch`].
#[derive(Op)]
#[op(name = "flow.break", traits(Terminator))]
pub struct Break {}

/// Jumps to the `step` of the innermost [`Loop`].
#[derive(Op)]
#[op(name = "flow.continue", traits(Terminator))]
pub struct Continue {}

/// Ends a region and goes on to what follows it. In an [`If`] with a result, gives the result.
#[derive(Op)]
#[op(name = "flow.yield", traits(Terminator))]
#[op(verify = verify::leave)]
pub struct Yield {
    /// The result of the [`If`] around it.
    pub value: Option<Operand>,
}

/// Whether calls of a function should be replaced by its body.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "flow.inlining")]
pub enum Inlining {
    Always,
    Never,
}

/// Whether the hardware should jump, or run both sides.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "flow.branch_hint")]
pub enum BranchHint {
    Flatten,
    Branch,
}

/// Whether a loop should be unrolled.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "flow.loop_hint")]
pub enum LoopHint {
    Unroll,
    Keep,
}
