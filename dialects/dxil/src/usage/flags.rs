//! The shader flags: which optional features a shader uses, and how it was compiled.

/// The bits of the shader flags.
pub enum Flags {}

macro_rules! flags {
    ($($(#[$meta:meta])* $name:ident = $bit:literal, $feature:expr;)*) => {
        impl Flags {
            $($(#[$meta])* pub const $name: u64 = 1 << $bit;)*

            /// Each flag, and the bit that stands for it in the container's feature info.
            const FEATURES: &[(u64, Option<u8>)] = &[$((Self::$name, $feature)),*];
        }
    };
}

flags! {
    /// Doubles.
    DOUBLES = 2, Some(0);
    /// Raw or structured buffers.
    RAW_BUFFERS = 4, None;
    /// 16-bit numbers.
    LOW_PRECISION = 5, Some(4);
    /// Dividing, converting or fusing doubles.
    DOUBLE_EXTENSIONS = 6, Some(5);
    /// `Msad`.
    MSAD = 7, Some(6);
    /// A viewport or render target index, from a stage other than the geometry shader.
    VIEWPORT_INDEX = 9, Some(13);
    /// Inner coverage.
    INNER_COVERAGE = 10, Some(10);
    /// The stencil reference.
    STENCIL_REF = 11, Some(9);
    /// Tiled resources.
    TILED_RESOURCES = 12, Some(8);
    /// Loads of several components from a typed UAV.
    UAV_FORMATS = 13, Some(11);
    /// Comparison filtering at feature level 9.
    LEVEL_9_FILTERING = 14, Some(7);
    /// More than eight UAVs.
    MANY_UAVS = 15, Some(3);
    /// UAVs in a stage before the rasterizer.
    UAVS_AT_EVERY_STAGE = 16, Some(2);
    /// Raw buffers in shader model 4.
    RAW_BUFFERS_4X = 17, Some(1);
    /// Rasterizer-ordered views.
    ORDERED_VIEWS = 18, Some(12);
    /// Wave operations.
    WAVES = 19, Some(14);
    /// 64-bit integers.
    INT64 = 20, Some(15);
    /// `ViewID`.
    VIEW_ID = 21, Some(16);
    /// Barycentrics.
    BARYCENTRICS = 22, Some(17);
    /// 16-bit numbers have exactly 16 bits.
    NATIVE_LOW_PRECISION = 23, None;
    /// The shading rate.
    SHADING_RATE = 24, Some(19);
    /// Ray queries, or the geometry index.
    RAYTRACING_1_1 = 25, Some(20);
    /// Sampler feedback.
    SAMPLER_FEEDBACK = 26, Some(21);
    /// 64-bit atomics on a typed resource.
    ATOMIC64_TYPED = 27, Some(22);
    /// 64-bit atomics on group-shared memory.
    ATOMIC64_GROUP_SHARED = 28, Some(23);
    /// Derivatives in a mesh or an amplification shader.
    MESH_DERIVATIVES = 29, Some(24);
    /// Resources straight from the heap.
    RESOURCE_HEAP = 30, Some(25);
    /// Samplers straight from the heap.
    SAMPLER_HEAP = 31, Some(26);
    /// 64-bit atomics on a resource from the heap.
    ATOMIC64_HEAP = 32, Some(28);
    /// No two UAVs are the same memory.
    NO_ALIAS = 33, None;
    /// Computed offsets, raw gathers and the like.
    ADVANCED_TEXTURES = 34, Some(29);
    /// Writing multisampled textures.
    WRITABLE_MSAA = 35, Some(30);
    /// Comparison with a gradient or a bias.
    COMPARE_GRADIENT = 37, Some(31);
    /// The start vertex or instance.
    COMMAND_INFO = 38, Some(32);
    /// Derivatives. Only a function has this flag.
    DERIVATIVES = 39, Some(40);
    /// A thread group. Only a function has this flag.
    GROUP = 40, Some(41);
}

impl Flags {
    /// The flags that follow from the code and the resources.
    pub const DERIVED: u64 = {
        let (mut all, mut index) = (0, 0);
        while index < Self::FEATURES.len() {
            all |= Self::FEATURES[index].0;
            index += 1;
        }
        all & !(Self::NATIVE_LOW_PRECISION | Self::LEVEL_9_FILTERING | Self::ORDERED_VIEWS)
    };

    /// The container's feature info for `flags`.
    pub(crate) fn feature_info(flags: u64) -> u64 {
        const NATIVE_FEATURE: u8 = 18;
        let is_native = flags & Self::NATIVE_LOW_PRECISION != 0;
        let features = Self::FEATURES
            .iter()
            .filter(|(flag, _)| flags & flag != 0)
            .filter_map(|&(flag, feature)| {
                if flag == Self::LOW_PRECISION && is_native {
                    Some(NATIVE_FEATURE)
                } else {
                    feature
                }
            });
        features.fold(0, |info, feature| info | 1 << feature)
    }

    /// The first minor shader model that has all of `flags`.
    pub(super) fn model(flags: u64) -> u32 {
        const MODELS: [(u32, u64); 6] = [
            (8, Flags::COMPARE_GRADIENT | Flags::COMMAND_INFO),
            (7, Flags::ADVANCED_TEXTURES | Flags::WRITABLE_MSAA),
            (
                6,
                Flags::ATOMIC64_TYPED | Flags::ATOMIC64_GROUP_SHARED | Flags::ATOMIC64_HEAP,
            ),
            (
                6,
                Flags::RESOURCE_HEAP | Flags::SAMPLER_HEAP | Flags::MESH_DERIVATIVES,
            ),
            (5, Flags::RAYTRACING_1_1 | Flags::SAMPLER_FEEDBACK),
            (4, Flags::SHADING_RATE),
        ];
        let native = Self::LOW_PRECISION | Self::NATIVE_LOW_PRECISION;
        match MODELS.iter().find(|(_, features)| flags & features != 0) {
            Some(&(model, _)) => model,
            None if flags & native == native => 2,
            None => (flags & (Self::VIEW_ID | Self::BARYCENTRICS) != 0).into(),
        }
    }
}
