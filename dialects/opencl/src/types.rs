//! Pointers, images and samplers, and the types that describe how memory is laid out.

use shale_ir::{Attribute, Ir, Name, Parameter, Type};

use crate::Numeric;

/// An address space. A generic pointer needs none, since the variable that it points into has one.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "opencl.space")]
pub enum Space {
    Private,
    Global,
    Local,
    Constant,
}

/// A variable and an offset in bytes into it. In memory it takes two words.
#[derive(Type, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[ty(name = "opencl.ptr", print = |_, _| {}, parse = |_| Ok(Self))]
pub struct PointerType;

/// The size and the alignment of a pointer, an image or a sampler.
pub const HANDLE_SIZE: u32 = 8;

/// An array.
#[derive(Type, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[ty(name = "opencl.array", format = "`<` $element `,` $length `>`")]
pub struct ArrayType {
    pub element: Type,
    pub length: u32,
}

/// A struct with its layout. A union is a struct whose one field is an array of integers.
#[derive(Type, Clone, Debug, PartialEq, Eq, Hash)]
#[ty(name = "opencl.struct", alias = |record, ir| record.name.map(|name| ir.text(name).to_owned()))]
pub struct StructType {
    pub name: Option<Name>,
    pub fields: Vec<Field>,
    pub size: u32,
    pub alignment: u32,
}

/// A member of a [`StructType`].
#[derive(Parameter, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[parameter(format = "$ty `at` $offset")]
pub struct Field {
    pub ty: Type,
    pub offset: u32,
}

/// The dimensions of an image. Each keyword is the type's name in the source.
#[derive(Parameter, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageShape {
    #[keyword = "image1d_t"]
    Line,
    #[keyword = "image1d_buffer_t"]
    Buffer,
    #[keyword = "image1d_array_t"]
    Lines,
    #[keyword = "image2d_t"]
    Plane,
    #[keyword = "image2d_array_t"]
    Planes,
    #[keyword = "image3d_t"]
    Volume,
}

impl ImageShape {
    /// How many coordinates pick a texel, the layer included.
    pub fn coordinates(self) -> u32 {
        match self {
            Self::Line | Self::Buffer => 1,
            Self::Lines | Self::Plane => 2,
            Self::Planes | Self::Volume => 3,
        }
    }

    /// Whether its last coordinate is a layer.
    pub fn is_arrayed(self) -> bool {
        matches!(self, Self::Lines | Self::Planes)
    }
}

/// What a kernel may do with an image.
#[derive(Parameter, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageAccess {
    ReadOnly,
    WriteOnly,
    ReadWrite,
}

/// An image.
#[derive(Type, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[ty(name = "opencl.image", format = "`<` $shape `,` $access `>`")]
pub struct ImageType {
    pub shape: ImageShape,
    pub access: ImageAccess,
}

/// `sampler_t`.
#[derive(Type, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[ty(name = "opencl.sampler", print = |_, _| {}, parse = |_| Ok(Self))]
pub struct SamplerType;

/// The size of `ty` in bytes.
pub fn size_of(ir: &Ir, ty: Type) -> u32 {
    (Numeric::of(ir, ty).map(Numeric::size))
        .or_else(|| ty.get::<StructType>(ir).map(|record| record.size))
        .or_else(|| {
            ty.get::<ArrayType>(ir)
                .map(|array| size_of(ir, array.element).saturating_mul(array.length))
        })
        .unwrap_or(HANDLE_SIZE)
}

/// The alignment of `ty` in bytes.
pub fn alignment_of(ir: &Ir, ty: Type) -> u32 {
    (ty.get::<StructType>(ir)
        .map(|record| record.alignment.max(1)))
    .or_else(|| {
        ty.get::<ArrayType>(ir)
            .map(|array| alignment_of(ir, array.element))
    })
    .unwrap_or_else(|| size_of(ir, ty))
}

/// The alignment of what lies `offset` bytes after an address that has `alignment`.
pub fn alignment_at(alignment: u32, offset: u32) -> u32 {
    1 << (alignment.max(1) | offset).trailing_zeros()
}

/// The parts of `ty` that are no struct or array, in order, unless it has more than `most`.
pub fn leaves(ir: &Ir, ty: Type, most: usize) -> Option<Vec<Field>> {
    let (mut leaves, mut pending) = (Vec::new(), vec![Field { ty, offset: 0 }]);
    while let Some(whole) = pending.pop() {
        let part = |ty, offset| Field {
            ty,
            offset: whole.offset.wrapping_add(offset),
        };
        if let Some(record) = whole.ty.get::<StructType>(ir) {
            let fields = record
                .fields
                .iter()
                .filter(|field| size_of(ir, field.ty) > 0);
            pending.extend(fields.rev().map(|field| part(field.ty, field.offset)));
        } else if let Some(&ArrayType { element, length }) = whole.ty.get(ir) {
            let stride = size_of(ir, element);
            let length = if stride == 0 { 0 } else { length };
            (length as usize <= most).then_some(())?;
            pending.extend(
                (0..length)
                    .rev()
                    .map(|index| part(element, index.wrapping_mul(stride))),
            );
        } else {
            leaves.push(whole);
            (leaves.len() <= most).then_some(())?;
        }
    }
    Some(leaves)
}
