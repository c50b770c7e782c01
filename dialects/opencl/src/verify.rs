//! The rules of ops that their fields do not say, which the lowering relies on.

use shale_ir::{Ir, Op, Result, Value, View};

use crate::{Binary, Builtin, CallBuiltin, Construct, Numeric, Scalar, Select, Swizzle, Unary};

fn require(ir: &Ir, op: Op, holds: bool, rule: &str) -> Result<()> {
    if holds {
        Ok(())
    } else {
        Err(ir.op_error(op, rule))
    }
}

fn numeric(ir: &Ir, value: Value) -> Option<Numeric> {
    Numeric::of(ir, ir.type_of(value))
}

/// How many lanes `parts` have together, if each is made of the scalar of `whole`.
fn lanes_in(ir: &Ir, parts: &[Value], whole: Value) -> Option<u32> {
    let scalar = numeric(ir, whole)?.scalar;
    parts
        .iter()
        .map(|&part| {
            numeric(ir, part)
                .filter(|part| part.scalar == scalar)
                .map(|part| part.lanes)
        })
        .sum()
}

pub fn construct(ir: &Ir, op: View<Construct>) -> Result<()> {
    let counts = lanes_in(ir, &op.parts, op.result).zip(numeric(ir, op.result));
    let fills = counts.is_some_and(|(given, whole)| given == 1 || given == whole.lanes);
    require(
        ir,
        op.op,
        fills,
        "needs one scalar, or as many lanes as its result has",
    )
}

pub fn swizzle(ir: &Ir, op: View<Swizzle>) -> Result<()> {
    let counts = lanes_in(ir, &op.sources, op.result).zip(numeric(ir, op.result));
    let fits = counts.is_some_and(|(given, whole)| {
        op.lanes.len() == whole.lanes as usize && op.lanes.iter().all(|&lane| lane < given)
    });
    require(
        ir,
        op.op,
        fits && op.sources.len() <= 2,
        "needs a lane of its one or two sources for each of its result",
    )
}

pub fn unary(ir: &Ir, op: View<Unary>) -> Result<()> {
    let fits = numeric(ir, op.value).is_some() && ir.type_of(op.value) == ir.type_of(op.result);
    require(
        ir,
        op.op,
        fits,
        "needs a number or a vector of the type of its result",
    )
}

pub fn binary(ir: &Ir, op: View<Binary>) -> Result<()> {
    let (operand, result) = (numeric(ir, op.left), numeric(ir, op.result));
    let fits = operand.is_none_or(|operand| {
        result == Some(operand) || result == Some(operand.with(Scalar::Bool))
    });
    require(
        ir,
        op.op,
        fits,
        "must give the type of its operands, or a 'bool' for each lane",
    )
}

pub fn select(ir: &Ir, op: View<Select>) -> Result<()> {
    let result = numeric(ir, op.result);
    let fits = result
        .is_some_and(|result| numeric(ir, op.condition) == Some(result.with(Scalar::Bool)))
        && [op.if_true, op.if_false]
            .iter()
            .all(|&side| numeric(ir, side) == result);
    require(
        ir,
        op.op,
        fits,
        "needs a 'bool' for each lane, and two sides of the type of its result",
    )
}

pub fn builtin(ir: &Ir, op: View<CallBuiltin>) -> Result<()> {
    let size = |value: Option<Value>| numeric(ir, value?).map(Numeric::size);
    let fits = op.function != Builtin::As || size(op.arguments.first().copied()) == size(op.result);
    require(
        ir,
        op.op,
        fits,
        "must keep the size of what it reinterprets",
    )
}
