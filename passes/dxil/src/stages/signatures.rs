//! What must hold among the elements of a signature.

use rustc_hash::FxHashSet;
use shale_dxil::model::{Entry, Signature, SignatureElement};
use shale_dxil::{SemanticKind, ShaderKind};

use super::{elements, packing};
use crate::Context;
use crate::Rule::*;

const STREAMS: u32 = 4;

pub(super) fn check(cx: &mut Context, entry: &Entry) {
    let is_empty = |signature: &Signature| signature.elements.is_empty();
    if entry.kind == ShaderKind::Compute || entry.kind.is_ray() {
        cx.require(
            entry.signatures.iter().all(is_empty),
            if entry.kind.is_ray() {
                SmRayShaderSignatures
            } else {
                SmCSNoSignatures
            },
        );
        return;
    }
    let has_third = matches!(
        entry.kind,
        ShaderKind::Hull | ShaderKind::Domain | ShaderKind::Mesh
    );
    cx.require(
        has_third || is_empty(entry.patch_or_primitive()),
        SmPatchConstantOnlyForHSDS,
    );
    for signature in &entry.signatures {
        signature
            .elements
            .iter()
            .for_each(|element| elements::check(cx, element, signature.point));
        for stream in 0..STREAMS {
            let elements: Vec<_> = signature
                .elements
                .iter()
                .filter(|element| element.stream == stream)
                .collect();
            check_repeats(cx, &elements);
            check_distances(cx, &elements);
            packing::check(cx, &elements);
        }
    }
}

fn check_repeats(cx: &mut Context, elements: &[&SignatureElement]) {
    use SemanticKind::*;
    let (mut semantics, mut kinds) = (FxHashSet::default(), FxHashSet::default());
    for element in elements {
        let name = element.semantic(cx.ir).to_ascii_uppercase();
        let is_new = element
            .indices
            .iter()
            .all(|&index| semantics.insert((name.clone(), index)));
        cx.require_of(is_new, MetaNoSemanticOverlap, cx.quoted(element.name));
        let may_repeat = matches!(
            element.kind,
            Arbitrary | Invalid | Target | ClipDistance | CullDistance | Barycentrics
        );
        cx.require_of(
            may_repeat || kinds.insert(element.kind),
            MetaDuplicateSysValue,
            cx.quoted(element.name),
        );
    }
    let mut perspectives = FxHashSet::default();
    let mut barycentrics = elements
        .iter()
        .filter(|element| element.kind == Barycentrics);
    cx.require(
        barycentrics.all(|element| perspectives.insert(element.interpolation.is_no_perspective())),
        MetaBarycentricsTwoPerspectives,
    );
}

fn check_distances(cx: &mut Context, elements: &[&SignatureElement]) {
    let distances = elements.iter().filter(|element| {
        matches!(
            element.kind,
            SemanticKind::ClipDistance | SemanticKind::CullDistance
        )
    });
    // Three rows of an element are enough to know that there are too many.
    let rows = distances.clone().flat_map(|element| {
        (0..element.rows.min(3)).map(|row| i64::from(element.start_row) + i64::from(row))
    });
    cx.require(
        rows.collect::<FxHashSet<_>>().len() <= 2,
        MetaClipCullMaxRows,
    );
    let components = distances.map(|element| u64::from(element.columns) * u64::from(element.rows));
    cx.at_most(
        components.fold(0, u64::saturating_add),
        8u64,
        MetaClipCullMaxComponents,
    );
}
