//! Sampling, gathering, loading, storing and measuring textures.

use shale_dxil::model::ResourceProperties;
use shale_dxil::usage::OFFSETS;
use shale_dxil::*;
use shale_ir::Value;
use shale_ir::builtin::{FloatAttr, IntegerAttr};

use super::buffers;
use crate::Context;
use crate::Rule::{self, *};

const COORDINATES: [Param; 4] = [Param::Coord0, Param::Coord1, Param::Coord2, Param::Coord3];

/// How many numbers of each sort a kind of resource takes or gives.
#[derive(Clone, Copy)]
struct Counts {
    /// Coordinates without the index in an array.
    axes: usize,
    coordinates: usize,
    offsets: usize,
    dimensions: u32,
}

fn counts(kind: ResourceKind) -> Counts {
    use ResourceKind::*;
    let (axes, coordinates, offsets, dimensions) = match kind {
        Texture1D => (1, 1, 1, 1),
        Texture1DArray => (1, 2, 1, 2),
        Texture2D | Texture2DMS | FeedbackTexture2D => (2, 2, 2, 2),
        Texture2DArray | Texture2DMSArray | FeedbackTexture2DArray => (2, 3, 2, 3),
        Texture3D => (3, 3, 3, 3),
        TextureCube => (3, 3, 0, 2),
        TextureCubeArray => (3, 4, 0, 3),
        _ => (1, 1, 0, 1),
    };
    Counts {
        axes,
        coordinates,
        offsets,
        dimensions,
    }
}

/// The first `count` of `values` are given, and the rest are `undef`.
fn check_given(cx: &mut Context, values: &[Value], count: usize, [missing, surplus]: [Rule; 2]) {
    let (needed, rest) = values.split_at(count.min(values.len()));
    cx.require(
        !needed
            .iter()
            .any(|&value| constants::is_undef(cx.ir, value)),
        missing,
    );
    cx.require(
        rest.iter().all(|&value| constants::is_undef(cx.ir, value)),
        surplus,
    );
}

fn check_coordinates(cx: &mut Context, call: Invocation, count: usize) {
    check_given(
        cx,
        &call.all(&COORDINATES),
        count,
        [InstrResourceCoordinateMiss, InstrResourceCoordinateTooMany],
    );
}

fn check_offsets(cx: &mut Context, call: Invocation, kind: ResourceKind) {
    let (ir, offsets) = (cx.ir, call.all(&OFFSETS));
    let (count, is_gather) = (counts(kind).offsets, offsets.len() == 2);
    if is_gather && offsets.iter().any(|&offset| ir.constant(offset).is_none()) {
        return;
    }
    if !call.is_given(Param::Offset0) {
        cx.require(
            offsets
                .iter()
                .skip(count)
                .all(|&offset| constants::is_undef(ir, offset)),
            InstrResourceOffsetTooMany,
        );
        return;
    }
    check_given(
        cx,
        &offsets,
        count,
        [InstrResourceOffsetMiss, InstrResourceOffsetTooMany],
    );
    let is_small = |&offset: &Value| {
        let constant = ir
            .constant(offset)
            .map(|constant| constant.get::<IntegerAttr>(ir));
        constant.is_some_and(|integer| {
            integer.is_none_or(|integer| (-8..=7).contains(&integer.signed(ir)))
        })
    };
    cx.require(
        is_gather || cx.has_model(7) || offsets.iter().all(is_small),
        InstrTextureOffset,
    );
}

/// Checks the sampler, and that the texture is an SRV.
fn check_sampler(cx: &mut Context, call: Invocation, view: ResourceProperties) -> bool {
    let sampler = call
        .get(Param::Sampler)
        .and_then(|sampler| cx.program.properties_of(sampler));
    let mode = sampler
        .filter(|sampler| sampler.class == ResourceClass::Sampler)
        .map(|sampler| sampler.detail);
    let compares = mode == Some(ResourceProperties::COMPARISON);
    match call.opcode {
        Opcode::CalculateLOD => cx.require(
            mode == Some(0) || (compares && cx.has_model(8)),
            InstrSamplerModeForLOD,
        ),
        _ if call.get(Param::CompareValue).is_some() => {
            cx.require(compares, InstrSamplerModeForSampleC)
        }
        _ => cx.require(mode == Some(0), InstrSamplerModeForSample),
    };
    cx.require(
        view.class == ResourceClass::Srv,
        InstrResourceClassForSamplerGather,
    )
}

fn check_sample(cx: &mut Context, call: Invocation, view: ResourceProperties) {
    let (kind, compares) = (view.kind, call.get(Param::CompareValue).is_some());
    let is_sampled = kind.is_texture() && !kind.is_multisampled();
    let is_srv = check_sampler(cx, call, view);
    let holds_floats = view.component.is_float() && view.component.width() <= 32;
    cx.require(
        !is_srv || holds_floats || (cx.has_model(7) && !compares),
        InstrSampleCompType,
    );
    let suits = match compares {
        true => cx.require(
            is_sampled && kind != ResourceKind::Texture3D,
            InstrResourceKindForSampleC,
        ),
        false => cx.require(is_sampled, InstrResourceKindForSample),
    };
    if let Some(bias) = call
        .get(Param::Bias)
        .and_then(|bias| cx.ir.constant(bias)?.get::<FloatAttr>(cx.ir))
    {
        cx.require(
            (-16.0..=15.99).contains(&(bias.value(cx.ir) as f32)),
            InstrImmBiasForSampleB,
        );
    }
    if suits && is_srv {
        check_coordinates(cx, call, counts(kind).coordinates);

        check_offsets(cx, call, kind);
    }
}

fn check_gather(cx: &mut Context, call: Invocation, view: ResourceProperties) {
    let is_flat = matches!(
        view.kind,
        ResourceKind::Texture2D | ResourceKind::Texture2DArray
    );
    if check_sampler(cx, call, view)
        && cx.require(is_flat || view.kind.is_cube(), InstrResourceKindForGather)
    {
        check_coordinates(cx, call, counts(view.kind).coordinates);
        check_offsets(cx, call, view.kind);
    }
}

fn check_level_of_detail(cx: &mut Context, call: Invocation, view: ResourceProperties) {
    let is_sampled = view.kind.is_texture() && !view.kind.is_multisampled();
    if check_sampler(cx, call, view) && cx.require(is_sampled, InstrResourceKindForCalcLOD) {
        check_coordinates(cx, call, counts(view.kind).axes);
    }
}

fn check_load(cx: &mut Context, call: Invocation, view: ResourceProperties) {
    let (kind, has_level) = (view.kind, call.is_given(Param::MipLevelOrSampleCount));
    cx.require(
        matches!(view.class, ResourceClass::Srv | ResourceClass::Uav),
        InstrResourceClassForLoad,
    );
    if view.class == ResourceClass::Uav {
        cx.require(
            !OFFSETS.iter().any(|&offset| call.is_given(offset)),
            InstrOffsetOnUAVLoad,
        );
        cx.require(!has_level || kind.is_multisampled(), InstrMipOnUAVLoad);
    }
    if cx.require(
        kind.is_texture() && !kind.is_cube(),
        InstrResourceKindForTextureLoad,
    ) {
        cx.require(
            has_level || !kind.is_multisampled(),
            InstrSampleIndexForLoad2DMS,
        );
        check_offsets(cx, call, kind);
    }
}

fn check_dimensions(cx: &mut Context, call: Invocation, kind: ResourceKind) {
    /// Where the count of levels or samples is.
    const LAST: u32 = 3;
    let (ir, has_levels) = (cx.ir, kind.is_texture() || kind.is_feedback());
    if !cx.require(
        has_levels || kind.is_raw_or_structured() || kind == ResourceKind::TypedBuffer,
        InstrResourceKindForGetDim,
    ) {
        return;
    }
    cx.require(
        has_levels || !call.is_given(Param::MipLevel),
        InstrMipLevelForGetDimension,
    );
    let mut read = ir
        .users(ir.results(call.op)[0])
        .filter_map(|user| ir.get::<ExtractValue>(user))
        .map(|member| member.indices[0]);
    cx.require(
        read.all(|index| index < counts(kind).dimensions || (index == LAST && has_levels)),
        InstrUndefResultForGetDimension,
    );
}

pub(super) fn check(cx: &mut Context, call: Invocation, view: ResourceProperties) {
    let kind = view.kind;
    match call.opcode {
        _ if call.is_sample() => check_sample(cx, call, view),
        Opcode::TextureGather | Opcode::TextureGatherCmp => check_gather(cx, call, view),
        Opcode::TextureLoad => check_load(cx, call, view),
        Opcode::GetDimensions => check_dimensions(cx, call, kind),
        Opcode::CalculateLOD => check_level_of_detail(cx, call, view),
        Opcode::TextureStore | Opcode::TextureStoreSample => {
            cx.require(
                view.class == ResourceClass::Uav,
                InstrResourceClassForUAVStore,
            );
            if call.opcode == Opcode::TextureStore {
                buffers::check_written(cx, call, true);
            }
            cx.require(
                kind.is_texture() && !kind.is_cube(),
                InstrResourceKindForTextureStore,
            );
        }
        _ => {}
    }
}
