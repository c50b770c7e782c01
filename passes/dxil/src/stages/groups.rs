//! The stages that have thread groups: their sizes, their memory, their waves, and nodes' inputs.

use shale_dxil::model::{Entry, NodePort};
use shale_dxil::{NodeLaunchType, ShaderKind};

use crate::Context;
use crate::Rule::*;

pub(super) fn check(cx: &mut Context, entry: &Entry) {
    check_wave_size(cx, entry);
    let group_shared = cx.usage.group_shared_size(cx.program, entry);
    // The longest sides of a group, its most threads, and its most bytes of memory.
    let (sides, threads, bytes): (_, u64, u64) = match entry.kind {
        ShaderKind::Compute | ShaderKind::Node => ([1024, 1024, 64], 1024, 32768),
        ShaderKind::Amplification => ([128; 3], 128, 32768),
        ShaderKind::Mesh => ([128; 3], 128, 28672),
        _ => {
            cx.require(
                group_shared == 0 || !cx.program.is_library(),
                SmTGSMUnsupported,
            );
            return;
        }
    };
    for ((side, longest), axis) in entry.threads.into_iter().zip(sides).zip(['x', 'y', 'z']) {
        cx.require_of(
            (1..=longest).contains(&side),
            SmThreadGroupChannelRange,
            format_args!("{axis} is {side}, not from 1 to {longest}"),
        );
    }
    cx.at_most(
        entry
            .threads
            .iter()
            .fold(1, |all: u64, &side| all.saturating_mul(side.into())),
        threads,
        SmMaxTheadGroup,
    );
    cx.at_most(group_shared, bytes, SmMaxTGSMSizeOnEntry);

    let node = &entry.node;
    if entry.kind == ShaderKind::Node {
        cx.at_most(node.inputs.len() as u64, 1u64, DeclMultipleNodeInputs);
        cx.require(
            node.inputs.iter().all(|input| suits(input, node.launch)),
            DeclNodeLaunchInputType,
        );
    } else if entry.kind == ShaderKind::Compute {
        let has_launch = node
            .launch
            .is_some_and(|launch| launch != NodeLaunchType::Invalid);
        cx.require(
            !has_launch && node.inputs.is_empty() && node.outputs.is_empty(),
            MetaComputeWithNode,
        );
    }
}

/// Whether a node that is launched in this way can take `input`.
fn suits(input: &NodePort, launch: Option<NodeLaunchType>) -> bool {
    const KIND: u32 = 0x7F;
    const READ_WRITE: u32 = 4;
    const EMPTY: u32 = 9;
    const THREAD: u32 = 33;
    const GROUP: u32 = 65;
    const DISPATCH: u32 = 97;
    matches!(
        (input.flags & KIND & !READ_WRITE, launch),
        (EMPTY, _)
            | (DISPATCH, Some(NodeLaunchType::Broadcasting))
            | (GROUP, Some(NodeLaunchType::Coalescing))
            | (THREAD, Some(NodeLaunchType::Thread))
    )
}

fn check_wave_size(cx: &mut Context, entry: &Entry) {
    cx.require(entry.wave_sizes.len() <= 1, SmWaveSizeTagDuplicate);
    for size in &entry.wave_sizes {
        if size.is_range {
            cx.require(cx.has_model(8), SmWaveSizeRangeNeedsSM68Plus);
            cx.require(size.operands.len() == 3, SmWaveSizeRangeExpectsThreeParams);
        } else {
            cx.require(cx.has_model(6) && !cx.has_model(8), SmWaveSizeNeedsSM66or67);
            cx.require(size.operands.len() == 1, SmWaveSizeExpectsOneParam);
        }
        cx.require(
            !size.operands.contains(&None),
            SmWaveSizeNeedsConstantOperands,
        );
    }
    let sizes @ [minimum, maximum, preferred] = entry.wave_size();
    let is_size = |size: &u32| *size == 0 || (size.is_power_of_two() && (4..=128).contains(size));
    let rules = [
        (
            minimum == 0 && sizes != [0; 3],
            SmWaveSizeAllZeroWhenUndefined,
        ),
        (!is_size(&minimum), SmWaveSizeValue),
        (
            (maximum == 0 && preferred != 0) || (maximum != 0 && maximum == minimum),
            SmWaveSizeMaxAndPreferredZeroWhenNoRange,
        ),
        (!sizes.iter().all(is_size), SmWaveSizeValue),
        (
            maximum != 0 && maximum < minimum,
            SmWaveSizeMaxGreaterThanMin,
        ),
        (
            preferred != 0 && !(minimum..=maximum).contains(&preferred),
            SmWaveSizePreferredInRange,
        ),
    ];
    if let Some((_, rule)) = rules.into_iter().find(|&(is_broken, _)| is_broken) {
        cx.report(rule, format_args!("{minimum}, {maximum}, {preferred}"));
    }
    cx.require(
        minimum == 0 || matches!(entry.kind, ShaderKind::Compute | ShaderKind::Node),
        SmWaveSizeOnComputeOrNode,
    );
}
