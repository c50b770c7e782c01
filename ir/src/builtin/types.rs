//! The builtin types. [`text`](crate::text) has their syntax.

use smallvec::SmallVec;

use super::FloatType;
use crate::text::builtin as syntax;
use crate::{Ir, Name, Type};

/// `none`.
#[derive(Type, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[ty(name = "builtin.none", builtin, print = |_, printer| printer.text("none"))]
pub struct NoneType;

/// `index`.
#[derive(Type, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[ty(name = "builtin.index", builtin, print = |_, printer| printer.text("index"))]
pub struct IndexType;

/// Whether an integer type says how its top bit is read.
#[derive(crate::Parameter, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    /// `i32`: each op decides.
    Signless,
    /// `si32`.
    Signed,
    /// `ui32`.
    Unsigned,
}

/// `i32`, `si32` or `ui32`, of any width.
#[derive(Type, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[ty(name = "builtin.integer", builtin, print = syntax::print_integer_type)]
pub struct IntegerType {
    /// In bits.
    pub width: u32,
    /// How the top bit is read.
    pub signedness: Signedness,
}

impl IntegerType {
    /// `i{width}`.
    pub const fn signless(width: u32) -> Self {
        Self {
            width,
            signedness: Signedness::Signless,
        }
    }

    /// `si{width}`.
    pub const fn signed(width: u32) -> Self {
        Self {
            width,
            signedness: Signedness::Signed,
        }
    }

    /// `ui{width}`.
    pub const fn unsigned(width: u32) -> Self {
        Self {
            width,
            signedness: Signedness::Unsigned,
        }
    }

    /// `bits` with those past the width cleared.
    #[inline]
    pub fn truncate(self, bits: u64) -> u64 {
        bits & u64::MAX.unbounded_shr(64 - self.width.min(64))
    }

    /// `bits` read in two's complement.
    #[inline]
    pub fn sign_extend(self, bits: u64) -> i64 {
        let unused = 64 - self.width.min(64);
        (bits.unbounded_shl(unused) as i64).unbounded_shr(unused)
    }
}

/// `vector<4xf32>`.
#[derive(Type, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[ty(name = "builtin.vector", builtin, print = syntax::print_vector_type)]
pub struct VectorType {
    /// How many components it has.
    pub length: u32,
    /// The type of each.
    pub element: Type,
}

/// `(i32, f32) -> f32`.
#[derive(Type, Clone, Debug, PartialEq, Eq, Hash)]
#[ty(name = "builtin.function", builtin)]
#[ty(print = |ty, printer| printer.functional_type(&ty.inputs, &ty.results))]
pub struct FunctionType {
    /// The types of its parameters.
    pub inputs: SmallVec<[Type; 4]>,
    /// The types of its results.
    pub results: SmallVec<[Type; 4]>,
}

/// A type that shale passes through as its text, such as a `memref` or one of an unknown dialect.
#[derive(Type, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[ty(name = "builtin.opaque", builtin, print = |ty, printer| printer.name(ty.0))]
pub struct OpaqueType(pub Name);

impl Type {
    /// The type of the components if it is a vector, and otherwise itself.
    #[inline]
    pub fn scalar(self, ir: &Ir) -> Type {
        self.get::<VectorType>(ir)
            .map_or(self, |vector| vector.element)
    }

    /// The number of components if it is a vector.
    #[inline]
    pub fn vector_length(self, ir: &Ir) -> Option<u32> {
        self.get::<VectorType>(ir).map(|vector| vector.length)
    }

    /// The width in bits if it is an integer or a float type.
    #[inline]
    pub fn bit_width(self, ir: &Ir) -> Option<u32> {
        let integer = self.get::<IntegerType>(ir).map(|integer| integer.width);
        integer.or_else(|| self.get::<FloatType>(ir).map(|float| float.width()))
    }
}

impl Ir {
    /// A vector of `length` components, or `element` itself for a length of 1.
    pub fn vector_or_scalar(&mut self, element: Type, length: u32) -> Type {
        if length == 1 {
            element
        } else {
            self.intern(VectorType { length, element })
        }
    }
}
