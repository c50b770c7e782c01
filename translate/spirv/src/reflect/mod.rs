//! The interface of a module: what a host program must know to make a pipeline of it.
//!
//! [`reflect`] gives plain data that outlives the IR. [`Reflection`] prints as a table, and
//! [`Reflection::to_json`] gives the same for programs.

mod clspv;
mod data_type;
mod gather;
mod json;
mod table;

use std::sync::Arc;

use shale_spirv::grammar::{BuiltIn, Capability, ExecutionMode, ExecutionModel, Version};

pub use clspv::descriptor_map;
pub use data_type::{DataType, Image, Length, Member, Scalar};
pub use gather::reflect;

/// The interface of one module.
#[derive(Clone, Debug, PartialEq)]
pub struct Reflection {
    /// The version of SPIR-V that it needs.
    pub version: Version,
    /// The capabilities that it declares.
    pub capabilities: Vec<Capability>,
    /// The extensions that it declares.
    pub extensions: Vec<String>,
    /// Its entry points, in order.
    pub entry_points: Vec<EntryPoint>,
    /// Its descriptors, by set and binding.
    pub bindings: Vec<Binding>,
    /// Its blocks of push constants.
    pub push_constants: Vec<PushConstants>,
    /// Its specialization constants, by id.
    pub specialization_constants: Vec<SpecializationConstant>,
}

/// One stage of a pipeline.
#[derive(Clone, Debug, PartialEq)]
pub struct EntryPoint {
    /// The name that a pipeline asks for.
    pub name: String,
    /// The stage.
    pub stage: ExecutionModel,
    /// The size of a workgroup in each dimension, if the module says.
    pub workgroup_size: Option<[Length; 3]>,
    /// Its other execution modes, each with its literal parameters.
    pub modes: Vec<(ExecutionMode, Vec<u32>)>,
    /// What it takes from the stage before, by location, and then the built-ins.
    pub inputs: Vec<Varying>,
    /// What it gives to the stage after, in the same order.
    pub outputs: Vec<Varying>,
}

/// An input or an output of a stage. Each member of an interface block is one of these.
#[derive(Clone, Debug, PartialEq)]
pub struct Varying {
    /// Its debug name, which may be empty.
    pub name: String,
    /// Its first location.
    pub location: Option<u32>,
    /// Its first component in that location.
    pub component: u32,
    /// The built-in that it is.
    pub built_in: Option<BuiltIn>,
    /// Its HLSL semantic, if the compiler recorded that.
    pub semantic: Option<String>,
    /// Its type.
    pub ty: Arc<DataType>,
}

/// A `VkDescriptorType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DescriptorKind {
    /// `VK_DESCRIPTOR_TYPE_SAMPLER`.
    Sampler,
    /// `VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER`.
    CombinedImageSampler,
    /// `VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE`.
    SampledImage,
    /// `VK_DESCRIPTOR_TYPE_STORAGE_IMAGE`.
    StorageImage,
    /// `VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER`.
    UniformTexelBuffer,
    /// `VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER`.
    StorageTexelBuffer,
    /// `VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER`.
    UniformBuffer,
    /// `VK_DESCRIPTOR_TYPE_STORAGE_BUFFER`.
    StorageBuffer,
    /// `VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT`.
    InputAttachment,
    /// `VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR`.
    AccelerationStructure,
    /// One that another extension or another API defines.
    Other,
}

impl DescriptorKind {
    /// Its name in lower case, such as `storage_buffer`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sampler => "sampler",
            Self::CombinedImageSampler => "combined_image_sampler",
            Self::SampledImage => "sampled_image",
            Self::StorageImage => "storage_image",
            Self::UniformTexelBuffer => "uniform_texel_buffer",
            Self::StorageTexelBuffer => "storage_texel_buffer",
            Self::UniformBuffer => "uniform_buffer",
            Self::StorageBuffer => "storage_buffer",
            Self::InputAttachment => "input_attachment",
            Self::AccelerationStructure => "acceleration_structure",
            Self::Other => "other",
        }
    }
}

/// A descriptor, or an array of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    /// Its debug name, or else that of its block. It may be empty.
    pub name: String,
    /// Its descriptor set.
    pub set: u32,
    /// Its number in that set.
    pub binding: u32,
    /// What it is.
    pub kind: DescriptorKind,
    /// How many descriptors it has, if it is an array.
    pub count: Option<Length>,
    /// The type of one descriptor, with the layout of a buffer.
    pub ty: Arc<DataType>,
    /// Whether its declaration lets a shader read it.
    pub is_readable: bool,
    /// Whether its declaration lets a shader write it.
    pub is_writable: bool,
    /// Which attachment an input attachment is.
    pub input_attachment_index: Option<u32>,
    /// The positions of the entry points that use it.
    pub used_by: Vec<usize>,
}

/// A block of push constants.
#[derive(Clone, Debug, PartialEq)]
pub struct PushConstants {
    /// Its debug name, or else that of its type. It may be empty.
    pub name: String,
    /// The first byte that it has a member at.
    pub offset: u64,
    /// How many bytes it spans from there.
    pub size: u64,
    /// Its layout.
    pub ty: Arc<DataType>,
    /// The positions of the entry points that use it.
    pub used_by: Vec<usize>,
}

/// A scalar value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// A bool.
    Bool(bool),
    /// A signed integer.
    Signed(i64),
    /// An unsigned integer.
    Unsigned(u64),
    /// A float.
    Float(f64),
}

/// A scalar that a pipeline may set.
#[derive(Clone, Debug, PartialEq)]
pub struct SpecializationConstant {
    /// Its debug name, which may be empty.
    pub name: String,
    /// Its `constantID`.
    pub id: u32,
    /// Its type.
    pub ty: Scalar,
    /// What it is unless it is set.
    pub default: Number,
}
