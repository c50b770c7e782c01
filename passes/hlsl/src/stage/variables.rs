//! Declares the `Input` and `Output` variables of an entry point's varyings.

use shale_hlsl::{Class, Numeric, Scalar, Stage, innermost_element, spell};
use shale_ir::{Diagnostic, Result, Type};
use shale_spirv::decorations::{self, Decorated, decorate};
use shale_spirv::grammar::{BuiltIn, Capability, Decoration, Enumeration, StorageClass};
use shale_spirv::{Argument, types as spirv};

use super::locations::{self, Start};
use super::node::{Adjustment, Leaf};
use super::semantics::{Meaning, Point, built_in_type};
use super::signature::Varying;
use crate::context::Context;
use crate::emitter::GlobalVariable;
use crate::types::{self, stored};

/// How many clip or cull distances a vertex may have. Devices have 8.
const DISTANCE_LIMIT: u32 = 256;

const DISTANCES: [BuiltIn; 2] = [BuiltIn::ClipDistance, BuiltIn::CullDistance];

/// The leaf of each of `varyings`, and their variables, the inputs first.
pub fn declare(
    cx: &mut Context,
    stage: Stage,
    varyings: &[Varying],
) -> Result<(Vec<Leaf>, Vec<GlobalVariable>)> {
    let starts = locations::assign(cx, &cx.target.options, varyings)?;
    let has_distances = varyings.iter().any(|varying| {
        varying.point == Point::VertexOut && DISTANCES.iter().any(|&each| varying.is(each))
    });
    let per_vertex = has_distances
        .then(|| PerVertex::new(cx, varyings))
        .transpose()?;
    let mut variables: Vec<GlobalVariable> =
        per_vertex.iter().map(|block| block.variable).collect();
    let mut order: Vec<usize> = (0..varyings.len()).collect();
    order.sort_by_key(|&position| varyings[position].point.is_output());
    let mut leaves = vec![None; varyings.len()];
    for position in order {
        let (varying, start) = (&varyings[position], starts[position]);
        let leaf = match varying.meaning {
            Meaning::BuiltIn(built_in) => {
                built_in_leaf(cx, built_in, varyings, position, per_vertex.as_ref())
            }
            _ => located_leaf(cx, varying, start),
        };
        let leaf = leaf.map_err(|error| cx.locate(error, varying.location))?;
        if leaf.member.is_none() && leaf.adjustment != Adjustment::HelperQuery {
            qualify(cx, stage, varying, leaf.variable)?;
            variables.push(leaf.variable);
        }
        leaves[position] = Some(leaf);
    }
    Ok((leaves.into_iter().flatten().collect(), variables))
}

fn storage(varying: &Varying) -> StorageClass {
    if varying.point.is_output() {
        StorageClass::Output
    } else {
        StorageClass::Input
    }
}

/// The SPIR-V type `ty`, or an array of it if `varying` has a value for each vertex.
fn arrayed(cx: &mut Context, varying: &Varying, ty: Type) -> Type {
    varying
        .length
        .map_or(ty, |length| spirv::array(cx, ty, length.max(1), None))
}

/// The SPIR-V type of the HLSL type `ty` between stages, where there are no `bool`s.
pub fn external_type(cx: &mut Context, ty: Type) -> Result<Type> {
    if let Some(numeric) = Numeric::of(cx, ty) {
        return Ok(cx.numeric_type(stored::without_bools(numeric)));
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
    let per_vertex = cx.target.reads_vertices
        && varying.point == Point::PixelIn
        && varying.annotations.nointerpolation;
    let ty = if per_vertex {
        spirv::array(cx, ty, 3, None)
    } else {
        arrayed(cx, varying, ty)
    };
    let variable = cx
        .module
        .variable(&mut cx.emitter, &name, ty, storage(varying));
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

/// How many numbers `varying` has, and of what type, if it is a number or an array of them.
fn numbers(cx: &Context, varying: &Varying) -> Result<(Scalar, u32)> {
    let element = Numeric::of(cx, innermost_element(cx, varying.ty))
        .ok_or_else(|| wrong_type(cx, varying))?;
    let count = types::element_count(cx, varying.ty).unwrap_or(1);
    Ok((element.scalar, count.saturating_mul(element.shape.count())))
}

fn wrong_type(cx: &Context, varying: &Varying) -> Diagnostic {
    varying.error(
        cx,
        format!(
            "'{}' cannot have the type '{}'",
            varying.semantic,
            spell(cx, varying.ty)
        ),
    )
}

/// The clip or the cull distances of one direction lie in one array, in the order of their indices.
/// This gives its length, and where the varying at `position` starts in it.
fn distances(
    cx: &Context,
    built_in: BuiltIn,
    varyings: &[Varying],
    point: Point,
    position: usize,
) -> Result<(u32, u32)> {
    let mut all: Vec<_> = varyings
        .iter()
        .enumerate()
        .filter(|(_, other)| other.is(built_in) && other.point == point)
        .collect();
    all.sort_by_key(|(_, other)| other.semantic.index.unwrap_or(0));
    let (mut length, mut offset) = (0_u32, 0);
    for (other_position, other) in all {
        let (scalar, count) = numbers(cx, other)?;
        offset = if other_position == position {
            length
        } else {
            offset
        };
        length = length.saturating_add(count);
        if !scalar.is_float() {
            return Err(wrong_type(cx, other));
        }
    }
    if length > DISTANCE_LIMIT {
        return Err(Diagnostic::error(format!(
            "there are more of these distances than the limit of {DISTANCE_LIMIT}"
        )));
    }
    Ok((length, offset))
}

/// `gl_PerVertex`, which holds the built-in outputs of a vertex shader that has clip or cull
/// distances. Without those, plain variables take fewer instructions.
struct PerVertex {
    variable: GlobalVariable,
    members: Vec<BuiltIn>,
}

impl PerVertex {
    fn new(cx: &mut Context, varyings: &[Varying]) -> Result<Self> {
        let float = cx.vector_type(Scalar::Float, 1);
        let mut members = vec![
            (BuiltIn::Position, cx.vector_type(Scalar::Float, 4)),
            (BuiltIn::PointSize, float),
        ];
        for built_in in DISTANCES {
            let (length, _) = distances(cx, built_in, varyings, Point::VertexOut, 0)?;
            members.extend((length > 0).then(|| (built_in, spirv::array(cx, float, length, None))));
        }
        let member = |&(built_in, ty): &(BuiltIn, Type)| {
            let mut member = spirv::Member::new(ty);
            member
                .decorations
                .push(Decoration::BuiltIn, &[built_in.word()]);
            member
        };
        let block = types::resources::block(
            cx,
            "gl_PerVertex",
            members.iter().map(member).collect(),
            None,
        );
        let variable = cx.module.variable(
            &mut cx.emitter,
            "gl_PerVertexOut",
            block,
            StorageClass::Output,
        );
        Ok(Self {
            variable,
            members: members.into_iter().map(|member| member.0).collect(),
        })
    }
}

fn built_in_leaf(
    cx: &mut Context,
    mut built_in: BuiltIn,
    varyings: &[Varying],
    position: usize,
    per_vertex: Option<&PerVertex>,
) -> Result<Leaf> {
    let varying = &varyings[position];
    let ((scalar, count), (mut natural, mut length)) =
        (numbers(cx, varying)?, built_in_type(built_in));
    let mut offset = 0;
    if DISTANCES.contains(&built_in) {
        let total;
        (total, offset) = distances(cx, built_in, varyings, varying.point, position)?;
        length = Some(total);
        cx.module.require(if built_in == BuiltIn::ClipDistance {
            Capability::ClipDistance
        } else {
            Capability::CullDistance
        });
    }
    let room = natural.shape.count() * length.unwrap_or(1);
    let is_partial = count < room && varying.point.is_output() && length.is_none();
    if count > room
        || is_partial
        || natural.scalar.is_float() != scalar.is_float() && natural.scalar != Scalar::UInt
    {
        return Err(wrong_type(cx, varying));
    }
    if built_in == BuiltIn::BaryCoordKHR && varying.annotations.noperspective {
        built_in = BuiltIn::BaryCoordNoPerspKHR;
    }
    if scalar.class() == Class::Signed && natural.scalar == Scalar::UInt {
        natural.scalar = Scalar::Int;
    }
    let member = per_vertex
        .filter(|_| varying.point == Point::VertexOut)
        .and_then(|block| block.members.iter().position(|&each| each == built_in));
    let variable = match per_vertex.filter(|_| member.is_some()) {
        Some(block) => block.variable,
        None => {
            let element = cx.numeric_type(natural);
            let ty = length.map_or(element, |length| spirv::array(cx, element, length, None));
            let ty = arrayed(cx, varying, ty);
            let variable = cx
                .module
                .built_in(&mut cx.emitter, built_in, ty, storage(varying));
            // Another use may have declared it with the other sign.
            let held = spirv::pointee(cx, variable.pointer).filter(|&held| held != ty);
            natural.scalar = held.map_or(natural.scalar, |held| {
                if spirv::is_signed(cx, held) {
                    Scalar::Int
                } else {
                    Scalar::UInt
                }
            });
            variable
        }
    };
    let (member, adjustment) = (
        member.map(|member| member as u32),
        adjustment(cx, built_in, varying.point),
    );
    let span = length.map(|_| offset..offset + count);
    Ok(Leaf {
        natural: Some(natural),
        member,
        span,
        adjustment,
        ..Leaf::new(varying.ty, variable)
    })
}

fn adjustment(cx: &Context, built_in: BuiltIn, point: Point) -> Adjustment {
    let options = &cx.target.options;
    match built_in {
        BuiltIn::Position if options.invert_y && point.feeds_rasterizer() => Adjustment::NegateY,
        BuiltIn::FragCoord if options.invert_w => Adjustment::InvertW,
        BuiltIn::VertexIndex if options.nonzero_base_vertex => {
            Adjustment::Subtract(BuiltIn::BaseVertex)
        }
        BuiltIn::InstanceIndex if options.nonzero_base_instance => {
            Adjustment::Subtract(BuiltIn::BaseInstance)
        }
        // After a demotion only a volatile load is right, and that came with SPIR-V 1.6.
        BuiltIn::HelperInvocation if !cx.target.has_spirv(6) => Adjustment::HelperQuery,
        _ => Adjustment::None,
    }
}

/// Adds the decorations that say how `variable` is interpolated and what it belongs to.
fn qualify(
    cx: &mut Context,
    stage: Stage,
    varying: &Varying,
    variable: GlobalVariable,
) -> Result<()> {
    let Varying {
        point,
        annotations,
        meaning,
        ..
    } = varying;
    let is_built_in = matches!(meaning, Meaning::BuiltIn(_));
    let is_discrete = |ty| {
        Numeric::of(cx, ty)
            .is_some_and(|numeric| !numeric.scalar.is_float() || numeric.scalar.bits() == 64)
    };
    let is_discrete = types::contains(cx, varying.ty, &is_discrete);
    let interpolates = matches!(
        point,
        Point::PixelIn | Point::VertexOut | Point::MeshVertexOut | Point::MeshPrimitiveOut
    );
    let is_smooth = interpolates
        && *point != Point::MeshPrimitiveOut
        && (!is_built_in || varying.is(BuiltIn::BaryCoordKHR));
    let has_mode = annotations.noperspective || annotations.centroid || annotations.sample;
    if *point == Point::PixelIn && is_discrete && !is_built_in && has_mode {
        return Err(varying.error(
            cx,
            format!(
                "'{}' is not a float, so it cannot be interpolated",
                varying.semantic
            ),
        ));
    }
    let is_integer = |meaning| matches!(meaning, Meaning::BuiltIn(built_in) if built_in_type(built_in).0.scalar.is_integer() );
    let is_flat = if is_built_in {
        *point == Point::PixelIn && is_integer(*meaning)
    } else {
        interpolates && (is_discrete && !has_mode || annotations.nointerpolation)
    };
    let is_factor = varying.is(BuiltIn::TessLevelOuter) || varying.is(BuiltIn::TessLevelInner);
    let marks = [
        (Decoration::Flat, is_flat),
        (
            Decoration::NoPerspective,
            is_smooth && annotations.noperspective && !is_built_in,
        ),
        (Decoration::Centroid, is_smooth && annotations.centroid),
        (Decoration::Sample, is_smooth && annotations.sample),
        (
            Decoration::Patch,
            matches!(point, Point::PatchOut | Point::DomainIn) && (!is_built_in || is_factor),
        ),
        (
            Decoration::PerPrimitiveEXT,
            *point == Point::MeshPrimitiveOut,
        ),
        (
            Decoration::Volatile,
            varying.is(BuiltIn::HelperInvocation) && stage == Stage::Pixel,
        ),
    ];
    marks
        .into_iter()
        .filter(|mark| mark.1)
        .for_each(|(decoration, _)| decorate(cx, variable.op, decoration, &[]));
    // DXC drops an input that is not read, and keeps every output.
    decorations::KEEP.set(
        &mut cx.emitter,
        variable.op,
        Some(point.is_output() || cx.target.options.preserve_interface),
    );
    if cx.target.options.reflect {
        let semantic = Argument::Text(cx.name(&varying.semantic.to_string()));
        decorations::set(
            cx,
            variable.op,
            &Decorated::with(Decoration::UserSemantic, semantic),
        );
    }
    cx.module
        .apply_inline(&mut cx.emitter, variable.op, annotations)
}
