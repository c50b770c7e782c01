//! Conversions and operators on the components of constants.

use shale_hlsl::{Class, Number, Scalar};
use shale_translate_cfamily::constant::{Integer, float_arithmetic};
use shale_translate_cfamily::syntax::{BinaryOperator, UnaryOperator};

/// `number` as an integer of type `scalar`. A literal has 64 bits until it is given a type.
fn integer(number: Number, scalar: Scalar) -> Integer {
    let width = if scalar == Scalar::LiteralInt {
        64
    } else {
        scalar.bits() as u8
    };
    Integer::new(
        number.to_i64().into(),
        width,
        scalar.class() == Class::Signed,
    )
}

fn from_integer(integer: Integer) -> Number {
    if integer.width() == 1 {
        Number::Bool(integer.is_true())
    } else {
        Number::Integer(integer.value() as i64)
    }
}

fn rounded(value: f64, scalar: Scalar) -> Number {
    Number::float(match scalar {
        Scalar::Double | Scalar::LiteralFloat => value,
        Scalar::Float16 => half::f16::from_f64(value).to_f64(),
        _ => f64::from(value as f32),
    })
}

/// Whether `number` is not zero.
pub fn truth(number: Number) -> bool {
    number.to_f64() != 0.0
}

/// `number`, which is a `from`, as a `to`.
pub fn convert(number: Number, from: Scalar, to: Scalar) -> Number {
    match (to.class(), number) {
        (Class::Bool, _) => Number::Bool(truth(number)),
        (Class::Float, Number::Integer(value)) if from == Scalar::UInt64 => {
            rounded(value.cast_unsigned() as f64, to)
        }
        (Class::Float, _) => rounded(number.to_f64(), to),
        (_, Number::Float(_)) => {
            let is_signed = to.class() == Class::Signed;
            from_integer(Integer::from_float(
                number.to_f64(),
                to.bits() as u8,
                is_signed,
            ))
        }
        _ => from_integer(integer(number, to)),
    }
}

/// Applies `operator` to a `scalar`.
pub fn unary(operator: UnaryOperator, number: Number, scalar: Scalar) -> Option<Number> {
    match (operator, number) {
        (UnaryOperator::Negate, Number::Float(_)) => Some(Number::float(-number.to_f64())),
        _ => integer(number, scalar).unary(operator).map(from_integer),
    }
}

/// Applies `operator` to two `scalar`s, unless it divides an integer by zero.
pub fn binary(
    operator: BinaryOperator,
    left: Number,
    right: Number,
    scalar: Scalar,
) -> Option<Number> {
    if !scalar.is_float() {
        let result = from_integer(integer(left, scalar).binary(operator, integer(right, scalar))?);
        return Some(if scalar == Scalar::Bool {
            Number::Bool(truth(result))
        } else {
            result
        });
    }
    let (left, right) = (left.to_f64(), right.to_f64());
    let compared = operator.compare(left, right).map(Number::Bool);
    compared.or_else(|| Some(rounded(float_arithmetic(operator, left, right)?, scalar)))
}
