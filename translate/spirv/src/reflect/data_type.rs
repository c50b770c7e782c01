//! Types as reflection gives them, with their layout.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shale_ir::builtin::{FloatType, SymbolRef, VectorType};
use shale_ir::nesting::descend;
use shale_ir::{Attribute, Ir, Name, SymbolTable, Type};
use shale_spirv::decorations;
use shale_spirv::grammar::{Decoration, Dim, ImageFormat};
use shale_spirv::ops::SpecConstant;
use shale_spirv::types::{self, ArrayType, ImageType, MatrixType, OtherType, RuntimeArrayType};
use shale_spirv::types::{SampledImageType, SamplerType, StructType};

/// A scalar type, with its width in bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// A bool.
    Bool,
    /// A signed integer.
    Signed(u32),
    /// An unsigned integer.
    Unsigned(u32),
    /// A float.
    Float(u32),
}

impl Scalar {
    pub(super) fn of(ir: &Ir, ty: Type) -> Option<Self> {
        Some(match ty.bit_width(ir)? {
            1 => Self::Bool,
            width if ty.is::<FloatType>(ir) => Self::Float(width),
            width if types::is_signed(ir, ty) => Self::Signed(width),
            width => Self::Unsigned(width),
        })
    }

    /// Its size in bytes. A host sets a bool as four.
    pub fn size(self) -> u64 {
        match self {
            Self::Bool => 4,
            Self::Signed(width) | Self::Unsigned(width) | Self::Float(width) => {
                width.div_ceil(8).into()
            }
        }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Bool => f.write_str("bool"),
            Self::Signed(32) => f.write_str("int"),
            Self::Unsigned(32) => f.write_str("uint"),
            Self::Float(32) => f.write_str("float"),
            Self::Signed(width) => write!(f, "int{width}_t"),
            Self::Unsigned(width) => write!(f, "uint{width}_t"),
            Self::Float(width) => write!(f, "float{width}_t"),
        }
    }
}

/// The length of an array, or the size of a workgroup in one dimension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    /// A constant.
    Fixed(u64),
    /// A specialization constant.
    Specialized {
        /// Its `constantID`.
        id: u32,
        /// What it is unless it is set.
        default: u64,
    },
    /// Worked out from specialization constants.
    Computed,
    /// As long as what is bound.
    Unbounded,
}

impl Length {
    /// What it is when nothing is specialized, if that is known.
    pub fn default_value(self) -> Option<u64> {
        match self {
            Self::Fixed(value) | Self::Specialized { default: value, .. } => Some(value),
            Self::Computed | Self::Unbounded => None,
        }
    }
}

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(value) => write!(f, "{value}"),
            Self::Specialized { id, default } => write!(f, "{default} (constant {id})"),
            Self::Computed => f.write_str("computed"),
            Self::Unbounded => Ok(()),
        }
    }
}

/// An image or a texel buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Image {
    /// The type of a texel's components.
    pub scalar: Option<Scalar>,
    /// Its dimensionality.
    pub dim: Dim,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether a texel has several samples.
    pub multisampled: bool,
    /// The format of its texels.
    pub format: ImageFormat,
}

/// A member of a struct.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// Its debug name, which may be empty.
    pub name: String,
    /// Where it starts in its struct, if that has a layout.
    pub offset: Option<u64>,
    /// Its type.
    pub ty: Arc<DataType>,
}

/// The type of something in a module's interface.
#[derive(Clone, Debug, PartialEq)]
pub enum DataType {
    /// A number or a bool.
    Scalar(Scalar),
    /// A vector of this many of them.
    Vector(Scalar, u32),
    /// A matrix. Columns and rows are SPIR-V's, which are HLSL's rows and columns.
    Matrix {
        /// The type of each component.
        scalar: Scalar,
        /// How many columns it has.
        columns: u32,
        /// How many rows it has.
        rows: u32,
        /// The bytes from one column to the next, or from one row to the next if it is `row_major`.
        stride: Option<u32>,
        /// Whether the components of a row lie together.
        row_major: bool,
    },
    /// An array.
    Array {
        /// The type of each element.
        element: Arc<DataType>,
        /// How many there are.
        length: Length,
        /// The bytes from one to the next.
        stride: Option<u32>,
    },
    /// A struct.
    Struct {
        /// Its debug name, which may be empty.
        name: String,
        /// Its members.
        members: Vec<Member>,
        /// Where its last member ends, if it has a layout. An unbounded array counts as empty.
        size: Option<u64>,
    },
    /// A device address, with the debug name of the struct that it points at.
    Pointer(String),
    /// An image, with or without a sampler.
    Image(Image),
    /// Any other, by name, such as `sampler`.
    Opaque(String),
}

impl DataType {
    /// How many bytes it takes in a buffer, if it has a layout. An unbounded array counts as empty.
    pub fn size(&self) -> Option<u64> {
        match *self {
            Self::Scalar(scalar) => Some(scalar.size()),
            Self::Vector(scalar, length) => Some(scalar.size() * u64::from(length)),
            Self::Matrix {
                columns,
                rows,
                stride,
                row_major,
                ..
            } => Some(u64::from(stride?) * u64::from(if row_major { rows } else { columns })),
            Self::Array {
                length: Length::Unbounded,
                ..
            } => Some(0),
            Self::Array { length, stride, .. } => {
                length.default_value()?.checked_mul(stride?.into())
            }
            Self::Struct { size, .. } => size,
            Self::Pointer(_) => Some(8),
            Self::Image(_) | Self::Opaque(_) => None,
        }
    }

    /// The type of the elements of an array of any number of dimensions, or else itself.
    pub fn innermost(&self) -> &Self {
        let mut ty = self;
        while let Self::Array { element, .. } = ty {
            ty = element;
        }
        ty
    }

    /// The members of a struct, or of the structs in an array.
    pub fn members(&self) -> &[Member] {
        if let Self::Struct { members, .. } = self.innermost() {
            members
        } else {
            &[]
        }
    }

    /// How many locations it takes as an input or an output (Vulkan, "Location Assignment").
    pub(super) fn location_count(&self) -> u64 {
        let per_vector =
            |scalar: Scalar, length: u32| (scalar.size().max(4) * u64::from(length)).div_ceil(16);
        match self {
            Self::Vector(scalar, length) => per_vector(*scalar, *length),
            Self::Matrix {
                scalar,
                columns,
                rows,
                ..
            } => per_vector(*scalar, *rows) * u64::from(*columns),
            Self::Array {
                element, length, ..
            } => element
                .location_count()
                .saturating_mul(length.default_value().unwrap_or(1)),
            Self::Struct { members, .. } => members
                .iter()
                .map(|member| member.ty.location_count())
                .fold(0, u64::saturating_add),
            _ => 1,
        }
    }
}

/// As a shading language writes it: `float4`, `float4x3` for four columns of three, `Light[8]`.
impl fmt::Display for DataType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.innermost() {
            Self::Scalar(scalar) => write!(f, "{scalar}"),
            Self::Vector(scalar, length) => write!(f, "{scalar}{length}"),
            Self::Matrix {
                scalar,
                columns,
                rows,
                ..
            } => write!(f, "{scalar}{columns}x{rows}"),
            Self::Struct { name, .. } => f.write_str(if name.is_empty() { "struct" } else { name }),
            Self::Pointer(name) => write!(f, "{}*", if name.is_empty() { "void" } else { name }),
            Self::Image(Image {
                scalar,
                dim,
                arrayed,
                multisampled,
                format,
            }) => {
                let (samples, layers) = (
                    if *multisampled { "MS" } else { "" },
                    if *arrayed { "Array" } else { "" },
                );
                let texel = if *format == ImageFormat::Unknown {
                    scalar.map(|scalar| scalar.to_string())
                } else {
                    Some(format.to_string())
                };
                write!(
                    f,
                    "image{}{samples}{layers}<{}>",
                    dim.name().trim_start_matches("Dim"),
                    texel.unwrap_or_default()
                )
            }
            Self::Opaque(name) => f.write_str(name),
            Self::Array { .. } => Ok(()),
        }?;
        let mut ty = self;
        while let Self::Array {
            element, length, ..
        } = ty
        {
            write!(f, "[{length}]")?;
            ty = element;
        }
        Ok(())
    }
}

/// The stride of the matrices in a member, and whether they are row-major.
pub(super) type MatrixLayout = (Option<u32>, bool);

/// Converts each type of a module once.
pub(super) struct Converter<'a> {
    pub ir: &'a Ir,
    pub symbols: SymbolTable,
    /// Each converted type, with how many types it is made of when it is written out in full.
    pub known: FxHashMap<(Type, MatrixLayout), (Arc<DataType>, u64)>,
}

impl Converter<'_> {
    pub fn text(&self, name: Option<Name>) -> String {
        name.map(|name| String::from_utf8_lossy(&self.ir.bytes(name)).into_owned())
            .unwrap_or_default()
    }

    /// The length that a constant or a symbol gives.
    pub fn length(&self, attribute: Attribute) -> Length {
        let ir = self.ir;
        let first = |constant: Attribute| constant.bits(ir)?.first().copied();
        let symbol = attribute
            .get(ir)
            .and_then(|&SymbolRef(name)| ir.get::<SpecConstant>(self.symbols.get(name)?));
        let id = symbol
            .as_ref()
            .and_then(|constant| decorations::word(ir, constant, Decoration::SpecId));
        match (
            first(symbol.map_or(attribute, |constant| constant.default_value)),
            id,
        ) {
            (Some(default), Some(id)) => Length::Specialized { id, default },
            (Some(value), None) => Length::Fixed(value),
            (None, _) => Length::Computed,
        }
    }

    /// `ty`, and how many types it is made of.
    pub fn convert(
        &mut self,
        ty: Type,
        layout: MatrixLayout,
        depth: usize,
    ) -> (Arc<DataType>, u64) {
        if let Some(known) = self.known.get(&(ty, layout)) {
            return known.clone();
        }
        let mut weight = 1u64;
        let mut inner = |converter: &mut Self, ty, layout| {
            let (converted, more) = descend(depth, || converter.convert(ty, layout, depth + 1));
            weight = weight.saturating_add(more);
            converted
        };
        let ir = self.ir;
        let converted = if let Some(structure) = ty.get::<StructType>(ir) {
            let member = |member: &types::Member| {
                let layout = (
                    member.decorations.word(Decoration::MatrixStride),
                    member.decorations.has(Decoration::RowMajor),
                );
                Member {
                    name: self.text(member.name),
                    offset: member.offset.map(u64::from),
                    ty: inner(self, member.ty, layout),
                }
            };
            let members: Vec<_> = structure.members.iter().map(member).collect();
            let size = members.iter().try_fold(0, |size: u64, member| {
                Some(size.max(member.offset?.checked_add(member.ty.size()?)?))
            });
            DataType::Struct {
                name: self.text(structure.name),
                members,
                size,
            }
        } else if let Some(array) = ty.get::<ArrayType>(ir) {
            DataType::Array {
                element: inner(self, array.element, layout),
                length: self.length(array.length),
                stride: types::stride(ir, ty),
            }
        } else if let Some(array) = ty.get::<RuntimeArrayType>(ir) {
            DataType::Array {
                element: inner(self, array.element, layout),
                length: Length::Unbounded,
                stride: types::stride(ir, ty),
            }
        } else {
            self.leaf(ty, layout)
                .unwrap_or_else(|| DataType::Opaque(ty.display(ir)))
        };
        self.known
            .entry((ty, layout))
            .or_insert((Arc::new(converted), weight))
            .clone()
    }

    fn leaf(&self, ty: Type, (stride, row_major): MatrixLayout) -> Option<DataType> {
        let ir = self.ir;
        let ty = ty
            .get::<SampledImageType>(ir)
            .map_or(ty, |sampled| sampled.image);
        Some(if let Some(&VectorType { element, length }) = ty.get(ir) {
            DataType::Vector(Scalar::of(ir, element)?, length)
        } else if let Some(&MatrixType { columns, column }) = ty.get(ir) {
            DataType::Matrix {
                scalar: Scalar::of(ir, column.scalar(ir))?,
                columns,
                rows: column.vector_length(ir)?,
                stride,
                row_major,
            }
        } else if let Some(&ImageType {
            element,
            dim,
            arrayed,
            multisampled,
            format,
            ..
        }) = ty.get(ir)
        {
            DataType::Image(Image {
                scalar: Scalar::of(ir, element),
                dim,
                arrayed,
                multisampled,
                format,
            })
        } else if let Some(pointee) = types::pointee(ir, ty) {
            DataType::Pointer(
                self.text(
                    pointee
                        .get::<StructType>(ir)
                        .and_then(|structure| structure.name),
                ),
            )
        } else if let Some(other) = ty.get::<OtherType>(ir) {
            DataType::Opaque(
                other
                    .opcode
                    .info()
                    .name()
                    .trim_start_matches("OpType")
                    .to_owned(),
            )
        } else if ty.is::<SamplerType>(ir) {
            DataType::Opaque("sampler".to_owned())
        } else {
            DataType::Scalar(Scalar::of(ir, ty)?)
        })
    }
}
