//! Declares the `Input` and `Output` variables of an entry point's varyings.

use shale_hlsl::Numeric;
use shale_ir::{Diagnostic, Result, Type};
use shale_spirv::decorations::{self, Decorated, decorate};
use shale_spirv::grammar::{BuiltIn, Decoration};
use shale_spirv::{Argument, types as spirv};

use super::built_ins::{self, PerVertex};
use super::locations::{self, Start};
use super::node::{Adjustment, Leaf};
use super::semantics::{Meaning, Point, built_in_type};
use super::signature::Varying;
use crate::context::Context;
use crate::emitter::GlobalVariable;
use crate::types::{self, stored};

/// The leaf of each of `varyings`, and their variables, the inputs first.
pub fn declare(cx: &mut Context, varyings: &[Varying]) -> Result<(Vec<Leaf>, Vec<GlobalVariable>)> {
    let starts = locations::assign(cx, &cx.target.options, varyings)?;
    let per_vertex = PerVertex::new(cx, varyings)?;
    let mut variables: Vec<GlobalVariable> =
        per_vertex.iter().map(|block| block.variable).collect();
    let mut order: Vec<usize> = (0..varyings.len()).collect();
    order.sort_by_key(|&position| varyings[position].point.is_output());
    let mut leaves = vec![None; varyings.len()];
    for position in order {
        let (varying, start) = (&varyings[position], starts[position]);
        let leaf = match varying.meaning {
            Meaning::BuiltIn(built_in) => {
                built_ins::leaf(cx, built_in, varyings, position, per_vertex.as_ref())
            }
            _ => located_leaf(cx, varying, start),
        };
        let leaf = leaf.map_err(|error| cx.locate(error, varying.location))?;
        if leaf.member.is_none() && leaf.adjustment != Adjustment::HelperQuery {
            qualify(cx, varying, leaf.variable)?;
            variables.push(leaf.variable);
        }
        leaves[position] = Some(leaf);
    }
    Ok((leaves.into_iter().flatten().collect(), variables))
}

/// The SPIR-V type of the HLSL type `ty` between stages, where there are no `bool`s.
pub fn external_type(cx: &mut Context, ty: Type) -> Result<Type> {
    if let Some(numeric) = stored::external(cx, ty) {
        return Ok(cx.numeric_type(numeric));
    }
    if let Some((element, length)) = types::sequence(cx, ty) {
        let element = external_type(cx, element)?;
        return Ok(spirv::array(cx, element, length.max(1), None));
    }
    let (record, lowered) = (types::record(cx, ty), cx.ty(ty)?);
    let (record, mut structure) = record
        .zip(lowered.get::<spirv::StructType>(cx).cloned())
        .ok_or_else(|| cx.expected("numbers", ty))?;
    for (member, field) in structure.members.iter_mut().zip(record.leaders()) {
        member.ty = external_type(cx, field.ty)?;
    }
    Ok(cx.intern(structure))
}

fn located_leaf(cx: &mut Context, varying: &Varying, start: Option<Start>) -> Result<Leaf> {
    let name = format!(
        "{}.var.{}",
        if varying.point.is_output() {
            "out"
        } else {
            "in"
        },
        varying.semantic
    );
    let ty = if varying.has_inline(Decoration::BuiltIn) {
        cx.ty(varying.ty)?
    } else {
        external_type(cx, varying.ty)?
    };
    let per_vertex = is_per_vertex(cx, varying);
    let ty = if per_vertex {
        spirv::array(cx, ty, 3, None)
    } else {
        varying.arrayed(cx, ty)
    };
    let variable = cx
        .module
        .variable(&mut cx.emitter, &name, ty, varying.storage());
    if let Some(Start {
        location,
        component,
    }) = start
    {
        decorate(cx, variable.op, Decoration::Location, &[location]);
        if component > 0 {
            decorate(cx, variable.op, Decoration::Component, &[component]);
        }
    }
    if let Some(index) = varying.annotations.index {
        if varying.meaning != Meaning::Target || index > 1 {
            return Err(Diagnostic::error(
                "'vk::index' must be 0 or 1, on an 'SV_Target' of a pixel shader",
            ));
        }
        decorate(cx, variable.op, Decoration::Index, &[index]);
    }
    if types::is_relaxed(cx, varying.ty) {
        decorate(cx, variable.op, Decoration::RelaxedPrecision, &[]);
    }
    if !per_vertex {
        return Ok(Leaf::new(varying.ty, variable));
    }
    decorate(cx, variable.op, Decoration::PerVertexKHR, &[]);
    Ok(Leaf {
        adjustment: Adjustment::FirstVertex,
        ..Leaf::new(varying.ty, variable)
    })
}

/// Whether `varying` is an input that has the value of each vertex of the triangle.
fn is_per_vertex(cx: &Context, varying: &Varying) -> bool {
    cx.target.reads_vertices
        && varying.point == Point::PixelIn
        && varying.annotations.nointerpolation
}

/// Which decorations say how `varying` is interpolated.
fn interpolation(cx: &Context, varying: &Varying) -> Result<[(Decoration, bool); 4]> {
    use Point::{MeshPrimitiveOut, MeshVertexOut, PixelIn, VertexOut};
    let (point, modes) = (varying.point, &varying.annotations);
    let has_mode = modes.noperspective || modes.centroid || modes.sample;
    let interpolates = matches!(point, PixelIn | VertexOut | MeshVertexOut);
    let (is_flat, is_smooth) = if let Meaning::BuiltIn(built_in) = varying.meaning {
        let is_integer = built_in_type(built_in).0.scalar.is_integer();
        (
            point == PixelIn && is_integer,
            interpolates && built_in == BuiltIn::BaryCoordKHR,
        )
    } else {
        let is_discrete = types::contains(cx, varying.ty, &|ty| {
            Numeric::of(cx, ty).is_some_and(|it| !it.scalar.is_float() || it.scalar.bits() == 64)
        });
        if point == PixelIn && is_discrete && has_mode {
            let message = format!(
                "'{}' is not a float, so it cannot be interpolated",
                varying.semantic
            );
            return Err(varying.error(cx, message));
        }
        // `Flat` means nothing beside `PerVertexKHR`, where DXC writes it only if it is not inherited.
        let is_asked = if is_per_vertex(cx, varying) {
            varying.is_marked_flat
        } else {
            modes.nointerpolation
        };
        let is_flat = is_asked || is_discrete && !has_mode;
        (
            is_flat && (interpolates || point == MeshPrimitiveOut),
            interpolates,
        )
    };
    // Barycentrics without perspective are a built-in of their own.
    let is_linear = is_smooth && modes.noperspective && !varying.is(BuiltIn::BaryCoordKHR);
    Ok([
        (Decoration::Flat, is_flat),
        (Decoration::NoPerspective, is_linear),
        (Decoration::Centroid, is_smooth && modes.centroid),
        (Decoration::Sample, is_smooth && modes.sample),
    ])
}

/// Adds the decorations that say how `variable` is interpolated and what it belongs to.
fn qualify(cx: &mut Context, varying: &Varying, variable: GlobalVariable) -> Result<()> {
    let point = varying.point;
    let is_per_patch = match varying.meaning {
        Meaning::BuiltIn(built_in) => {
            matches!(built_in, BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner)
        }
        _ => matches!(point, Point::PatchOut | Point::DomainIn),
    };
    let belonging = [
        (Decoration::Patch, is_per_patch),
        (
            Decoration::PerPrimitiveEXT,
            point == Point::MeshPrimitiveOut,
        ),
        (Decoration::Volatile, varying.is(BuiltIn::HelperInvocation)),
    ];
    for (decoration, applies) in interpolation(cx, varying)?.into_iter().chain(belonging) {
        if applies {
            decorate(cx, variable.op, decoration, &[]);
        }
    }
    // DXC drops an input that is not read, and keeps every output.
    let is_kept = point.is_output() || cx.target.options.preserve_interface;
    decorations::KEEP.set(cx, variable.op, Some(is_kept));
    if cx.target.options.reflect {
        let semantic = Argument::Text(cx.name(&varying.semantic.to_string()));
        decorations::set(
            cx,
            variable.op,
            &Decorated::with(Decoration::UserSemantic, semantic),
        );
    }
    cx.module
        .apply_inline(&mut cx.emitter, variable.op, &varying.annotations)
}
