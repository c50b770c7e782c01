//! From the attributes of an entry point to its execution model and modes.

use shale_hlsl::{EntryPoint, ResourceKind, Role, Stage, StageAttributes};
use shale_ir::{Diagnostic, Ir, Name, Result};
use shale_spirv::Arguments;
use shale_spirv::grammar::ExecutionMode::{self, *};
use shale_spirv::grammar::{BuiltIn, Capability, ExecutionModel};

use super::Entry;
use super::signature::Varying;
use crate::context::Context;
use crate::module::{enumerant, execution_mode};

/// An execution mode and its numbers.
pub type Mode = (ExecutionMode, Vec<u32>);

/// The attributes of a pixel shader that take no arguments.
const FLAGS: &[(&str, ExecutionMode)] = &[
    ("earlydepthstencil", EarlyFragmentTests),
    ("post_depth_coverage", PostDepthCoverage),
    ("post_depth_coverage", EarlyFragmentTests),
    ("early_and_late_tests", EarlyAndLateFragmentTestsAMD),
    ("depth_unchanged", DepthUnchanged),
    ("stencil_ref_unchanged_front", StencilRefUnchangedFrontAMD),
    ("stencil_ref_greater_equal_front", StencilRefGreaterFrontAMD),
    ("stencil_ref_less_equal_front", StencilRefLessFrontAMD),
    ("stencil_ref_unchanged_back", StencilRefUnchangedBackAMD),
    ("stencil_ref_greater_equal_back", StencilRefGreaterBackAMD),
    ("stencil_ref_less_equal_back", StencilRefLessBackAMD),
    ("waveopsincludehelperlanes", MaximallyReconvergesKHR),
    ("waveopsincludehelperlanes", RequireFullQuadsKHR),
];

/// The values that an attribute may have, each with its mode if it has one.
type Choices = [(&'static str, Option<ExecutionMode>)];

const DOMAINS: &Choices = &[
    ("tri", Some(Triangles)),
    ("quad", Some(Quads)),
    ("isoline", Some(Isolines)),
];
const PARTITIONINGS: &Choices = &[
    ("integer", Some(SpacingEqual)),
    ("fractional_even", Some(SpacingFractionalEven)),
    ("fractional_odd", Some(SpacingFractionalOdd)),
];
const TESSELLATED_TOPOLOGIES: &Choices = &[
    ("point", Some(PointMode)),
    ("line", None),
    ("triangle_cw", Some(VertexOrderCw)),
    ("triangle_ccw", Some(VertexOrderCcw)),
];
/// In the order of the number of corners.
const MESH_TOPOLOGIES: &Choices = &[
    ("point", Some(OutputPoints)),
    ("line", Some(OutputLinesEXT)),
    ("triangle", Some(OutputTrianglesEXT)),
];

/// An entry point may have at most one mode of each of these.
const EXCLUSIVE: &[&[ExecutionMode]] = &[
    &[Triangles, Quads, Isolines],
    &[DepthGreater, DepthLess, DepthUnchanged],
    &[
        StencilRefUnchangedFrontAMD,
        StencilRefGreaterFrontAMD,
        StencilRefLessFrontAMD,
    ],
    &[
        StencilRefUnchangedBackAMD,
        StencilRefGreaterBackAMD,
        StencilRefLessBackAMD,
    ],
];

/// The execution model of `stage`.
pub fn execution_model(cx: &Context, stage: Stage) -> ExecutionModel {
    let is_nv = cx.target.has_nv_mesh_shading();
    match stage {
        Stage::Vertex => ExecutionModel::Vertex,
        Stage::Hull => ExecutionModel::TessellationControl,
        Stage::Domain => ExecutionModel::TessellationEvaluation,
        Stage::Geometry => ExecutionModel::Geometry,
        Stage::Pixel => ExecutionModel::Fragment,
        Stage::Compute => ExecutionModel::GLCompute,
        Stage::Amplification if is_nv => ExecutionModel::TaskNV,
        Stage::Amplification => ExecutionModel::TaskEXT,
        Stage::Mesh if is_nv => ExecutionModel::MeshNV,
        Stage::Mesh => ExecutionModel::MeshEXT,
        Stage::RayGeneration => ExecutionModel::RayGenerationKHR,
        Stage::Intersection => ExecutionModel::IntersectionKHR,
        Stage::AnyHit => ExecutionModel::AnyHitKHR,
        Stage::ClosestHit => ExecutionModel::ClosestHitKHR,
        Stage::Miss => ExecutionModel::MissKHR,
        Stage::Callable => ExecutionModel::CallableKHR,
    }
}

/// Declares which of two extensions brings `stage`, since its instructions do not say.
fn require_stage(cx: &mut Context, stage: Stage) -> Result<()> {
    let (capability, extension) = match stage {
        Stage::Amplification | Stage::Mesh if cx.target.has_nv_mesh_shading() => {
            (Capability::MeshShadingNV, "SPV_NV_mesh_shader")
        }
        Stage::Amplification | Stage::Mesh => (Capability::MeshShadingEXT, "SPV_EXT_mesh_shader"),
        _ if !stage.is_ray_tracing() => return Ok(()),
        _ if cx.target.has_nv_ray_tracing() => (Capability::RayTracingNV, "SPV_NV_ray_tracing"),
        _ => {
            cx.target.require_spirv(4, "ray tracing")?;
            (Capability::RayTracingKHR, "SPV_KHR_ray_tracing")
        }
    };
    cx.target.require_allowed(extension, "this stage")?;
    cx.module.require(capability);
    cx.module.require_extension(&mut cx.emitter, extension);
    Ok(())
}

fn missing(attribute: &str) -> Diagnostic {
    Diagnostic::error(format!("this stage needs the attribute '{attribute}'"))
}

/// The position in `choices` of the `value` of `attribute`.
fn choose(ir: &Ir, attribute: &str, value: Option<Name>, choices: &Choices) -> Result<usize> {
    let value = ir.text(value.ok_or_else(|| missing(attribute))?);
    choices
        .iter()
        .position(|choice| choice.0 == value)
        .ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|choice| choice.0).collect();
            Diagnostic::error(format!(
                "Vulkan has no {attribute} '{value}'; it has {}",
                names.join(", ")
            ))
        })
}

/// How many vertices each primitive of a mesh shader has.
pub fn corners(ir: &Ir, attributes: &StageAttributes) -> Result<u32> {
    choose(
        ir,
        "outputtopology",
        attributes.outputtopology,
        MESH_TOPOLOGIES,
    )
    .map(|position| position as u32 + 1)
}

/// The mode of a geometry shader whose input has this `role`.
pub fn input_primitive(role: Role) -> Option<ExecutionMode> {
    Some(match role {
        Role::Point => InputPoints,
        Role::Line => InputLines,
        Role::Triangle => Triangles,
        Role::LineAdjacency => InputLinesAdjacency,
        Role::TriangleAdjacency => InputTrianglesAdjacency,
        _ => return None,
    })
}

/// The mode of a geometry shader that writes to a stream of `kind`.
pub fn output_primitive(kind: ResourceKind) -> ExecutionMode {
    match kind {
        ResourceKind::PointStream => OutputPoints,
        ResourceKind::LineStream => OutputLineStrip,
        _ => OutputTriangleStrip,
    }
}

/// The modes that the attributes of `entry` and its `varyings` ask for.
pub fn of_entry(cx: &Context, entry: &EntryPoint, varyings: &[Varying]) -> Result<Vec<Mode>> {
    let (attributes, options) = (&entry.attributes, &cx.target.options);
    let plain = match entry.stage {
        Stage::Pixel => of_pixel_shader(cx, attributes, varyings),
        stage => of_topology(cx, stage, attributes)?,
    };
    let mut modes: Vec<Mode> = plain.into_iter().map(|mode| (mode, vec![])).collect();
    modes.extend(of_sizes(entry.stage, attributes)?);
    if options.maximal_reconvergence {
        modes.push((MaximallyReconvergesKHR, vec![]));
    }
    if options.ieee_strict {
        modes.push((SignedZeroInfNanPreserve, vec![32]));
    }
    for &word in &attributes.execution_modes {
        modes.push((enumerant(word, "execution mode")?, vec![]));
    }
    Ok(modes)
}

/// The modes that say which primitives `stage` makes.
fn of_topology(ir: &Ir, stage: Stage, attributes: &StageAttributes) -> Result<Vec<ExecutionMode>> {
    let domain = ("domain", attributes.domain, DOMAINS);
    let partitioning = ("partitioning", attributes.partitioning, PARTITIONINGS);
    let topology = |choices| ("outputtopology", attributes.outputtopology, choices);
    let mut asked = match stage {
        Stage::Hull => vec![domain, partitioning, topology(TESSELLATED_TOPOLOGIES)],
        Stage::Domain => vec![domain],
        Stage::Mesh => vec![topology(MESH_TOPOLOGIES)],
        _ => Vec::new(),
    };
    // A hull shader may leave these to the domain shader.
    asked.retain(|(_, value, _)| value.is_some() || stage != Stage::Hull);
    let mut modes = Vec::new();
    for (attribute, value, choices) in asked {
        modes.extend(choices[choose(ir, attribute, value, choices)?].1);
    }
    Ok(modes)
}

/// The modes that count the vertices or the threads of `stage`.
fn of_sizes(stage: Stage, attributes: &StageAttributes) -> Result<Vec<Mode>> {
    let vertices = |attribute, count: Option<u32>| {
        count
            .map(|count| (OutputVertices, vec![count]))
            .ok_or_else(|| missing(attribute))
    };
    Ok(match (stage, &attributes.numthreads[..]) {
        (Stage::Hull, _) => vec![vertices(
            "outputcontrolpoints",
            attributes.outputcontrolpoints,
        )?],
        (Stage::Geometry, _) => vec![
            vertices("maxvertexcount", attributes.maxvertexcount)?,
            (Invocations, vec![attributes.instance.unwrap_or(1)]),
        ],
        _ if !stage.has_thread_groups() => Vec::new(),
        (_, sizes @ [_, _, _]) if !sizes.contains(&0) => vec![(LocalSize, sizes.to_vec())],
        _ => return Err(missing("numthreads")),
    })
}

fn of_pixel_shader(
    cx: &Context,
    attributes: &StageAttributes,
    varyings: &[Varying],
) -> Vec<ExecutionMode> {
    let has = |built_in| varyings.iter().any(|varying| varying.is(built_in));
    let has_semantic = |name| varyings.iter().any(|varying| varying.semantic.is(name));
    let interlock = match () {
        () if has(BuiltIn::ShadingRateKHR) => ShadingRateInterlockOrderedEXT,
        () if has(BuiltIn::SampleId) => SampleInterlockOrderedEXT,
        () => PixelInterlockOrderedEXT,
    };
    let implied = [
        (OriginUpperLeft, true),
        (DepthReplacing, has(BuiltIn::FragDepth)),
        (DepthGreater, has_semantic("DepthGreaterEqual")),
        (DepthLess, has_semantic("DepthLessEqual")),
        (StencilRefReplacingEXT, has(BuiltIn::FragStencilRefEXT)),
        (interlock, cx.target.uses_ordered_views),
    ];
    let flagged = FLAGS
        .iter()
        .filter(|row| attributes.flags.iter().any(|&flag| cx.text(flag) == row.0));
    implied
        .into_iter()
        .filter(|row| row.1)
        .map(|row| row.0)
        .chain(flagged.map(|row| row.1))
        .collect()
}

/// How the threads of a group of `size` form the quads that derivatives are taken in, if they can.
fn derivative_group(size: &[u32]) -> Option<ExecutionMode> {
    match *size {
        [x, y, _] if x % 2 == 0 && y % 2 == 0 => Some(DerivativeGroupQuadsKHR),
        [x, y, z] if x.wrapping_mul(y).wrapping_mul(z) % 4 == 0 => Some(DerivativeGroupLinearKHR),
        _ => None,
    }
}

/// Writes the modes of `entry`, and those that the code asks of every entry point, each once.
pub(super) fn declare(cx: &mut Context, entry: &Entry) -> Result<()> {
    require_stage(cx, entry.stage)?;
    let mut modes: Vec<(ExecutionMode, Arguments)> = entry
        .modes
        .iter()
        .map(|(mode, words)| (*mode, Arguments::words(words)))
        .collect();
    modes.extend(cx.module.modes.iter().cloned());
    // Without quads, `spirv-resolve-operands` refuses each derivative that can run.
    if cx.module.uses_derivatives
        && entry.stage.has_thread_groups()
        && let Some(mode) = derivative_group(&entry.group_size)
    {
        let extensions = [
            "SPV_KHR_compute_shader_derivatives",
            "SPV_NV_compute_shader_derivatives",
        ];
        if crate::intrinsics::require_either(cx, extensions, "a quad").is_ok() {
            modes.push((mode, Arguments::default()));
        }
    }
    for (position, mode) in modes.iter().enumerate() {
        let excludes = |other: ExecutionMode| {
            other != mode.0
                && EXCLUSIVE
                    .iter()
                    .any(|group| group.contains(&other) && group.contains(&mode.0))
        };
        if let Some((other, _)) = modes[..position].iter().find(|other| excludes(other.0)) {
            return Err(Diagnostic::error(format!(
                "the entry point asks for both {other} and {}, which exclude each other",
                mode.0
            )));
        }
        if !modes[..position].contains(mode) {
            execution_mode(cx, entry.wrapper, mode.0, mode.1.clone())?;
        }
    }
    Ok(())
}
