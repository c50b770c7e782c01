//! The table of resources.

mod constant_buffers;

use shale_dxil::ComponentType::{F16, F32, F64, SNormF32, UNormF32};
use shale_dxil::model::Resource;
use shale_dxil::{ResourceClass, ResourceKind, ShaderKind, StructType};

use crate::Context;
use crate::Rule::*;

const LONGEST_STRIDE: u32 = 2048;

pub(crate) fn check(cx: &mut Context) {
    for class in [
        ResourceClass::Srv,
        ResourceClass::Uav,
        ResourceClass::CBuffer,
        ResourceClass::Sampler,
    ] {
        let resources = cx.program.resources_of(class);
        cx.require_of(
            (0..).zip(resources).all(|(id, resource)| resource.id == id),
            MetaDenseResIDs,
            format_args!("{class:?}"),
        );
        check_overlaps(cx, resources);
        for resource in resources {
            let name = label(cx, resource);
            match class {
                ResourceClass::Sampler => {
                    _ = cx.require_of(resource.properties.detail <= 2, MetaValidSamplerMode, name)
                }
                ResourceClass::CBuffer => constant_buffers::check(cx, resource),
                _ => check_view(cx, resource),
            }
            if class == ResourceClass::Uav {
                check_uav(cx, resource);
            }
        }
    }
}

/// What a finding calls `resource`, whose name may have been stripped.
pub(crate) fn label<'a>(
    cx: &Context<'a>,
    resource: &'a Resource,
) -> impl std::fmt::Display + use<'a> {
    let (name, is_stripped) = (
        cx.quoted(resource.name),
        cx.ir.text(resource.name).is_empty(),
    );
    let letter = ['t', 'u', 'b', 's']
        .get(resource.properties.class as usize)
        .unwrap_or(&'?');
    std::fmt::from_fn(move |f| match is_stripped {
        true => write!(
            f,
            "the resource at {letter}{}, space{}",
            resource.lower_bound, resource.space
        ),
        false => write!(f, "{name}"),
    })
}

fn check_overlaps<'a>(cx: &mut Context<'a>, resources: &'a [Resource]) {
    // A library's resources may wait for the linker to bind them.
    let is_bound =
        |resource: &&Resource| !cx.program.is_library() || resource.lower_bound != u32::MAX;
    let mut bound: Vec<_> = resources.iter().filter(is_bound).collect();
    bound.sort_by_key(|resource| (resource.space, resource.lower_bound));
    for [first, second] in bound.array_windows() {
        let is_apart = first.space != second.space || first.upper_bound() < second.lower_bound;
        cx.require_of(
            is_apart,
            SmResourceRangeOverlap,
            format_args!("{} and {}", label(cx, first), label(cx, second)),
        );
    }
}

fn check_view<'a>(cx: &mut Context<'a>, resource: &'a Resource) {
    let (view, name) = (resource.properties, label(cx, resource));
    let (kind, component) = (view.kind, view.component);
    let is_view = !matches!(
        kind,
        ResourceKind::Invalid | ResourceKind::CBuffer | ResourceKind::Sampler
    );
    cx.require_of(is_view, SmInvalidResourceKind, &name);
    cx.require_of(
        kind.is_multisampled() || resource.sample_count == 0,
        SmSampleCountOnlyOn2DMS,
        &name,
    );
    let has_format =
        component.is_integer() || matches!(component, F16 | F32 | F64 | SNormF32 | UNormF32);
    let needs_format = !(kind.is_raw_or_structured() || kind.is_feedback());
    cx.require_of(
        has_format || !needs_format,
        SmInvalidResourceCompType,
        &name,
    );
    cx.require_of(
        !kind.is_feedback() || view.detail <= 1,
        SmInvalidSamplerFeedbackType,
        &name,
    );
    if kind == ResourceKind::StructuredBuffer {
        cx.require_of(
            view.detail % 4 == 0 || !cx.has_minimum_precision(),
            MetaStructBufAlignment,
            &name,
        );
        cx.require_of(
            view.detail <= LONGEST_STRIDE,
            MetaStructBufAlignmentOutOfBound,
            &name,
        );
    }
    if kind.is_typed() {
        let element = resource
            .ty
            .get::<StructType>(cx.ir)
            .and_then(|ty| ty.members.first());
        cx.require_of(
            element.is_none_or(|&element| cx.program.size_of(element) <= 16),
            MetaTextureType,
            &name,
        );
    }
}

fn check_uav<'a>(cx: &mut Context<'a>, resource: &'a Resource) {
    let (view, name) = (resource.properties, label(cx, resource));
    let may_be_ordered = matches!(
        cx.program.model.kind,
        ShaderKind::Pixel | ShaderKind::Library
    );
    cx.require_of(!view.ordered || may_be_ordered, SmROVOnlyInPS, &name);
    cx.require_of(!view.kind.is_cube(), SmInvalidTextureKindOnUAV, &name);
    cx.require_of(
        !view.reorder_coherent || cx.has_model(9),
        InstrReorderCoherentRequiresSM69,
        &name,
    );
    if view.has_counter {
        cx.require_of(
            view.kind == ResourceKind::StructuredBuffer,
            SmCounterOnlyOnStructBuf,
            &name,
        );
        cx.require_of(
            !view.globally_coherent && !view.reorder_coherent,
            MetaCoherenceNotOnAppendConsume,
            &name,
        );
    }
}
