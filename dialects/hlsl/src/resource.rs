//! Textures, buffers, samplers and the other objects that the language builds in.

use shale_ir::{Parameter, Type};

/// What sort of object a [`ResourceType`] is.
#[derive(Parameter, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ResourceKind {
    /// A texture, or a typed `Buffer`.
    Texture,
    /// A `vk::SampledTexture2D` or its like, which has its sampler within.
    SampledTexture,
    FeedbackTexture,
    SubpassInput,
    Sampler,
    ComparisonSampler,
    ConstantBuffer,
    TextureBuffer,
    StructuredBuffer,
    AppendBuffer,
    ConsumeBuffer,
    ByteAddressBuffer,
    AccelerationStructure,
    RayQuery,
    InputPatch,
    OutputPatch,
    PointStream,
    LineStream,
    TriangleStream,
}

/// How the texels of a texture are addressed.
#[derive(Parameter, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Dimension {
    /// A typed `Buffer`, and every object that is no texture.
    #[default]
    Linear,
    One,
    Two,
    Three,
    Cube,
}

/// Whether a shader may write to a resource.
#[derive(Parameter, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Access {
    #[default]
    Read,
    ReadWrite,
    RasterizerOrdered,
}

/// A built-in object. A value of it is a handle, which may be copied and passed.
#[derive(Type, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[ty(name = "hlsl.resource", alias = |resource, _| Some(resource.name().replace("::", "_")))]
pub struct ResourceType {
    /// What sort of object it is.
    pub kind: ResourceKind,
    /// Whether it can be written.
    pub access: Access,
    /// How its texels are addressed.
    pub dimension: Dimension,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether each texel has several samples.
    pub multisampled: bool,
    /// The template's type argument, which the kinds that [take one](Self::takes_element) have.
    pub element: Option<Type>,
    /// The template's number: the points of a patch, the samples of a texture or the flags of a
    /// ray query.
    pub count: u32,
    /// Whether an `element` that is a matrix is stored row by row.
    pub row_major: bool,
}

/// The objects that are no textures. Those marked `true` also come as `RW` and `RasterizerOrdered`.
const OBJECTS: [(&str, ResourceKind, bool); 20] = [
    ("Buffer", ResourceKind::Texture, true),
    ("StructuredBuffer", ResourceKind::StructuredBuffer, true),
    ("ByteAddressBuffer", ResourceKind::ByteAddressBuffer, true),
    ("SamplerState", ResourceKind::Sampler, false),
    ("sampler", ResourceKind::Sampler, false),
    (
        "SamplerComparisonState",
        ResourceKind::ComparisonSampler,
        false,
    ),
    ("ConstantBuffer", ResourceKind::ConstantBuffer, false),
    ("TextureBuffer", ResourceKind::TextureBuffer, false),
    ("AppendStructuredBuffer", ResourceKind::AppendBuffer, false),
    (
        "ConsumeStructuredBuffer",
        ResourceKind::ConsumeBuffer,
        false,
    ),
    (
        "RaytracingAccelerationStructure",
        ResourceKind::AccelerationStructure,
        false,
    ),
    ("RayQuery", ResourceKind::RayQuery, false),
    ("InputPatch", ResourceKind::InputPatch, false),
    ("OutputPatch", ResourceKind::OutputPatch, false),
    ("PointStream", ResourceKind::PointStream, false),
    ("LineStream", ResourceKind::LineStream, false),
    ("TriangleStream", ResourceKind::TriangleStream, false),
    ("SubpassInput", ResourceKind::SubpassInput, false),
    ("SubpassInputMS", ResourceKind::SubpassInput, false),
    ("sampler_state", ResourceKind::Sampler, false),
];

/// What starts the name of a texture.
const TEXTURES: [(&str, ResourceKind); 3] = [
    ("Texture", ResourceKind::Texture),
    ("vk::SampledTexture", ResourceKind::SampledTexture),
    ("FeedbackTexture", ResourceKind::FeedbackTexture),
];

const ACCESSES: [(&str, Access); 3] = [
    ("RW", Access::ReadWrite),
    ("RasterizerOrdered", Access::RasterizerOrdered),
    ("", Access::Read),
];

const DIMENSIONS: [(&str, Dimension); 5] = [
    ("1D", Dimension::One),
    ("2D", Dimension::Two),
    ("3D", Dimension::Three),
    ("Cube", Dimension::Cube),
    ("CUBE", Dimension::Cube),
];

fn strip<'a, T: Copy>(name: &'a str, prefixes: &[(&str, T)]) -> Option<(&'a str, T)> {
    prefixes
        .iter()
        .find_map(|&(prefix, value)| Some((name.strip_prefix(prefix)?, value)))
}

fn prefix_of<T: PartialEq>(prefixes: &[(&'static str, T)], value: T) -> &'static str {
    prefixes
        .iter()
        .find(|row| row.1 == value)
        .map_or("", |row| row.0)
}

impl ResourceType {
    /// A read-only object of `kind`, without template arguments.
    pub const fn new(kind: ResourceKind) -> Self {
        Self {
            kind,
            access: Access::Read,
            dimension: Dimension::Linear,
            arrayed: false,
            multisampled: false,
            element: None,
            count: 0,
            row_major: false,
        }
    }

    /// The object called `name`, such as `RWTexture2DArray` or `vk::SampledTexture2D`, without
    /// template arguments.
    pub fn from_name(name: &str) -> Option<Self> {
        let (name, access) = strip(name, &ACCESSES)?;
        let Some(&(_, kind, writable)) = OBJECTS.iter().find(|row| row.0 == name) else {
            return Self::texture_from_name(name, access);
        };
        let multisampled = name == "SubpassInputMS";
        (writable || access == Access::Read).then_some(Self {
            access,
            multisampled,
            ..Self::new(kind)
        })
    }

    fn texture_from_name(name: &str, access: Access) -> Option<Self> {
        let (name, kind) = strip(name, &TEXTURES)?;
        let (name, dimension) = strip(name, &DIMENSIONS)?;
        let (name, multisampled) = strip(name, &[("MS", true), ("", false)])?;
        let arrayed = name == "Array";
        let exists = (arrayed || name.is_empty())
            && !(arrayed && dimension == Dimension::Three)
            && (dimension == Dimension::Two
                || !multisampled && kind != ResourceKind::FeedbackTexture)
            && (access == Access::Read
                || kind == ResourceKind::Texture && dimension != Dimension::Cube);
        exists.then_some(Self {
            access,
            dimension,
            arrayed,
            multisampled,
            ..Self::new(kind)
        })
    }

    /// Its name in the source, without template arguments.
    pub fn name(&self) -> String {
        let stem = match self.dimension {
            Dimension::Linear => OBJECTS
                .iter()
                .find(|row| row.1 == self.kind)
                .map_or("", |row| row.0),
            _ => prefix_of(&TEXTURES, self.kind),
        };
        let access = prefix_of(&ACCESSES, self.access);
        let dimension = prefix_of(&DIMENSIONS, self.dimension);
        let samples = if self.multisampled { "MS" } else { "" };
        [
            access,
            stem,
            dimension,
            samples,
            if self.arrayed { "Array" } else { "" },
        ]
        .concat()
    }

    /// Whether its template has a type argument.
    pub fn takes_element(&self) -> bool {
        use ResourceKind::{AccelerationStructure, ByteAddressBuffer, RayQuery};
        !self.is_sampler()
            && !matches!(
                self.kind,
                ByteAddressBuffer | AccelerationStructure | RayQuery
            )
    }

    /// Whether that argument may be left out, and is then `float4`.
    pub fn has_default_element(&self) -> bool {
        let is_plain = !self.is_writable() && !self.multisampled;
        self.is_image() && (is_plain || self.kind != ResourceKind::Texture)
    }

    /// Whether it holds texels.
    pub fn is_image(&self) -> bool {
        use ResourceKind::{SampledTexture, SubpassInput, Texture};
        matches!(self.kind, Texture | SampledTexture | SubpassInput)
    }

    /// Whether it is either sort of sampler.
    pub fn is_sampler(&self) -> bool {
        matches!(
            self.kind,
            ResourceKind::Sampler | ResourceKind::ComparisonSampler
        )
    }

    /// Whether it is a view of memory that the shader's types lay out.
    pub fn is_buffer(&self) -> bool {
        use ResourceKind::{ByteAddressBuffer, ConstantBuffer, TextureBuffer};
        self.is_structured()
            || matches!(
                self.kind,
                ConstantBuffer | TextureBuffer | ByteAddressBuffer
            )
    }

    /// Whether it is a structured, append or consume buffer.
    pub fn is_structured(&self) -> bool {
        use ResourceKind::{AppendBuffer, ConsumeBuffer, StructuredBuffer};
        matches!(self.kind, StructuredBuffer | AppendBuffer | ConsumeBuffer)
    }

    /// Whether it is the input or the output patch of a tessellation stage.
    pub fn is_patch(&self) -> bool {
        matches!(
            self.kind,
            ResourceKind::InputPatch | ResourceKind::OutputPatch
        )
    }

    /// Whether it is the output of a geometry shader.
    pub fn is_stream(&self) -> bool {
        use ResourceKind::{LineStream, PointStream, TriangleStream};
        matches!(self.kind, PointStream | LineStream | TriangleStream)
    }

    /// Whether a shader may write to it.
    pub fn is_writable(&self) -> bool {
        use ResourceKind::{AppendBuffer, ConsumeBuffer, FeedbackTexture};
        self.access != Access::Read
            || matches!(self.kind, AppendBuffer | ConsumeBuffer | FeedbackTexture)
    }

    /// Whether it may have a hidden counter.
    pub fn has_counter(&self) -> bool {
        self.is_structured() && self.is_writable()
    }

    /// The letter of the registers that it is bound to.
    pub fn register_class(&self) -> crate::RegisterClass {
        match self.kind {
            ResourceKind::ConstantBuffer => crate::RegisterClass::B,
            _ if self.is_sampler() => crate::RegisterClass::S,
            _ if self.is_writable() => crate::RegisterClass::U,
            _ => crate::RegisterClass::T,
        }
    }

    /// The components of a direction or a position within one layer.
    pub fn axes(&self) -> u8 {
        match self.dimension {
            Dimension::Linear | Dimension::One => 1,
            Dimension::Two => 2,
            Dimension::Three | Dimension::Cube => 3,
        }
    }

    /// The components of a coordinate: the axes, then the layer.
    pub fn coordinates(&self) -> u8 {
        self.axes() + u8::from(self.arrayed)
    }

    /// The components of its size: width, height, depth and layers, those that it has.
    pub fn extents(&self) -> u8 {
        self.coordinates() - u8::from(self.dimension == Dimension::Cube)
    }

    /// Whether it is a texture with levels of detail.
    pub fn has_mips(&self) -> bool {
        self.dimension != Dimension::Linear && !self.multisampled && !self.is_writable()
    }
}
