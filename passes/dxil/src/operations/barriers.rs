//! Barriers.

use shale_dxil::usage::{barrier_mode, barrier_semantics, memory_type};
use shale_dxil::{Invocation, Param, ShaderKind};

use super::stage;
use crate::Context;
use crate::Rule::*;

pub(super) fn check(cx: &mut Context, call: Invocation) {
    let stage = stage(cx);
    let may_have_group = stage.has_thread_group() || stage == ShaderKind::Library;
    if let Some(mode) = call.integer(Param::BarrierMode) {
        use barrier_mode::*;
        if may_have_group {
            cx.require(
                mode & (UAV_GLOBAL | UAV_GROUP) != UAV_GLOBAL | UAV_GROUP,
                InstrBarrierModeUselessUGroup,
            );
            cx.require(
                mode & (UAV_GLOBAL | UAV_GROUP | GROUP_SHARED) != 0,
                InstrBarrierModeNoMemory,
            );
        } else {
            cx.require(mode == UAV_GLOBAL, InstrBarrierModeForNonCS);
        }
        return;
    }
    let reorder = if cx.has_model(9) {
        barrier_semantics::REORDER
    } else {
        0
    };
    let known_semantics = barrier_semantics::GROUP | barrier_semantics::DEVICE | reorder;
    for (name, known) in [
        (Param::MemoryTypeFlags, memory_type::ALL),
        (Param::SemanticFlags, known_semantics),
    ] {
        cx.require_of(
            call.integer(name).unwrap_or(0) & !known == 0,
            InstrBarrierFlagInvalid,
            format_args!("{name:?}"),
        );
    }
    cx.require(
        matches!(stage, ShaderKind::Node | ShaderKind::Library) || !call.needs_node(),
        InstrBarrierRequiresNode,
    );
    cx.require(
        may_have_group || !call.needs_group(),
        InstrBarrierModeForNonCS,
    );
}
