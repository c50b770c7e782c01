//! Works out instructions whose operands are known. What LLVM leaves undefined, such as a division
//! by zero, is left alone, and so are floats whose result hangs on the device's handling of
//! denormals and NaNs.

use shale_ir::builtin::{FloatAttr, FloatType, IntegerAttr, IntegerType};
use shale_ir::interfaces::{Folded, KnownOperands};
use shale_ir::{Attribute, Ir, Op, Type, Value};

use crate::{BinaryKind, CastKind, Instruction, IntegerPredicate, Operator};

fn integer_binary(kind: BinaryKind, ty: IntegerType, left: u64, right: u64) -> Option<u64> {
    let (signed_left, signed_right) = (ty.sign_extend(left), ty.sign_extend(right));
    let shift = (right < ty.width.into()).then_some(right);
    Some(match kind {
        BinaryKind::Add => left.wrapping_add(right),
        BinaryKind::Sub => left.wrapping_sub(right),
        BinaryKind::Mul => left.wrapping_mul(right),
        BinaryKind::UDiv => left.checked_div(right)?,
        BinaryKind::SDiv => signed_left.checked_div(signed_right)? as u64,
        BinaryKind::URem => left.checked_rem(right)?,
        BinaryKind::SRem => signed_left.checked_rem(signed_right)? as u64,
        BinaryKind::Shl => left << shift?,
        BinaryKind::LShr => left >> shift?,
        BinaryKind::AShr => (signed_left >> shift?) as u64,
        BinaryKind::And => left & right,
        BinaryKind::Or => left | right,
        BinaryKind::Xor => left ^ right,
        _ => return None,
    })
}

/// Whether every device treats this float alike. A `half` may have more bits than it says.
fn is_ordinary(ty: Type, value: f64) -> bool {
    match ty {
        Type::F32 => value == 0.0 || (value as f32).is_normal(),
        Type::F64 => value.is_finite(),
        _ => false,
    }
}

fn ordinary_float(ir: &Ir, constant: Option<Attribute>) -> Option<f64> {
    let float = constant?.get::<FloatAttr>(ir)?;
    Some(float.value(ir)).filter(|&value| is_ordinary(float.ty, value))
}

fn float_result(ir: &mut Ir, ty: Type, value: f64) -> Option<Attribute> {
    is_ordinary(ty, value).then(|| ir.float(ty, value))
}

fn integer(ir: &Ir, constant: Option<Attribute>) -> Option<(u64, IntegerType)> {
    let integer = constant?.get::<IntegerAttr>(ir)?;
    Some((
        integer.bits,
        *integer
            .ty
            .get::<IntegerType>(ir)
            .filter(|ty| ty.width <= 64)?,
    ))
}

fn binary(ir: &mut Ir, kind: BinaryKind, result: Type, known: KnownOperands) -> Option<Attribute> {
    if let (Some((left, ty)), Some((right, _))) = (integer(ir, known[0]), integer(ir, known[1])) {
        return Some(ir.integer(result, integer_binary(kind, ty, left, right)?));
    }
    // A double has more than twice the digits of a float, so rounding twice does no harm.
    let (left, right) = (ordinary_float(ir, known[0])?, ordinary_float(ir, known[1])?);
    let value = match kind {
        BinaryKind::FAdd => left + right,
        BinaryKind::FSub => left - right,
        BinaryKind::FMul => left * right,
        BinaryKind::FDiv => left / right,
        _ => return None,
    };
    float_result(ir, result, value)
}

/// `x + 0`, `x * 1` and the like.
fn identity(ir: &Ir, kind: BinaryKind, operands: &[Value], known: KnownOperands) -> Option<Folded> {
    use BinaryKind::*;
    let (right, ty) = integer(ir, known[1])?;
    match (kind, right) {
        (Add | Sub | Or | Xor | Shl | LShr | AShr, 0) | (Mul | UDiv, 1) => {
            Some(Folded::Value(operands[0]))
        }
        (And, _) if right == ty.truncate(u64::MAX) => Some(Folded::Value(operands[0])),
        (Mul | And, 0) => known[1].map(Folded::Constant),
        _ => None,
    }
}

fn integer_compare(predicate: IntegerPredicate, ty: IntegerType, left: u64, right: u64) -> bool {
    use IntegerPredicate::*;
    let order = match predicate {
        Sgt | Sge | Slt | Sle => ty.sign_extend(left).cmp(&ty.sign_extend(right)),
        _ => left.cmp(&right),
    };
    match predicate {
        Eq => order.is_eq(),
        Ne => order.is_ne(),
        Ugt | Sgt => order.is_gt(),
        Uge | Sge => order.is_ge(),
        Ult | Slt => order.is_lt(),
        Ule | Sle => order.is_le(),
    }
}

fn cast(ir: &mut Ir, kind: CastKind, result: Type, known: Option<Attribute>) -> Option<Attribute> {
    /// Integers up to this size are doubles exactly, and so are rounded only once.
    const EXACT: u32 = 32;
    let width = result.bit_width(ir).filter(|&width| width <= 64)?;
    match (kind, integer(ir, known)) {
        (CastKind::Bitcast, _) => {
            let &[bits] = known?.bits(ir)? else {
                return None;
            };
            Some(ir.number(result, bits))
        }
        (CastKind::Trunc | CastKind::ZExt, Some((bits, _))) => Some(ir.integer(result, bits)),
        (CastKind::SExt, Some((bits, ty))) => Some(ir.integer(result, ty.sign_extend(bits) as u64)),
        (CastKind::UiToFp, Some((bits, ty))) if ty.width <= EXACT => {
            float_result(ir, result, bits as f64)
        }
        (CastKind::SiToFp, Some((bits, ty))) if ty.width <= EXACT => {
            float_result(ir, result, ty.sign_extend(bits) as f64)
        }
        (CastKind::FpTrunc | CastKind::FpExt, _) if result.is::<FloatType>(ir) => {
            float_result(ir, result, ordinary_float(ir, known)?)
        }
        (CastKind::FpToUi | CastKind::FpToSi, _) => {
            let value = ordinary_float(ir, known)? as i128;
            let lowest = if kind == CastKind::FpToSi {
                -(1 << (width - 1))
            } else {
                0
            };
            (lowest..lowest + (1 << width))
                .contains(&value)
                .then(|| ir.integer(result, value as u64))
        }
        _ => None,
    }
}

pub(crate) fn fold(ir: &mut Ir, op: Op, known: KnownOperands) -> Option<Folded> {
    let Instruction::Operator(operator) = Instruction::of(ir, op)? else {
        return None;
    };
    let result = ir.type_of(ir.result(op)?);
    let constant = match operator {
        Operator::Binary(kind, _) => match binary(ir, kind, result, known) {
            Some(constant) => constant,
            None => return identity(ir, kind, ir.operands(op), known),
        },
        Operator::Cast(kind) => cast(ir, kind, result, known[0])?,
        Operator::IntegerCompare(predicate) => {
            let ((left, ty), (right, _)) = (integer(ir, known[0])?, integer(ir, known[1])?);
            Attribute::boolean(integer_compare(predicate, ty, left, right))
        }
        Operator::FloatCompare(predicate, _) => {
            let (left, right) = (ordinary_float(ir, known[0])?, ordinary_float(ir, known[1])?);
            let outcome =
                u8::from(left == right) | u8::from(left > right) << 1 | u8::from(left < right) << 2;
            Attribute::boolean(predicate as u8 & outcome != 0)
        }
        Operator::Select => {
            let &[_, if_true, if_false] = ir.operands(op) else {
                return None;
            };
            return match known[0] {
                Some(Attribute::FALSE) => Some(Folded::Value(if_false)),
                condition => (condition == Some(Attribute::TRUE) || if_true == if_false)
                    .then_some(Folded::Value(if_true)),
            };
        }
        _ => return None,
    };
    Some(Folded::Constant(constant))
}
