//! Negated conditions, and selections that only restate their condition.

use shale_ir::builtin::FloatType;
use shale_ir::rewrite::{Pattern, Rewriter};
use shale_ir::{Op, Values, View, pattern};

use super::{is_undefined, kind, made_by, replace_by, turn_into};
use crate::Opcode::{self, *};
use crate::fold::splat;
use crate::{opcode, ops};

pub(super) fn patterns() -> Vec<Pattern> {
    let tests = [IEqual, INotEqual, FOrdEqual, FOrdNotEqual, FUnordNotEqual]
        .map(|test| pattern!(kind(test), test_of_selection));
    let others = [
        pattern!(kind(LogicalNot), negated_comparison),
        pattern!(simple_selection),
        pattern!(negated_branch),
    ];
    [&tests[..], &others].concat()
}

/// Comparisons of which each holds just when the other does not. Those of floats that hold for NaN
/// are left out, since a device may take it that there is none.
const OPPOSITES: [(Opcode, Opcode); 7] = [
    (IEqual, INotEqual),
    (LogicalEqual, LogicalNotEqual),
    (ULessThan, UGreaterThanEqual),
    (UGreaterThan, ULessThanEqual),
    (SLessThan, SGreaterThanEqual),
    (SGreaterThan, SLessThanEqual),
    (FOrdEqual, FUnordNotEqual),
];

/// `!(a < b)` is `a >= b`.
fn negated_comparison(op: Op, rewriter: &mut Rewriter) -> Option<()> {
    let comparison = rewriter.definition(*rewriter.operands(op).first()?)?;
    let code = opcode(rewriter, comparison)?;
    let mut pairs = OPPOSITES
        .into_iter()
        .flat_map(|(one, other)| [(one, other), (other, one)]);
    let (_, opposite) = pairs.find(|&(one, _)| one == code)?;
    turn_into(
        rewriter,
        op,
        opposite,
        &Values::from_slice(rewriter.operands(comparison)),
        &[],
    )
}

/// `(c ? 1 : 0) != 0` is `c`, which is how a bool comes back from a number.
fn test_of_selection(op: Op, rewriter: &mut Rewriter) -> Option<()> {
    let &[selected, compared] = rewriter.operands(op) else {
        return None;
    };
    let [condition, yes, no] = made_by(rewriter, selected, Select)?;
    let float = rewriter
        .type_of(selected)
        .scalar(rewriter)
        .get::<FloatType>(rewriter);
    let [yes, no, compared] =
        [yes, no, compared].map(|value| splat(rewriter, rewriter.constant(value)));
    let equals = |bits: u64| match float.map(|float| {
        (
            float.decode(bits),
            compared.map(|other| float.decode(other)),
        )
    }) {
        Some((number, other)) => other
            .filter(|other| !other.is_nan() && !number.is_nan())
            .map(|other| other == number),
        None => compared.map(|other| other == bits),
    };
    let (if_yes, if_no) = (equals(yes?)?, equals(no?)?);
    (if_yes != if_no && rewriter.type_of(condition) == rewriter.type_of(rewriter.result(op)?))
        .then_some(())?;
    if if_yes == matches!(opcode(rewriter, op)?, IEqual | FOrdEqual) {
        replace_by(rewriter, op, condition)
    } else {
        turn_into(rewriter, op, LogicalNot, &[condition], &[])
    }
}

/// `!c ? a : b` is `c ? b : a`, and a selection among bools with a constant is logic.
fn simple_selection(select: View<ops::Select>, rewriter: &mut Rewriter) -> Option<()> {
    let ops::Select {
        condition,
        true_value: yes,
        false_value: no,
        result,
    } = select.fields;
    if let Some([inner]) = made_by(rewriter, condition, LogicalNot) {
        return turn_into(rewriter, select.op, Select, &[inner, no, yes], &[]);
    } else if let Some(position) = [yes, no]
        .iter()
        .position(|&value| is_undefined(rewriter, value))
    {
        return replace_by(rewriter, select.op, [no, yes][position]);
    }
    (rewriter.type_of(condition) == rewriter.type_of(result)).then_some(())?;
    let known = |value, holds| {
        splat(rewriter, rewriter.constant(value)).or((value == condition).then_some(holds))
    };
    match (known(yes, 1), known(no, 0)) {
        (Some(0), Some(1)) => turn_into(rewriter, select.op, LogicalNot, &[condition], &[]),
        (Some(1), _) => turn_into(rewriter, select.op, LogicalOr, &[condition, no], &[]),
        (_, Some(0)) => turn_into(rewriter, select.op, LogicalAnd, &[condition, yes], &[]),
        _ => None,
    }
}

/// A branch on `!c` is a branch on `c` with its ways swapped.
fn negated_branch(branch: View<ops::BranchConditional>, rewriter: &mut Rewriter) -> Option<()> {
    let [inner] =
        made_by(rewriter, branch.condition, LogicalNot).filter(|_| branch.weights.is_none())?;
    let edges = [branch.true_target, branch.false_target];
    let ways = edges.map(|edge| {
        (
            rewriter.target(edge),
            Values::from_slice(rewriter.edge_arguments(edge)),
        )
    });
    rewriter.modify(&branch, |builder| {
        ops::BranchConditional::set_condition(builder, branch.op, inner);
        for (edge, (target, arguments)) in edges.into_iter().rev().zip(&ways) {
            builder.set_target(edge, *target);
            builder.set_edge_arguments(edge, arguments);
        }
    });
    Some(())
}
