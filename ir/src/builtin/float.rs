//! The float types, and the numbers that their bits stand for.

use half::{bf16, f16};

use crate::Type;

/// A binary floating-point format.
#[derive(Type, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[ty(name = "builtin.float", builtin, print = |ty, printer| printer.text(ty.keyword()))]
pub enum FloatType {
    /// IEEE half precision.
    F16,
    /// The top half of an `f32`.
    #[keyword = "bf16"]
    BF16,
    /// IEEE single precision.
    F32,
    /// IEEE double precision.
    F64,
    /// Eight bits, with four of exponent and no infinity.
    #[keyword = "f8E4M3FN"]
    F8E4M3FN,
    /// The top half of an `f16`.
    #[keyword = "f8E5M2"]
    F8E5M2,
}

impl FloatType {
    /// The IEEE format of `width` bits.
    pub fn ieee(width: u32) -> Option<Self> {
        [Self::F16, Self::F32, Self::F64]
            .into_iter()
            .find(|float| float.width() == width)
    }

    /// In bits.
    pub fn width(self) -> u32 {
        match self {
            Self::F8E4M3FN | Self::F8E5M2 => 8,
            Self::F16 | Self::BF16 => 16,
            Self::F32 => 32,
            Self::F64 => 64,
        }
    }

    /// The number that `bits` stand for, exactly.
    #[inline]
    pub fn decode(self, bits: u64) -> f64 {
        match self {
            Self::F32 => f32::from_bits(bits as u32).into(),
            Self::F64 => f64::from_bits(bits),
            Self::F16 => f16::from_bits(bits as u16).into(),
            Self::BF16 => bf16::from_bits(bits as u16).into(),
            Self::F8E5M2 => f16::from_bits((bits as u16) << 8).into(),
            Self::F8E4M3FN if bits & 0x7f == 0x7f => f64::NAN,
            // In the place of an `f16`, whose exponent has a bias that is 8 greater.
            Self::F8E4M3FN => Self::F16.decode((bits & 0x80) << 8 | (bits & 0x7f) << 7) * 256.0,
        }
    }

    /// The bits of the nearest number to `value`, with ties going to even.
    #[inline]
    pub fn encode(self, value: f64) -> u64 {
        match self {
            Self::F32 => (value as f32).to_bits().into(),
            Self::F64 => value.to_bits(),
            Self::F16 => f16::from_f32(round_to_odd(value)).to_bits().into(),
            Self::BF16 => bf16::from_f32(round_to_odd(value)).to_bits().into(),
            Self::F8E4M3FN | Self::F8E5M2 => self.encode_byte(value),
        }
    }

    fn encode_byte(self, value: f64) -> u64 {
        const NAN: u64 = 0x7f;
        let sign = u64::from(value.is_sign_negative()) << 7;
        let Some(above) = (0..NAN).find(|&bits| self.decode(bits) >= value.abs()) else {
            return sign | NAN;
        };
        let below = above.saturating_sub(1);
        let middle = self.decode(below).midpoint(self.decode(above));
        let down = value.abs() < middle || value.abs() == middle && below % 2 == 0;
        sign | if down && value.is_finite() {
            below
        } else {
            above
        }
    }
}

/// Rounds so that rounding again to fewer bits gives what rounding once would.
fn round_to_odd(value: f64) -> f32 {
    let near = value as f32;
    if f64::from(near) == value || !near.is_finite() || near.to_bits() % 2 == 1 {
        near
    } else if f64::from(near) < value {
        near.next_up()
    } else {
        near.next_down()
    }
}

#[cfg(test)]
mod tests {
    use super::FloatType;

    #[test]
    fn small_formats_round_trip() {
        for float in [
            FloatType::F8E4M3FN,
            FloatType::F8E5M2,
            FloatType::F16,
            FloatType::BF16,
        ] {
            for bits in (0..1 << float.width()).filter(|&bits| !float.decode(bits).is_nan()) {
                assert_eq!(float.encode(float.decode(bits)), bits, "{float:?}");
            }
        }
        assert_eq!(FloatType::F8E4M3FN.decode(0x7e), 448.0);
    }

    #[test]
    fn a_half_is_rounded_once() {
        let just_past_a_tie = 1.0 + 2f64.powi(-11) + 2f64.powi(-40);
        assert_eq!(FloatType::F16.encode(just_past_a_tie), 0x3c01);
    }
}
