//! The size of a constant buffer, and the layout of its fields.

use std::ops::Range;

use shale_dxil::model::{FieldAnnotation, Resource};
use shale_dxil::{ArrayType, Shape, StructType};
use shale_ir::Type;

use super::label;
use crate::Context;
use crate::Rule::{self, *};

const LARGEST: u64 = 65536;
const ROW: u64 = 16;

pub(super) fn check<'a>(cx: &mut Context<'a>, buffer: &'a Resource) {
    let name = label(cx, buffer);
    if !cx.require_of(
        buffer.ty.is::<StructType>(cx.ir),
        SmCBufferTemplateTypeMustBeStruct,
        &name,
    ) || !cx.require_of(
        u64::from(buffer.properties.detail) <= LARGEST,
        SmCBufferSize,
        &name,
    ) {
        return;
    }
    if let Err((rule, offset)) = check_struct(cx, buffer.ty) {
        cx.report(rule, format_args!("{name}, at offset {offset}"));
    }
}

/// The bytes of a field of the type `ty`, which is no array.
fn element_size(cx: &Context, ty: Type, field: &FieldAnnotation) -> u64 {
    let scalar = match field.component.map_or(32, |component| component.width()) {
        16 if cx.has_minimum_precision() => 4,
        bits => u64::from(bits / 8),
    };
    match (field.matrix, cx.program.annotations.get(&ty)) {
        (Some([rows, columns, order]), _) => {
            const COLUMN_MAJOR: u32 = 2;
            let (vectors, length) = if order == COLUMN_MAJOR {
                (columns, rows)
            } else {
                (rows, columns)
            };
            strided(vectors.into(), u64::from(length) * scalar)
        }
        (None, Some(annotation)) => annotation.size.into(),
        // A struct without an annotation is a resource, which takes no room.
        (None, None) if ty.is::<StructType>(cx.ir) => 0,
        (None, None) => u64::from(ty.vector_length(cx.ir).unwrap_or(1)) * scalar,
    }
}

/// The bytes of `count` items that each start a row.
fn strided(count: u64, size: u64) -> u64 {
    count.checked_sub(1).map_or(0, |whole| {
        whole
            .saturating_mul(size.next_multiple_of(ROW))
            .saturating_add(size)
    })
}

/// The first fault among the fields of `ty` and of the structs in it, and its offset there.
fn check_struct(cx: &Context, ty: Type) -> Result<(), (Rule, u64)> {
    let (ir, mut taken) = (cx.ir, Vec::<Range<u64>>::new());
    let (Some(annotation), Some(body)) =
        (cx.program.annotations.get(&ty), ty.get::<StructType>(ir))
    else {
        return Ok(());
    };
    for (&member, field) in body.members.iter().zip(&annotation.fields) {
        let (element, start) = (Shape::innermost(ir, member), u64::from(field.offset));
        let arrays =
            std::iter::successors(member.get::<ArrayType>(ir), |array| array.element.get(ir));
        let size = element_size(cx, element, field);
        // A matrix that has been lowered to an array of vectors counts as one matrix.
        let lengths: Vec<_> = arrays.map(|array| array.length).collect();
        let is_lowered = field.matrix.is_some() && !element.is::<StructType>(ir);
        let lengths = &lengths[..lengths.len().saturating_sub(is_lowered.into())];
        let end = start.saturating_add(strided(
            lengths
                .iter()
                .fold(1, |count, &length| length.saturating_mul(count)),
            size,
        ));
        if size > 0 && !lengths.is_empty() && start % ROW != 0 {
            return Err((SmCBufferArrayOffsetAlignment, start));
        }
        if size > 0 && end > annotation.size.into() {
            return Err((SmCBufferElementOverflow, start));
        }
        taken.extend(Some(start..end).filter(|range| !range.is_empty()));
        check_struct(cx, element)?;
    }
    taken.sort_by_key(|range| range.start);
    taken
        .array_windows()
        .find(|[first, second]| first.end > second.start)
        .map_or(Ok(()), |[_, second]| {
            Err((SmCBufferOffsetOverlap, second.start))
        })
}
