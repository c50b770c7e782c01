//! Loads, stores, atomics and counters on buffers.

use shale_dxil::model::ResourceProperties;
use shale_dxil::*;

use crate::Context;
use crate::Rule::*;

/// The bytes in a row of a constant buffer.
const ROW: u64 = 16;

/// Checks a store's mask against the values that it is given.
pub(super) fn check_written(cx: &mut Context, call: Invocation, is_typed: bool) {
    let Some(mask) = call.integer(Param::Mask) else {
        let has_mask = call.get(Param::Mask).is_some();
        cx.require_of(
            !has_mask
                || call
                    .opcode
                    .operation()
                    .formals
                    .iter()
                    .any(|formal| formal.constant),
            InstrOpConst,
            "mask",
        );
        cx.require(
            has_mask || call.is_given(Param::Value0),
            InstrUndefinedValueForUAVStore,
        );
        return;
    };
    let values = [Param::Value0, Param::Value1, Param::Value2, Param::Value3];
    let given = values.iter().rev().fold(0, |given, &value| {
        given << 1 | u64::from(call.is_given(value))
    });
    cx.require(!is_typed || mask == 0b1111, InstrWriteMaskForTypedUAVStore);
    cx.require(
        matches!(mask, 0b1 | 0b11 | 0b111 | 0b1111),
        InstrWriteMaskGapForUAV,
    );
    if cx.require(mask & !given == 0, InstrUndefinedValueForUAVStore) {
        cx.require(mask == given, InstrWriteMaskMatchValueForUAVStore);
    }
}

fn check_access(cx: &mut Context, call: Invocation, view: ResourceProperties) {
    let (is_store, is_raw) = (
        call.get(Param::Value0).is_some(),
        call.get(Param::ElementOffset).is_some(),
    );
    let is_typed = matches!(view.kind, ResourceKind::TypedBuffer | ResourceKind::TBuffer);
    if is_store {
        cx.require(
            view.class == ResourceClass::Uav,
            InstrResourceClassForUAVStore,
        );
        check_written(cx, call, is_typed);
    } else {
        cx.require(
            matches!(view.class, ResourceClass::Srv | ResourceClass::Uav),
            InstrResourceClassForLoad,
        );
    }
    if is_raw && !cx.has_model(3) {
        cx.require(
            call.overload().bit_width(cx.ir) != Some(64),
            Sm64bitRawBufferLoadStore,
        );
    }
    let has_offset = [Param::ElementOffset, Param::Wot, Param::Coord1]
        .into_iter()
        .any(|offset| call.is_given(offset));
    match view.kind {
        ResourceKind::StructuredBuffer => cx.require(has_offset, InstrCoordinateCountForStructBuf),
        kind if kind == ResourceKind::RawBuffer || (is_typed && !is_raw) => {
            cx.require(!has_offset, InstrCoordinateCountForRawTypedBuf)
        }
        _ => cx.require(false, InstrResourceKindForBufferLoadStore),
    };
}

pub(super) fn check(cx: &mut Context, call: Invocation, view: ResourceProperties) {
    use Opcode::*;
    match call.opcode {
        BufferLoad | BufferStore | RawBufferLoad | RawBufferStore | RawBufferVectorLoad
        | RawBufferVectorStore => check_access(cx, call, view),
        CBufferLoad | CBufferLoadLegacy => {
            let offset = call
                .integer(Param::ByteOffset)
                .or(call.integer(Param::RegIndex).map(|row| row * ROW));
            if cx.require(
                view.class == ResourceClass::CBuffer,
                InstrCBufferClassForCBufferHandle,
            ) && view.detail > 0
            {
                cx.require(
                    offset.is_none_or(|offset| (offset as i32) < view.detail as i32),
                    InstrCBufferOutOfBound,
                );
            }
        }
        AtomicBinOp | AtomicCompareExchange => {
            _ = cx.require(view.class == ResourceClass::Uav, InstrAtomicIntrinNonUAV)
        }
        BufferUpdateCounter => {
            cx.require(
                view.class == ResourceClass::Uav,
                InstrBufferUpdateCounterOnUAV,
            );
            cx.require(
                view.kind == ResourceKind::StructuredBuffer,
                SmCounterOnlyOnStructBuf,
            );
            cx.require(view.has_counter, InstrBufferUpdateCounterOnResHasCounter);
            cx.require_of(call.integer(Param::Inc).is_some(), InstrOpConst, "inc");
        }
        _ => {}
    }
}
