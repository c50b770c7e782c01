//! Entry points: their signatures, the properties of their stages, and what their code needs.

mod compatibility;
mod elements;
mod graphics;
mod groups;
mod packing;
mod signatures;

use shale_dxil::ShaderKind;

use crate::Context;
use crate::Rule::*;

pub(crate) fn check(cx: &mut Context) {
    for entry in &cx.program.entries {
        cx.enter(entry.function);
        let has_body = entry
            .function
            .is_some_and(|function| cx.program.definition(function).is_some());
        // A hull shader without a function passes its control points through.
        cx.require(
            has_body || entry.kind == ShaderKind::Hull,
            MetaEntryFunction,
        );
        signatures::check(cx, entry);
        graphics::check(cx, entry, has_body);
        groups::check(cx, entry);
        compatibility::check(cx, entry);
    }
    cx.enter(None);
}
