//! What a type is made of: its size, and its components in the order of an initializer list.

use crate::builtin::Foreign;
use crate::ty::Ty;
use shale_hlsl::Scalar;

use crate::program::Program;

/// What a type is made of.
#[derive(Clone, Copy, Debug)]
pub struct Content {
    /// How many scalars and objects an initializer list gives it.
    pub components: u64,
    /// How many types nest in it, itself included.
    pub depth: u32,
    pub has_objects: bool,
    pub has_bit_fields: bool,
    /// The feature of a part that no value may have.
    pub foreign: Option<Foreign>,
    pub size: u64,
    pub alignment: u64,
}

impl Content {
    pub const EMPTY: Self = Self {
        components: 0,
        depth: 1,
        has_objects: false,
        has_bit_fields: false,
        foreign: None,
        size: 0,
        alignment: 1,
    };
}

impl<'a> Program<'a> {
    /// What `ty` is made of. A struct that is not complete has nothing.
    pub fn content(&self, ty: Ty<'a>) -> Content {
        let empty = Content::EMPTY;
        match ty {
            _ if let Some(numeric) = ty.numeric() => {
                let (components, alignment) = (
                    numeric.shape.count().into(),
                    u64::from(self.actual(numeric.scalar).bits() / 8),
                );
                Content {
                    components,
                    size: components * alignment,
                    alignment,
                    ..empty
                }
            }
            Ty::Record(record) => self[record].content.unwrap_or(empty),
            Ty::Array(&element, length) => {
                let (element, length) = (self.content(element), u64::from(length.unwrap_or(0)));
                Content {
                    components: element.components.saturating_mul(length),
                    size: element.size.saturating_mul(length),
                    depth: element.depth + 1,
                    ..element
                }
            }
            Ty::Pointer(&pointee, _) => Content {
                components: 1,
                size: 8,
                alignment: 8,
                depth: self.content(pointee).depth + 1,
                ..empty
            },
            Ty::Spirv(_, size @ 1..) => Content {
                components: 1,
                size: size.into(),
                alignment: 4,
                ..empty
            },
            Ty::Void => empty,
            Ty::Foreign(feature) => Content {
                foreign: Some(feature),
                ..empty
            },
            _ => {
                let inner = ty
                    .resource()
                    .and_then(|resource| resource.element)
                    .map_or(0, |element| self.content(element).depth);
                Content {
                    components: 1,
                    has_objects: true,
                    depth: inner + 1,
                    ..empty
                }
            }
        }
    }

    /// The type of component number `index` of `ty`, in the order of an initializer list.
    pub fn component(&self, mut ty: Ty<'a>, mut index: u64) -> Ty<'a> {
        loop {
            ty = match ty {
                Ty::Numeric(numeric) => return numeric.scalar.into(),
                Ty::Array(&element, _) => {
                    index %= self.content(element).components.max(1);
                    element
                }
                Ty::Record(record) => {
                    let fields = &self[record].fields;
                    let started = fields.partition_point(|field| field.first_component <= index);
                    let Some(field) = fields[..started].last() else {
                        return Ty::Void;
                    };
                    index -= field.first_component;
                    field.ty
                }
                _ => return ty,
            };
        }
    }

    /// The scalar of component number `index` of `ty`, unless that is an object.
    pub fn scalar(&self, ty: Ty<'a>, index: u64) -> Option<Scalar> {
        Some(self.actual(self.component(ty, index).numeric()?.scalar))
    }
}
