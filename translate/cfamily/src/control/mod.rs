//! Statements from the syntax tree to the `flow` dialect.
//!
//! [`check_body`] applies the rules that C gives `if`, loops, `switch` and jumps, and asks a
//! language for all that has a type. [`emit_body`] then builds the ops. Between the two, a body is
//! a tree of [`Action`]s, so that a function which no entry point reaches costs no IR.

mod check;
mod emit;

use shale_flow::{BranchHint, LoopHint};

use crate::Point;
pub use check::{Body, CONTROL_LIMIT, CheckStatements, check_body};
pub use emit::{EmitStatements, choose, emit_body};

/// What the attributes of a statement ask for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hints {
    /// Of an `if` or a `switch`.
    pub branch: Option<BranchHint>,
    /// Of a loop.
    pub repeat: Option<LoopHint>,
}

/// A checked statement that can be reached, whose expressions are `E`s.
#[derive(Clone, Copy, Debug)]
pub struct Action<'a, E> {
    point: Point,
    kind: ActionKind<'a, E>,
}

type Actions<'a, E> = &'a [Action<'a, E>];

#[derive(Clone, Copy, Debug)]
enum ActionKind<'a, E> {
    Evaluate(E),
    If(E, Option<BranchHint>, Actions<'a, E>, Actions<'a, E>),
    Loop(&'a Loop<'a, E>),
    Switch(E, Option<BranchHint>, &'a [Case<'a, E>]),
    Break,
    Continue,
    Return(Option<E>),
}

#[derive(Debug)]
struct Loop<'a, E> {
    hint: Option<LoopHint>,
    condition: Option<E>,
    step: Option<E>,
    body: Actions<'a, E>,
    tests_last: bool,
}

#[derive(Clone, Copy, Debug)]
struct Case<'a, E> {
    point: Point,
    values: &'a [i64],
    default: bool,
    body: Actions<'a, E>,
}
