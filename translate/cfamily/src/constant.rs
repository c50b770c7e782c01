//! Arithmetic at compile time. That of integers wraps at a given width.

use crate::syntax::{BinaryOperator, UnaryOperator};

/// An integer of 1 to 64 bits. A truth value is an unsigned integer of one bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Integer {
    /// Extended to 64 bits as the sign says.
    bits: u64,
    width: u8,
    signed: bool,
}

impl From<bool> for Integer {
    fn from(truth: bool) -> Self {
        Self::new(truth.into(), 1, false)
    }
}

impl Integer {
    /// The low `width` bits of `value`.
    pub fn new(value: i128, width: u8, signed: bool) -> Self {
        let unused = 64 - u32::from(width);
        let high = (value as u64) << unused;
        let bits = if signed {
            (high.cast_signed() >> unused).cast_unsigned()
        } else {
            high >> unused
        };
        Self {
            bits,
            width,
            signed,
        }
    }

    /// `value` rounded toward zero. One that is out of range saturates, as it does on a GPU.
    pub fn from_float(value: f64, width: u8, signed: bool) -> Self {
        let span = 1_i128 << width;
        let lowest = if signed { -span / 2 } else { 0 };
        Self::new(
            (value as i128).clamp(lowest, lowest + span - 1),
            width,
            signed,
        )
    }

    /// The number that it stands for.
    pub fn value(self) -> i128 {
        if self.signed {
            self.bits.cast_signed().into()
        } else {
            self.bits.into()
        }
    }

    /// How many bits it has.
    pub fn width(self) -> u8 {
        self.width
    }

    /// Whether its highest bit is a sign.
    pub fn is_signed(self) -> bool {
        self.signed
    }

    /// Whether it is not zero.
    pub fn is_true(self) -> bool {
        self.bits != 0
    }

    /// The same number in another type, wrapped if it does not fit.
    #[must_use]
    pub fn convert(self, width: u8, signed: bool) -> Self {
        Self::new(self.value(), width, signed)
    }

    /// Applies `operator`, unless it is one that needs a variable.
    pub fn unary(self, operator: UnaryOperator) -> Option<Self> {
        let value = match operator {
            UnaryOperator::Plus => self.value(),
            UnaryOperator::Negate => -self.value(),
            UnaryOperator::Complement => !self.value(),
            UnaryOperator::Not => return Some(Self::from(!self.is_true())),
            _ => return None,
        };
        Some(Self::new(value, self.width, self.signed))
    }

    /// Applies `operator` in the type of `self`, or gives `None` for a division by zero. A shift
    /// counts modulo the width, as in both HLSL and OpenCL C.
    pub fn binary(self, operator: BinaryOperator, right: Self) -> Option<Self> {
        use BinaryOperator::*;
        let (a, b) = (self.value(), right.value());
        let shift = right.bits % u64::from(self.width);
        let value = match operator {
            Add => a + b,
            Subtract => a - b,
            Multiply => a.wrapping_mul(b),
            Divide => a.checked_div(b)?,
            Remainder => a.checked_rem(b)?,
            ShiftLeft => a << shift,
            ShiftRight => a >> shift,
            BitAnd => a & b,
            BitOr => a | b,
            BitXor => a ^ b,
            LogicalAnd => return Some(Self::from(a != 0 && b != 0)),
            LogicalOr => return Some(Self::from(a != 0 || b != 0)),
            _ => return operator.compare(a, b).map(Self::from),
        };
        Some(Self::new(value, self.width, self.signed))
    }
}

/// Applies `operator`, if it is one that gives a float. The caller rounds that to its type.
pub fn float_arithmetic(operator: BinaryOperator, left: f64, right: f64) -> Option<f64> {
    Some(match operator {
        BinaryOperator::Add => left + right,
        BinaryOperator::Subtract => left - right,
        BinaryOperator::Multiply => left * right,
        BinaryOperator::Divide => left / right,
        BinaryOperator::Remainder => left % right,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wraps_at_its_width() {
        let int = |value| Integer::new(value, 32, true);
        let apply = |a, operator, b| int(a).binary(operator, int(b)).map(Integer::value);
        assert_eq!(
            apply(i32::MAX.into(), BinaryOperator::Add, 1),
            Some(i32::MIN.into())
        );
        assert_eq!(
            apply(i32::MIN.into(), BinaryOperator::Divide, -1),
            Some(i32::MIN.into())
        );
        assert_eq!(apply(-8, BinaryOperator::ShiftRight, 33), Some(-4));
        assert_eq!(apply(-7, BinaryOperator::Remainder, 2), Some(-1));
        assert_eq!(apply(1, BinaryOperator::Divide, 0), None);
        assert_eq!(int(-1).convert(16, false).value(), 65535);
    }
}
