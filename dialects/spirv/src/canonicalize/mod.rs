//! The patterns of `canonicalize`. None changes a result, not even in how it is rounded.

mod aggregates;
mod arithmetic;
mod conditions;
mod pointers;
mod vectors;

use shale_ir::interfaces::Canonicalization;
use shale_ir::rewrite::Rewriter;
use shale_ir::{Ir, Op, OpInfo, Value};

use crate::ops::Undef;
use crate::{Literals, Opcode, op_info, opcode};

pub(crate) static CANONICALIZATION: Canonicalization = Canonicalization::new(|| {
    let groups = [
        aggregates::patterns,
        vectors::patterns,
        arithmetic::patterns,
        conditions::patterns,
        pointers::patterns,
    ];
    groups.into_iter().flat_map(|patterns| patterns()).collect()
});

fn kind(opcode: Opcode) -> &'static OpInfo {
    op_info(opcode).expect("patterns are for instructions")
}

/// The operands of the instruction that gives `value`, if it is a `wanted`.
#[inline]
fn made_by<const N: usize>(ir: &Ir, value: Value, wanted: Opcode) -> Option<[Value; N]> {
    let op = ir
        .definition(value)
        .filter(|&op| opcode(ir, op) == Some(wanted))?;
    ir.operands(op).try_into().ok()
}

#[inline]
fn is_undefined(ir: &Ir, value: Value) -> bool {
    ir.definition(value).is_some_and(|op| ir.is::<Undef>(op))
}

/// Makes `op` another instruction with the same result and decorations, unless it is that already.
fn turn_into(
    rewriter: &mut Rewriter,
    op: Op,
    new: Opcode,
    operands: &[Value],
    literals: &[u32],
) -> Option<()> {
    let is_same = rewriter.info(op) == kind(new)
        && rewriter.operands(op) == operands
        && crate::literals(rewriter, op) == literals;
    (!is_same).then(|| {
        rewriter.modify(op, |builder| {
            let slot = Literals::optional(literals).map(|literals| builder.intern(literals));
            builder.set_info(op, kind(new), &[slot]);
            builder.set_operands(op, operands);
        });
    })
}

/// Replaces `op` by `value`, if that has the type of its result.
fn replace_by(rewriter: &mut Rewriter, op: Op, value: Value) -> Option<()> {
    (rewriter.type_of(rewriter.result(op)?) == rewriter.type_of(value))
        .then(|| rewriter.replace(op, &[value]))
}
