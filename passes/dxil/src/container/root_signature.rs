//! The root signature: that it binds each resource where the shader expects it.

use shale_dxil::model::Resource;
use shale_dxil::parts::Words;
use shale_dxil::{ResourceKind, ShaderKind};

use super::root_layout::{Binding, read};
use crate::Context;
use crate::Rule::ContainerRootSignatureIncompatible;
use crate::resources::label;

/// The visibility of what every stage sees.
const EVERYWHERE: u32 = 0;

/// Each stage, with the visibility of what only it sees and the flag that denies it the root signature.
const STAGES: [(ShaderKind, u32, u32); 7] = [
    (ShaderKind::Vertex, 1, 0x2),
    (ShaderKind::Hull, 2, 0x4),
    (ShaderKind::Domain, 3, 0x8),
    (ShaderKind::Geometry, 4, 0x10),
    (ShaderKind::Pixel, 5, 0x20),
    (ShaderKind::Amplification, 6, 0x100),
    (ShaderKind::Mesh, 7, 0x200),
];

/// The bindings that a stage sees, in the order of their registers.
fn visible(bindings: &[Binding], visibility: u32) -> Vec<Binding> {
    let mut visible: Vec<_> = bindings
        .iter()
        .copied()
        .filter(|binding| [EVERYWHERE, visibility].contains(&binding.visibility))
        .collect();
    visible.sort_by_key(|binding| (binding.class, binding.space, binding.first));
    visible
}

fn has_overlap(bindings: &[Binding]) -> bool {
    bindings.array_windows().any(|[one, next]| {
        (one.class, one.space) == (next.class, next.space) && one.last >= next.first
    })
}

fn is_bound(bindings: &[Binding], resource: &Resource) -> bool {
    let view = resource.properties;
    let start = (view.class, resource.space, resource.lower_bound);
    let before = &bindings[..bindings
        .partition_point(|binding| (binding.class, binding.space, binding.first) <= start)];
    // An array without an end needs only its first register to be bound.
    let last = if resource.count == u32::MAX {
        resource.lower_bound
    } else {
        resource.upper_bound()
    };
    let is_plain = !view.kind.is_typed() && view.kind != ResourceKind::TBuffer && !view.has_counter;
    before.last().is_some_and(|binding| {
        (binding.class, binding.space) == (view.class, resource.space)
            && binding.last >= last
            && (is_plain || !binding.is_address)
    })
}

pub(super) fn check(cx: &mut Context, bytes: &[u8]) {
    let rule = ContainerRootSignatureIncompatible;
    let (bindings, flags) = match read(Words(bytes)) {
        Ok(layout) => layout,
        Err(fault) => return cx.report(rule, fault),
    };
    cx.require_of(
        !STAGES
            .iter()
            .any(|stage| has_overlap(&visible(&bindings, stage.1))),
        rule,
        "two of its ranges overlap",
    );
    let stage = STAGES.iter().find(|stage| stage.0 == cx.program.model.kind);
    let (visibility, denial) = stage.map_or((EVERYWHERE, 0), |stage| (stage.1, stage.2));
    let bindings = if flags & denial == 0 {
        visible(&bindings, visibility)
    } else {
        Vec::new()
    };
    for resource in &cx.program.resources {
        cx.require_of(is_bound(&bindings, resource), rule, label(cx, resource));
    }
}
