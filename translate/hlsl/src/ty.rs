//! Types as the checker sees them.
//!
//! They are not the IR's, since a struct must have an identity before it has fields, and some types
//! never leave the checker. A [`Ty`] is a small value that is compared by content.

use shale_hlsl::{Numeric, ResourceKind, ResourceType, Scalar, Shape};

use crate::builtin::Foreign;
use crate::program::{EnumerationId, RecordId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ty<'a> {
    Void,
    String,
    Numeric(Numeric),
    /// With the type that underlies it.
    Enumeration(EnumerationId, Scalar),
    Record(RecordId),
    /// The element and the length.
    Array(&'a Ty<'a>, Option<u32>),
    Resource(&'a Resource<'a>),
    /// `vk::BufferPointer`, with its alignment or 0.
    Pointer(&'a Ty<'a>, u32),
    /// A type of inline SPIR-V, with its size.
    Spirv(shale_ir::Type, u32),
    /// `vk::ext_type`, which a call anywhere in the program defines.
    DefinedSpirv(u32),
    /// `vk::integral_constant`, and whether `vk::Literal` wraps it.
    IntegralConstant(Scalar, u64, bool),
    /// An element of a descriptor heap, until it is converted to a resource; or else, if `true`, to
    /// a sampler.
    HeapElement(bool),
    /// A type that no value may have for this target.
    Foreign(Foreign),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Resource<'a> {
    /// All but the element.
    pub object: ResourceType,
    pub element: Option<Ty<'a>>,
}

/// A type with what a `typedef` carries beside it.
#[derive(Clone, Copy, Debug)]
pub struct Qualified<'a> {
    pub ty: Ty<'a>,
    pub constant: bool,
    /// `globallycoherent`.
    pub coherent: bool,
    /// Whether its matrices are stored row by row, if a modifier or a pragma says.
    pub row_major: Option<bool>,
}

impl<'a> From<Ty<'a>> for Qualified<'a> {
    fn from(ty: Ty<'a>) -> Self {
        Self {
            ty,
            constant: false,
            coherent: false,
            row_major: None,
        }
    }
}

impl From<Numeric> for Ty<'_> {
    fn from(numeric: Numeric) -> Self {
        Self::Numeric(numeric)
    }
}

impl From<Scalar> for Ty<'_> {
    fn from(scalar: Scalar) -> Self {
        Self::Numeric(Numeric::scalar(scalar))
    }
}

impl<'a> Ty<'a> {
    pub const BOOL: Self = Self::Numeric(Numeric::scalar(Scalar::Bool));
    pub const UINT: Self = Self::Numeric(Numeric::scalar(Scalar::UInt));

    /// `==`, which takes no call where both are numbers.
    #[inline]
    pub fn is(self, other: Self) -> bool {
        match (self, other) {
            (Self::Numeric(left), Self::Numeric(right)) => left == right,
            _ => self == other,
        }
    }

    /// What it is as a number: itself, or what underlies an enumeration.
    #[inline]
    pub fn numeric(self) -> Option<Numeric> {
        match self {
            Self::Numeric(numeric) => Some(numeric),
            Self::Enumeration(_, scalar) => Some(Numeric::scalar(scalar)),
            _ => None,
        }
    }

    pub fn is_literal(self) -> bool {
        matches!(self, Self::Numeric(numeric) if numeric.scalar.is_literal())
    }

    pub fn is_aggregate(self) -> bool {
        matches!(self, Self::Record(_) | Self::Array(..))
    }

    pub fn is_matrix(self) -> bool {
        matches!(
            self,
            Self::Numeric(Numeric {
                shape: Shape::Matrix(..),
                ..
            })
        )
    }

    /// What an array holds at its innermost level, or the type itself.
    pub fn innermost(mut self) -> Self {
        while let Self::Array(element, _) = self {
            self = *element;
        }
        self
    }

    pub fn resource(self) -> Option<&'a Resource<'a>> {
        match self {
            Self::Resource(resource) => Some(resource),
            _ => None,
        }
    }

    /// The `T` of `ConstantBuffer<T>` or `TextureBuffer<T>`, which stands in for its content.
    pub fn buffer_content(self) -> Option<Self> {
        let is_view = |resource: &&Resource<'_>| {
            matches!(
                resource.object.kind,
                ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer
            )
        };
        self.resource().filter(is_view)?.element
    }

    /// Whether it is an object with state, which a call passes without a copy.
    pub fn is_stateful(self) -> bool {
        self.innermost()
            .resource()
            .is_some_and(|it| it.object.kind == ResourceKind::RayQuery || it.object.is_stream())
    }
}
