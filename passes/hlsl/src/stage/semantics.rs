//! What each system-value semantic is in Vulkan, at each point of the pipeline.

use shale_hlsl::{Numeric, Scalar, Stage};
use shale_spirv::grammar::BuiltIn;

/// A point where values enter or leave a stage: a *signature point*, in Direct3D's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    VertexIn,
    VertexOut,
    /// The parameters of a hull shader and of its patch constant function, but for the patches.
    HullIn,
    HullPointIn,
    HullPointOut,
    PatchOut,
    DomainIn,
    DomainPointIn,
    DomainOut,
    GeometryIn,
    GeometryVertexIn,
    GeometryOut,
    PixelIn,
    PixelOut,
    /// The parameters of a compute or an amplification shader.
    ThreadIn,
    MeshIn,
    MeshVertexOut,
    MeshPrimitiveOut,
}

use Point::*;

impl Point {
    /// Where the plain parameters of `stage` are read, and where its results are written.
    pub fn of_stage(stage: Stage) -> (Self, Option<Self>) {
        match stage {
            Stage::Vertex => (VertexIn, Some(VertexOut)),
            Stage::Hull => (HullIn, Some(HullPointOut)),
            Stage::Domain => (DomainIn, Some(DomainOut)),
            Stage::Geometry => (GeometryIn, None),
            Stage::Pixel => (PixelIn, Some(PixelOut)),
            Stage::Mesh => (MeshIn, None),
            _ => (ThreadIn, None),
        }
    }

    /// Whether values leave the stage here.
    pub fn is_output(self) -> bool {
        matches!(self, HullPointOut | PatchOut | PixelOut | MeshPrimitiveOut)
            || self.feeds_rasterizer()
    }

    /// Whether the vertices written here may go to the rasterizer.
    pub fn feeds_rasterizer(self) -> bool {
        matches!(self, VertexOut | DomainOut | GeometryOut | MeshVertexOut)
    }

    /// Whether the program's own semantics may be used here.
    fn takes_user_semantics(self) -> bool {
        !matches!(self, HullIn | GeometryIn | PixelOut | ThreadIn | MeshIn)
    }

    /// What it is called in a message.
    pub fn description(self) -> &'static str {
        match self {
            VertexIn => "an input of a vertex shader",
            VertexOut => "an output of a vertex shader",
            HullIn => "a parameter of a hull shader",
            HullPointIn | DomainPointIn => "an input control point",
            HullPointOut => "an output control point",
            PatchOut => "an output of a patch constant function",
            DomainIn => "a parameter of a domain shader",
            DomainOut => "an output of a domain shader",
            GeometryIn => "a parameter of a geometry shader",
            GeometryVertexIn => "an input vertex of a geometry shader",
            GeometryOut => "an output of a geometry shader",
            PixelIn => "an input of a pixel shader",
            PixelOut => "an output of a pixel shader",
            ThreadIn => "a parameter of a compute or amplification shader",
            MeshIn => "an input of a mesh shader",
            MeshVertexOut => "an output vertex of a mesh shader",
            MeshPrimitiveOut => "an output primitive of a mesh shader",
        }
    }
}

/// What a semantic is at some point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    BuiltIn(BuiltIn),
    /// A variable with a location, as for the program's own semantics.
    Varying,
    /// A variable whose location is the semantic's index.
    Target,
}

const fn built_in(built_in: BuiltIn) -> Meaning {
    Meaning::BuiltIn(built_in)
}

const VERTICES: &[Point] = &[
    VertexOut,
    HullPointIn,
    HullPointOut,
    DomainPointIn,
    DomainOut,
    GeometryVertexIn,
    GeometryOut,
    MeshVertexOut,
];
const NOT_YET_VERTICES: &[Point] = &[VertexIn, PatchOut, DomainIn];
const THREADS: &[Point] = &[ThreadIn, MeshIn];
const LAYERED: &[Point] = &[VertexOut, DomainOut, GeometryOut, PixelIn, MeshPrimitiveOut];
const NOT_YET_LAYERED: &[Point] = &[
    VertexIn,
    HullPointIn,
    HullPointOut,
    PatchOut,
    DomainIn,
    DomainPointIn,
    GeometryVertexIn,
];

/// The system values, without `SV_`. One may be used only at the points that its rows list.
const SYSTEM_VALUES: &[(&str, Meaning, &[Point])] = &[
    ("Position", built_in(BuiltIn::Position), VERTICES),
    ("Position", built_in(BuiltIn::FragCoord), &[PixelIn]),
    ("Position", Meaning::Varying, NOT_YET_VERTICES),
    ("Target", Meaning::Target, &[PixelOut]),
    (
        "DispatchThreadID",
        built_in(BuiltIn::GlobalInvocationId),
        THREADS,
    ),
    ("GroupID", built_in(BuiltIn::WorkgroupId), THREADS),
    (
        "GroupThreadID",
        built_in(BuiltIn::LocalInvocationId),
        THREADS,
    ),
    (
        "GroupIndex",
        built_in(BuiltIn::LocalInvocationIndex),
        THREADS,
    ),
    ("ClipDistance", built_in(BuiltIn::ClipDistance), VERTICES),
    ("ClipDistance", built_in(BuiltIn::ClipDistance), &[PixelIn]),
    ("ClipDistance", Meaning::Varying, NOT_YET_VERTICES),
    ("CullDistance", built_in(BuiltIn::CullDistance), VERTICES),
    ("CullDistance", built_in(BuiltIn::CullDistance), &[PixelIn]),
    ("CullDistance", Meaning::Varying, NOT_YET_VERTICES),
    ("VertexID", built_in(BuiltIn::VertexIndex), &[VertexIn]),
    ("InstanceID", built_in(BuiltIn::InstanceIndex), &[VertexIn]),
    ("InstanceID", Meaning::Varying, VERTICES),
    ("InstanceID", Meaning::Varying, &[PixelIn]),
    (
        "StartVertexLocation",
        built_in(BuiltIn::BaseVertex),
        &[VertexIn],
    ),
    (
        "StartInstanceLocation",
        built_in(BuiltIn::BaseInstance),
        &[VertexIn],
    ),
    ("Depth", built_in(BuiltIn::FragDepth), &[PixelOut]),
    (
        "DepthGreaterEqual",
        built_in(BuiltIn::FragDepth),
        &[PixelOut],
    ),
    ("DepthLessEqual", built_in(BuiltIn::FragDepth), &[PixelOut]),
    ("IsFrontFace", built_in(BuiltIn::FrontFacing), &[PixelIn]),
    ("IsFrontFace", Meaning::Varying, &[GeometryOut]),
    (
        "OutputControlPointID",
        built_in(BuiltIn::InvocationId),
        &[HullIn],
    ),
    (
        "GSInstanceID",
        built_in(BuiltIn::InvocationId),
        &[GeometryIn],
    ),
    ("DomainLocation", built_in(BuiltIn::TessCoord), &[DomainIn]),
    (
        "PrimitiveID",
        built_in(BuiltIn::PrimitiveId),
        &[
            HullIn,
            DomainIn,
            GeometryIn,
            GeometryOut,
            PixelIn,
            MeshPrimitiveOut,
        ],
    ),
    (
        "TessFactor",
        built_in(BuiltIn::TessLevelOuter),
        &[PatchOut, DomainIn],
    ),
    (
        "InsideTessFactor",
        built_in(BuiltIn::TessLevelInner),
        &[PatchOut, DomainIn],
    ),
    ("SampleIndex", built_in(BuiltIn::SampleId), &[PixelIn]),
    (
        "StencilRef",
        built_in(BuiltIn::FragStencilRefEXT),
        &[PixelOut],
    ),
    ("Barycentrics", built_in(BuiltIn::BaryCoordKHR), &[PixelIn]),
    ("RenderTargetArrayIndex", built_in(BuiltIn::Layer), LAYERED),
    ("RenderTargetArrayIndex", Meaning::Varying, NOT_YET_LAYERED),
    (
        "ViewportArrayIndex",
        built_in(BuiltIn::ViewportIndex),
        LAYERED,
    ),
    ("ViewportArrayIndex", Meaning::Varying, NOT_YET_LAYERED),
    (
        "Coverage",
        built_in(BuiltIn::SampleMask),
        &[PixelIn, PixelOut],
    ),
    (
        "InnerCoverage",
        built_in(BuiltIn::FullyCoveredEXT),
        &[PixelIn],
    ),
    (
        "ViewID",
        built_in(BuiltIn::ViewIndex),
        &[VertexIn, HullIn, DomainIn, GeometryIn, PixelIn, MeshIn],
    ),
    ("ShadingRate", built_in(BuiltIn::ShadingRateKHR), &[PixelIn]),
    (
        "ShadingRate",
        built_in(BuiltIn::PrimitiveShadingRateKHR),
        &[VertexOut, GeometryOut, MeshPrimitiveOut],
    ),
    ("ShadingRate", Meaning::Varying, VERTICES),
    (
        "CullPrimitive",
        built_in(BuiltIn::CullPrimitiveEXT),
        &[MeshPrimitiveOut],
    ),
];

/// The arguments of `vk::builtin`, and where each may be used.
const NAMED_BUILT_INS: &[(&str, BuiltIn, &[Point])] = &[
    ("PointSize", BuiltIn::PointSize, VERTICES),
    ("HelperInvocation", BuiltIn::HelperInvocation, &[PixelIn]),
    ("BaseVertex", BuiltIn::BaseVertex, &[VertexIn]),
    ("BaseInstance", BuiltIn::BaseInstance, &[VertexIn]),
    (
        "DrawIndex",
        BuiltIn::DrawIndex,
        &[VertexIn, MeshIn, ThreadIn],
    ),
    (
        "DeviceIndex",
        BuiltIn::DeviceIndex,
        &[
            VertexIn, HullIn, DomainIn, GeometryIn, PixelIn, ThreadIn, MeshIn,
        ],
    ),
    (
        "ViewportMaskNV",
        BuiltIn::ViewportMaskNV,
        &[VertexOut, DomainOut, GeometryOut, MeshPrimitiveOut],
    ),
];

/// A semantic, split into its name and its index.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Semantic {
    pub name: String,
    /// The index, if one is written.
    pub index: Option<u32>,
}

impl Semantic {
    pub fn parse(text: &str) -> Self {
        let name = text.trim_end_matches(|character: char| character.is_ascii_digit());
        Self {
            name: name.to_owned(),
            index: text[name.len()..].parse().ok(),
        }
    }

    /// Whether it is the system value `name`, given without `SV_`.
    pub fn is(&self, name: &str) -> bool {
        self.system_value()
            .is_some_and(|own| own.eq_ignore_ascii_case(name))
    }

    fn system_value(&self) -> Option<&str> {
        let (prefix, name) = self.name.split_at_checked(3)?;
        prefix.eq_ignore_ascii_case("SV_").then_some(name)
    }

    /// What it is at `point`, if it may be used there.
    pub fn meaning(&self, point: Point) -> Option<Meaning> {
        if self.system_value().is_none() {
            return point.takes_user_semantics().then_some(Meaning::Varying);
        }
        SYSTEM_VALUES
            .iter()
            .find(|row| self.is(row.0) && row.2.contains(&point))
            .map(|row| row.1)
    }
}

impl std::fmt::Display for Semantic {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name)?;
        self.index.map_or(Ok(()), |index| write!(f, "{index}"))
    }
}

/// The built-in that `vk::builtin(name)` is at `point`, if it may be used there.
pub fn named_built_in(name: &str, point: Point) -> Option<BuiltIn> {
    NAMED_BUILT_INS
        .iter()
        .find(|row| row.0 == name && row.2.contains(&point))
        .map(|row| row.1)
}

/// The type that Vulkan gives a built-in, and the length of the array if it is an array of those.
/// An integer may be signed instead.
pub fn built_in_type(built_in: BuiltIn) -> (Numeric, Option<u32>) {
    use BuiltIn::*;
    let (float, uint) = (
        Numeric::scalar(Scalar::Float),
        Numeric::scalar(Scalar::UInt),
    );
    match built_in {
        Position | FragCoord => (Numeric::vector(Scalar::Float, 4), None),
        TessCoord | BaryCoordKHR | BaryCoordNoPerspKHR => (Numeric::vector(Scalar::Float, 3), None),
        GlobalInvocationId | WorkgroupId | LocalInvocationId => {
            (Numeric::vector(Scalar::UInt, 3), None)
        }
        FrontFacing | FullyCoveredEXT | HelperInvocation | CullPrimitiveEXT => {
            (Numeric::scalar(Scalar::Bool), None)
        }
        FragDepth | PointSize | ClipDistance | CullDistance => (float, None),
        TessLevelOuter => (float, Some(4)),
        TessLevelInner => (float, Some(2)),
        SampleMask | ViewportMaskNV => (uint, Some(1)),
        _ => (uint, None),
    }
}

/// The name of a built-in's variable: GLSL's, where that differs from `gl_` and SPIR-V's.
pub fn built_in_name(built_in: BuiltIn) -> String {
    let name = built_in.name();
    match name.strip_suffix("Id") {
        Some(stem) => format!("gl_{}ID", stem.replace("Workgroup", "WorkGroup")),
        None => format!("gl_{name}"),
    }
}
