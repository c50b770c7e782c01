//! Arithmetic on terms, as Rust's operators and as methods.

use std::ops;

use shale_opencl::Scalar;
use shale_spirv::Opcode::{self, *};

use super::{Operand, Term};

/// The forms of an instruction for floats, signed integers, unsigned integers and `bool`s.
pub type Forms = [Opcode; 4];

macro_rules! operators {
    ($($operator:ident $method:ident $forms:expr;)*) => {$(
        impl<'a, T: Operand<'a>> ops::$operator<T> for Term<'a> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.apply(self.form($forms), &[other.beside(self)])
            }
        }

        impl<'a> ops::$operator<Term<'a>> for f64 {
            type Output = Term<'a>;

            fn $method(self, other: Term<'a>) -> Term<'a> {
                other.like(self).$method(other)
            }
        }
    )*};
}

operators! {
    Add add [FAdd, IAdd, IAdd, LogicalOr];
    Sub sub [FSub, ISub, ISub, LogicalNotEqual];
    Mul mul [FMul, IMul, IMul, LogicalAnd];
    Div div [FDiv, SDiv, UDiv, LogicalAnd];
    Rem rem [FRem, SRem, UMod, LogicalNotEqual];
    BitAnd bitand [BitwiseAnd, BitwiseAnd, BitwiseAnd, LogicalAnd];
    BitOr bitor [BitwiseOr, BitwiseOr, BitwiseOr, LogicalOr];
    BitXor bitxor [BitwiseXor, BitwiseXor, BitwiseXor, LogicalNotEqual];
    Shl shl [ShiftLeftLogical; 4];
    Shr shr [ShiftRightLogical, ShiftRightArithmetic, ShiftRightLogical, ShiftRightLogical];
}

impl ops::Neg for Term<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.apply(self.form([FNegate, SNegate, SNegate, CopyObject]), &[])
    }
}

impl ops::Not for Term<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self.apply(self.form([Not, Not, Not, LogicalNot]), &[])
    }
}

impl<'a> Term<'a> {
    /// The one of `forms` for this term's type.
    pub fn form(self, [float, signed, unsigned, truth]: Forms) -> Opcode {
        match self.ty.scalar {
            Scalar::Bool => truth,
            scalar if scalar.is_float() => float,
            scalar if scalar.is_signed() => signed,
            _ => unsigned,
        }
    }

    /// A comparison or a classification.
    pub fn test(self, opcode: Opcode, others: &[Self]) -> Self {
        self.instruction(opcode, Scalar::Bool, others)
    }

    fn compare(self, forms: Forms, other: impl Operand<'a>) -> Self {
        self.test(self.form(forms), &[other.beside(self)])
    }

    pub fn equals(self, other: impl Operand<'a>) -> Self {
        self.compare([FOrdEqual, IEqual, IEqual, LogicalEqual], other)
    }

    pub fn differs(self, other: impl Operand<'a>) -> Self {
        self.compare(
            [FUnordNotEqual, INotEqual, INotEqual, LogicalNotEqual],
            other,
        )
    }

    pub fn less(self, other: impl Operand<'a>) -> Self {
        self.compare([FOrdLessThan, SLessThan, ULessThan, ULessThan], other)
    }

    pub fn at_most(self, other: impl Operand<'a>) -> Self {
        self.compare(
            [
                FOrdLessThanEqual,
                SLessThanEqual,
                ULessThanEqual,
                ULessThanEqual,
            ],
            other,
        )
    }

    pub fn greater(self, other: impl Operand<'a>) -> Self {
        self.compare(
            [FOrdGreaterThan, SGreaterThan, UGreaterThan, UGreaterThan],
            other,
        )
    }

    pub fn at_least(self, other: impl Operand<'a>) -> Self {
        self.compare(
            [
                FOrdGreaterThanEqual,
                SGreaterThanEqual,
                UGreaterThanEqual,
                UGreaterThanEqual,
            ],
            other,
        )
    }

    /// This term, but `other` in the lanes where `condition` holds.
    pub fn unless(self, condition: Self, other: impl Operand<'a>) -> Self {
        condition
            .beside(self)
            .instruction(Select, self.ty.scalar, &[other.beside(self), self])
    }

    /// Of two floats, a NaN loses.
    pub fn min(self, other: impl Operand<'a>) -> Self {
        self.apply(
            self.form([GlNMin, GlSMin, GlUMin, LogicalAnd]),
            &[other.beside(self)],
        )
    }

    /// Of two floats, a NaN loses.
    pub fn max(self, other: impl Operand<'a>) -> Self {
        self.apply(
            self.form([GlNMax, GlSMax, GlUMax, LogicalOr]),
            &[other.beside(self)],
        )
    }

    pub fn abs(self) -> Self {
        self.apply(self.form([GlFAbs, GlSAbs, CopyObject, CopyObject]), &[])
    }

    pub fn sqrt(self) -> Self {
        self.apply(GlSqrt, &[])
    }

    pub fn floor(self) -> Self {
        self.apply(GlFloor, &[])
    }

    pub fn trunc(self) -> Self {
        self.apply(GlTrunc, &[])
    }

    /// The nearest integer, and of two the even one.
    pub fn rint(self) -> Self {
        self.apply(GlRoundEven, &[])
    }

    pub fn is_nan(self) -> Self {
        self.test(IsNan, &[])
    }

    pub fn is_infinite(self) -> Self {
        self.test(IsInf, &[])
    }

    pub fn is_finite(self) -> Self {
        !(self.is_nan() | self.is_infinite())
    }

    /// Whether its highest bit is set.
    pub fn has_sign(self) -> Self {
        self.bitcast(self.ty.scalar.signed()).less(0)
    }

    /// The magnitude of this float, with the sign of `other`.
    pub fn with_sign_of(self, other: Self) -> Self {
        let (bits, sign) = (
            self.ty.scalar.unsigned(),
            1_u64 << (self.ty.scalar.bits() - 1),
        );
        (self.bitcast(bits) & (sign - 1) | other.bitcast(bits) & sign).bitcast(self.ty.scalar)
    }
}
