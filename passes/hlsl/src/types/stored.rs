//! The form that a type has in a buffer, and conversions to it and from it.
//!
//! It differs from the form of a value by its offsets and strides, and in three more ways. A `bool`
//! is a `uint`. A matrix that SPIR-V cannot describe is an array of its rows or of its columns.
//! And so is a matrix in whose last register another member lies, since Vulkan counts that whole
//! register as the matrix's.

use shale_hlsl::{EnumType, Field, Numeric, Scalar, Shape, StructType, innermost_element};
use shale_ir::{Ir, Name, Result, SmallVec, Type, Value, Values};
use shale_spirv::decorations::Decorations;
use shale_spirv::grammar::Decoration;
use shale_spirv::{build, types as spirv};

use super::layout::{Layout, Rule};
use super::{record, sequence};
use crate::context::Context;
use crate::emitter::rows_of;

/// The SPIR-V type of a `ty` in a buffer.
pub fn of(cx: &mut Context, ty: Type, layout: Layout) -> Result<Type> {
    with_tail(cx, ty, layout, false)
}

/// `shared_tail` says whether something else lies in the last register of the value.
fn with_tail(cx: &mut Context, ty: Type, layout: Layout, shared_tail: bool) -> Result<Type> {
    if let Some(&known) = cx.types.stored.get(&(ty, layout, shared_tail)) {
        return Ok(known);
    }
    let stride = cx.types.layouts.extent(&cx.emitter, ty, layout)?.stride;
    let stored = if let Some(numeric) = external(cx, ty) {
        let is_matrix =
            |length| numeric.scalar.is_float() && length > 1 && !(shared_tail && layout.row_major);
        match layout
            .lines(numeric.shape)
            .filter(|&(_, length)| !is_matrix(length))
        {
            Some((count, length)) => {
                let line = cx.vector_type(numeric.scalar, length);
                spirv::array(cx, line, count, Some(stride))
            }
            None => cx.numeric_type(numeric),
        }
    } else if let Some((element, length)) = sequence(cx, ty) {
        let element = with_tail(cx, element, layout, shared_tail)?;
        spirv::array(cx, element, length.max(1), Some(stride))
    } else if let Some(&StructType { name, .. }) = ty.get(cx) {
        let members = members(cx, ty, layout.rule, shared_tail)?;
        structure(cx, name, members, None)
    } else if let Some(array) = ty.get::<shale_hlsl::ArrayType>(cx).copied() {
        let element = of(cx, array.element, layout)?;
        spirv::runtime_array(cx, element, Some(stride))
    } else {
        cx.ty(ty)?
    };
    cx.types.stored.insert((ty, layout, shared_tail), stored);
    Ok(stored)
}

/// A struct of `members`, which is a block if it has a `decoration`.
pub fn structure(
    ir: &mut Ir,
    name: Name,
    members: Vec<spirv::Member>,
    decoration: Option<Decoration>,
) -> Type {
    let mut decorations = Decorations::default();
    decoration
        .into_iter()
        .for_each(|decoration| decorations.push(decoration, &[]));
    ir.intern(spirv::StructType {
        name: Some(name),
        members,
        decorations,
        ..spirv::StructType::default()
    })
}

/// The members of the struct `ty` in a buffer.
pub fn members(
    cx: &mut Context,
    ty: Type,
    rule: Rule,
    shared_tail: bool,
) -> Result<Vec<spirv::Member>> {
    let record = record(cx, ty).ok_or_else(|| cx.expected("a struct", ty))?;
    record.check_size()?;
    let placed = cx.types.layouts.of_struct(&cx.emitter, ty, rule)?;
    let mut ascending = placed.offsets.clone();
    ascending.sort_unstable();
    let place = |(field, &offset): (&Field, &u32)| {
        let layout = Layout {
            rule,
            row_major: field.annotations.row_major,
        };
        let end = offset + cx.types.layouts.extent(&cx.emitter, field.ty, layout)?.size;
        let next = ascending.get(ascending.partition_point(|&other| other <= offset));
        let shared_tail = rule == Rule::Registers
            && next.map_or(shared_tail, |&next| next < end.next_multiple_of(16));
        let stored = with_tail(cx, field.ty, layout, shared_tail)?;
        let mut member = super::member(cx, field, stored)?;
        member.offset = Some(offset);
        describe_matrix(cx, &mut member, field.ty, layout)?;
        Ok(member)
    };
    record
        .leaders()
        .into_iter()
        .zip(&placed.offsets)
        .map(place)
        .collect()
}

/// Says how the matrices of `member`, which holds a `ty`, are laid out.
pub fn describe_matrix(
    cx: &mut Context,
    member: &mut spirv::Member,
    ty: Type,
    layout: Layout,
) -> Result<()> {
    let parts = std::iter::successors(Some(member.ty), |&ty| spirv::element(cx, ty));
    if parts.into_iter().any(|ty| ty.is::<spirv::MatrixType>(cx)) {
        let matrix = innermost_element(cx, ty);
        let stride = cx.types.layouts.extent(&cx.emitter, matrix, layout)?.stride;
        member.decorations.push(Decoration::MatrixStride, &[stride]);
        // HLSL's rows are SPIR-V's columns.
        member.decorations.push(
            if layout.row_major {
                Decoration::ColMajor
            } else {
                Decoration::RowMajor
            },
            &[],
        );
    }
    Ok(())
}

/// `numeric` with `uint` in place of `bool`, as it is outside the shader.
pub fn without_bools(numeric: Numeric) -> Numeric {
    if numeric.scalar == Scalar::Bool {
        numeric.with_scalar(Scalar::UInt)
    } else {
        numeric
    }
}

/// What `ty` is outside the shader, if it is a number. As in DXC, an enumeration of `uint` is signed.
pub fn external(ir: &Ir, ty: Type) -> Option<Numeric> {
    let numeric = Numeric::of(ir, ty)?;
    Some(match numeric.scalar {
        Scalar::UInt if ty.is::<EnumType>(ir) => numeric.with_scalar(Scalar::Int),
        _ => without_bools(numeric),
    })
}

/// Whether a `numeric` is stored as an array of its columns.
pub fn is_transposed(numeric: Numeric, layout: Layout) -> bool {
    !layout.row_major && !numeric.scalar.is_float() && rows_of(numeric.shape).0.is_some()
}

/// Which way a value is converted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    Load,
    Store,
}

/// Converts `value`, of the HLSL type `ty`, between its two forms. `wanted` is the SPIR-V type of the
/// other form. Without a layout, only `bool`s differ.
pub fn convert(
    cx: &mut Context,
    value: Value,
    ty: Type,
    layout: Option<Layout>,
    way: Way,
    wanted: Type,
) -> Result<Value> {
    if cx.type_of(value) == wanted {
        return Ok(value);
    }
    if let Some((numeric, raw)) = Numeric::of(cx, ty).zip(external(cx, ty)) {
        let transposed = layout.is_some_and(|layout| is_transposed(numeric, layout));
        return Ok(convert_numeric(
            cx,
            value,
            [numeric, raw],
            transposed,
            way,
            wanted,
        ));
    }
    // A member that points to its own struct does not say so in its type.
    if ty.is::<shale_hlsl::BufferPointerType>(cx) {
        return Ok(cx.bitcast(value, wanted));
    }
    super::check_weight(cx, ty)?;
    let parts: Vec<(Type, Option<Layout>)> = match (record(cx, ty), sequence(cx, ty)) {
        (Some(record), _) => record
            .leaders()
            .iter()
            .map(|field| (field.ty, layout.map(|layout| layout.of_field(field))))
            .collect(),
        (_, Some((element, length))) => {
            vec![(element, layout); crate::expressions::part_count(length)?]
        }
        _ => return Err(cx.expected("a type that can be copied", ty)),
    };
    let mut converted = Values::new();
    for ((ty, layout), index) in parts.into_iter().zip(0..) {
        let part = cx.extract(value, index);
        let wanted = spirv::part(cx, wanted, index).expect("both forms have the same parts");
        converted.push(convert(cx, part, ty, layout, way, wanted)?);
    }
    Ok(cx.construct(wanted, &converted))
}

fn convert_numeric(
    cx: &mut Context,
    mut value: Value,
    [numeric, raw]: [Numeric; 2],
    transposed: bool,
    way: Way,
    wanted: Type,
) -> Value {
    let mut arranged = wanted;
    match way {
        Way::Store => value = cx.convert(value, numeric, raw.scalar),
        Way::Load => arranged = cx.numeric_type(raw),
    }
    if let (true, Shape::Matrix(rows, columns)) = (transposed, numeric.shape) {
        let (count, length) = if way == Way::Load {
            (rows, columns)
        } else {
            (columns, rows)
        };
        let line_type = cx.vector_type(raw.scalar, length.into());
        let line = |line| {
            let parts: Values = (0..length.into())
                .map(|other| build::extract(cx, value, &[other, line]))
                .collect();
            cx.construct(line_type, &parts)
        };
        let lines: Values = (0..count.into()).map(line).collect();
        value = cx.construct(arranged, &lines);
    } else if cx.type_of(value) != arranged {
        let count = spirv::part_count(cx, arranged).unwrap_or(0);
        let parts: SmallVec<[Value; 4]> =
            (0..count).map(|index| cx.extract(value, index)).collect();
        value = cx.construct(arranged, &parts);
    }
    if way == Way::Load {
        cx.convert(value, raw, numeric.scalar)
    } else {
        value
    }
}
