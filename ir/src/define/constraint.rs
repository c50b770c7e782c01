//! What types an operand or a result may have.

use crate::builtin::{FloatType, IntegerType};
use crate::{Definition, Ir, Type};

/// A set of types, as in `Operand<Numeric>`. Each kind of type is one, as in `Operand<VectorType>`.
pub trait Constraint {
    /// Its test and its description.
    const CONSTRAINT: &'static ConstraintInfo;
}

/// The test and the description of a [`Constraint`].
pub struct ConstraintInfo {
    /// Finishes the sentence "the operand must be ...".
    pub description: &'static str,
    /// Whether a type is in the set. Without one, every type is.
    pub accepts: Option<fn(&Ir, Type) -> bool>,
}

/// Declares a [`Constraint`].
///
/// ```
/// shale_ir::constraint! {
///     /// `f32` and nothing else.
///     pub Single = "a 32-bit float", |_ir, ty| ty == shale_ir::Type::F32
/// }
/// ```
#[macro_export]
macro_rules! constraint {
    ($(#[$meta:meta])* $visibility:vis $name:ident = $description:literal, $accepts:expr) => {
        $(#[$meta])*
        $visibility struct $name;

        impl $crate::Constraint for $name {
            const CONSTRAINT: &'static $crate::ConstraintInfo =
                &$crate::ConstraintInfo { description: $description, accepts: Some($accepts) };
        }
    };
}

/// Every type.
pub struct AnyType;

impl Constraint for AnyType {
    const CONSTRAINT: &'static ConstraintInfo = &ConstraintInfo {
        description: "any type",
        accepts: None,
    };
}

impl<T: Definition<Handle = Type>> Constraint for T {
    const CONSTRAINT: &'static ConstraintInfo = &ConstraintInfo {
        description: T::NAME,
        accepts: Some(|ir, ty| ty.is::<T>(ir)),
    };
}

constraint! {
    /// `i1`, or a vector of it.
    pub Bool = "a bool or a vector of bools", |ir, ty| ty.scalar(ir) == Type::I1
}
constraint! {
    /// An integer type, or a vector of one.
    pub Integer = "an integer or a vector of integers", |ir, ty| ty.scalar(ir).is::<IntegerType>(ir)
}
constraint! {
    /// A float type, or a vector of one.
    pub Float = "a float or a vector of floats", |ir, ty| ty.scalar(ir).is::<FloatType>(ir)
}
constraint! {
    /// An integer or float type, or a vector of one.
    pub Numeric = "a number or a vector of numbers", |ir, ty| ty.scalar(ir).bit_width(ir).is_some()
}
