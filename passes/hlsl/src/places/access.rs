//! Loading from a place and storing to it.

use shale_hlsl::{Numeric, Stage};
use shale_ir::{Diagnostic, Result, Type, Value, Values};
use shale_spirv::grammar::{MemoryAccess, StorageClass};
use shale_spirv::{Opcode, build, ops, types as spirv};

use super::narrow::component;
use super::{Base, Index, Kind, Memory, Place, choices, parts};
use crate::context::Context;
use crate::emitter::rows_of;
use crate::globals::handles;
use crate::types::stored::{self, Way};
use crate::{methods, stage, types};

fn numeric_of(cx: &Context, place: &Place) -> Result<Numeric> {
    Numeric::of(cx, place.ty).ok_or_else(|| cx.expected("a number", place.ty))
}

/// The value in `place`.
pub fn load(cx: &mut Context, place: &Place) -> Result<Value> {
    Ok(match &place.kind {
        Kind::Value(value) => *value,
        Kind::Memory(_) if is_write_only(cx, place) => return Err(stage::reading_mesh_output()),
        Kind::Memory(memory) => load_memory(cx, memory, place.ty)?,
        Kind::TransposedRow { .. } => {
            let numeric = numeric_of(cx, place)?;
            let part =
                |position| component(cx, place.clone(), position).and_then(|part| load(cx, &part));
            let components = (0..numeric.shape.count())
                .map(part)
                .collect::<Result<Values>>()?;
            cx.assemble(numeric, &components)
        }
        Kind::Swizzle { base, components } => {
            let (whole, shape) = (load(cx, base)?, numeric_of(cx, base)?.shape);
            if rows_of(shape).0.is_none() {
                return Ok(cx.swizzle(whole, components));
            }
            let components: Values = components
                .iter()
                .map(|&position| cx.component(whole, shape, position))
                .collect();
            let numeric = numeric_of(cx, place)?;
            cx.assemble(numeric, &components)
        }
        Kind::Bits { word, bits } => {
            let (value, holder, field) = (
                load(cx, word)?,
                numeric_of(cx, word)?,
                numeric_of(cx, place)?,
            );
            parts::read_bits(cx, value, holder.scalar, *bits, field.scalar)
        }
        Kind::Part {
            whole,
            index: Index::Dynamic(index),
        } if choices::applies(cx, whole) => choices::load(cx, whole, *index)?,
        Kind::Part { whole, index } => {
            let whole = load(cx, whole)?;
            let part = parts::read(cx, whole, *index);
            match place.ty.is::<shale_hlsl::BufferPointerType>(cx) {
                true => cx.ty(place.ty).map(|ty| cx.bitcast(part, ty))?,
                false => part,
            }
        }
        Kind::Texel(texel) => methods::load_texel(cx, texel, place.ty)?,
        Kind::Descriptor { resource, indices } => {
            handles::load(cx, *resource, indices, place.ty, handles::Use::Any)?
        }
        Kind::Group(parts) => {
            let (parts, ty) = (
                parts
                    .iter()
                    .map(|part| load(cx, part))
                    .collect::<Result<Values>>()?,
                cx.ty(place.ty)?,
            );
            cx.construct(ty, &parts)
        }
        Kind::MeshOutput { .. } => return Err(stage::reading_mesh_output()),
        Kind::Specialized(symbol) => {
            let ty = cx.ty(place.ty)?;
            ops::ReferenceOf::build(cx, shale_ir::builtin::SymbolRef(*symbol), ty).result
        }
    })
}

/// Writes `value` to `place`.
pub fn store(cx: &mut Context, place: &Place, value: Value) -> Result<()> {
    match &place.kind {
        Kind::Memory(memory) => store_memory(cx, memory, place.ty, value),
        Kind::TransposedRow { .. } => {
            let count = numeric_of(cx, place)?.shape.count();
            store_components(cx, place, &[0, 1, 2, 3][..count as usize], value)
        }
        Kind::Swizzle { base, components } => store_swizzle(cx, base, components, value),
        Kind::Bits { word, bits } => {
            let (old, holder, field) = (
                load(cx, word)?,
                numeric_of(cx, word)?,
                numeric_of(cx, place)?,
            );
            let new = parts::write_bits(cx, old, holder.scalar, *bits, value, field.scalar);
            store(cx, word, new)
        }
        Kind::Part {
            whole,
            index: Index::Dynamic(index),
        } if choices::applies(cx, whole) => choices::store(cx, whole, *index, value),
        Kind::Part { whole, index } => {
            if let Kind::MeshOutput {
                node,
                vertex: Some(vertex),
            } = &whole.kind
                && let Some(component) = Numeric::of(cx, place.ty)
            {
                return stage::write_mesh_component(cx, node, *vertex, *index, value, component);
            }
            let old = load(cx, whole)?;
            let new = parts::write(cx, old, *index, value);
            store(cx, whole, new)
        }
        Kind::Texel(texel) => methods::store_texel(cx, texel, place.ty, value),
        Kind::MeshOutput { node, vertex } => {
            stage::write_mesh_output(cx, node, *vertex, place.ty, value)
        }
        Kind::Group(parts) => parts.iter().zip(0..).try_for_each(|(part, index)| {
            let value = cx.extract(value, index);
            store(cx, part, value)
        }),
        Kind::Descriptor { .. } | Kind::Specialized(_) | Kind::Value(_) => Err(read_only()),
    }
}

fn read_only() -> Diagnostic {
    Diagnostic::error(
        "this is provided by the application and cannot be written; copy it to a local or static variable",
    )
}

fn storage_of(cx: &Context, memory: &Memory) -> Option<StorageClass> {
    match memory.base {
        Base::Global(variable) => spirv::storage_class(cx, variable.pointer),
        Base::Pointer(pointer) => spirv::storage_class(cx, cx.type_of(pointer)),
    }
}

/// The memory operands of an access, which a device address needs.
fn access_words(cx: &mut Context, memory: &Memory, ty: Type) -> Result<Vec<u32>> {
    let (Some(base), Some(layout)) = (memory.alignment, memory.layout) else {
        return Ok(Vec::new());
    };
    let scalar = types::layout::Layout {
        rule: types::layout::Rule::Scalar,
        ..layout
    };
    let widest = cx.types.layouts.extent(&cx.emitter, ty, scalar)?.alignment;
    Ok(vec![
        MemoryAccess::ALIGNED.0,
        if memory.indices.is_empty() {
            base.max(widest)
        } else {
            widest
        },
    ])
}

fn load_memory(cx: &mut Context, memory: &Memory, ty: Type) -> Result<Value> {
    let (pointer, words) = (memory.pointer(cx), access_words(cx, memory, ty)?);
    let held = spirv::pointee(cx, cx.type_of(pointer)).expect("memory has a pointer");
    let value = build::value_with(cx, Opcode::Load, held, &[pointer], &words);
    let wanted = cx.ty(ty)?;
    stored::convert(cx, value, ty, memory.layout, Way::Load, wanted)
}

fn store_memory(cx: &mut Context, memory: &Memory, ty: Type, value: Value) -> Result<()> {
    let (pointer, words) = (memory.pointer(cx), access_words(cx, memory, ty)?);
    if !is_writable(cx, memory) {
        return Err(read_only());
    }
    let held = spirv::pointee(cx, cx.type_of(pointer)).expect("memory has a pointer");
    let value = stored::convert(cx, value, ty, memory.layout, Way::Store, held)?;
    build::effect(cx, Opcode::Store, &[pointer, value], &words);
    Ok(())
}

/// Whether `place` is an output of a mesh shader that must not be read.
pub fn is_write_only(cx: &Context, place: &Place) -> bool {
    match &place.kind {
        Kind::Memory(memory) => {
            cx.target.stages.contains(&Stage::Mesh)
                && storage_of(cx, memory) == Some(StorageClass::Output)
                && !cx.target.has_nv_mesh_shading()
        }
        Kind::Swizzle { base: whole, .. } | Kind::Part { whole, .. } => is_write_only(cx, whole),
        kind => matches!(kind, Kind::MeshOutput { .. }),
    }
}

/// Whether the shader may write to `memory`.
pub fn is_writable(cx: &Context, memory: &Memory) -> bool {
    use shale_spirv::grammar::Decoration::{BufferBlock, NonWritable};
    let pointer = match memory.base {
        Base::Global(variable) => variable.pointer,
        Base::Pointer(pointer) => cx.type_of(pointer),
    };
    let block = spirv::pointee(cx, pointer).and_then(|block| block.get::<spirv::StructType>(cx));
    let is_marked = block.is_some_and(|block| {
        block
            .members
            .iter()
            .any(|member| member.decorations.has(NonWritable))
    });
    match storage_of(cx, memory) {
        Some(StorageClass::Uniform) => {
            !is_marked && block.is_some_and(|block| block.decorations.has(BufferBlock))
        }
        Some(StorageClass::StorageBuffer) => !is_marked,
        Some(
            StorageClass::Input | StorageClass::PushConstant | StorageClass::ShaderRecordBufferKHR,
        ) => false,
        _ => true,
    }
}

/// Writes each component of the vector `value` to its position in `base`.
fn store_components(cx: &mut Context, base: &Place, positions: &[u32], value: Value) -> Result<()> {
    for (&position, index) in positions.iter().zip(0..) {
        let (place, part) = (
            component(cx, base.clone(), position)?,
            cx.extract(value, index),
        );
        store(cx, &place, part)?;
    }
    Ok(())
}

fn store_swizzle(cx: &mut Context, base: &Place, components: &[u32], value: Value) -> Result<()> {
    let (rows, length) = rows_of(numeric_of(cx, base)?.shape);
    let source = |position| {
        components
            .iter()
            .position(|&each| each == position)
            .map(|index| index as u32)
    };
    if rows.is_none()
        && let Some(order) = (0..length).map(source).collect::<Option<Vec<u32>>>()
    {
        let whole = cx.swizzle(value, &order);
        return store(cx, base, whole);
    }
    // Other threads may be writing the other components of shared memory.
    let is_shared = match &base.kind {
        Kind::Memory(memory) => !matches!(
            storage_of(cx, memory),
            Some(StorageClass::Function | StorageClass::Private)
        ),
        kind => matches!(kind, Kind::TransposedRow { .. } | Kind::MeshOutput { .. }),
    };
    if is_shared || rows.is_some() {
        return store_components(cx, base, components, value);
    }
    let old = load(cx, base)?;
    let picks: Vec<u32> = (0..length)
        .map(|position| source(position).map_or(position, |index| length + index))
        .collect();
    let new = build::shuffle(cx, old, value, &picks);
    store(cx, base, new)
}
