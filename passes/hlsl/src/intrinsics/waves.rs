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
    if let Operation::Swap(_) | Operation::QuadLane | Operation::QuadVote(..) = operation {
        system::require_derivatives(cx);
    }
    let rest = call.values.get(1..).unwrap_or_default();
    match operation {
        Operation::Plain(opcode) if call.values.is_empty() => Ok(test(cx, opcode, &[])),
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
            let mut lanes = ballot(cx, call.values[0]);
            if let &[mask] = rest {
                lanes = cx.apply(Opcode::BitwiseAnd, &[lanes, mask]);
            }
            let (count, literals) = (
                Opcode::GroupNonUniformBallotBitCount,
                [SUBGROUP, group as u32],
            );
            Ok(build::value_with(cx, count, Type::I32, &[lanes], &literals))
        }
        Operation::AllEqual => call.by_rows(cx, 1, |emitter, row| {
            emitter.by_components(row.operands, |emitter, component| {
                test(emitter, Opcode::GroupNonUniformAllEqual, component)
            })
        }),
        Operation::Match => matching_lanes(cx, call),
        Operation::Swap(direction) => {
            let (swap, direction) = (Opcode::GroupNonUniformQuadSwap, cx.uint(direction));
            across(cx, call, swap, &[direction], &[SUBGROUP])
        }
        Operation::QuadLane => quad_lane(cx, call),
        Operation::QuadVote(opcode, _) if cx.target.allows("SPV_KHR_quad_control") => {
            Ok(cx.apply(opcode, &call.values))
        }
        Operation::QuadVote(_, combine) => Ok(vote_by_swaps(cx, call.values[0], combine)),
    }
}

/// An instruction of the subgroup that gives one `bool`.
fn test(emitter: &mut Emitter, opcode: Opcode, operands: &[Value]) -> Value {
    build::value_with(emitter, opcode, Type::I1, operands, &[SUBGROUP])
}

/// The four votes of a quad, joined by `combine` across and then down.
fn vote_by_swaps(emitter: &mut Emitter, mut vote: Value, combine: Opcode) -> Value {
    for direction in [0, 1] {
        let operands = [vote, emitter.uint(direction)];
        let other = test(emitter, Opcode::GroupNonUniformQuadSwap, &operands);
        vote = emitter.apply(combine, &[vote, other]);
    }
    vote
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
