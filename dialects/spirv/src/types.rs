//! SPIR-V's types, and questions about them.
//!
//! Scalars and vectors are builtin types: `i1` is a bool, `i32` an unsigned integer and `si32` a
//! signed one. Void is `none`, and a function without a result returns it.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashSet;
use shale_ir::builtin::{IntegerAttr, IntegerType, SymbolRef, TypeAttr, VectorType};
use shale_ir::{Attribute, Ir, Name, Parameter, Type, Value};

pub use crate::declarations::{FLOAT_ENCODINGS, declared};
use crate::decorations::{Decorated, Decorations};
use crate::grammar::{AccessQualifier, Decoration, Dim, ImageFormat, Opcode, Scope, StorageClass};
use crate::syntax::types as syntax;
use crate::{Arguments, constants};

/// `!spirv.ptr<f32, Function>`.
#[derive(Type, Clone, Debug, PartialEq, Eq, Hash)]
#[ty(name = "spirv.ptr", print = syntax::print_pointer, parse = syntax::parse_pointer)]
pub struct PointerType {
    /// What it points at.
    pub pointee: Type,
    /// What kind of memory that is in.
    pub storage: StorageClass,
    /// Its `ArrayStride`, for one.
    pub decorations: Decorations,
}

/// `!spirv.array<4 x f32, stride=16>`.
#[derive(Type, Clone, Debug, PartialEq, Eq, Hash)]
#[ty(name = "spirv.array", print = syntax::print_array, parse = syntax::parse_array)]
#[ty(verify = Self::verify)]
pub struct ArrayType {
    /// The type of each element.
    pub element: Type,
    /// An integer, or the symbol of a specialization constant.
    pub length: Attribute,
    /// Its `ArrayStride`, for one.
    pub decorations: Decorations,
}

impl ArrayType {
    /// The length, unless specialization decides it.
    pub fn fixed_length(&self, ir: &Ir) -> Option<u32> {
        self.length.get::<IntegerAttr>(ir)?.bits.try_into().ok()
    }

    /// Checks what a file may get wrong.
    pub fn verify(&self, ir: &Ir) -> Result<(), String> {
        let is_positive = self
            .length
            .get::<IntegerAttr>(ir)
            .is_some_and(|length| length.bits > 0);
        let is_length = is_positive || self.length.is::<SymbolRef>(ir);
        is_length.then_some(()).ok_or_else(|| {
            "needs a positive integer or a specialization constant as its length".into()
        })
    }
}

/// `!spirv.rtarray<f32, stride=4>`: an array as long as its buffer allows.
#[derive(Type, Clone, Debug, PartialEq, Eq, Hash)]
#[ty(name = "spirv.rtarray", print = syntax::print_runtime_array, parse = syntax::parse_runtime_array)]
pub struct RuntimeArrayType {
    /// The type of each element.
    pub element: Type,
    /// Its `ArrayStride`, for one.
    pub decorations: Decorations,
}

/// `!spirv.matrix<4 x vector<3xf32>>`.
#[derive(Type, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[ty(name = "spirv.matrix", print = syntax::print_matrix, parse = syntax::parse_matrix)]
#[ty(verify = Self::verify)]
pub struct MatrixType {
    /// How many columns it has.
    pub columns: u32,
    /// The vector type of each.
    pub column: Type,
}

impl MatrixType {
    /// Checks what a file may get wrong.
    pub fn verify(&self, ir: &Ir) -> Result<(), String> {
        let is_matrix = (2..=0xffff).contains(&self.columns) && self.column.is::<VectorType>(ir);
        is_matrix
            .then_some(())
            .ok_or_else(|| "needs two or more columns that are vectors".into())
    }
}

/// One member of a [`StructType`].
#[derive(Parameter, Clone, Debug, PartialEq, Eq, Hash)]
#[parameter(print = syntax::print_member, parse = syntax::parse_member)]
pub struct Member {
    /// Its debug name.
    pub name: Option<Name>,
    /// Its type.
    pub ty: Type,
    /// Its `Offset` in bytes.
    pub offset: Option<u32>,
    /// Its other decorations.
    pub decorations: Decorations,
}

impl Member {
    /// A member with no name and no decorations.
    pub fn new(ty: Type) -> Self {
        Self {
            name: None,
            ty,
            offset: None,
            decorations: Decorations::default(),
        }
    }
}

/// `!spirv.struct<Light, ("color": vector<3xf32> [0], "range": f32 [12]), Block>`.
///
/// Two structs are one type when all of their fields are equal.
#[derive(Type, Clone, Debug, Default)]
#[ty(name = "spirv.struct", print = syntax::print_struct, parse = syntax::parse_struct)]
#[ty(alias = syntax::struct_alias)]
pub struct StructType {
    /// Its debug name.
    pub name: Option<Name>,
    /// Its members.
    pub members: Vec<Member>,
    /// `Block`, for one.
    pub decorations: Decorations,
    /// Tells apart structs that are otherwise equal. It is 0 in nearly all.
    pub distinct: u32,
    /// Whether it contains a pointer to itself. Then `name` and `distinct` alone identify it, so that
    /// it can be interned before its members are known and [redefined](Ir::redefine) after.
    pub is_recursive: bool,
}

impl StructType {
    fn identity(&self) -> impl Eq + Hash {
        let body = (!self.is_recursive).then_some((&self.members, &self.decorations));
        (self.name, self.distinct, body)
    }
}

impl PartialEq for StructType {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for StructType {}

impl Hash for StructType {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

/// Whether an image holds depths. The variants are in the order of their encoding.
#[derive(Parameter, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Depth {
    /// It does not.
    #[keyword = "NoDepth"]
    No,
    /// It does.
    #[keyword = "IsDepth"]
    Yes,
    /// The type does not say.
    #[keyword = "DepthUnknown"]
    Unknown,
}

/// How an image is accessed. The variants are in the order of their encoding.
#[derive(Parameter, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sampling {
    /// Only known at run time.
    #[keyword = "SamplerUnknown"]
    Unknown,
    /// With a sampler, or by fetching.
    #[keyword = "NeedSampler"]
    Sampled,
    /// By reading and writing.
    #[keyword = "NoSampler"]
    Storage,
}

/// `!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>`.
#[derive(Type, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[ty(name = "spirv.image", print = syntax::print_image, parse = syntax::parse_image)]
#[ty(alias = |image, _| Some(format!("image_{}", image.dim.name().trim_start_matches("Dim"))))]
pub struct ImageType {
    /// The scalar type of a texel's components.
    pub element: Type,
    /// Its dimensionality.
    pub dim: Dim,
    /// Whether it holds depths.
    pub depth: Depth,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether a texel has several samples.
    pub multisampled: bool,
    /// How it is accessed.
    pub sampling: Sampling,
    /// The format of its texels.
    pub format: ImageFormat,
    /// What a kernel may do to it.
    pub access: Option<AccessQualifier>,
}

/// An image together with a sampler.
#[derive(Type, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[ty(name = "spirv.sampled_image", format = "`<` $image `>`")]
pub struct SampledImageType {
    /// An [`ImageType`].
    pub image: Type,
}

/// `!spirv.sampler`.
#[derive(Type, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[ty(name = "spirv.sampler", print = |_, _| {}, parse = |_| Ok(Self))]
pub struct SamplerType;

/// `!spirv.coopmatrix<8x8xf16, Subgroup, MatrixA>`. One whose sizes are not `i32` constants is an
/// [`OtherType`].
#[derive(Type, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[ty(name = "spirv.coopmatrix", print = syntax::print_cooperative, parse = syntax::parse_cooperative)]
pub struct CooperativeMatrixType {
    /// The type of each component.
    pub element: Type,
    /// The invocations that share it.
    pub scope: Scope,
    /// How many rows it has.
    pub rows: u32,
    /// How many columns it has.
    pub columns: u32,
    /// A `CooperativeMatrixUse`.
    pub usage: u32,
}

/// Any other type, as the instruction that declares it: `!spirv.type<KHR.TypeRayQuery>`.
#[derive(Type, Clone, Debug, PartialEq, Eq, Hash)]
#[ty(name = "spirv.type", print = syntax::print_other, parse = syntax::parse_other)]
pub struct OtherType {
    /// The instruction.
    pub opcode: Opcode,
    /// Its operands.
    pub arguments: Arguments,
    /// Its decorations.
    pub decorations: Decorations,
}

fn strided(stride: Option<u32>) -> Decorations {
    stride
        .iter()
        .map(|&bytes| Decorated::new(Decoration::ArrayStride, &[bytes]))
        .collect()
}

/// The integer type of `width` bits.
pub fn integer(ir: &mut Ir, width: u32, is_signed: bool) -> Type {
    ir.intern(if is_signed {
        IntegerType::signed(width)
    } else {
        IntegerType::signless(width)
    })
}

/// Whether `ty` is a signed integer or a vector of them.
pub fn is_signed(ir: &Ir, ty: Type) -> bool {
    ty.scalar(ir)
        .get::<IntegerType>(ir)
        .is_some_and(|ty| *ty == IntegerType::signed(ty.width))
}

/// `ty`, which is a scalar or a vector, with components of type `scalar` instead.
pub fn with_scalar(ir: &mut Ir, ty: Type, scalar: Type) -> Type {
    let length = ty.vector_length(ir);
    length.map_or(scalar, |length| {
        ir.intern(VectorType {
            length,
            element: scalar,
        })
    })
}

/// A pointer to a `pointee` in `storage`.
pub fn pointer(ir: &mut Ir, pointee: Type, storage: StorageClass) -> Type {
    ir.intern(PointerType {
        pointee,
        storage,
        decorations: Decorations::default(),
    })
}

/// An array of `length` elements that are `stride` bytes apart.
pub fn array(ir: &mut Ir, element: Type, length: u32, stride: Option<u32>) -> Type {
    let length = ir.integer(Type::I32, length.into());
    ir.intern(ArrayType {
        element,
        length,
        decorations: strided(stride),
    })
}

/// An array of any length, whose elements are `stride` bytes apart.
pub fn runtime_array(ir: &mut Ir, element: Type, stride: Option<u32>) -> Type {
    ir.intern(RuntimeArrayType {
        element,
        decorations: strided(stride),
    })
}

/// A struct with no names and no layout, such as some instructions return.
pub fn tuple(ir: &mut Ir, members: &[Type]) -> Type {
    let members = members.iter().copied().map(Member::new).collect();
    ir.intern(StructType {
        members,
        ..StructType::default()
    })
}

/// The type that `opcode`, such as `TypeRayQueryKHR`, declares with no operands.
pub fn opaque(ir: &mut Ir, opcode: Opcode) -> Type {
    ir.intern(OtherType {
        opcode,
        arguments: Arguments::default(),
        decorations: Decorations::default(),
    })
}

/// What `ty` points at, if it is a pointer.
#[inline]
pub fn pointee(ir: &Ir, ty: Type) -> Option<Type> {
    ty.get::<PointerType>(ir).map(|pointer| pointer.pointee)
}

/// The storage class of `ty`, if it is a pointer.
#[inline]
pub fn storage_class(ir: &Ir, ty: Type) -> Option<StorageClass> {
    ty.get::<PointerType>(ir).map(|pointer| pointer.storage)
}

/// The `ArrayStride` of an array or a pointer.
pub fn stride(ir: &Ir, ty: Type) -> Option<u32> {
    let decorations = (ty.get::<ArrayType>(ir).map(|array| &array.decorations))
        .or_else(|| {
            ty.get::<RuntimeArrayType>(ir)
                .map(|array| &array.decorations)
        })
        .or_else(|| {
            ty.get::<PointerType>(ir)
                .map(|pointer| &pointer.decorations)
        });
    decorations?.word(Decoration::ArrayStride)
}

/// The type of every part of a composite that is not a struct.
pub fn element(ir: &Ir, ty: Type) -> Option<Type> {
    (ty.get::<VectorType>(ir).map(|vector| vector.element))
        .or_else(|| ty.get::<ArrayType>(ir).map(|array| array.element))
        .or_else(|| ty.get::<RuntimeArrayType>(ir).map(|array| array.element))
        .or_else(|| ty.get::<MatrixType>(ir).map(|matrix| matrix.column))
        .or_else(|| {
            ty.get::<CooperativeMatrixType>(ir)
                .map(|matrix| matrix.element)
        })
        .or_else(|| {
            ty.get::<OtherType>(ir)?
                .arguments
                .first()?
                .id()?
                .get(ir)
                .map(|&TypeAttr(ty)| ty)
        })
}

/// The type of each member of a struct, or the one type of the parts of another composite.
pub fn part_types(ir: &Ir, ty: Type) -> impl Iterator<Item = Type> {
    let structure = ty.get::<StructType>(ir);
    let members = structure.map_or(&[][..], |structure| &structure.members);
    members
        .iter()
        .map(|member| member.ty)
        .chain(element(ir, ty))
}

/// How many parts the composite `ty` has, if that is known before specialization.
pub fn part_count(ir: &Ir, ty: Type) -> Option<u32> {
    (ty.vector_length(ir))
        .or_else(|| {
            ty.get::<StructType>(ir)
                .map(|structure| structure.members.len() as u32)
        })
        .or_else(|| ty.get::<MatrixType>(ir).map(|matrix| matrix.columns))
        .or_else(|| ty.get::<ArrayType>(ir)?.fixed_length(ir))
}

/// The type of part `index` of the composite `ty`, if it has such a part.
pub fn part(ir: &Ir, ty: Type, index: u32) -> Option<Type> {
    match ty.get::<StructType>(ir) {
        Some(structure) => structure
            .members
            .get(index as usize)
            .map(|member| member.ty),
        None if part_count(ir, ty).is_some_and(|count| index >= count) => None,
        None => element(ir, ty),
    }
}

/// Whether two types differ only in layout and names.
pub fn are_alike(ir: &Ir, one: Type, other: Type) -> bool {
    let (mut pending, mut seen) = (vec![(one, other)], FxHashSet::default());
    while let Some((one, other)) = pending.pop() {
        if one == other || !seen.insert((one, other)) {
            continue;
        }
        let count = part_count(ir, one);
        if count.is_none()
            || count != part_count(ir, other)
            || one.info(ir).name != other.info(ir).name
        {
            return false;
        }
        pending.extend(part_types(ir, one).zip(part_types(ir, other)));
    }
    true
}

/// The type that `indices` lead to in `ty`.
pub fn part_at(ir: &Ir, ty: Type, indices: &[u32]) -> Option<Type> {
    indices
        .iter()
        .try_fold(ty, |ty, &index| part(ir, ty, index))
}

/// The type that the `indices` of an access chain lead to in `ty`. Those into structs are constants.
pub fn part_by_values(ir: &Ir, ty: Type, indices: &[Value]) -> Option<Type> {
    indices
        .iter()
        .try_fold(ty, |ty, &index| match ty.is::<StructType>(ir) {
            true => part(ir, ty, constants::integer_of(ir, index)?.try_into().ok()?),
            false => element(ir, ty),
        })
}

/// Whether the struct `ty` is one of its own parts, which would make it endless.
pub fn holds_itself(ir: &Ir, ty: Type) -> bool {
    let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
    while let Some(whole) = pending.pop() {
        let members = whole
            .get::<StructType>(ir)
            .into_iter()
            .flat_map(|whole| &whole.members);
        pending.extend(
            members
                .map(|member| member.ty)
                .chain(element(ir, whole))
                .filter(|&part| seen.insert(part)),
        );
    }
    seen.contains(&ty)
}
