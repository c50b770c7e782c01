//! Constants. Each is an attribute that knows its type.
//!
//! A number is a builtin `IntegerAttr` or `FloatAttr`, and a vector of numbers a `DenseAttr`. The
//! attributes here are the rest. [`composite`] picks the one spelling that a composite has.

use shale_ir::builtin::{DenseAttr, IntegerAttr, VectorType};
use shale_ir::{Attribute, Ir, Name, SmallVec, Type, Value};

use crate::ops::Constant;
use crate::types;

/// A constant array, matrix or struct, or a vector with a component that is no number.
#[derive(Attribute, Clone, Debug, PartialEq, Eq, Hash)]
#[attribute(
    name = "spirv.composite",
    format = "`<` $ty `,` $parts (`,` $is_replicated^)? `>`"
)]
pub struct CompositeAttr {
    /// The type of the whole.
    pub ty: Type,
    /// Its parts.
    pub parts: SmallVec<[Attribute; 4]>,
    /// Whether the one part stands for all, as in `OpConstantCompositeReplicateEXT`.
    pub is_replicated: bool,
}

/// `OpConstantNull` of a type.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "spirv.null")]
pub struct NullAttr(pub Type);

/// `OpUndef` of a type, where a constant is wanted.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "spirv.undef")]
pub struct UndefAttr(pub Type);

/// The extended instruction set of this name, as the first operand of `spirv.ExtInst`.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "spirv.import")]
pub struct ImportAttr(pub Name);

/// The type of `constant`, if it is one.
#[inline]
pub fn type_of(ir: &Ir, constant: Attribute) -> Option<Type> {
    (constant.ty(ir))
        .or_else(|| {
            constant
                .get::<CompositeAttr>(ir)
                .map(|composite| composite.ty)
        })
        .or_else(|| constant.get(ir).map(|&NullAttr(ty)| ty))
        .or_else(|| constant.get(ir).map(|&UndefAttr(ty)| ty))
}

/// The constant that `value` is, if a `spirv.Constant` defines it.
#[inline]
pub fn of(ir: &Ir, value: Value) -> Option<Attribute> {
    ir.defining_op::<Constant>(value)
        .map(|constant| constant.value)
}

/// The bits of `value`, if it is a constant integer or bool.
#[inline]
pub fn integer_of(ir: &Ir, value: Value) -> Option<u64> {
    let constant = of(ir, value)?;
    let is_null = || constant.is::<NullAttr>(ir) && ir.type_of(value).bit_width(ir).is_some();
    constant
        .get::<IntegerAttr>(ir)
        .map(|integer| integer.bits)
        .or_else(|| is_null().then_some(0))
}

/// The composite of type `ty` that has these `parts`.
pub fn composite(ir: &mut Ir, ty: Type, parts: &[Attribute]) -> Attribute {
    let dense = ty
        .get::<VectorType>(ir)
        .filter(|vector| vector.length as usize == parts.len());
    let number =
        |element, part: Attribute| (part.ty(ir)? == element).then_some(*part.bits(ir)?.first()?);
    match dense.and_then(|vector| {
        parts
            .iter()
            .map(|&part| number(vector.element, part))
            .collect()
    }) {
        Some(bits) => ir.intern(DenseAttr { ty, bits }),
        None => ir.intern(CompositeAttr {
            ty,
            parts: parts.into(),
            is_replicated: false,
        }),
    }
}

/// The scalar or vector of type `ty` whose components all have these `bits`.
pub fn splat(ir: &mut Ir, ty: Type, bits: u64) -> Attribute {
    let scalar = ir.number(ty.scalar(ir), bits);
    match ty.vector_length(ir) {
        Some(length) => composite(
            ir,
            ty,
            &SmallVec::<[_; 4]>::from_elem(scalar, length as usize),
        ),
        None => scalar,
    }
}

/// Zero of any type: a number or a dense vector if it can be, and otherwise null.
pub fn zero(ir: &mut Ir, ty: Type) -> Attribute {
    match ty.scalar(ir).bit_width(ir) {
        Some(_) => splat(ir, ty, 0),
        None => ir.intern(NullAttr(ty)),
    }
}

/// Part `index` of the composite `constant`, if it has such a part.
pub fn part(ir: &mut Ir, constant: Attribute, index: u32) -> Option<Attribute> {
    let ty = types::part(ir, type_of(ir, constant)?, index)?;
    if let Some(CompositeAttr { parts, .. }) = constant.get(ir) {
        return if let [all] = parts[..] {
            Some(all)
        } else {
            parts.get(index as usize).copied()
        };
    }
    Some(match constant.bits(ir) {
        Some(bits) => ir.number(ty, *bits.get(index as usize)?),
        None if constant.is::<NullAttr>(ir) => zero(ir, ty),
        None => ir.intern(UndefAttr(ty)),
    })
}
