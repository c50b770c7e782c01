//! DXIL's enumerations, with the numbers and the names that its specification gives them.

macro_rules! enumerations {
    ($($(#[$meta:meta])* $name:ident { $($variant:ident)* })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $(#[doc = concat!("`", stringify!($variant), "`.")] $variant),*
        }

        impl $name {
            /// The member that has this number.
            pub fn from_number(number: impl Into<u64>) -> Option<Self> {
                [$(Self::$variant),*].get(usize::try_from(number.into()).ok()?).copied()
            }
        }
    )*};
}

include!("generated/enumerations.rs");

macro_rules! semantics {
    ($($semantic:ident: $($point:ident $meaning:ident $model:literal),*;)*) => {
        /// Where each semantic exists, what it means there, and from which minor shader model.
        const SEMANTICS: &[(SemanticKind, SigPointKind, SemanticInterpretationKind, u8)] = &[$($(
            (SemanticKind::$semantic, SigPointKind::$point, SemanticInterpretationKind::$meaning, $model),
        )*)*];
    };
}

include!("generated/semantics.rs");

impl SemanticKind {
    /// What the semantic means at `point` in shader model 6.`model`.
    pub fn interpretation(self, point: SigPointKind, model: u32) -> SemanticInterpretationKind {
        let row = SEMANTICS
            .iter()
            .find(|row| (row.0, row.1) == (self, point) && u32::from(row.3) <= model);
        row.map_or(SemanticInterpretationKind::Na, |row| row.2)
    }
}

impl ShaderKind {
    /// Whether it is a stage of ray tracing.
    pub fn is_ray(self) -> bool {
        (Self::RayGeneration..=Self::Callable).contains(&self)
    }

    /// Whether its threads are started in groups.
    pub fn has_thread_group(self) -> bool {
        matches!(
            self,
            Self::Compute | Self::Mesh | Self::Amplification | Self::Node
        )
    }
}

impl ResourceKind {
    /// Whether it is a texture that holds texels.
    pub fn is_texture(self) -> bool {
        (Self::Texture1D..=Self::TextureCubeArray).contains(&self)
    }

    /// Whether its elements have a format.
    pub fn is_typed(self) -> bool {
        self.is_texture() || self == Self::TypedBuffer
    }

    /// Whether it has several samples for each texel.
    pub fn is_multisampled(self) -> bool {
        matches!(self, Self::Texture2DMS | Self::Texture2DMSArray)
    }

    /// Whether it is a cube or an array of cubes.
    pub fn is_cube(self) -> bool {
        matches!(self, Self::TextureCube | Self::TextureCubeArray)
    }

    /// Whether it records what was sampled.
    pub fn is_feedback(self) -> bool {
        matches!(self, Self::FeedbackTexture2D | Self::FeedbackTexture2DArray)
    }

    /// Whether it is a raw or a structured buffer.
    pub fn is_raw_or_structured(self) -> bool {
        matches!(self, Self::RawBuffer | Self::StructuredBuffer)
    }
}

impl ComponentType {
    /// Whether it is a float, normalized or not.
    pub fn is_float(self) -> bool {
        (Self::F16..=Self::UNormF64).contains(&self)
    }

    /// Whether it is an integer of 16 bits or more.
    pub fn is_integer(self) -> bool {
        (Self::I16..=Self::U64).contains(&self)
    }

    /// How many bits it takes in a signature or a resource.
    pub fn width(self) -> u32 {
        match self {
            Self::I16 | Self::U16 | Self::F16 | Self::SNormF16 | Self::UNormF16 => 16,
            Self::I64 | Self::U64 | Self::F64 | Self::SNormF64 | Self::UNormF64 => 64,
            _ => 32,
        }
    }
}

impl InterpolationMode {
    /// Whether the value varies across a primitive.
    pub fn is_linear(self) -> bool {
        (Self::Linear..=Self::LinearNoperspectiveSample).contains(&self)
    }

    /// Whether it is linear in screen space.
    pub fn is_no_perspective(self) -> bool {
        matches!(
            self,
            Self::LinearNoperspective
                | Self::LinearNoperspectiveCentroid
                | Self::LinearNoperspectiveSample
        )
    }

    /// Whether it makes the pixel shader run for each sample.
    pub fn is_per_sample(self) -> bool {
        matches!(self, Self::LinearSample | Self::LinearNoperspectiveSample)
    }
}
