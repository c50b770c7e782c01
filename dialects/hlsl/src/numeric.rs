//! Scalars, vectors and matrices: one type, since HLSL's operators and conversions treat them alike.

use std::fmt;

use shale_ir::text::{Parser, Printer};
use shale_ir::{Ir, Parameter, Result, Type};

/// The type of one component. The order is the rank in the usual arithmetic conversions.
#[derive(Parameter, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scalar {
    Bool,
    /// An integer literal without a suffix, until its context gives it a type. It is never in IR.
    LiteralInt,
    Min12Int,
    Min16Int,
    Min16UInt,
    Int16,
    UInt16,
    /// `int8_t4_packed`, a `uint` by another name.
    Int8Packed,
    /// `uint8_t4_packed`, a `uint` by another name.
    UInt8Packed,
    Int,
    UInt,
    Int64,
    UInt64,
    /// A floating literal without a suffix, until its context gives it a type. It is never in IR.
    LiteralFloat,
    Min10Float,
    Min16Float,
    /// `float16_t`, and `half` under `-enable-16bit-types`.
    Float16,
    /// `half` without `-enable-16bit-types`: 32 bits, but a type of its own for overloads.
    Half,
    Float,
    Double,
}

/// How the bits of a [`Scalar`] are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Bool,
    Signed,
    Unsigned,
    Float,
}

/// Each scalar with its name, class and width, in the order of the enum.
const SCALARS: [(Scalar, &str, Class, u8); 20] = [
    (Scalar::Bool, "bool", Class::Bool, 32),
    (Scalar::LiteralInt, "literal int", Class::Signed, 32),
    (Scalar::Min12Int, "min12int", Class::Signed, 32),
    (Scalar::Min16Int, "min16int", Class::Signed, 32),
    (Scalar::Min16UInt, "min16uint", Class::Unsigned, 32),
    (Scalar::Int16, "int16_t", Class::Signed, 16),
    (Scalar::UInt16, "uint16_t", Class::Unsigned, 16),
    (Scalar::Int8Packed, "int8_t4_packed", Class::Unsigned, 32),
    (Scalar::UInt8Packed, "uint8_t4_packed", Class::Unsigned, 32),
    (Scalar::Int, "int", Class::Signed, 32),
    (Scalar::UInt, "uint", Class::Unsigned, 32),
    (Scalar::Int64, "int64_t", Class::Signed, 64),
    (Scalar::UInt64, "uint64_t", Class::Unsigned, 64),
    (Scalar::LiteralFloat, "literal float", Class::Float, 32),
    (Scalar::Min10Float, "min10float", Class::Float, 32),
    (Scalar::Min16Float, "min16float", Class::Float, 32),
    (Scalar::Float16, "float16_t", Class::Float, 16),
    (Scalar::Half, "half", Class::Float, 32),
    (Scalar::Float, "float", Class::Float, 32),
    (Scalar::Double, "double", Class::Float, 64),
];

impl Scalar {
    /// The name in the source.
    pub fn name(self) -> &'static str {
        SCALARS[self as usize].1
    }

    /// How its bits are read.
    pub fn class(self) -> Class {
        SCALARS[self as usize].2
    }

    /// Its width in memory. A `bool` and the minimum-precision types take 32 bits.
    pub fn bits(self) -> u32 {
        u32::from(SCALARS[self as usize].3)
    }

    /// The plain scalar of a class and a width of 16, 32 or 64 bits.
    pub fn of(class: Class, bits: u32) -> Self {
        match (class, bits) {
            (Class::Bool, _) => Self::Bool,
            (Class::Signed, 16) => Self::Int16,
            (Class::Signed, 64) => Self::Int64,
            (Class::Signed, _) => Self::Int,
            (Class::Unsigned, 16) => Self::UInt16,
            (Class::Unsigned, 64) => Self::UInt64,
            (Class::Unsigned, _) => Self::UInt,
            (Class::Float, 16) => Self::Float16,
            (Class::Float, 64) => Self::Double,
            (Class::Float, _) => Self::Float,
        }
    }

    /// Whether it is a floating-point type.
    pub fn is_float(self) -> bool {
        self.class() == Class::Float
    }

    /// Whether it is a signed or an unsigned integer. `bool` is neither.
    pub fn is_integer(self) -> bool {
        matches!(self.class(), Class::Signed | Class::Unsigned)
    }

    /// Whether it is the type of a literal without a suffix.
    pub fn is_literal(self) -> bool {
        matches!(self, Self::LiteralInt | Self::LiteralFloat)
    }

    /// Whether hardware may compute it with fewer bits than it takes in memory.
    pub fn is_minimum_precision(self) -> bool {
        use Scalar::{Min10Float, Min12Int, Min16Float, Min16Int, Min16UInt};
        matches!(
            self,
            Min12Int | Min16Int | Min16UInt | Min10Float | Min16Float
        )
    }

    /// The type that a literal takes when its context asks for none.
    pub fn concrete(self) -> Self {
        match self {
            Self::LiteralInt => Self::Int,
            Self::LiteralFloat => Self::Float,
            _ => self,
        }
    }

    /// The type that both operands of an operator are converted to. Unlike in C, an unsigned integer
    /// makes even a wider one unsigned.
    pub fn common(self, other: Self) -> Self {
        match (self.min(other), self.max(other)) {
            (low, high) if low == high => high,
            (Self::LiteralInt, high) => high,
            (Self::Int64 | Self::UInt64, Self::LiteralFloat) => Self::Double,
            (_, high) if high.is_literal() => high.concrete(),
            (Self::Bool | Self::LiteralFloat, Self::Half) => Self::Half,
            (_, Self::Half) => Self::Float,
            (low, high) if low.class() == Class::Unsigned && high.class() == Class::Signed => {
                Self::of(Class::Unsigned, high.bits())
            }
            (_, high) => high,
        }
    }
}

/// How many components there are, and how they are arranged.
#[derive(Parameter, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar,
    /// One to four components.
    Vector(u8),
    /// One to four rows, then one to four columns.
    Matrix(u8, u8),
}

impl Shape {
    /// The number of components.
    pub fn count(self) -> u32 {
        match self {
            Self::Scalar => 1,
            Self::Vector(length) => u32::from(length),
            Self::Matrix(rows, columns) => u32::from(rows) * u32::from(columns),
        }
    }

    /// A scalar for one component, else a vector.
    pub fn of_length(length: u32) -> Self {
        if length == 1 {
            Self::Scalar
        } else {
            Self::Vector(length as u8)
        }
    }
}

/// A scalar, a vector or a matrix, such as `!hlsl.numeric<float3x4>`.
#[derive(Type, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[ty(name = "hlsl.numeric", print = Numeric::print_name, parse = Numeric::parse_name)]
#[ty(alias = |numeric, _| (!numeric.scalar.is_literal()).then(|| numeric.to_string()))]
pub struct Numeric {
    /// The type of each component.
    pub scalar: Scalar,
    /// How they are arranged.
    pub shape: Shape,
}

impl Numeric {
    /// One `scalar`.
    pub const fn scalar(scalar: Scalar) -> Self {
        Self {
            scalar,
            shape: Shape::Scalar,
        }
    }

    /// A vector of `length` of them.
    pub const fn vector(scalar: Scalar, length: u8) -> Self {
        Self {
            scalar,
            shape: Shape::Vector(length),
        }
    }

    /// A matrix of them.
    pub const fn matrix(scalar: Scalar, rows: u8, columns: u8) -> Self {
        Self {
            scalar,
            shape: Shape::Matrix(rows, columns),
        }
    }

    /// The same shape with other components.
    pub fn with_scalar(self, scalar: Scalar) -> Self {
        Self { scalar, ..self }
    }

    /// The same components in another shape.
    pub fn with_shape(self, shape: Shape) -> Self {
        Self { shape, ..self }
    }

    /// What `ty` is as a number: itself, or the type that underlies an enumeration.
    pub fn of(ir: &Ir, ty: Type) -> Option<Self> {
        let underlying = || ty.get::<crate::EnumType>(ir).map(|it| it.underlying);
        ty.get::<Self>(ir).copied().or_else(underlying)
    }

    /// Reads a name such as `uint`, `float4` or `int16_t2x3`.
    pub fn from_name(name: &str) -> Option<Self> {
        let size = |digit: u8| (b'1'..=b'4').contains(&digit).then(|| digit - b'0');
        SCALARS.iter().find_map(|&(scalar, prefix, ..)| {
            let shape = match *name.strip_prefix(prefix)?.as_bytes() {
                [] => Shape::Scalar,
                [length] => Shape::Vector(size(length)?),
                [rows, b'x', columns] => Shape::Matrix(size(rows)?, size(columns)?),
                _ => return None,
            };
            Some(Self { scalar, shape })
        })
    }

    fn print_name(&self, printer: &mut Printer) {
        printer.text(&format!("<{self}>"));
    }

    fn parse_name(parser: &mut Parser) -> Result<Self> {
        parser.expect("<")?;
        let start = parser.mark();
        let numeric = Self::from_name(parser.word()?);
        let numeric =
            numeric.ok_or_else(|| parser.error_at(start, "expected a type such as 'float4'"))?;
        parser.expect(">")?;
        Ok(numeric)
    }
}

impl fmt::Display for Numeric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.scalar.name();
        match self.shape {
            Shape::Scalar => f.write_str(name),
            Shape::Vector(length) => write!(f, "{name}{length}"),
            Shape::Matrix(rows, columns) => write!(f, "{name}{rows}x{columns}"),
        }
    }
}
