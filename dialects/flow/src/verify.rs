//! The rules of the dialect that do not depend on a language's types.

use shale_ir::builtin::FunctionType;
use shale_ir::{Ir, Op, Region, Result, View};

use crate::{Case, Condition, Func, If, Loop, Return, Switch, Yield};

/// Checks that `region` has at most one block, and that this has no arguments.
fn statements(ir: &Ir, op: Op, region: Region) -> Result<()> {
    let mut blocks = ir.blocks(region);
    let is_plain = blocks
        .next()
        .is_none_or(|block| ir.arguments(block).is_empty())
        && blocks.next().is_none();
    ir.require(
        op,
        is_plain,
        "must have at most one block in each region, without arguments",
    )
}

pub(crate) fn function(ir: &Ir, function: View<Func>) -> Result<()> {
    let ty = function
        .function_type
        .get::<FunctionType>(ir)
        .filter(|ty| ty.results.len() < 2);
    let ty = ty
        .ok_or_else(|| ir.op_error(function.op, "needs a function type with one result or none"))?;
    let fits = |block| {
        ir.next_block(block).is_none() && ir.types_of(ir.arguments(block))[..] == ty.inputs[..]
    };
    ir.require(
        function.op,
        ir.first_block(function.body).is_none_or(fits),
        "must have one block, whose arguments are its parameters",
    )?;
    // A return without a value gives an undefined one.
    let mut returns = ir.walk(function.op).filter_map(|op| ir.get::<Return>(op));
    returns.try_for_each(|exit| {
        let fits = exit
            .value
            .is_none_or(|value| ty.results[..] == [ir.type_of(value)]);
        ir.require(exit.op, fits, "must return what its function does")
    })
}

pub(crate) fn branch(ir: &Ir, branch: View<If>) -> Result<()> {
    let has_block = |region| ir.first_block(region).is_some();
    let is_complete =
        has_block(branch.then) && (branch.result.is_none() || has_block(branch.otherwise));
    ir.require(
        branch.op,
        is_complete,
        "needs a block in its first region, and in both if it has a result",
    )?;
    [branch.then, branch.otherwise]
        .into_iter()
        .try_for_each(|side| statements(ir, branch.op, side))
}

pub(crate) fn repeat(ir: &Ir, repeat: View<Loop>) -> Result<()> {
    [repeat.head, repeat.body, repeat.step]
        .into_iter()
        .try_for_each(|part| statements(ir, repeat.op, part))
}

pub(crate) fn condition(ir: &Ir, condition: View<Condition>) -> Result<()> {
    let region = ir
        .block_of(condition.op)
        .and_then(|block| ir.region_of(block));
    let repeat = ir
        .parent(condition.op)
        .and_then(|parent| ir.get::<Loop>(parent));
    ir.require(
        condition.op,
        repeat.is_some_and(|repeat| Some(repeat.body) != region),
        "must end the head or the step of a loop",
    )
}

pub(crate) fn switch(ir: &Ir, switch: View<Switch>) -> Result<()> {
    let are_cases = ir
        .children(switch.op)
        .all(|op| ir.is::<Case>(op) || ir.is::<Yield>(op));
    ir.require(switch.op, are_cases, "may hold only cases")?;
    statements(ir, switch.op, switch.cases)
}

pub(crate) fn case(ir: &Ir, case: View<Case>) -> Result<()> {
    ir.require(
        case.op,
        ir.parent(case.op)
            .is_some_and(|parent| ir.is::<Switch>(parent)),
        "must be directly in a switch",
    )?;
    statements(ir, case.op, case.body)
}

pub(crate) fn leave(ir: &Ir, leave: View<Yield>) -> Result<()> {
    let expected = ir
        .parent(leave.op)
        .map(|parent| ir.types_of(ir.results(parent)))
        .unwrap_or_default();
    ir.require(
        leave.op,
        ir.types_of(leave.value.as_slice()) == expected,
        "must give what the op around it does",
    )
}
