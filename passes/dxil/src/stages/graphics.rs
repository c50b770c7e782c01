//! The properties of the hull, domain, geometry, mesh and pixel stages.

use shale_dxil::model::{Entry, Signature};
use shale_dxil::usage::Flags;
use shale_dxil::{InputPrimitive, InterpolationMode, SemanticKind, ShaderKind, TessellatorDomain};

use crate::Context;
use crate::Rule::*;

const MOST_CONTROL_POINTS: u32 = 32;
const MOST_ROWS: u32 = 32;

pub(super) fn check(cx: &mut Context, entry: &Entry, has_body: bool) {
    match entry.kind {
        ShaderKind::Hull => check_hull(cx, entry, has_body),
        ShaderKind::Domain => {
            cx.at_most(
                entry.tessellation.input_points,
                MOST_CONTROL_POINTS,
                SmDSInputControlPointCountRange,
            );
            check_factors(cx, entry);
        }
        ShaderKind::Geometry => check_geometry(cx, entry),
        ShaderKind::Mesh => check_mesh(cx, entry),
        ShaderKind::Pixel => check_pixel(cx, entry),
        _ => {}
    }
}

/// How many scalars `count` vertices or primitives with this signature have.
fn scalars(signature: &Signature, count: u32) -> u64 {
    let each = signature
        .elements
        .iter()
        .map(|element| u64::from(element.rows) * u64::from(element.columns));
    each.fold(0, u64::saturating_add)
        .saturating_mul(count.into())
}

fn check_hull(cx: &mut Context, entry: &Entry, has_body: bool) {
    const POINT: u32 = 1;
    const LINE: u32 = 2;
    const TRIANGLES: [u32; 2] = [3, 4];
    let hull = entry.tessellation;
    cx.at_most(
        hull.input_points,
        MOST_CONTROL_POINTS,
        SmHSInputControlPointCountRange,
    );
    cx.require(
        hull.input_points > 0 || entry.inputs().elements.is_empty(),
        SmZeroHSInputControlPointWithInput,
    );
    cx.require_of(
        (1..=MOST_CONTROL_POINTS).contains(&hull.output_points),
        SmOutputControlPointCountRange,
        hull.output_points,
    );

    if !has_body {
        cx.require(
            hull.input_points == hull.output_points,
            SmHullPassThruControlPointCountMatch,
        );
        cx.at_most(
            scalars(entry.outputs(), hull.output_points),
            3968u32,
            SmOutputControlPointsTotalScalars,
        );
    }
    cx.require(
        (1..=4).contains(&hull.partitioning),
        MetaTessellatorPartition,
    );
    cx.require(
        (POINT..=TRIANGLES[1]).contains(&hull.output_primitive),
        MetaTessellatorOutputPrimitive,
    );
    cx.require_of(
        (1.0..=64.0).contains(&hull.max_factor),
        MetaMaxTessFactor,
        hull.max_factor,
    );
    match hull.domain {
        Some(TessellatorDomain::IsoLine) => cx.require(
            !TRIANGLES.contains(&hull.output_primitive),
            SmIsoLineOutputPrimitiveMismatch,
        ),
        _ => cx.require(hull.output_primitive != LINE, SmTriOutputPrimitiveMismatch),
    };
    check_factors(cx, entry);
}

fn check_factors(cx: &mut Context, entry: &Entry) {
    let (edges, insides) = match entry.tessellation.domain {
        Some(TessellatorDomain::IsoLine) => (2, 0),
        Some(TessellatorDomain::Tri) => (3, 1),
        Some(TessellatorDomain::Quad) => (4, 2),
        _ => return cx.report(SmValidDomain, ""),
    };
    let factors = [
        (SemanticKind::TessFactor, edges, SmTessFactorSizeMatchDomain),
        (
            SemanticKind::InsideTessFactor,
            insides,
            SmInsideTessFactorSizeMatchDomain,
        ),
    ];
    for (kind, rows, rule) in factors {
        match entry
            .patch_or_primitive()
            .elements
            .iter()
            .find(|element| element.kind == kind)
        {
            Some(factor) => cx.require_of(
                factor.rows == rows && factor.columns <= 1,
                rule,
                format_args!("{rows} rows of 1 column"),
            ),
            None => cx.require_of(
                rows == 0 || entry.kind == ShaderKind::Domain,
                SmTessFactorForDomain,
                format_args!("SV_{kind:?}"),
            ),
        };
    }
}

fn check_geometry(cx: &mut Context, entry: &Entry) {
    const POINT_LIST: u32 = 1;
    const STRIPS: [u32; 2] = [3, 5];
    let geometry = entry.geometry;
    cx.at_most(geometry.max_vertices, 1024u32, SmGSOutputVertexCountRange);
    cx.at_most(
        scalars(entry.outputs(), geometry.max_vertices),
        1024u32,
        SmGSTotalOutputVertexDataRange,
    );
    cx.require_of(
        (1..=32).contains(&geometry.instances),
        SmGSInstanceCountRange,
        geometry.instances,
    );
    cx.require(
        geometry.input_vertices() > 0 || geometry.input == InputPrimitive::Undefined as u32,
        SmGSValidInputPrimitive,
    );
    cx.require(
        geometry.topology == POINT_LIST || STRIPS.contains(&geometry.topology),
        SmGSValidOutputPrimitiveTopology,
    );
    let has_streams = entry
        .outputs()
        .elements
        .iter()
        .any(|element| element.stream > 0);
    cx.require(
        geometry.topology == POINT_LIST || !has_streams,
        SmMultiStreamMustBePoint,
    );
}

fn check_mesh(cx: &mut Context, entry: &Entry) {
    let (mesh, vertices, primitives) = (entry.mesh, entry.outputs(), entry.patch_or_primitive());
    cx.at_most(mesh.max_vertices, 256u32, SmMeshShaderMaxVertexCount);
    cx.at_most(mesh.max_primitives, 256u32, SmMeshShaderMaxPrimitiveCount);
    cx.at_most(vertices.rows(0), MOST_ROWS, SmMeshVSigRowCount);
    cx.at_most(primitives.rows(0), MOST_ROWS, SmMeshPSigRowCount);
    cx.at_most(
        vertices.rows(0).saturating_add(primitives.rows(0)),
        MOST_ROWS,
        SmMeshTotalSigRowCount,
    );
    // Room is set aside for 32 vertices or primitives at a time.
    let bytes = |signature, count: u32| {
        scalars(
            signature,
            count.checked_next_multiple_of(32).unwrap_or(count),
        )
        .saturating_mul(4)
    };
    let outputs =
        bytes(vertices, mesh.max_vertices).saturating_add(bytes(primitives, mesh.max_primitives));
    cx.at_most(outputs, 32768u32, SmMeshShaderOutputSize);
    cx.at_most(
        outputs.saturating_add(entry.payload_size.into()),
        48128u32,
        SmMeshShaderInOutSize,
    );
}

fn check_pixel(cx: &mut Context, entry: &Entry) {
    use SemanticKind::*;
    let (inputs, outputs) = (entry.inputs(), entry.outputs());
    for output in &outputs.elements {
        let is_allowed = matches!(
            output.kind,
            Target | Depth | DepthLessEqual | DepthGreaterEqual | Coverage | StencilRef
        );
        cx.require_of(is_allowed, SmPSOutputSemantic, cx.quoted(output.name));
        cx.require_of(output.rows <= 1, SmNoPSOutputIdx, cx.quoted(output.name));
    }
    let depths = outputs
        .elements
        .iter()
        .filter(|output| matches!(output.kind, Depth | DepthLessEqual | DepthGreaterEqual));
    cx.require(depths.count() <= 1, SmPSMultipleDepthSemantic);
    let is_per_sample = inputs.has(&[SampleIndex])
        || inputs
            .elements
            .iter()
            .any(|input| input.interpolation.is_per_sample());
    if outputs.has(&[DepthLessEqual, DepthGreaterEqual]) && !is_per_sample {
        let mut positions = inputs
            .elements
            .iter()
            .filter(|input| input.kind == Position);
        cx.require(
            positions.all(|position| {
                position.interpolation == InterpolationMode::LinearNoperspectiveCentroid
            }),
            SmPSConsistentInterp,
        );
    }
    if cx.program.flags & Flags::VIEW_ID != 0 {
        cx.require(super::packing::has_room_for_view(inputs), SmViewIDNeedsSlot);
    }
}
