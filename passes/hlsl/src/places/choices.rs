//! A run-time index into handles that no array in memory can hold.
//!
//! It becomes `OpSelect`s among the elements, which legalization turns into branches.

use shale_hlsl::{ArrayType, ResourceKind, ResourceType};
use shale_ir::{Result, Type, Value, Values};
use shale_spirv::{Opcode, types as spirv};

use super::{Kind, Place};
use crate::context::Context;
use crate::types;

/// The most handles that a run-time index may choose among by branching.
const MOST_CHOICES: u32 = 1024;

/// Whether `array` holds handles that are not the elements of one descriptor array.
pub fn applies(cx: &Context, array: &Place) -> bool {
    let is_pointer = |ty: Type| {
        ty.get::<ResourceType>(cx)
            .is_some_and(|object| object.is_buffer() || object.kind == ResourceKind::RayQuery)
    };
    let is_short = array
        .ty
        .get::<ArrayType>(cx)
        .is_some_and(|array| matches!(array.length, Some(1..=MOST_CHOICES)));
    let mut outermost = array;
    while let Kind::Part { whole, .. } = &outermost.kind {
        outermost = whole;
    }
    is_short
        && (matches!(outermost.kind, Kind::Group(_)) && !types::is_plain_data(cx, array.ty)
            || types::contains(cx, array.ty, &is_pointer))
}

/// The elements of `array`, and `index` as 32 bits.
fn spread(cx: &mut Context, array: &Place, index: Value) -> Result<(Values, Value)> {
    let whole = super::load(cx, array)?;
    let count = spirv::part_count(cx, cx.type_of(whole)).unwrap_or(1);
    let elements = (0..count)
        .map(|position| cx.extract(whole, position))
        .collect();
    let is_word = cx.type_of(index).bit_width(cx) == Some(32);
    Ok((
        elements,
        if is_word {
            index
        } else {
            cx.emit(Opcode::UConvert, Type::I32, &[index])
        },
    ))
}

/// Element `index` of `array`.
pub fn load(cx: &mut Context, array: &Place, index: Value) -> Result<Value> {
    let (mut elements, index) = spread(cx, array, index)?;
    // As in Direct3D, what lies past the last descriptor reads as zero.
    if let (Kind::Group(_), Some(&first)) = (&array.kind, elements.first()) {
        let ty = cx.type_of(first);
        elements.push(cx.zero(ty));
    }
    Ok(choose(cx, &elements, 0, index))
}

/// Makes `value` element `index` of `array`.
pub fn store(cx: &mut Context, array: &Place, index: Value, value: Value) -> Result<()> {
    let (mut elements, index) = spread(cx, array, index)?;
    for (element, position) in elements.iter_mut().zip(0..) {
        let (position, ty) = (cx.uint(position), cx.type_of(value));
        let is_it = cx.emit(Opcode::IEqual, Type::I1, &[index, position]);
        *element = cx.emit(Opcode::Select, ty, &[is_it, value, *element]);
    }
    let ty = cx.ty(array.ty)?;
    let whole = cx.construct(ty, &elements);
    super::store(cx, array, whole)
}

/// The one of `parts` that `index` picks, where `first` is the number of the first.
fn choose(cx: &mut Context, parts: &[Value], first: u32, index: Value) -> Value {
    let (low, high) = parts.split_at(parts.len() / 2);
    if low.is_empty() {
        return high[0];
    }
    let middle = first + low.len() as u32;
    let (bound, low, high) = (
        cx.uint(middle),
        choose(cx, low, first, index),
        choose(cx, high, middle, index),
    );
    let (is_low, ty) = (
        cx.emit(Opcode::ULessThan, Type::I1, &[index, bound]),
        cx.type_of(low),
    );
    cx.emit(Opcode::Select, ty, &[is_low, low, high])
}
