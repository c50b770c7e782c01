//! The variables of the varyings that are built into Vulkan, whose types need not be the source's.

use super::node::{Adjustment, Leaf};
use super::semantics::{Point, built_in_type};
use super::signature::Varying;
use crate::context::Context;
use crate::emitter::GlobalVariable;
use crate::types::{self};
use shale_hlsl::{Class, Numeric, Scalar, innermost_element, spell};
use shale_ir::{Diagnostic, Result, Type};
use shale_spirv::grammar::{BuiltIn, Capability, Decoration, Enumeration, StorageClass};
use shale_spirv::types as spirv;

/// How many clip or cull distances a vertex may have. Devices have 8.
const DISTANCE_LIMIT: u32 = 256;

const DISTANCES: [(BuiltIn, Capability); 2] = [
    (BuiltIn::ClipDistance, Capability::ClipDistance),
    (BuiltIn::CullDistance, Capability::CullDistance),
];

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
pub(super) struct PerVertex {
    pub variable: GlobalVariable,
    members: Vec<BuiltIn>,
}

impl PerVertex {
    /// Declares the block, if `varyings` need it.
    pub fn new(cx: &mut Context, varyings: &[Varying]) -> Result<Option<Self>> {
        let is_distance = |varying: &Varying| DISTANCES.iter().any(|row| varying.is(row.0));
        if !varyings
            .iter()
            .any(|it| it.point == Point::VertexOut && is_distance(it))
        {
            return Ok(None);
        }
        let float = cx.vector_type(Scalar::Float, 1);
        let mut members = vec![
            (BuiltIn::Position, cx.vector_type(Scalar::Float, 4)),
            (BuiltIn::PointSize, float),
        ];
        for (built_in, _) in DISTANCES {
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
        Ok(Some(Self {
            variable,
            members: members.into_iter().map(|member| member.0).collect(),
        }))
    }

    /// The variable and the member of `built_in` at `point`, if the block has it.
    fn member(&self, built_in: BuiltIn, point: Point) -> Option<(GlobalVariable, u32)> {
        let position = self.members.iter().position(|&each| each == built_in)?;
        (point == Point::VertexOut).then_some((self.variable, position as u32))
    }
}

/// The leaf of the varying at `position`, which is `built_in`.
pub(super) fn leaf(
    cx: &mut Context,
    mut built_in: BuiltIn,
    varyings: &[Varying],
    position: usize,
    block: Option<&PerVertex>,
) -> Result<Leaf> {
    let varying = &varyings[position];
    let (mut natural, mut length) = built_in_type(built_in);
    let mut offset = 0;
    if let Some(&(_, capability)) = DISTANCES.iter().find(|row| row.0 == built_in) {
        let (total, start) = distances(cx, built_in, varyings, varying.point, position)?;
        (length, offset) = (Some(total), start);
        cx.module.require(capability);
    }
    let (scalar, count) = numbers(cx, varying)?;
    let room = natural.shape.count() * length.unwrap_or(1);
    let is_partial = count < room && varying.point.is_output() && length.is_none();
    let converts = natural.scalar.is_float() == scalar.is_float() || natural.scalar == Scalar::UInt;
    if count > room || is_partial || !converts {
        return Err(wrong_type(cx, varying));
    }
    if built_in == BuiltIn::CullPrimitiveEXT && cx.target.has_nv_mesh_shading() {
        let message = "'SV_CullPrimitive' needs SPV_EXT_mesh_shader, and so -fspv-target-env=vulkan1.2 or later";
        return Err(varying.error(cx, message.into()));
    }
    if built_in == BuiltIn::BaryCoordKHR && varying.annotations.noperspective {
        built_in = BuiltIn::BaryCoordNoPerspKHR;
    }
    if scalar.class() == Class::Signed && natural.scalar == Scalar::UInt {
        natural.scalar = Scalar::Int;
    }
    let (variable, member) = match block.and_then(|block| block.member(built_in, varying.point)) {
        Some((variable, member)) => (variable, Some(member)),
        None => (
            own_variable(cx, built_in, varying, &mut natural, length),
            None,
        ),
    };
    Ok(Leaf {
        natural: Some(natural),
        member,
        span: length.map(|_| offset..offset + count),
        adjustment: adjustment(cx, built_in, varying.point),
        ..Leaf::new(varying.ty, variable)
    })
}

/// The variable of `built_in`, which holds a `natural` or `length` of them. If another use has
/// declared it with the other sign, `natural` gets that.
fn own_variable(
    cx: &mut Context,
    built_in: BuiltIn,
    varying: &Varying,
    natural: &mut Numeric,
    length: Option<u32>,
) -> GlobalVariable {
    let element = cx.numeric_type(*natural);
    let ty = length.map_or(element, |length| spirv::array(cx, element, length, None));
    let ty = varying.arrayed(cx, ty);
    let variable = cx
        .module
        .built_in(&mut cx.emitter, built_in, ty, varying.storage());
    if let Some(held) = spirv::pointee(cx, variable.pointer).filter(|&held| held != ty) {
        natural.scalar = if spirv::is_signed(cx, held) {
            Scalar::Int
        } else {
            Scalar::UInt
        };
    }
    variable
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
