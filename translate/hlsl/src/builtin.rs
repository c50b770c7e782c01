//! The names that need no declaration, but for the intrinsics. Each is looked up on first use.

use std::fmt;

use shale_hlsl::{Numeric, ResourceType, Scalar};
use shale_translate_cfamily::{Symbol, Symbols, TokenKind};

/// A type, or a template of types, that the language builds in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BuiltinType {
    Void,
    String,
    Numeric(Numeric),
    Vector,
    Matrix,
    Resource(ResourceType),
    /// An index into [`STRUCTS`].
    Struct(u8),
    BufferPointer,
    SpirvType,
    SpirvOpaqueType,
    /// `vk::ext_type<N>`, which a call of a `vk::ext_type_def` function defines.
    DefinedSpirvType,
    IntegralConstant,
    Literal,
    /// `vk::ext_result_id<T>`, which is `T`.
    ResultId,
    /// `std::is_same<A, B>`.
    IsSame,
    Foreign(Foreign),
}

impl BuiltinType {
    pub fn is_template(self) -> bool {
        match self {
            Self::Void | Self::String | Self::Numeric(_) | Self::Struct(_) => false,
            Self::Resource(resource) => {
                resource.takes_element() || resource.kind == shale_hlsl::ResourceKind::RayQuery
            }
            _ => true,
        }
    }
}

const FLOAT: Numeric = Numeric::scalar(Scalar::Float);
const FLOAT3: Numeric = Numeric::vector(Scalar::Float, 3);

/// The structs of ray tracing, with their fields.
pub const STRUCTS: [(&str, &[(&str, Numeric)]); 2] = [
    (
        "RayDesc",
        &[
            ("Origin", FLOAT3),
            ("TMin", FLOAT),
            ("Direction", FLOAT3),
            ("TMax", FLOAT),
        ],
    ),
    (
        "BuiltInTriangleIntersectionAttributes",
        &[("barycentrics", Numeric::vector(Scalar::Float, 2))],
    ),
];

/// Other names of scalars, which take the same suffixes for vectors and matrices.
const SCALAR_ALIASES: [(&str, Scalar); 5] = [
    ("dword", Scalar::UInt),
    ("int32_t", Scalar::Int),
    ("uint32_t", Scalar::UInt),
    ("float32_t", Scalar::Float),
    ("float64_t", Scalar::Double),
];

/// The type called `name` outside any namespace.
pub fn type_named(name: &str) -> Option<BuiltinType> {
    let alias = |&(prefix, scalar): &(&str, Scalar)| {
        Some(Numeric::from_name(&["int", name.strip_prefix(prefix)?].concat())?.with_scalar(scalar))
    };
    Some(match name {
        "void" => BuiltinType::Void,
        "string" => BuiltinType::String,
        "vector" => BuiltinType::Vector,
        "matrix" => BuiltinType::Matrix,
        "RAY_FLAG"
        | "RAYQUERY_FLAG"
        | "COMMITTED_STATUS"
        | "CANDIDATE_TYPE"
        | "MEMORY_TYPE_FLAG"
        | "BARRIER_SEMANTIC_FLAG"
        | "SAMPLER_FEEDBACK_MIN_MIP"
        | "SAMPLER_FEEDBACK_MIP_REGION_USED" => BuiltinType::Numeric(Numeric::scalar(Scalar::UInt)),
        _ if name.starts_with(['b', 'd', 'f', 'h', 'i', 'm', 'u']) => BuiltinType::Numeric(
            Numeric::from_name(name).or_else(|| SCALAR_ALIASES.iter().find_map(alias))?,
        ),
        _ if let Some(feature) = foreign_feature(name) => BuiltinType::Foreign(feature),
        _ if let Some(index) = STRUCTS.iter().position(|row| row.0 == name) => {
            BuiltinType::Struct(index as u8)
        }
        _ => BuiltinType::Resource(ResourceType::from_name(name)?),
    })
}

/// The type called `name` in the namespace `vk`.
pub fn vulkan_type_named(name: &str) -> Option<BuiltinType> {
    Some(match name {
        "BufferPointer" => BuiltinType::BufferPointer,
        "SpirvType" => BuiltinType::SpirvType,
        "SpirvOpaqueType" => BuiltinType::SpirvOpaqueType,
        "ext_type" => BuiltinType::DefinedSpirvType,
        "integral_constant" => BuiltinType::IntegralConstant,
        "Literal" => BuiltinType::Literal,
        "ext_result_id" => BuiltinType::ResultId,
        _ => BuiltinType::Resource(ResourceType::from_name(&format!("vk::{name}"))?),
    })
}

/// The one flag of a ray that is about opacity micromaps.
pub const MICROMAP_RAY_FLAG: u32 = 0x400;

/// A feature that DXC has for Direct3D alone. Its types can be named, but have no values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Foreign {
    WorkGraphs,
    Reordering,
    LongVectors,
    LinearAlgebra,
    Debugger,
}

impl fmt::Display for Foreign {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::WorkGraphs => "work graphs",
            Self::Reordering => "hit objects and the reordering of threads",
            Self::LongVectors => "vectors of more than four components",
            Self::Debugger => "asking about a debugger",
            Self::LinearAlgebra => "Direct3D's linear algebra",
        })
    }
}

/// What is called `name` in the namespace `dx`. A function there passes for a type, as neither can be used.
pub fn direct3d_type_named(name: &str) -> Option<BuiltinType> {
    Some(BuiltinType::Foreign(match name {
        "HitObject" | "MaybeReorderThread" => Foreign::Reordering,
        "IsDebuggingEnabled" => Foreign::Debugger,
        _ => return None,
    }))
}

/// The feature that `name` belongs to.
fn foreign_feature(name: &str) -> Option<Foreign> {
    match name.strip_prefix("RW").unwrap_or(name) {
        "DispatchNodeInputRecord"
        | "GroupNodeInputRecords"
        | "ThreadNodeInputRecord"
        | "EmptyNodeInput"
        | "NodeOutput"
        | "NodeOutputArray"
        | "EmptyNodeOutput"
        | "EmptyNodeOutputArray"
        | "GroupNodeOutputRecords"
        | "ThreadNodeOutputRecords" => Some(Foreign::WorkGraphs),

        _ => name
            .starts_with("__builtin_LinAlg")
            .then_some(Foreign::LinearAlgebra),
    }
}

/// The `uint` constants, with `vk::` before those of that namespace.
pub const CONSTANTS: &[(&str, u32)] = &[
    ("RAY_FLAG_NONE", 0),
    ("RAY_FLAG_FORCE_OPAQUE", 0x1),
    ("RAY_FLAG_FORCE_NON_OPAQUE", 0x2),
    ("RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", 0x4),
    ("RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", 0x8),
    ("RAY_FLAG_CULL_BACK_FACING_TRIANGLES", 0x10),
    ("RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", 0x20),
    ("RAY_FLAG_CULL_OPAQUE", 0x40),
    ("RAY_FLAG_CULL_NON_OPAQUE", 0x80),
    ("RAY_FLAG_SKIP_TRIANGLES", 0x100),
    ("RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200),
    ("RAY_FLAG_FORCE_OMM_2_STATE", MICROMAP_RAY_FLAG),
    ("RAYQUERY_FLAG_NONE", 0),
    ("RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS", 1),
    ("COMMITTED_NOTHING", 0),
    ("COMMITTED_TRIANGLE_HIT", 1),
    ("COMMITTED_PROCEDURAL_PRIMITIVE_HIT", 2),
    ("CANDIDATE_NON_OPAQUE_TRIANGLE", 0),
    ("CANDIDATE_PROCEDURAL_PRIMITIVE", 1),
    ("HIT_KIND_NONE", 0),
    ("HIT_KIND_TRIANGLE_FRONT_FACE", 0xfe),
    ("HIT_KIND_TRIANGLE_BACK_FACE", 0xff),
    ("UAV_MEMORY", 0x1),
    ("GROUP_SHARED_MEMORY", 0x2),
    ("NODE_INPUT_MEMORY", 0x4),
    ("NODE_OUTPUT_MEMORY", 0x8),
    ("ALL_MEMORY", 0xf),
    ("GROUP_SYNC", 0x1),
    ("GROUP_SCOPE", 0x2),
    ("DEVICE_SCOPE", 0x4),
    ("REORDER_SCOPE", 0x8),
    ("CLUSTER_ID_INVALID", u32::MAX),
    ("vk::CrossDeviceScope", 0),
    ("vk::DeviceScope", 1),
    ("vk::WorkgroupScope", 2),
    ("vk::SubgroupScope", 3),
    ("vk::InvocationScope", 4),
    ("vk::QueueFamilyScope", 5),
];

/// Whether `word` starts a part of an effect or a subobject of a ray tracing pipeline.
pub fn is_effect_word(word: &str) -> bool {
    const WORDS: &str = "technique technique10 technique11 Technique texture Texture BlendState \
        DepthStencilState DepthStencilView RasterizerState RenderTargetView ComputeShader \
        DomainShader GeometryShader HullShader PixelShader VertexShader pixelshader vertexshader \
        pixelfragment vertexfragment stateblock stateblock_state StateObjectConfig \
        GlobalRootSignature LocalRootSignature SubobjectToExportsAssociation \
        RaytracingShaderConfig RaytracingPipelineConfig RaytracingPipelineConfig1 TriangleHitGroup \
        ProceduralPrimitiveHitGroup";
    word.len() >= "texture".len()
        && WORDS.contains(word)
        && WORDS.split(' ').any(|known| known == word)
}

/// The name of the method that overloads the operator `sign`.
pub fn operator_name(sign: TokenKind, symbols: &mut Symbols) -> Symbol {
    symbols.intern(&["operator", sign.spelling()].concat())
}
