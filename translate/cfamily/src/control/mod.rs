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
pub use emit::{EmitStatements, choose, emit_actions, emit_body};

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
    /// Where it starts.
    pub point: Point,
    /// What it does.
    pub kind: ActionKind<'a, E>,
}

/// Actions in a row. Only the last may jump.
pub type Actions<'a, E> = &'a [Action<'a, E>];

/// The forms of an [`Action`].
#[derive(Clone, Copy, Debug)]
pub enum ActionKind<'a, E> {
    /// An expression or a declaration.
    Evaluate(E),
    /// An `if`, with what runs if its condition holds and what runs otherwise.
    If(E, Option<BranchHint>, Actions<'a, E>, Actions<'a, E>),
    /// A loop. The first clause of a `for` is an action before it.
    Loop(&'a Loop<'a, E>),
    /// A `switch`, with its selector.
    Switch(E, Option<BranchHint>, &'a [Case<'a, E>]),
    /// `break`
    Break,
    /// `continue`
    Continue,
    /// `return`
    Return(Option<E>),
}

/// A checked loop.
#[derive(Debug)]
pub struct Loop<'a, E> {
    /// Whether it should be unrolled.
    pub hint: Option<LoopHint>,
    /// `None` if it always holds.
    pub condition: Option<E>,
    /// The last clause of a `for`.
    pub step: Option<E>,
    /// What is repeated.
    pub body: Actions<'a, E>,
    /// Whether the condition comes after the body.
    pub tests_last: bool,
}

/// A run of labels in a `switch`, and what follows them.
#[derive(Clone, Copy, Debug)]
pub struct Case<'a, E> {
    /// Where the last label is.
    pub point: Point,
    /// The values of the labels.
    pub values: &'a [i64],
    /// Whether `default` is among them.
    pub default: bool,
    /// What runs, up to the next label.
    pub body: Actions<'a, E>,
}
