//! Scalars and vectors, as a view of the builtin types that stand for them.

use std::fmt;

use shale_ir::builtin::{FloatType, IntegerType, Signedness};
use shale_ir::{Ir, Parameter, Type};

/// The type of one component. The integers are in the order of their rank.
#[derive(Parameter, Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    Bool,
    Char,
    Uchar,
    Short,
    Ushort,
    Int,
    Uint,
    Long,
    Ulong,
    Half,
    Float,
    Double,
}

impl Scalar {
    /// The integer of `size` bytes.
    pub fn integer(size: u32, signed: bool) -> Self {
        let [with_sign, without] = match size {
            ..=1 => [Self::Char, Self::Uchar],
            2 => [Self::Short, Self::Ushort],
            3 | 4 => [Self::Int, Self::Uint],
            _ => [Self::Long, Self::Ulong],
        };
        if signed { with_sign } else { without }
    }

    /// Its size in bytes.
    pub fn size(self) -> u32 {
        match self {
            Self::Bool | Self::Char | Self::Uchar => 1,
            Self::Short | Self::Ushort | Self::Half => 2,
            Self::Int | Self::Uint | Self::Float => 4,
            Self::Long | Self::Ulong | Self::Double => 8,
        }
    }

    /// How many bits its values have.
    pub fn bits(self) -> u32 {
        if self == Self::Bool {
            1
        } else {
            8 * self.size()
        }
    }

    /// Whether it is `half`, `float` or `double`.
    pub fn is_float(self) -> bool {
        self >= Self::Half
    }

    /// Whether it is an integer with a sign.
    pub fn is_signed(self) -> bool {
        matches!(self, Self::Char | Self::Short | Self::Int | Self::Long)
    }

    /// The signed integer of its size.
    pub fn signed(self) -> Self {
        Self::integer(self.size(), true)
    }

    /// The unsigned integer of its size.
    pub fn unsigned(self) -> Self {
        Self::integer(self.size(), false)
    }

    /// The least and the greatest value of an integer.
    pub fn range(self) -> (i128, i128) {
        let span = 1_i128 << self.bits();
        if self.is_signed() {
            (-span / 2, span / 2 - 1)
        } else {
            (0, span - 1)
        }
    }

    /// Its format, if it is a float.
    pub fn format(self) -> Option<FloatType> {
        FloatType::ieee(self.bits()).filter(|_| self.is_float())
    }

    /// The vector of `lanes` of it.
    pub fn times(self, lanes: u32) -> Numeric {
        Numeric {
            scalar: self,
            lanes,
        }
    }
}

/// A scalar, which has one lane, or a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Numeric {
    /// The type of each lane.
    pub scalar: Scalar,
    /// 1, 2, 3, 4, 8 or 16.
    pub lanes: u32,
}

impl From<Scalar> for Numeric {
    fn from(scalar: Scalar) -> Self {
        scalar.times(1)
    }
}

impl Numeric {
    /// The type that the source calls `name`, such as `uchar4`.
    pub fn named(name: &str) -> Option<Self> {
        let (stem, lanes) = split_lanes(name)?;
        Some(Scalar::from_keyword(stem)?.times(lanes))
            .filter(|numeric| numeric.scalar != Scalar::Bool || lanes == 1)
    }

    /// What `ty` stands for, if it is a number or a vector. A signless integer counts as unsigned.
    pub fn of(ir: &Ir, ty: Type) -> Option<Self> {
        let component = ty.scalar(ir);
        let scalar = match (component.get::<IntegerType>(ir), component.bit_width(ir)?) {
            (Some(_), 1) => Scalar::Bool,
            (Some(integer), width @ (8 | 16 | 32 | 64)) => {
                Scalar::integer(width / 8, integer.signedness == Signedness::Signed)
            }
            (None, 16) => Scalar::Half,
            (None, 32) => Scalar::Float,
            (None, 64) => Scalar::Double,
            _ => return None,
        };
        Some(scalar.times(ty.vector_length(ir).unwrap_or(1)))
            .filter(|numeric| Self::has_length(numeric.lanes))
    }

    /// Whether a type can have that many lanes.
    pub fn has_length(lanes: u32) -> bool {
        matches!(lanes, 1..=4 | 8 | 16)
    }

    /// The builtin type that stands for it.
    pub fn ty(self, ir: &mut Ir) -> Type {
        let component = match self.scalar.format() {
            Some(format) => ir.intern(format),
            None if self.scalar == Scalar::Bool => Type::I1,
            None if self.scalar.is_signed() => ir.intern(IntegerType::signed(self.scalar.bits())),
            None => ir.intern(IntegerType::unsigned(self.scalar.bits())),
        };
        ir.vector_or_scalar(component, self.lanes)
    }

    /// Its size in bytes, which is its alignment too. Three lanes take the room of four.
    pub fn size(self) -> u32 {
        self.scalar.size() * self.lanes.next_power_of_two()
    }

    /// As many lanes of `scalar`.
    pub fn with(self, scalar: Scalar) -> Self {
        scalar.times(self.lanes)
    }

    /// The type of a comparison of two of it (OpenCL C 6.5.4).
    pub fn truth(self) -> Self {
        self.with(if self.lanes == 1 {
            Scalar::Int
        } else {
            self.scalar.signed()
        })
    }
}

impl fmt::Display for Numeric {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.scalar.keyword())?;
        if self.lanes == 1 {
            Ok(())
        } else {
            write!(formatter, "{}", self.lanes)
        }
    }
}

/// `name` without the length of a vector that may end it, and that length or 1.
pub(crate) fn split_lanes(name: &str) -> Option<(&str, u32)> {
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    match &name[stem.len()..] {
        "" => Some((stem, 1)),
        digits @ ("2" | "3" | "4" | "8" | "16") => Some((stem, digits.parse().ok()?)),
        _ => None,
    }
}
