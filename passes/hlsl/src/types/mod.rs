//! What HLSL's types become.
//!
//! A type has one form as a value, and another for each way that it is [laid out](layout) in a
//! buffer. [`stored`] builds the latter and converts between the two.

pub mod layout;
pub mod resources;
pub mod slots;
pub mod stored;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use shale_hlsl::{
    ArrayType, BufferPointerType, Field, Numeric, RefType, ResourceType, SpirvType, StructType,
};
use shale_hlsl::{Scalar, innermost_element};
use shale_ir::{Diagnostic, Ir, Result, Type};
use shale_spirv::decorations::Decorations;
use shale_spirv::grammar::{Decoration, StorageClass};
use shale_spirv::types as spirv;

use self::layout::{Layout, Layouts, Rule};
use self::slots::Slots;
use crate::context::Context;
use crate::module::inline_decorations;

/// What is known of the types that have been lowered.
#[derive(Default)]
pub struct Types {
    pub layouts: Layouts,
    values: FxHashMap<Type, Type>,
    stored: FxHashMap<(Type, Layout, bool), Type>,
    records: FxHashMap<Type, Rc<Record>>,
    weights: FxHashMap<Type, u32>,
}

/// The fields of a struct and their slots, which can be held while the IR changes.
pub struct Record {
    pub fields: Vec<Field>,
    pub slots: Slots,
}

impl Record {
    /// Refuses a struct that has more members than SPIR-V allows.
    fn check_size(&self) -> Result<()> {
        let message =
            || format!("a struct or a buffer has more members than the limit of {MEMBER_LIMIT}");
        if self.leaders().len() <= MEMBER_LIMIT {
            Ok(())
        } else {
            Err(Diagnostic::error(message()))
        }
    }

    /// The first field of each member of the SPIR-V struct.
    pub fn leaders(&self) -> Vec<&Field> {
        self.slots.leaders(&self.fields)
    }
}

/// The fields of `ty`, if it is a struct.
pub fn record(cx: &mut Context, ty: Type) -> Option<Rc<Record>> {
    let ir: &Ir = &cx.emitter;
    let fields = &ty.get::<StructType>(ir)?.fields;
    let new = || {
        Rc::new(Record {
            fields: fields.clone(),
            slots: Slots::new(ir, fields),
        })
    };
    Some(cx.types.records.entry(ty).or_insert_with(new).clone())
}

/// The element type and the length of `ty`, if it is a patch or an array that has a length.
pub fn sequence(ir: &Ir, ty: Type) -> Option<(Type, u32)> {
    match ty.get::<ArrayType>(ir) {
        Some(array) => Some((array.element, array.length?)),
        None => ty
            .get::<ResourceType>(ir)
            .filter(|patch| patch.is_patch())
            .and_then(|patch| Some((patch.element?, patch.count))),
    }
}

/// The length of each dimension of `ty`, the outermost first. It has none unless it is an array.
pub fn dimensions(ir: &Ir, ty: Type) -> impl Iterator<Item = Option<u32>> {
    std::iter::successors(ty.get::<ArrayType>(ir), |array| array.element.get(ir))
        .map(|array| array.length)
}

/// How many elements `ty` has in all its dimensions together, unless one has no length.
pub fn element_count(ir: &Ir, ty: Type) -> Option<u32> {
    dimensions(ir, ty).try_fold(1, |count: u32, length| Some(count.saturating_mul(length?)))
}

/// How many parts a value may have, at all depths together, that is built or taken apart one by one.
const WEIGHT_LIMIT: u32 = 1 << 18;

/// How many members a struct may have (SPIR-V, "Universal Limits").
const MEMBER_LIMIT: usize = 16_383;

/// Refuses to go through each part of a `ty`, if it has too many.
pub fn check_weight(cx: &mut Context, ty: Type) -> Result<()> {
    if ty.is::<Numeric>(cx) || weight(&cx.emitter, &mut cx.types.weights, ty) <= WEIGHT_LIMIT {
        return Ok(());
    }
    let name = shale_hlsl::spell(cx, ty);
    Err(Diagnostic::error(format!(
        "a '{name}' is handled part by part here, and has more parts than the limit of {WEIGHT_LIMIT}"
    )))
}

fn weight(ir: &Ir, known: &mut FxHashMap<Type, u32>, ty: Type) -> u32 {
    if let Some(&weight) = known.get(&ty) {
        return weight;
    }
    let parts = match (sequence(ir, ty), ty.get::<StructType>(ir)) {
        (Some((element, length)), _) => weight(ir, known, element).saturating_mul(length),
        (_, Some(record)) => record.fields.iter().fold(0, |sum: u32, field| {
            sum.saturating_add(weight(ir, known, field.ty))
        }),
        _ => 0,
    };
    *known.entry(ty).or_insert(parts.saturating_add(1))
}

/// Whether `ty` or any type that it is made of passes `test`.
pub fn contains(ir: &Ir, ty: Type, test: &impl Fn(Type) -> bool) -> bool {
    let (mut pending, mut seen) = (vec![ty], rustc_hash::FxHashSet::default());
    while let Some(ty) = pending.pop() {
        let ty = innermost_element(ir, ty);
        match ty.get::<StructType>(ir) {
            Some(record) if seen.insert(ty) => {
                pending.extend(record.fields.iter().map(|field| field.ty))
            }
            None if test(ty) => return true,
            _ => {}
        }
    }
    false
}

/// Whether `ty` is made of numbers alone.
pub fn is_plain_data(ir: &Ir, ty: Type) -> bool {
    ty.is::<Numeric>(ir) || !contains(ir, ty, &|part| Numeric::of(ir, part).is_none())
}

/// Whether the components of `ty`, or those of its texels, may be computed with fewer bits.
pub fn is_relaxed(ir: &Ir, ty: Type) -> bool {
    let ty = innermost_element(ir, ty);
    let texel = ty
        .get::<ResourceType>(ir)
        .filter(|resource| resource.is_image())
        .and_then(|image| image.element);
    Numeric::of(ir, texel.unwrap_or(ty))
        .is_some_and(|numeric| numeric.scalar.is_minimum_precision())
}

/// The SPIR-V type of values of type `ty`.
pub fn of_value(cx: &mut Context, ty: Type) -> Result<Type> {
    if let Some(&known) = cx.types.values.get(&ty) {
        return Ok(known);
    }
    let lowered = lower(cx, ty)?;
    cx.types.values.insert(ty, lowered);
    Ok(lowered)
}

fn lower(cx: &mut Context, ty: Type) -> Result<Type> {
    if let Some(numeric) = Numeric::of(cx, ty) {
        Ok(cx.numeric_type(numeric))
    } else if let Some(&RefType { pointee }) = ty.get(cx) {
        let pointee = cx.ty(pointee)?;
        Ok(spirv::pointer(cx, pointee, StorageClass::Function))
    } else if let Some((element, length)) = sequence(cx, ty) {
        let element = cx.ty(element)?;
        Ok(spirv::array(cx, element, length.max(1), None))
    } else if ty.is::<ArrayType>(cx) {
        // An array without a length cannot be copied, so its value is its address.
        let (pointee, storage) = resources::descriptor(cx, ty, None)?;
        Ok(spirv::pointer(cx, pointee, storage))
    } else if let Some(record) = record(cx, ty) {
        record.check_size()?;
        let leaders = record.leaders().into_iter();
        let members = leaders
            .map(|field| cx.ty(field.ty).and_then(|ty| member(cx, field, ty)))
            .collect::<Result<_>>()?;
        let name = ty.get::<StructType>(cx).map(|record| record.name);
        Ok(cx.intern(spirv::StructType {
            name,
            members,
            ..spirv::StructType::default()
        }))
    } else if let Some(&resource) = ty.get::<ResourceType>(cx) {
        resources::handle(cx, resource)
    } else if let Some(&pointer) = ty.get::<BufferPointerType>(cx) {
        device_address(cx, pointer)
    } else if let Some(inline) = ty.get::<SpirvType>(cx).cloned() {
        crate::intrinsics::inline_type(cx, &inline)
    } else {
        Ok(Type::NONE)
    }
}

/// The member that holds `field` as a `ty`, without its layout.
fn member(cx: &mut Context, field: &Field, ty: Type) -> Result<spirv::Member> {
    let mut decorations = Decorations(inline_decorations(cx, &field.annotations)?);
    cx.module
        .require_all(&mut cx.emitter, &field.annotations.requirements)?;
    if is_relaxed(cx, field.ty) {
        decorations.push(Decoration::RelaxedPrecision, &[]);
    }
    Ok(spirv::Member {
        name: (!field.base).then_some(field.name),
        ty,
        offset: None,
        decorations,
    })
}

/// How what a device address points to is laid out.
pub fn device_layout(cx: &Context) -> Layout {
    Layout {
        rule: Rule::of_storage(cx.target.options.layout),
        row_major: cx.target.row_major,
    }
}

/// The SPIR-V type of a `ty` that a device address points to.
pub fn at_address(cx: &mut Context, ty: Type) -> Result<Type> {
    let layout = device_layout(cx);
    match cx.types.layouts.fault(&cx.emitter, ty, layout.rule)? {
        Some(fault) => Err(Diagnostic::error(fault)),
        None => stored::of(cx, ty, layout),
    }
}

fn device_address(cx: &mut Context, pointer: BufferPointerType) -> Result<Type> {
    cx.module.require_addresses();
    let pointee = match pointer.pointee {
        Some(pointee) => at_address(cx, pointee)?,
        None => cx.vector_type(Scalar::UInt, 1),
    };
    Ok(spirv::pointer(
        cx,
        pointee,
        StorageClass::PhysicalStorageBuffer,
    ))
}
