//! Sub-group functions (`cl_khr_subgroups` and the extensions on it).

use shale_opencl::Builtin::{self, *};
use shale_opencl::{Numeric, Scalar};
use shale_spirv::Opcode::{self, *};
use shale_spirv::grammar::{BuiltIn, GroupOperation, Scope};

use super::Call;
use super::work_items::Dispatch;
use crate::interface::{Interface, KernelInterface};
use crate::term::Term;

const INPUTS: &[(Builtin, BuiltIn)] = &[
    (GetSubGroupSize, BuiltIn::SubgroupSize),
    (GetNumSubGroups, BuiltIn::NumSubgroups),
    (GetSubGroupId, BuiltIn::SubgroupId),
    (GetSubGroupLocalId, BuiltIn::SubgroupLocalInvocationId),
    (GetSubGroupEqMask, BuiltIn::SubgroupEqMask),
    (GetSubGroupGeMask, BuiltIn::SubgroupGeMask),
    (GetSubGroupGtMask, BuiltIn::SubgroupGtMask),
    (GetSubGroupLeMask, BuiltIn::SubgroupLeMask),
    (GetSubGroupLtMask, BuiltIn::SubgroupLtMask),
];

/// A reduction, an inclusive scan and an exclusive one, and their instruction for each type.
const COLLECTIVES: &[([Builtin; 3], [Opcode; 4])] = &[
    (
        [
            SubGroupReduceAdd,
            SubGroupScanInclusiveAdd,
            SubGroupScanExclusiveAdd,
        ],
        [
            GroupNonUniformFAdd,
            GroupNonUniformIAdd,
            GroupNonUniformIAdd,
            GroupNonUniformLogicalOr,
        ],
    ),
    (
        [
            SubGroupReduceMul,
            SubGroupScanInclusiveMul,
            SubGroupScanExclusiveMul,
        ],
        [
            GroupNonUniformFMul,
            GroupNonUniformIMul,
            GroupNonUniformIMul,
            GroupNonUniformLogicalAnd,
        ],
    ),
    (
        [
            SubGroupReduceMin,
            SubGroupScanInclusiveMin,
            SubGroupScanExclusiveMin,
        ],
        [
            GroupNonUniformFMin,
            GroupNonUniformSMin,
            GroupNonUniformUMin,
            GroupNonUniformLogicalAnd,
        ],
    ),
    (
        [
            SubGroupReduceMax,
            SubGroupScanInclusiveMax,
            SubGroupScanExclusiveMax,
        ],
        [
            GroupNonUniformFMax,
            GroupNonUniformSMax,
            GroupNonUniformUMax,
            GroupNonUniformLogicalOr,
        ],
    ),
    (
        [
            SubGroupBallotBitCount,
            SubGroupBallotInclusiveScan,
            SubGroupBallotExclusiveScan,
        ],
        [GroupNonUniformBallotBitCount; 4],
    ),
];

const OPERATIONS: [GroupOperation; 3] = [
    GroupOperation::Reduce,
    GroupOperation::InclusiveScan,
    GroupOperation::ExclusiveScan,
];

pub fn lower<'a>(
    call: Call<'a, '_>,
    interface: &mut Interface,
    kernel: &KernelInterface,
) -> Option<Term<'a>> {
    let mut dispatch = Dispatch {
        emitter: call.emitter,
        interface,
        kernel,
    };
    if let Some(&(_, input)) = INPUTS
        .iter()
        .find(|(function, _)| *function == call.function)
    {
        return Some(dispatch.input(input, call.result.lanes));
    } else if matches!(call.function, GetMaxSubGroupSize | GetEnqueuedNumSubGroups) {
        let size =
            dispatch.specialized(ClspvSpecConstantSubgroupMaxSize, "subgroup_max_size", &[1]);
        let mut items = || {
            dispatch
                .enqueued_local_size()
                .reduce(|product, next| product * next)
        };
        return Some(if call.function == GetMaxSubGroupSize {
            size
        } else {
            (items() + size - 1) / size
        });
    }
    let values: Vec<_> = call
        .arguments
        .iter()
        .map(|argument| argument.value)
        .collect();
    let whole = |opcode, ty: Numeric| {
        call.emitter
            .instruction(opcode, ty, &values, &[Scope::Subgroup as u32])
            .cast(call.result.scalar)
    };
    let truth = Scalar::Bool.into();
    let opcode = match (call.function, call.arguments) {
        (SubGroupElect, _) => return Some(whole(GroupNonUniformElect, truth)),
        (SubGroupAll, _) => return Some(whole(GroupNonUniformAll, truth)),
        (SubGroupAny, _) => return Some(whole(GroupNonUniformAny, truth)),
        (SubGroupAllEqual, _) => return Some(whole(GroupNonUniformAllEqual, truth)),
        (SubGroupInverseBallot, _) => return Some(whole(GroupNonUniformInverseBallot, truth)),
        (SubGroupBallotBitExtract, _) => {
            return Some(whole(GroupNonUniformBallotBitExtract, truth));
        }
        (SubGroupBallot, _) => return Some(whole(GroupNonUniformBallot, call.result)),
        (SubGroupBallotFindLsb, _) => {
            return Some(whole(GroupNonUniformBallotFindLSB, call.result));
        }
        (SubGroupBallotFindMsb, _) => {
            return Some(whole(GroupNonUniformBallotFindMSB, call.result));
        }
        (SubGroupBroadcast, &[_, id])
            if id.constant().is_some() || dispatch.interface.target.spirv_minor >= 5 =>
        {
            GroupNonUniformBroadcast
        }
        (SubGroupBroadcast | SubGroupShuffle, _) => GroupNonUniformShuffle,
        (SubGroupBroadcastFirst, _) => GroupNonUniformBroadcastFirst,
        (SubGroupShuffleXor, _) => GroupNonUniformShuffleXor,
        (SubGroupShuffleUp, _) => GroupNonUniformShuffleUp,
        (SubGroupShuffleDown, _) => GroupNonUniformShuffleDown,
        (SubGroupRotate, _) => GroupNonUniformRotateKHR,
        (function, &[value]) => {
            let found = COLLECTIVES.iter().find_map(|(functions, forms)| {
                Some((functions.iter().position(|&each| each == function)?, *forms))
            });
            let (literals, opcode) = found.map(|(index, forms)| {
                (
                    [Scope::Subgroup as u32, OPERATIONS[index] as u32],
                    value.form(forms),
                )
            })?;
            return Some(value.by_chunks(&[], |chunk, lanes| {
                call.emitter.instruction(
                    opcode,
                    call.result.scalar.times(lanes.min(call.result.lanes)),
                    chunk,
                    &literals,
                )
            }));
        }
        _ => return None,
    };
    let moved = |chunk: &[_], lanes| {
        call.emitter.instruction(
            opcode,
            call.result.scalar.times(lanes),
            &[chunk, &values[1..]].concat(),
            &[Scope::Subgroup as u32],
        )
    };
    Some(call.arguments.first()?.by_chunks(&[], moved))
}
