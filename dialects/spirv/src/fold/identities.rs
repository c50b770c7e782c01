//! Instructions that give back an operand, or a constant whatever their other operand is.

use shale_ir::builtin::{FloatType, IntegerType};
use shale_ir::interfaces::{Folded, KnownOperands};
use shale_ir::{Ir, Op, Value};

use super::{ignores_signed_zero, rounds_as_usual, splat};
use crate::decorations::NAME;
use crate::{Opcode, constants, opcode};

/// A number that an instruction treats specially.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Special {
    Zero,
    One,
    AllOnes,
    FloatZero,
    FloatOne,
}

/// What `x op x` is.
#[derive(Clone, Copy)]
enum OnItself {
    Unknown,
    Same,
    Bits(u64),
}

/// For `x op c`: the `c` that gives `x`, the `c` that gives `c`, and what `x op x` gives.
fn laws(opcode: Opcode) -> Option<(Option<Special>, Option<Special>, OnItself)> {
    use OnItself::{Bits, Same, Unknown};
    use Opcode::*;
    use Special::*;
    Some(match opcode {
        IAdd | ShiftLeftLogical | ShiftRightLogical | ShiftRightArithmetic => {
            (Some(Zero), None, Unknown)
        }
        ISub | BitwiseXor | LogicalNotEqual => (Some(Zero), None, Bits(0)),
        IMul => (Some(One), Some(Zero), Unknown),
        UDiv | SDiv => (Some(One), None, Unknown),
        BitwiseAnd | LogicalAnd | GlUMin => (Some(AllOnes), Some(Zero), Same),
        BitwiseOr | LogicalOr | GlUMax => (Some(Zero), Some(AllOnes), Same),
        LogicalEqual => (Some(AllOnes), None, Bits(1)),
        GlSMin | GlSMax | GlFMin | GlFMax | GlNMin | GlNMax => (None, None, Same),
        IEqual | ULessThanEqual | UGreaterThanEqual | SLessThanEqual | SGreaterThanEqual => {
            (None, None, Bits(1))
        }
        INotEqual | ULessThan | UGreaterThan | SLessThan | SGreaterThan => (None, None, Bits(0)),
        FAdd | FSub => (Some(FloatZero), None, Unknown),
        FMul | FDiv | VectorTimesScalar | MatrixTimesScalar => (Some(FloatOne), None, Unknown),
        _ => return None,
    })
}

fn is_special(ir: &Ir, op: Op, operand: Value, bits: u64, special: Special) -> bool {
    let scalar = ir.type_of(operand).scalar(ir);
    let is_float = |wanted| {
        scalar
            .get::<FloatType>(ir)
            .is_some_and(|float| float.decode(bits) == wanted)
            && rounds_as_usual(ir, op)
    };
    match special {
        Special::Zero => bits == 0,
        Special::One => bits == 1,
        Special::AllOnes => scalar
            .get::<IntegerType>(ir)
            .is_some_and(|ty| ty.sign_extend(bits) == -1),
        Special::FloatZero => is_float(0.0) && ignores_signed_zero(ir, op),
        Special::FloatOne => is_float(1.0),
    }
}

fn binary(ir: &mut Ir, op: Op, opcode: Opcode, known: KnownOperands) -> Option<Folded> {
    let (&[left, right], (neutral, absorbing, on_itself)) = (ir.operands(op), laws(opcode)?) else {
        return None;
    };
    let ty = ir.type_of(ir.result(op)?);
    let all = |ir: &mut Ir, bits| {
        ty.scalar(ir)
            .bit_width(ir)
            .map(|_| Folded::Constant(constants::splat(ir, ty, bits)))
    };
    let swapped = ir
        .has(op, shale_ir::Traits::COMMUTATIVE)
        .then_some((right, left, known[0]));
    for (value, constant, known) in [(left, right, known[1])].into_iter().chain(swapped) {
        let Some(bits) = splat(ir, known) else {
            continue;
        };
        if neutral.is_some_and(|special| is_special(ir, op, constant, bits, special)) {
            return Some(Folded::Value(value));
        } else if absorbing.is_some_and(|special| is_special(ir, op, constant, bits, special)) {
            return all(ir, bits);
        }
    }
    match on_itself {
        OnItself::Same if left == right => Some(Folded::Value(left)),
        OnItself::Bits(bits) if left == right => all(ir, bits),
        _ => None,
    }
}

/// The result of `op`, of which only some operands may be `known`.
#[inline]
pub(super) fn fold(ir: &mut Ir, op: Op, code: Opcode, known: KnownOperands) -> Option<Folded> {
    use Opcode::*;
    let inner = |value| {
        ir.definition(value)
            .filter(|&inner| opcode(ir, inner) == Some(code))
    };
    let is_undecorated = || ir.attributes(op).len() == usize::from(NAME.is_on(ir, op));
    Some(Folded::Value(match (code, ir.operands(op)) {
        (FNegate | SNegate | Not | LogicalNot | Transpose, &[value]) => {
            *ir.operands(inner(value)?).first()?
        }
        (GlFAbs | GlSAbs | GlFloor | GlCeil | GlTrunc | GlRoundEven | GlRound, &[value]) => {
            inner(value).map(|_| value)?
        }
        (Bitcast | CopyObject | AccessChain | InBoundsAccessChain, &[value])
            if is_undecorated() =>
        {
            value
        }
        (Select, &[_, yes, no]) if yes == no => yes,
        (Select, &[_, yes, no]) => {
            if splat(ir, known[0])? == 0 {
                no
            } else {
                yes
            }
        }
        (_, [left, right]) if left == right || known.iter().any(Option::is_some) => {
            return binary(ir, op, code, known);
        }
        _ => return None,
    }))
}
