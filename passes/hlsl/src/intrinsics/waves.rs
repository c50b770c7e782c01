//! Wave and quad operations, which are SPIR-V's non-uniform instructions on a subgroup.

use shale_hlsl::{Numeric, Scalar};
use shale_ir::{Result, Type, Value, Values};
use shale_spirv::grammar::{BuiltIn, GroupOperation, Scope};
use shale_spirv::{Opcode, build, constants};

use super::{ByClass, Call, math, system};
use crate::context::Context;
use crate::emitter::Emitter;

const SUBGROUP: u32 = Scope::Subgroup as u32;

/// The SPIR-V version that has subgroups is 1.3.
pub const FIRST_VERSION: u8 = 3;

/// What a wave intrinsic does.
#[derive(Clone, Copy)]
pub enum Operation {
    /// One instruction on the arguments.
    Plain(Opcode),
    /// A reduction or a scan.
    Arithmetic(ByClass, GroupOperation),
    Ballot,
    /// Counts the lanes where a condition holds, among those of a mask if there is one.
    CountBits(GroupOperation),
    AllEqual,
    Match,
    /// Reads across the quad in this direction.
    Swap(u32),
    QuadLane,
    /// The instruction of `SPV_KHR_quad_control`, and what combines two lanes without it.
    QuadVote(Opcode, Opcode),
}

/// Lowers a wave intrinsic.
pub fn lower(cx: &mut Context, call: &Call, operation: Operation) -> Result<Value> {
    if !cx.target.has_spirv(FIRST_VERSION) {
        cx.target.require_spirv(FIRST_VERSION, &call.subject())?;
    }
    if matches!(
        operation,
        Operation::Swap(_) | Operation::QuadLane | Operation::QuadVote(..)
    ) {
        system::require_derivatives(cx);
    }
    let rest = call.values.get(1..).unwrap_or_default();
    match operation {
        Operation::Plain(opcode) if call.values.is_empty() => {
            Ok(build::value_with(cx, opcode, Type::I1, &[], &[SUBGROUP]))
        }
        Operation::Plain(opcode) => across(cx, call, opcode, rest, &[SUBGROUP]),
        Operation::Arithmetic(opcodes, group) => {
            if !rest.is_empty() {
                require_partitions(cx, call)?;
            }
            let opcode = opcodes.pick(call.result(cx)?.scalar.class());
            across(cx, call, opcode, rest, &[SUBGROUP, group as u32])
        }
        Operation::Ballot => Ok(ballot(cx, call.values[0])),
        Operation::CountBits(group) => {
            let lanes = ballot(cx, call.values[0]);
            let lanes = rest.iter().fold(lanes, |lanes, &mask| {
                cx.apply(Opcode::BitwiseAnd, &[lanes, mask])
            });
            Ok(build::value_with(
                cx,
                Opcode::GroupNonUniformBallotBitCount,
                Type::I32,
                &[lanes],
                &[SUBGROUP, group as u32],
            ))
        }
        Operation::AllEqual => call.by_rows(cx, 1, |emitter, row| {
            emitter.by_components(row.operands, |emitter, component| {
                build::value_with(
                    emitter,
                    Opcode::GroupNonUniformAllEqual,
                    Type::I1,
                    component,
                    &[SUBGROUP],
                )
            })
        }),
        Operation::Match => matching_lanes(cx, call),
        Operation::Swap(direction) => {
            let direction = cx.uint(direction);
            across(
                cx,
                call,
                Opcode::GroupNonUniformQuadSwap,
                &[direction],
                &[SUBGROUP],
            )
        }
        Operation::QuadLane => quad_lane(cx, call),
        Operation::QuadVote(opcode, _) if cx.target.allows("SPV_KHR_quad_control") => {
            Ok(cx.apply(opcode, &call.values))
        }
        Operation::QuadVote(_, combine) => Ok((0..2).fold(call.values[0], |vote, direction| {
            let operands = [vote, cx.uint(direction)];
            let other = build::value_with(
                cx,
                Opcode::GroupNonUniformQuadSwap,
                Type::I1,
                &operands,
                &[SUBGROUP],
            );
            cx.apply(combine, &[vote, other])
        })),
    }
}

/// Applies `opcode` to each row of the first argument, followed by `rest`.
fn across(
    cx: &mut Context,
    call: &Call,
    opcode: Opcode,
    rest: &[Value],
    literals: &[u32],
) -> Result<Value> {
    call.by_rows(cx, 1, |emitter, row| {
        let (ty, operands) = (
            emitter.numeric_type(row.wanted),
            row.operands.iter().chain(rest).copied(),
        );
        build::value_with(emitter, opcode, ty, &operands.collect::<Values>(), literals)
    })
}

fn ballot(emitter: &mut Emitter, condition: Value) -> Value {
    let ty = emitter.vector_type(Scalar::UInt, 4);
    build::value_with(
        emitter,
        Opcode::GroupNonUniformBallot,
        ty,
        &[condition],
        &[SUBGROUP],
    )
}

fn require_partitions(cx: &mut Context, call: &Call) -> Result<()> {
    const EXTENSIONS: [&str; 2] = [
        "SPV_NV_shader_subgroup_partitioned",
        "SPV_EXT_shader_subgroup_partitioned",
    ];
    system::require_either(cx, EXTENSIONS, &call.subject())
}

/// `WaveMatch`.
fn matching_lanes(cx: &mut Context, call: &Call) -> Result<Value> {
    require_partitions(cx, call)?;
    let (shape, ty) = (cx.numeric(call.old[0])?.shape, call.result_type(cx)?);
    let rows = math::rows(cx, call.values[0], shape);
    let masks: Values = rows
        .iter()
        .map(|&row| cx.emit(Opcode::GroupNonUniformPartitionEXT, ty, &[row]))
        .collect();
    Ok(cx.reduce(Opcode::BitwiseAnd, &masks))
}

/// `QuadReadLaneAt`. Its own instruction needs an index that the whole quad agrees on, and before
/// SPIR-V 1.5 a constant one; any other index takes a shuffle.
fn quad_lane(cx: &mut Context, call: &Call) -> Result<Value> {
    let lane = call.values[1];
    if constants::of(cx, lane).is_some() {
        return across(
            cx,
            call,
            Opcode::GroupNonUniformQuadBroadcast,
            &[lane],
            &[SUBGROUP],
        );
    }
    let own = system::read(
        cx,
        BuiltIn::SubgroupLocalInvocationId,
        Numeric::scalar(Scalar::UInt),
    );
    let operands = [own, lane, cx.uint(0), cx.uint(2)];
    let source = cx.apply(Opcode::BitFieldInsert, &operands);
    across(
        cx,
        call,
        Opcode::GroupNonUniformShuffle,
        &[source],
        &[SUBGROUP],
    )
}
