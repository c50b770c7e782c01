//! From a place to a part of it.

use std::rc::Rc;

use shale_hlsl::{BufferPointerType, Numeric, ResourceKind, ResourceType, Shape};
use shale_ir::{Diagnostic, Result, Type, Value};
use shale_spirv::grammar::StorageClass;
use shale_spirv::types::storage_class;

use super::{Base, Index, Kind, Memory, Place, Texel};
use crate::context::Context;
use crate::emitter::rows_of;
use crate::globals::handles;
use crate::stage;
use crate::types::layout::Layout;
use crate::types::{self, resources, stored};

/// Part `index` of the SPIR-V composite in `whole`, which holds the HLSL type `ty`.
fn part(whole: Place, index: Index, ty: Type) -> Place {
    let kind = match (whole.kind, index) {
        (Kind::Memory(memory), _) => Kind::Memory(memory.step([index])),
        (Kind::TransposedRow { memory, row }, _) => Kind::Memory(memory.step([index, row])),
        (
            Kind::Descriptor {
                resource,
                mut indices,
            },
            _,
        ) => {
            indices.push(index);
            Kind::Descriptor { resource, indices }
        }
        (Kind::Group(parts), Index::Constant(index)) if (index as usize) < parts.len() => {
            return parts[index as usize].clone();
        }
        (kind, _) => Kind::Part {
            whole: Rc::new(Place { ty: whole.ty, kind }),
            index,
        },
    };
    Place { ty, kind }
}

/// Field number `field` of the struct in `base`.
pub fn member(cx: &mut Context, base: Place, field: u32) -> Result<Place> {
    let record = types::record(cx, base.ty).filter(|record| (field as usize) < record.fields.len());
    let record = record.ok_or_else(|| cx.expected("a struct with that field", base.ty))?;
    if let Kind::MeshOutput {
        node,
        vertex: Some(vertex),
    } = &base.kind
    {
        return Ok(stage::mesh_output(cx, node.field(field), *vertex));
    }
    let (slot, field) = (
        record.slots.0[field as usize],
        &record.fields[field as usize],
    );
    let mut word = part(
        base,
        Index::Constant(slot.member),
        record.fields[slot.leader as usize].ty,
    );
    if let Kind::Memory(Memory {
        layout: Some(layout),
        ..
    }) = &mut word.kind
    {
        *layout = layout.of_field(field);
    }
    Ok(match slot.bits {
        Some(bits) => Place {
            ty: field.ty,
            kind: Kind::Bits {
                word: Rc::new(word),
                bits,
            },
        },
        None => word,
    })
}

/// An element, a row or a component of `base`, which holds the HLSL type `ty`.
pub fn index(cx: &mut Context, base: Place, index: Index, ty: Type) -> Result<Place> {
    if let Kind::MeshOutput { node, vertex: None } = &base.kind {
        let vertex = index.value(cx);
        return Ok(stage::mesh_output(cx, node, vertex));
    }
    if handles::is_unsized(cx, base.ty) && !matches!(base.kind, Kind::Descriptor { .. }) {
        let array = super::load(cx, &base)?;
        return Ok(Place {
            ty,
            kind: Kind::Value(handles::element_of_unsized(cx, array, index, ty)?),
        });
    }
    if matches!((&base.kind, index), (Kind::Memory(_), Index::Dynamic(_)))
        && super::choices::applies(cx, &base)
    {
        return Ok(Place {
            ty,
            kind: Kind::Part {
                whole: Rc::new(base),
                index,
            },
        });
    }
    let Some(numeric) = Numeric::of(cx, base.ty) else {
        return Ok(part(base, index, ty));
    };
    Ok(match (base.kind, index) {
        // Only one index is in range, and SPIR-V has no such dimension.
        (kind, _)
            if matches!(
                numeric.shape,
                Shape::Scalar | Shape::Vector(1) | Shape::Matrix(1, _)
            ) =>
        {
            Place { ty, kind }
        }
        (Kind::Memory(memory), _)
            if memory
                .layout
                .is_some_and(|layout| stored::is_transposed(numeric, layout)) =>
        {
            Place {
                ty,
                kind: Kind::TransposedRow { memory, row: index },
            }
        }
        (Kind::Swizzle { base, components }, Index::Constant(index))
            if (index as usize) < components.len() =>
        {
            component(cx, Place::clone(&base), components[index as usize])?
        }
        (kind, _) => part(Place { ty: base.ty, kind }, index, ty),
    })
}

/// Component `position` of the scalar, vector or matrix in `base`, counted row by row.
pub fn component(cx: &mut Context, base: Place, position: u32) -> Result<Place> {
    let numeric = Numeric::of(cx, base.ty).ok_or_else(|| cx.expected("a number", base.ty))?;
    let (rows, length) = rows_of(numeric.shape);
    let line = cx.intern(numeric.with_shape(Shape::of_length(length)));
    let line = match rows {
        Some(_) => index(cx, base, Index::Constant(position / length), line)?,
        None => Place {
            ty: line,
            kind: base.kind,
        },
    };
    let scalar = cx.intern(numeric.with_shape(Shape::Scalar));
    index(cx, line, Index::Constant(position % length), scalar)
}

/// Some `components` of `base`, which together are the HLSL type `ty`.
pub fn swizzle(cx: &mut Context, base: Place, components: &[u32], ty: Type) -> Result<Place> {
    let count = Numeric::of(cx, base.ty).map_or(0, |numeric| numeric.shape.count());
    if components.iter().any(|&position| position >= count) {
        return Err(cx.expected("a number with those components", base.ty));
    }
    let kind = match (components, &base.kind) {
        (&[only], _) => component(cx, base, only)?.kind,
        (
            _,
            Kind::Swizzle {
                base,
                components: inner,
            },
        ) => Kind::Swizzle {
            base: base.clone(),
            components: components
                .iter()
                .map(|&outer| inner[outer as usize])
                .collect(),
        },
        _ => Kind::Swizzle {
            base: Rc::new(base),
            components: components.into(),
        },
    };
    Ok(Place { ty, kind })
}

/// The place of the HLSL type `ty` that `handle`, of the HLSL type `owner`, leads to with `indices`.
pub fn element(
    cx: &mut Context,
    handle: Value,
    owner: Type,
    indices: &[Value],
    ty: Type,
) -> Result<Place> {
    if let Some(&BufferPointerType { alignment, .. }) = owner.get(cx) {
        let layout = types::device_layout(cx);
        let natural = cx.types.layouts.extent(&cx.emitter, ty, layout)?.alignment;
        let alignment = Some(if alignment == 0 { natural } else { alignment });
        return Ok(Memory {
            alignment,
            ..Memory::new(Base::Pointer(handle), Some(layout))
        }
        .holding(ty));
    }
    let resource = owner
        .get::<ResourceType>(cx)
        .copied()
        .ok_or_else(|| cx.expected("a resource", owner))?;
    Ok(match *indices {
        [coordinate, ref rest @ ..] if resource.is_image() => {
            let texel = Texel {
                image: handle,
                texture: resource,
                coordinate,
                level_or_sample: rest.first().copied(),
            };
            Place {
                ty,
                kind: Kind::Texel(texel),
            }
        }
        [position] if resource.is_patch() => part(
            Place {
                ty: owner,
                kind: Kind::Value(handle),
            },
            Index::of(cx, position),
            ty,
        ),
        [position] if resource.is_buffer() => {
            let steps = [Index::Constant(0), Index::of(cx, position)];
            contents(cx, handle, resource).step(steps).holding(ty)
        }
        [] if matches!(
            resource.kind,
            ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer
        ) =>
        {
            contents(cx, handle, resource).holding(ty)
        }
        _ => {
            return Err(Diagnostic::error(format!(
                "a '{}' has no such subscript",
                resource.name()
            )));
        }
    })
}

/// The block of the buffer that `handle` stands for.
fn contents(cx: &mut Context, handle: Value, resource: ResourceType) -> Memory {
    let pointer = handles::buffer_pointer(cx, handle);
    let layout: Layout = match storage_class(cx, cx.type_of(pointer)) {
        Some(StorageClass::PushConstant | StorageClass::ShaderRecordBufferKHR) => {
            types::device_layout(cx)
        }
        _ => resources::buffer_layout(cx, resource),
    };
    Memory::new(Base::Pointer(pointer), Some(layout))
}
