//! What a host sees of a program: its kernels' arguments, and the choices that shape its interface.

use shale_ir::{Attribute, Location, Name, Parameter, Type};

use crate::Space;

/// A kind of memory that a host fills.
#[derive(Parameter, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Placement {
    StorageBuffer,
    UniformBuffer,
    PushConstant,
}

/// How a program meets Vulkan. The default is clspv's, and each field names its flag.
#[derive(Attribute, Clone, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "opencl.target")]
pub struct Target {
    /// The `x` of `-spv-version=1.x`.
    pub spirv_minor: u8,
    /// Whether a host may run a range as several dispatches, as OpenCL C 2.0 and 3.0 need.
    pub non_uniform_ranges: bool,
    /// `-global-offset`
    pub global_offset: bool,
    /// `-global-offset-push-constant`
    pub global_offset_push_constant: bool,
    /// `-work-dim`
    pub work_dimensions: bool,
    /// `-pod-ubo` or `-pod-pushconstant`: where arguments passed by value must go.
    pub by_value: Option<Placement>,
    /// `-cluster-pod-kernel-args`
    pub cluster: bool,
    /// `-max-pushconstant-size`
    pub push_constant_size: u32,
    /// `-constant-args-ubo`
    pub uniform_constant_arguments: bool,
    /// `-max-ubo-size`
    pub uniform_buffer_size: u32,
    /// `-std430-ubo-layout`
    pub standard_uniform_layout: bool,
    /// `-relaxed-ubo-layout`
    pub any_uniform_layout: bool,
    /// `-module-constants-in-storage-buffer`
    pub constants_in_buffer: bool,
    /// `-distinct-kernel-descriptor-sets`
    pub distinct_sets: bool,
    /// `-cl-kernel-arg-info`
    pub argument_info: bool,
    /// `-int8`
    pub int8: bool,
    /// `-no-8bit-storage`
    pub without_8_bits: Vec<Placement>,
    /// `-no-16bit-storage`
    pub without_16_bits: Vec<Placement>,
    /// `-enable-printf`
    pub printf: bool,
    /// `-printf-buffer-size`
    pub printf_buffer_size: u32,
    /// `-cl-native-math`
    pub native_math: bool,
    /// `-rounding-mode-rte`: the widths of the floats that must round to the nearest.
    pub nearest_widths: Vec<u32>,
    /// Whether a product and a sum may be fused, which `#pragma OPENCL FP_CONTRACT OFF` forbids.
    pub contraction: bool,
}

impl Default for Target {
    fn default() -> Self {
        Self {
            spirv_minor: 0,
            non_uniform_ranges: false,
            global_offset: false,
            global_offset_push_constant: false,
            work_dimensions: true,
            by_value: None,
            cluster: true,
            push_constant_size: 128,
            uniform_constant_arguments: false,
            uniform_buffer_size: 1 << 16,
            standard_uniform_layout: false,
            any_uniform_layout: false,
            constants_in_buffer: false,
            distinct_sets: false,
            argument_info: false,
            int8: true,
            without_8_bits: Vec::new(),
            without_16_bits: Vec::new(),
            printf: false,
            printf_buffer_size: 1 << 20,
            native_math: false,
            nearest_widths: Vec::new(),
            contraction: true,
        }
    }
}

impl Target {
    /// Whether the device can keep scalars of `size` bytes in `placement`.
    pub fn stores(&self, size: u32, placement: Placement) -> bool {
        match size {
            1 => !self.without_8_bits.contains(&placement),
            2 => !self.without_16_bits.contains(&placement),
            _ => true,
        }
    }
}

/// An argument of a kernel.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "opencl.argument")]
pub struct Argument {
    pub name: Name,
    /// What it is, or for a pointer what it points to. `void` is `ui8`.
    pub ty: Type,
    /// Where it points, if it is a pointer.
    pub space: Option<Space>,
    /// Its type as the source spells it, without qualifiers.
    pub type_name: Name,
    pub is_const: bool,
    pub is_restrict: bool,
    pub is_volatile: bool,
    pub location: Location,
}
