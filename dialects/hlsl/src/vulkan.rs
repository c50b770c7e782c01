//! The options of the Vulkan mapping: DXC's `-fvk-*` and `-fspv-*` flags.
//!
//! They are an attribute of the [`Module`](crate::Module), so that its text is all that the
//! lowering needs.

use shale_ir::{Attribute, Parameter};

use crate::{Register, RegisterClass};

/// `-fspv-target-env`.
#[derive(Parameter, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Environment {
    #[default]
    Vulkan10,
    Vulkan11,
    Vulkan11Spirv14,
    Vulkan12,
    Universal15,
    Vulkan13,
}

impl Environment {
    /// The minor version of the SPIR-V that it takes. The major version is 1.
    pub fn spirv_minor(self) -> u8 {
        match self {
            Self::Vulkan10 => 0,
            Self::Vulkan11 => 3,
            Self::Vulkan11Spirv14 => 4,
            Self::Vulkan12 | Self::Universal15 => 5,
            Self::Vulkan13 => 6,
        }
    }
}

/// The rules that place the members of buffers.
#[derive(Parameter, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum LayoutRules {
    /// `std140` and `std430`, with vectors aligned as their components.
    #[default]
    Relaxed,
    /// `-fvk-use-gl-layout`.
    OpenGl,
    /// `-fvk-use-dx-layout`.
    DirectX,
    /// `-fvk-use-scalar-layout`.
    Scalar,
}

/// A binding in a descriptor set.
#[derive(Parameter, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Descriptor {
    /// The number within the set.
    pub binding: u32,
    /// The descriptor set.
    pub set: u32,
}

/// `-fvk-t-shift` and its like.
#[derive(Parameter, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BindingShift {
    /// The registers that it applies to.
    pub class: RegisterClass,
    /// What is added to their numbers.
    pub amount: u32,
    /// The space, or none for `all`.
    pub space: Option<u32>,
}

/// `-fvk-bind-register`.
#[derive(Parameter, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RegisterBinding {
    /// The register in the source.
    pub register: Register,
    /// Its space.
    pub space: u32,
    /// Where it is bound.
    pub descriptor: Descriptor,
}

/// The text of a source file, for debuggers.
#[derive(Parameter, Clone, Debug, PartialEq, Eq, Hash)]
pub struct SourceText {
    /// Its path.
    pub file: String,
    /// Its contents, unless only the path is recorded.
    pub text: Option<String>,
}

/// How HLSL is mapped to Vulkan. The default is DXC's.
#[derive(Attribute, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[attribute(name = "hlsl.vulkan")]
pub struct VulkanOptions {
    /// The version of Vulkan.
    pub environment: Environment,
    /// `-fspv-extension`: the extensions allowed, where `KHR` stands for all of Khronos's. Empty
    /// allows the usual ones.
    pub extensions: Vec<String>,
    /// How buffers are laid out.
    pub layout: LayoutRules,
    /// In the order given: the last for a class and a space counts.
    pub shifts: Vec<BindingShift>,
    /// `-fvk-auto-shift-bindings`.
    pub auto_shift: bool,
    /// If there are any, they alone place the resources.
    pub register_bindings: Vec<RegisterBinding>,
    /// `-auto-binding-space`.
    pub default_space: u32,
    /// `-fvk-bind-globals`.
    pub globals: Option<Descriptor>,
    /// `-fvk-bind-resource-heap`.
    pub resource_heap: Option<Descriptor>,
    /// `-fvk-bind-sampler-heap`.
    pub sampler_heap: Option<Descriptor>,
    /// `-fvk-bind-counter-heap`.
    pub counter_heap: Option<Descriptor>,
    /// `-fspv-flatten-resource-arrays`.
    pub flatten_resource_arrays: bool,
    /// `-fvk-stage-io-order=alpha`.
    pub alphabetical_locations: bool,
    /// `-pack-optimized`.
    pub pack_signature: bool,
    /// `-fvk-invert-y`.
    pub invert_y: bool,
    /// `-fvk-use-dx-position-w`.
    pub invert_w: bool,
    /// `-fvk-support-nonzero-base-vertex`.
    pub nonzero_base_vertex: bool,
    /// `-fvk-support-nonzero-base-instance`.
    pub nonzero_base_instance: bool,
    /// `-fspv-preserve-interface`: keeps the inputs that are not read.
    pub preserve_interface: bool,
    /// `-fspv-preserve-bindings`: keeps the resources that are not used.
    pub preserve_bindings: bool,
    /// `-fspv-reflect`.
    pub reflect: bool,
    /// `-fspv-entrypoint-name`.
    pub entry_point_name: Option<String>,
    /// `-fspv-use-legacy-buffer-matrix-order`.
    pub legacy_buffer_matrix_order: bool,
    /// `-fspv-use-unknown-image-format`.
    pub unknown_image_format: bool,
    /// `-fspv-use-vulkan-memory-model`.
    pub vulkan_memory_model: bool,
    /// `-fspv-enable-maximal-reconvergence`.
    pub maximal_reconvergence: bool,
    /// `-Gis`: keeps signed zeros, infinities and NaNs.
    pub ieee_strict: bool,
    /// `-ffinite-math-only`.
    pub finite_math: bool,
    /// `-fspv-debug=file` and `source`: the main file, then those it includes.
    pub sources: Vec<SourceText>,
    /// `-fspv-debug=line`.
    pub lines: bool,
    /// `-fspv-debug=vulkan`: lines, functions and variables as `NonSemantic.Shader.DebugInfo.100`.
    pub shader_debug_info: bool,
    /// `-fspv-debug=tool`: what to record of the compiler and its flags.
    pub processes: Vec<String>,
}
