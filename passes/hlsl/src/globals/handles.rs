//! From a descriptor to the handle that stands for it in code, and from a handle to its buffer.

use shale_hlsl::{ArrayType, Element, Intrinsic, ResourceKind, ResourceType};
use shale_ir::builtin::UnrealizedConversionCast;
use shale_ir::{Diagnostic, Result, Type, Value, Values};
use shale_spirv::{Opcode, build, types as spirv};

use super::descriptors::{ResourceId, counter};
use crate::context::Context;
use crate::expressions::part_count;
use crate::places::{self, Index, Indices, Kind};
use crate::target::uses_counter;
use crate::types;

/// What becomes of a handle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// Only its contents are accessed, right here. It may keep the type that its variable gives it.
    Contents,
    /// It may be copied, so it must have the type that all such handles have.
    Any,
}

impl Use {
    /// What becomes of the old value `handle`.
    pub fn of(cx: &Context, handle: Value) -> Self {
        let is_access = |user| {
            cx.is::<Element>(user)
                || Intrinsic::of(cx, user)
                    .is_some_and(|method| !uses_counter(method) && method != Intrinsic::Select)
        };
        if cx.users(handle).all(is_access) {
            Self::Contents
        } else {
            Self::Any
        }
    }
}

/// The handle, of the HLSL type `ty`, of the element `indices` of `id`.
pub fn load(
    cx: &mut Context,
    id: ResourceId,
    indices: &Indices,
    ty: Type,
    usage: Use,
) -> Result<Value> {
    let wanted = cx.ty(ty)?;
    let Some(variable) = cx.globals.descriptors.get(id).variable else {
        return Ok(cx.undefined(wanted));
    };
    if let Some((element, length)) = types::sequence(cx, ty)
        && spirv::pointee(cx, variable.pointer) != Some(wanted)
    {
        let element = |index| {
            load(
                cx,
                id,
                &indices
                    .iter()
                    .copied()
                    .chain([Index::Constant(index)])
                    .collect(),
                element,
                Use::Any,
            )
        };
        let elements = (0..part_count(length)? as u32)
            .map(element)
            .collect::<Result<Values>>()?;
        return Ok(cx.construct(wanted, &elements));
    }
    let step = position(cx, cx.globals.descriptors.get(id).ty, indices);
    let reach = |cx: &mut Context, variable| {
        let address = cx.address(variable);
        build::access_chain(cx, address, step.as_slice())
    };
    let pointer = reach(cx, variable);
    let Some(&resource) = ty.get::<ResourceType>(cx) else {
        return Ok(if cx.type_of(pointer) == wanted {
            pointer
        } else {
            build::load(cx, pointer)
        });
    };
    let handle = handle_at(cx, pointer, resource);
    if usage == Use::Contents || cx.type_of(handle) == wanted {
        Ok(handle)
    } else if resource.has_counter() {
        let counter = counter(cx, id);
        let counter = reach(cx, counter);
        Ok(cx.construct(wanted, &[handle, counter]))
    } else if resource.is_buffer() {
        Err(Diagnostic::error(
            "a push constant or a shader record cannot be copied as a 'ConstantBuffer'; copy its contents",
        ))
    } else {
        // Only `vk::image_format` differs. Once the copies are gone, so is the cast.
        Ok(UnrealizedConversionCast::build(cx, &[handle], &[wanted]).outputs[0])
    }
}

/// Where the element `indices` of the array `ty` lies once its dimensions are one.
fn position(cx: &mut Context, ty: Type, indices: &[Index]) -> Option<Value> {
    let lengths: Vec<_> = types::dimensions(cx, ty).skip(1).flatten().collect();
    let (&first, inner) = indices.split_first()?;
    let position = inner
        .iter()
        .zip(lengths)
        .fold(first, |outer, (&index, length)| match (outer, index) {
            (Index::Constant(outer), Index::Constant(index)) => {
                Index::Constant(outer.wrapping_mul(length).wrapping_add(index))
            }
            _ => {
                let [outer, length, index] = [outer.value(cx), cx.uint(length), index.value(cx)];
                let start = cx.emit(Opcode::IMul, Type::I32, &[outer, length]);
                Index::Dynamic(cx.emit(Opcode::IAdd, Type::I32, &[start, index]))
            }
        });
    Some(position.value(cx))
}

/// The handle of the one `resource` whose descriptor `pointer` points to, without its counter.
fn handle_at(cx: &mut Context, pointer: Value, resource: ResourceType) -> Value {
    if resource.is_buffer() {
        return pointer;
    }
    let handle = build::load(cx, pointer);
    match cx.type_of(handle).get(cx) {
        Some(&spirv::SampledImageType { image }) if resource.kind == ResourceKind::Texture => {
            cx.emit(Opcode::Image, image, &[handle])
        }
        _ => handle,
    }
}

/// Whether `ty` is an array without a length, whose value is its address.
pub fn is_unsized(cx: &Context, ty: Type) -> bool {
    ty.get::<ArrayType>(cx)
        .is_some_and(|array| array.length.is_none())
}

/// The address of the global array that the old value `array` was read from, to pass it as an array
/// without a length.
pub fn address_of_array(cx: &mut Context, array: Value) -> Result<Value> {
    let place = cx
        .defining_op::<shale_hlsl::Load>(array)
        .map(|load| places::of(cx, load.place));
    let variable = match place.map(|place| place.kind) {
        Some(Kind::Descriptor { resource, indices }) if indices.is_empty() => {
            cx.globals.descriptors.get(resource).variable
        }
        _ => None,
    };
    let variable = variable.ok_or_else(|| {
        Diagnostic::error(
            "only a global array of resources can be passed as an array without a length",
        )
    })?;
    Ok(cx.address(variable))
}

/// The handle, of the HLSL type `ty`, of an element of the array without a length at `array`.
pub fn element_of_unsized(cx: &mut Context, array: Value, index: Index, ty: Type) -> Result<Value> {
    let resource = ty
        .get::<ResourceType>(cx)
        .copied()
        .ok_or_else(|| cx.expected("a resource", ty))?;
    let index = index.value(cx);
    let pointer = build::access_chain(cx, array, &[index]);
    let (handle, wanted) = (handle_at(cx, pointer, resource), cx.ty(ty)?);
    if cx.type_of(handle) == wanted {
        return Ok(handle);
    }
    Err(Diagnostic::error(
        "an array of buffers without a length cannot be passed in a shader that uses counters",
    ))
}

/// The pointer to the block of the buffer that `handle` stands for.
pub fn buffer_pointer(cx: &mut Context, handle: Value) -> Value {
    if cx.type_of(handle).is::<spirv::PointerType>(cx) {
        handle
    } else {
        cx.extract(handle, 0)
    }
}

/// The pointer to the block that holds the counter of the buffer that `handle` stands for.
pub fn counter_pointer(cx: &mut Context, handle: Value) -> Value {
    cx.extract(handle, 1)
}
