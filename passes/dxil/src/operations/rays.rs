//! Ray queries, hit objects and the reordering of threads.

use shale_dxil::*;

use crate::Context;
use crate::Rule::*;

pub(super) fn check(cx: &mut Context, call: Invocation) {
    if call.opcode < Opcode::AllocateRayQuery || call.opcode == Opcode::HitObjectAttributes {
        return;
    }
    if call.get(Param::HitObject).is_some() {
        cx.require(call.is_given(Param::HitObject), InstrUndefHitObject);
    }
    match call.opcode {
        Opcode::AllocateRayQuery2 => check_query_flags(cx, call),
        Opcode::MaybeReorderThread => check_coherence_hint(cx, call),
        opcode if (Opcode::HitObjectTraceRay..Opcode::HitObjectAttributes).contains(&opcode) => {
            check_hit_object(cx, call);
        }
        _ => {}
    }
}

fn check_query_flags(cx: &mut Context, call: Invocation) {
    const FORCE_OMM_2_STATE: u64 = 0x400;
    const ALLOW_OPACITY_MICROMAPS: u64 = 1;
    if let Some(ray) = call.integer(Param::ConstRayFlags)
        && let Some(query) = call.integer(Param::ConstRayQueryFlags)
    {
        let is_allowed = ray & FORCE_OMM_2_STATE == 0 || query & ALLOW_OPACITY_MICROMAPS != 0;
        cx.require(
            is_allowed,
            DeclAllowOpacityMicromapsExpectedGivenForceOMM2State,
        );
    }
}

fn check_coherence_hint(cx: &mut Context, call: Invocation) {
    let bits = Param::NumCoherenceHintBitsFromLSB;
    let has_hint = call.is_given(Param::CoherenceHint) || call.integer(bits).unwrap_or(0) == 0;
    cx.require(
        call.is_given(bits) && has_hint,
        InstrMayReorderThreadUndefCoherenceHintParam,
    );
}

fn check_hit_object(cx: &mut Context, call: Invocation) {
    let known = |name| call.integer(name).unwrap_or(0);
    if call.opcode == Opcode::HitObjectLoadLocalRootTableConstant {
        cx.require(known(Param::Offset).is_multiple_of(4), InstrParamMultiple);
    }
    let may_be_undefined = |slot| match slot {
        // These have rules of their own.
        Slot::HitObject | Slot::Handle => true,
        slot => slot == Slot::Float && call.opcode == Opcode::HitObjectMakeMiss,
    };
    let mut others = call
        .operands()
        .filter(|(formal, _)| !may_be_undefined(formal.slot));
    cx.require(
        !others.any(|(_, value)| constants::is_undef(cx.ir, value)),
        InstrNoReadingUninitialized,
    );
    for (name, greatest) in [(Param::Row, 2u64), (Param::Col, 3), (Param::Component, 2)] {
        cx.at_most(known(name), greatest, InstrOperandRange);
    }
}
