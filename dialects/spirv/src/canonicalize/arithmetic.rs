//! Negations, chains of integer arithmetic with constants, and casts.

use shale_ir::builtin::IntegerType;
use shale_ir::rewrite::{Pattern, Rewriter};
use shale_ir::{Ir, Op, Traits, Value, pattern};

use super::{is_undefined, kind, made_by, replace_by, turn_into};
use crate::Opcode::*;
use crate::{build, constants, opcode};

pub(super) fn patterns() -> Vec<Pattern> {
    let negations = [FAdd, FSub, IAdd, ISub].map(|sum| pattern!(kind(sum), negated_term));
    let chains = [IAdd, IMul, BitwiseAnd, BitwiseOr, BitwiseXor]
        .map(|each| pattern!(kind(each), gather_constants));
    let others = [
        pattern!(kind(FNegate), negated_product),
        pattern!(kind(Bitcast), cast_of_cast),
        pattern!(kind(ISub), difference_of_sum),
        pattern!(kind(BitwiseAnd), masked_zeros),
    ];
    let signless = [
        IAdd,
        ISub,
        IMul,
        BitwiseAnd,
        BitwiseOr,
        BitwiseXor,
        ShiftLeftLogical,
        ShiftRightLogical,
        IEqual,
        INotEqual,
        ConvertSToF,
        ConvertUToF,
        ImageFetch,
        ImageRead,
        ImageWrite,
    ];
    let casts = signless.map(|each| pattern!(kind(each), uncast_operands));
    [&negations[..], &chains, &others, &casts].concat()
}

/// `a + -b` is `a - b`, and `a - -b` is `a + b`.
fn negated_term(op: Op, rewriter: &mut Rewriter) -> Option<()> {
    let (negate, opposite) = match opcode(rewriter, op)? {
        FAdd => (FNegate, FSub),
        FSub => (FNegate, FAdd),
        IAdd => (SNegate, ISub),
        _ => (SNegate, IAdd),
    };
    let &[left, right] = rewriter.operands(op) else {
        return None;
    };
    let swapped = || {
        made_by(rewriter, left, negate)
            .filter(|_| rewriter.has(op, Traits::COMMUTATIVE))
            .map(|[inner]| [right, inner])
    };
    let operands = made_by(rewriter, right, negate)
        .map(|[inner]| [left, inner])
        .or_else(swapped)?;
    turn_into(rewriter, op, opposite, &operands, &[])
}

/// The operands of `op` with its one constant last.
fn with_constant(ir: &Ir, op: Op) -> Option<[Value; 2]> {
    let &[left, right] = ir.operands(op) else {
        return None;
    };
    match (ir.constant(left), ir.constant(right)) {
        (None, Some(_)) => Some([left, right]),
        (Some(_), None) if ir.has(op, Traits::COMMUTATIVE) => Some([right, left]),
        _ => None,
    }
}

/// `(x + 1) + 2` is `x + 3`, and likewise for the other associative instructions on integers.
fn gather_constants(op: Op, rewriter: &mut Rewriter) -> Option<()> {
    let (code, [inner, second]) = (opcode(rewriter, op)?, with_constant(rewriter, op)?);
    let inner = rewriter
        .definition(inner)
        .filter(|&inner| opcode(rewriter, inner) == Some(code))?;
    let [value, first] = with_constant(rewriter, inner)?;
    // A promise that nothing wraps is about the old operands.
    let ty = rewriter.type_of(second);
    (rewriter.dictionary(op).is_none() && ty.scalar(rewriter).is::<IntegerType>(rewriter))
        .then_some(())?;
    let both = build::value(rewriter, code, ty, &[first, second]);
    turn_into(rewriter, op, code, &[value, both], &[])
}

/// `(a + b) - b` is `a`, for integers.
fn difference_of_sum(op: Op, rewriter: &mut Rewriter) -> Option<()> {
    let &[sum, term] = rewriter.operands(op) else {
        return None;
    };
    let [a, b] = made_by(rewriter, sum, IAdd)?;
    replace_by(
        rewriter,
        op,
        if term == b {
            a
        } else {
            Some(b).filter(|_| term == a)?
        },
    )
}

/// How many of the lowest bits of the scalar `value` are surely zero, as seen `depth` ops back.
fn low_zeros(ir: &Ir, value: Value, depth: u32) -> u32 {
    if let Some(bits) = constants::integer_of(ir, value) {
        return bits.trailing_zeros();
    }
    let Some(op) = ir.definition(value).filter(|_| depth > 0) else {
        return 0;
    };
    let zeros = |value| low_zeros(ir, value, depth - 1);
    match (opcode(ir, op), ir.operands(op)) {
        (Some(IAdd | ISub | BitwiseOr), &[left, right]) => zeros(left).min(zeros(right)),
        (Some(IMul), &[left, right]) => zeros(left) + zeros(right),
        (Some(BitwiseAnd), &[left, right]) => zeros(left).max(zeros(right)),
        (Some(ShiftLeftLogical), &[left, count]) => {
            zeros(left) + constants::integer_of(ir, count).map_or(0, |count| count.min(64) as u32)
        }
        _ => 0,
    }
}

/// `(8 * x + 4) & 3` is 0, which settles the alignment of most addresses.
fn masked_zeros(op: Op, rewriter: &mut Rewriter) -> Option<()> {
    let [value, mask] = with_constant(rewriter, op)?;
    let mask = constants::integer_of(rewriter, mask)?;
    (mask.unbounded_shr(low_zeros(rewriter, value, 4)) == 0).then_some(())?;
    let ty = rewriter.type_of(rewriter.result(op)?);
    let zero = build::zero(rewriter, ty);
    replace_by(rewriter, op, zero)
}

/// `-(x * c)` is `x * -c`.
fn negated_product(op: Op, rewriter: &mut Rewriter) -> Option<()> {
    let product = *rewriter.operands(op).first()?;
    let inner = rewriter
        .definition(product)
        .filter(|&inner| rewriter.dictionary(inner) == rewriter.dictionary(op))?;
    let code =
        opcode(rewriter, inner).filter(|code| matches!(code, FMul | FDiv | VectorTimesScalar))?;
    let [value, constant] = rewriter
        .only_use(product)
        .and(with_constant(rewriter, inner))?;
    let ty = rewriter.type_of(constant);
    let negated = build::value(rewriter, FNegate, ty, &[constant]);
    turn_into(rewriter, op, code, &[value, negated], &[])
}

/// A cast of a cast is one cast, and a cast of an undefined value is undefined.
fn cast_of_cast(op: Op, rewriter: &mut Rewriter) -> Option<()> {
    let (operand, ty) = (
        *rewriter.operands(op).first()?,
        rewriter.type_of(rewriter.result(op)?),
    );
    ty.scalar(rewriter).bit_width(rewriter)?;
    if is_undefined(rewriter, operand) {
        return rewriter
            .build_undefined(ty)
            .map(|undefined| rewriter.replace(op, &[undefined]));
    }
    let [original] = made_by(rewriter, operand, Bitcast)?;
    rewriter
        .type_of(original)
        .scalar(rewriter)
        .bit_width(rewriter)?;
    turn_into(rewriter, op, Bitcast, &[original], &[])
}

/// An instruction that takes integers of either signedness needs no cast between the two.
fn uncast_operands(op: Op, rewriter: &mut Rewriter) -> Option<()> {
    let width = |value| {
        rewriter
            .type_of(value)
            .scalar(rewriter)
            .get::<IntegerType>(rewriter)
            .map(|ty| ty.width)
    };
    let uncast = |(position, &operand): (usize, &Value)| {
        let [original] = made_by(rewriter, operand, Bitcast)?;
        (width(original)? == width(operand)?
            && rewriter.dictionary(rewriter.definition(operand)?).is_none())
        .then_some((position, original))
    };
    // The signedness of a texel that is written must be that of its image.
    let count = if opcode(rewriter, op) == Some(ImageWrite) {
        2
    } else {
        usize::MAX
    };
    let (position, original) = rewriter
        .operands(op)
        .iter()
        .enumerate()
        .take(count)
        .find_map(uncast)?;
    rewriter.modify(op, |builder| builder.set_operand(op, position, original));
    Some(())
}
