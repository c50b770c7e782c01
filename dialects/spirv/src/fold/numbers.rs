//! Arithmetic on constant scalars and vectors.

use shale_ir::builtin::{DenseAttr, FloatType, IntegerType};
use shale_ir::interfaces::KnownOperands;
use shale_ir::{Attribute, Ir, Op, SmallVec, Type};

use super::{lanes, rounds_as_usual};
use crate::Opcode;

/// One component of an operand, read in every way.
#[derive(Clone, Copy, Default)]
struct Number {
    unsigned: u64,
    signed: i64,
    float: f64,
    width: u32,
}

/// The components of an operand.
#[derive(Clone, Copy)]
struct Lanes<'a> {
    bits: &'a [u64],
    width: u32,
    float: Option<&'a FloatType>,
}

impl<'a> Lanes<'a> {
    /// Stands for an operand that the instruction does not have.
    const NONE: Self = Self {
        bits: &[],
        width: 0,
        float: None,
    };

    fn new(ir: &'a Ir, ty: Type, constant: Attribute) -> Option<Self> {
        let scalar = ty.scalar(ir);
        Some(Self {
            bits: lanes(ir, constant)?,
            width: scalar.bit_width(ir)?,
            float: scalar.get(ir),
        })
    }

    /// One component. A scalar stands for all.
    fn get(self, lane: usize) -> Number {
        let Some(&bits) = self.bits.get(lane).or(self.bits.first()) else {
            return Number::default();
        };
        Number {
            unsigned: bits,
            signed: IntegerType::signless(self.width).sign_extend(bits),
            float: self.float.map_or(0.0, |float| float.decode(bits)),
            width: self.width,
        }
    }

    fn floats(self) -> impl Iterator<Item = f64> {
        (0..self.bits.len()).map(move |lane| self.get(lane).float)
    }
}

impl Number {
    /// It as a count of bits, if that is less than the width of `of`.
    fn below_width(self, of: Self) -> Option<u64> {
        Some(self.unsigned).filter(|&count| count < of.width.into())
    }
}

/// How one component of a result follows from those of the operands.
#[derive(Clone, Copy)]
enum Rule {
    Float(fn(f64, f64, f64) -> f64),
    /// It gives `None` where the result is undefined.
    Bits(fn(Number, Number, Number) -> Option<u64>),
    Test(fn(Number, Number) -> bool),
    /// To an integer type, within whose range the result must be.
    ToInteger {
        is_signed: bool,
    },
    ToFloat {
        is_signed: bool,
    },
}

fn top_bit(bits: u64) -> u64 {
    bits.checked_ilog2().map_or(u64::MAX, u64::from)
}

/// A remainder with the sign of the divisor.
fn modulo(a: Number, b: Number) -> Option<u64> {
    let remainder = a.signed.checked_rem(b.signed)?;
    Some(
        (if remainder != 0 && (remainder < 0) != (b.signed < 0) {
            remainder + b.signed
        } else {
            remainder
        }) as u64,
    )
}

fn field(base: Number, offset: Number, count: Number) -> Option<u64> {
    let fits = offset.unsigned.checked_add(count.unsigned)? <= base.width.into();
    fits.then(|| {
        IntegerType::signless(count.unsigned as u32)
            .truncate(base.unsigned.unbounded_shr(offset.unsigned as u32))
    })
}

fn integer_rule(opcode: Opcode) -> Option<Rule> {
    use Opcode::*;
    use Rule::{Bits, Test};
    Some(match opcode {
        IAdd => Bits(|a, b, _| Some(a.unsigned.wrapping_add(b.unsigned))),
        ISub => Bits(|a, b, _| Some(a.unsigned.wrapping_sub(b.unsigned))),
        IMul => Bits(|a, b, _| Some(a.unsigned.wrapping_mul(b.unsigned))),
        UDiv => Bits(|a, b, _| a.unsigned.checked_div(b.unsigned)),
        UMod => Bits(|a, b, _| a.unsigned.checked_rem(b.unsigned)),
        SDiv => Bits(|a, b, _| Some(a.signed.checked_div(b.signed)? as u64)),
        SRem => Bits(|a, b, _| Some(a.signed.checked_rem(b.signed)? as u64)),
        SMod => Bits(|a, b, _| modulo(a, b)),
        SNegate => Bits(|a, _, _| Some(a.unsigned.wrapping_neg())),
        Not | LogicalNot => Bits(|a, _, _| Some(!a.unsigned)),
        BitwiseAnd | LogicalAnd => Bits(|a, b, _| Some(a.unsigned & b.unsigned)),
        BitwiseOr | LogicalOr => Bits(|a, b, _| Some(a.unsigned | b.unsigned)),
        BitwiseXor => Bits(|a, b, _| Some(a.unsigned ^ b.unsigned)),
        ShiftLeftLogical => Bits(|a, b, _| Some(a.unsigned << b.below_width(a)?)),
        ShiftRightLogical => Bits(|a, b, _| Some(a.unsigned >> b.below_width(a)?)),
        ShiftRightArithmetic => Bits(|a, b, _| Some((a.signed >> b.below_width(a)?) as u64)),
        BitCount => Bits(|a, _, _| Some(a.unsigned.count_ones().into())),
        BitReverse => Bits(|a, _, _| Some(a.unsigned.reverse_bits() >> (64 - a.width))),
        BitFieldUExtract => Bits(field),
        BitFieldSExtract => Bits(|a, b, c| {
            Some(IntegerType::signless(c.unsigned as u32).sign_extend(field(a, b, c)?) as u64)
        }),
        UConvert | Bitcast => Bits(|a, _, _| Some(a.unsigned)),
        SConvert => Bits(|a, _, _| Some(a.signed as u64)),
        Select => Bits(|a, b, c| {
            Some(if a.unsigned == 0 {
                c.unsigned
            } else {
                b.unsigned
            })
        }),
        GlSAbs => Bits(|a, _, _| Some(a.signed.unsigned_abs())),
        GlSSign => Bits(|a, _, _| Some(a.signed.signum() as u64)),
        GlUMin => Bits(|a, b, _| Some(a.unsigned.min(b.unsigned))),
        GlUMax => Bits(|a, b, _| Some(a.unsigned.max(b.unsigned))),
        GlSMin => Bits(|a, b, _| Some(a.signed.min(b.signed) as u64)),
        GlSMax => Bits(|a, b, _| Some(a.signed.max(b.signed) as u64)),
        GlUClamp => Bits(|a, b, c| {
            (b.unsigned <= c.unsigned).then(|| a.unsigned.clamp(b.unsigned, c.unsigned))
        }),
        GlSClamp => Bits(|a, b, c| {
            (b.signed <= c.signed).then(|| a.signed.clamp(b.signed, c.signed) as u64)
        }),
        GlFindILsb => Bits(|a, _, _| Some(top_bit(a.unsigned & a.unsigned.wrapping_neg()))),
        GlFindUMsb => Bits(|a, _, _| Some(top_bit(a.unsigned))),
        GlFindSMsb => Bits(|a, _, _| Some(top_bit((a.signed ^ a.signed >> 63) as u64))),
        IEqual | LogicalEqual => Test(|a, b| a.unsigned == b.unsigned),
        INotEqual | LogicalNotEqual => Test(|a, b| a.unsigned != b.unsigned),
        ULessThan => Test(|a, b| a.unsigned < b.unsigned),
        ULessThanEqual => Test(|a, b| a.unsigned <= b.unsigned),
        UGreaterThan => Test(|a, b| a.unsigned > b.unsigned),
        UGreaterThanEqual => Test(|a, b| a.unsigned >= b.unsigned),
        SLessThan => Test(|a, b| a.signed < b.signed),
        SLessThanEqual => Test(|a, b| a.signed <= b.signed),
        SGreaterThan => Test(|a, b| a.signed > b.signed),
        SGreaterThanEqual => Test(|a, b| a.signed >= b.signed),
        _ => return None,
    })
}

fn float_test(opcode: Opcode) -> Option<Rule> {
    use std::cmp::Ordering::{Equal, Greater, Less};

    use Opcode::*;
    Some(Rule::Test(match opcode {
        FOrdEqual => |a, b| a.float == b.float,
        FOrdNotEqual => |a, b| matches!(a.float.partial_cmp(&b.float), Some(Less | Greater)),
        FOrdLessThan => |a, b| a.float < b.float,
        FOrdLessThanEqual => |a, b| a.float <= b.float,
        FOrdGreaterThan => |a, b| a.float > b.float,
        FOrdGreaterThanEqual => |a, b| a.float >= b.float,
        FUnordEqual => |a, b| matches!(a.float.partial_cmp(&b.float), None | Some(Equal)),
        FUnordNotEqual => |a, b| a.float != b.float,
        FUnordLessThan => |a, b| matches!(a.float.partial_cmp(&b.float), None | Some(Less)),
        FUnordLessThanEqual => |a, b| a.float.partial_cmp(&b.float) != Some(Greater),
        FUnordGreaterThan => |a, b| matches!(a.float.partial_cmp(&b.float), None | Some(Greater)),
        FUnordGreaterThanEqual => |a, b| a.float.partial_cmp(&b.float) != Some(Less),
        IsNan => |a, _| a.float.is_nan(),
        IsInf => |a, _| a.float.is_infinite(),
        _ => return None,
    }))
}

/// Each is worked out in `f64` and rounded once more, which for `+`, `-`, `*`, `/` and the square
/// root gives the correctly rounded result of every narrower type. NaN means undefined.
fn float_rule(opcode: Opcode) -> Option<Rule> {
    use Opcode::*;
    Some(Rule::Float(match opcode {
        FAdd => |a, b, _| a + b,
        FSub => |a, b, _| a - b,
        FMul | VectorTimesScalar => |a, b, _| a * b,
        FDiv => |a, b, _| a / b,
        FRem => |a, b, _| libm::fmod(a, b),
        FNegate => |a, _, _| -a,
        FConvert => |a, _, _| a,
        GlFAbs => |a, _, _| a.abs(),
        GlFSign => |a, _, _| if a == 0.0 { 0.0 } else { a.signum() },
        GlFloor => |a, _, _| libm::floor(a),
        GlCeil => |a, _, _| libm::ceil(a),
        GlTrunc => |a, _, _| libm::trunc(a),
        GlRoundEven => |a, _, _| libm::rint(a),
        GlFract => |a, _, _| a - libm::floor(a),
        GlFMin | GlNMin => |a, b, _| if b < a { b } else { a },
        GlFMax | GlNMax => |a, b, _| if a < b { b } else { a },
        GlFClamp | GlNClamp => |a, low, high| {
            if low <= high {
                a.clamp(low, high)
            } else {
                f64::NAN
            }
        },
        GlFMix => |a, b, t| a * (1.0 - t) + b * t,
        GlStep => |edge, a, _| if a < edge { 0.0 } else { 1.0 },
        GlFma => libm::fma,
        GlSqrt => |a, _, _| a.sqrt(),
        GlInverseSqrt => |a, _, _| 1.0 / a.sqrt(),
        GlRadians => |a, _, _| a.to_radians(),
        GlDegrees => |a, _, _| a.to_degrees(),
        GlSin => |a, _, _| libm::sin(a),
        GlCos => |a, _, _| libm::cos(a),
        GlTan => |a, _, _| libm::tan(a),
        GlAsin => |a, _, _| libm::asin(a),
        GlAcos => |a, _, _| libm::acos(a),
        GlAtan => |a, _, _| libm::atan(a),
        GlAtan2 => |a, b, _| {
            if a == 0.0 && b == 0.0 {
                f64::NAN
            } else {
                libm::atan2(a, b)
            }
        },
        GlExp => |a, _, _| libm::exp(a),
        GlExp2 => |a, _, _| libm::exp2(a),
        GlLog => |a, _, _| libm::log(a),
        GlLog2 => |a, _, _| libm::log2(a),
        GlPow => |a, b, _| {
            if a > 0.0 || a == 0.0 && b > 0.0 {
                libm::pow(a, b)
            } else {
                f64::NAN
            }
        },
        _ => return None,
    }))
}

fn rule(opcode: Opcode) -> Option<Rule> {
    match opcode {
        Opcode::ConvertFToS | Opcode::ConvertFToU => Some(Rule::ToInteger {
            is_signed: opcode == Opcode::ConvertFToS,
        }),
        Opcode::ConvertSToF | Opcode::ConvertUToF => Some(Rule::ToFloat {
            is_signed: opcode == Opcode::ConvertSToF,
        }),
        _ => integer_rule(opcode)
            .or_else(|| float_rule(opcode))
            .or_else(|| float_test(opcode)),
    }
}

fn round(ir: &Ir, ty: Type, value: f64) -> Option<u64> {
    let float = ty.get::<FloatType>(ir)?;
    Some(float.encode(value)).filter(|&bits| float.decode(bits).is_finite())
}

fn apply(ir: &Ir, rule: Rule, [a, b, c]: [Number; 3], ty: Type) -> Option<u64> {
    let width = ty.bit_width(ir)?;
    let bits = match rule {
        Rule::Bits(rule) => rule(a, b, c)?,
        Rule::Test(rule) => rule(a, b).into(),
        Rule::Float(_) if [a, b, c].iter().any(|operand| operand.float.is_nan()) => return None,
        Rule::Float(rule) => round(ir, ty, rule(a.float, b.float, c.float))?,
        Rule::ToInteger { is_signed } => {
            let (value, half) = (
                Some(a.float).filter(|float| float.is_finite())? as i128,
                1 << (width - 1),
            );
            (if is_signed { -half..half } else { 0..2 * half })
                .contains(&value)
                .then_some(value as u64)?
        }
        Rule::ToFloat { is_signed } => {
            let value = if is_signed {
                a.signed.into()
            } else {
                i128::from(a.unsigned)
            };
            // Going through `f64` would round a long integer twice.
            round(
                ir,
                ty,
                if width == 32 {
                    (value as f32).into()
                } else {
                    value as f64
                },
            )?
        }
    };
    Some(IntegerType::signless(width).truncate(bits))
}

/// The instructions whose result depends on all components of their operands.
fn reduce(
    ir: &Ir,
    opcode: Opcode,
    first: Lanes,
    second: Lanes,
    ty: Type,
) -> Option<SmallVec<[u64; 4]>> {
    let dot =
        |other: Lanes| -> f64 { first.floats().zip(other.floats()).map(|(a, b)| a * b).sum() };
    let bits = match opcode {
        Opcode::Any => first.bits.iter().any(|&lane| lane != 0).into(),
        Opcode::All => first.bits.iter().all(|&lane| lane != 0).into(),
        Opcode::Dot => round(ir, ty, dot(second))?,
        Opcode::GlLength => round(ir, ty, dot(first).sqrt())?,
        Opcode::GlNormalize => {
            let length = dot(first).sqrt();
            return first
                .floats()
                .map(|lane| round(ir, ty, lane / length))
                .collect();
        }
        _ => return None,
    };
    Some(SmallVec::from_slice(&[bits]))
}

/// The result of `op`, all of whose operands are `known`.
pub(super) fn fold(ir: &mut Ir, op: Op, opcode: Opcode, known: KnownOperands) -> Option<Attribute> {
    let ty = ir.type_of(ir.result(op)?);
    let (scalar, length) = (ty.scalar(ir), ty.vector_length(ir));
    let mut operands = [Lanes::NONE; 3];
    for (position, &constant) in known.iter().enumerate() {
        *operands.get_mut(position)? =
            Lanes::new(ir, ir.type_of(ir.operands(op)[position]), constant?)?;
    }
    let count = length.unwrap_or(1) as usize;
    let mut bits = SmallVec::new();
    match rule(opcode) {
        Some(_) if opcode == Opcode::Bitcast && operands[0].bits.len() != count => return None,
        Some(rule) => {
            for lane in 0..count {
                bits.push(apply(
                    ir,
                    rule,
                    operands.map(|operand| operand.get(lane)),
                    scalar,
                )?);
            }
        }
        None => bits = reduce(ir, opcode, operands[0], operands[1], scalar)?,
    }
    let involves_floats = scalar.is::<FloatType>(ir)
        || ir
            .type_of(ir.operands(op)[0])
            .scalar(ir)
            .is::<FloatType>(ir);
    if bits.len() != count
        || (involves_floats || ir.dictionary(op).is_some()) && !rounds_as_usual(ir, op)
    {
        return None;
    }
    Some(if length.is_some() {
        ir.intern(DenseAttr { ty, bits })
    } else {
        ir.number(ty, bits[0])
    })
}
