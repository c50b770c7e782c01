//! Conversions and operators on the bits of constants.

use shale_opencl::Scalar;
use shale_translate_cfamily::constant::{self, Integer};
use shale_translate_cfamily::syntax::{BinaryOperator, UnaryOperator};

/// The integer of type `scalar` that has these `bits`.
pub fn integer(bits: u64, scalar: Scalar) -> Integer {
    Integer::new(bits.into(), scalar.bits() as u8, scalar.is_signed())
}

/// The bits of `value` as the integer type `scalar`.
pub fn wrap(value: i128, scalar: Scalar) -> u64 {
    Integer::new(value, scalar.bits() as u8, false).value() as u64
}

/// Converts the bits of a `from` to those of a `to`.
pub fn convert(bits: u64, from: Scalar, to: Scalar) -> u64 {
    match (from.format(), to.format()) {
        (Some(from), Some(to)) => to.encode(from.decode(bits)),
        (Some(from), None) if to == Scalar::Bool => u64::from(from.decode(bits) != 0.0),
        (Some(from), None) => wrap(
            Integer::from_float(from.decode(bits), to.bits() as u8, to.is_signed()).value(),
            to,
        ),
        // Going by way of a double would round twice.
        (None, Some(_)) if to == Scalar::Float => {
            (integer(bits, from).value() as f32).to_bits().into()
        }
        (None, Some(to)) => to.encode(integer(bits, from).value() as f64),
        (None, None) if to == Scalar::Bool => u64::from(bits != 0),
        (None, None) => wrap(integer(bits, from).value(), to),
    }
}

pub fn unary(operator: UnaryOperator, bits: u64, scalar: Scalar) -> Option<u64> {
    match scalar.is_float() {
        true => Some(bits ^ 1 << (scalar.bits() - 1)),
        false => Some(wrap(integer(bits, scalar).unary(operator)?.value(), scalar)),
    }
}

/// Applies `operator` to two `scalar`s, unless it divides an integer by zero. A comparison gives a `bool`.
pub fn binary(operator: BinaryOperator, left: u64, right: u64, scalar: Scalar) -> Option<u64> {
    let Some(format) = scalar.format() else {
        return Some(wrap(
            integer(left, scalar)
                .binary(operator, integer(right, scalar))?
                .value(),
            scalar,
        ));
    };
    let (left, right) = (format.decode(left), format.decode(right));
    operator
        .compare(left, right)
        .map(u64::from)
        .or_else(|| Some(format.encode(constant::float_arithmetic(operator, left, right)?)))
}
