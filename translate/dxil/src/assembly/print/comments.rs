//! The comments that DXC puts after an instruction.

use std::fmt::{self, Formatter};

use shale_dxil::model::ResourceProperties;
use shale_dxil::{Invocation, ResourceClass, ResourceKind};
use shale_ir::{Ir, Op};

use super::terms::when;

/// The type in HLSL of what a handle is annotated as.
fn write_resource(f: &mut Formatter, view: ResourceProperties) -> fmt::Result {
    let coherence = when(view.globally_coherent, "globallycoherent ");
    let reordering = when(view.reorder_coherent, "reordercoherent ");
    let is_written = view.class == ResourceClass::Uav && !view.kind.is_feedback();
    let access = when(is_written, if view.ordered { "ROV" } else { "RW" });
    write!(f, "  resource: {coherence}{reordering}{access}")?;
    match view.kind {
        ResourceKind::Sampler if view.detail == ResourceProperties::COMPARISON => {
            f.write_str("SamplerComparisonState")
        }
        ResourceKind::Sampler => f.write_str("SamplerState"),
        ResourceKind::RawBuffer => f.write_str("ByteAddressBuffer"),
        ResourceKind::StructuredBuffer => write!(
            f,
            "StructuredBuffer<stride={}{}>",
            view.detail,
            when(view.has_counter, ", counter")
        ),
        kind if kind.is_feedback() => write!(
            f,
            "{kind:?}<{}>",
            if view.detail == 0 {
                "MinMip"
            } else {
                "MipRegionUsed"
            }
        ),
        kind if kind.is_typed() && view.component_count > 1 => {
            write!(f, "{kind:?}<{}x{:?}>", view.component_count, view.component)
        }
        kind if kind.is_typed() => write!(f, "{kind:?}<{:?}>", view.component),
        kind => write!(f, "{kind:?}"),
    }
}

/// Names the operation that `op` is, and its operands.
pub(super) fn write_comment(f: &mut Formatter, ir: &Ir, op: Op) -> fmt::Result {
    let Some(call) = Invocation::of(ir, op) else {
        return Ok(());
    };
    write!(
        f,
        "  ; {}({})",
        call.opcode.name(),
        call.opcode.operation().spellings
    )?;
    call.annotation()
        .map_or(Ok(()), |view| write_resource(f, view))
}
