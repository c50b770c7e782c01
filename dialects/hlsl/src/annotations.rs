//! What a declaration says beside its type: modifiers, a semantic, a register, `vk::` attributes.
//!
//! These are kept as written. What they mean for a target is the lowering's to decide.

use shale_ir::{Attribute, Name, Parameter};

/// The annotations of a field, a parameter, a result or a global variable.
#[derive(Attribute, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[attribute(name = "hlsl.annotations")]
pub struct Annotations {
    /// The semantic as written, with its index: `TEXCOORD3`.
    pub semantic: Option<Name>,
    /// The modifier of that name.
    pub nointerpolation: bool,
    /// The modifier of that name.
    pub noperspective: bool,
    /// The modifier of that name.
    pub centroid: bool,
    /// The modifier of that name.
    pub sample: bool,
    /// The modifier of that name.
    pub precise: bool,
    /// Whether matrices are stored row by row, by a modifier, a typedef, a pragma or `-Zpr`.
    pub row_major: bool,
    /// `globallycoherent`.
    pub coherent: bool,
    /// The offset in bytes that `vk::offset`, `packoffset` or `register(c)` gives.
    pub offset: Option<u32>,
    /// `vk::location`.
    pub location: Option<u32>,
    /// `vk::index`.
    pub index: Option<u32>,
    /// `vk::builtin`.
    pub builtin: Option<Name>,
    /// `vk::image_format`.
    pub image_format: Option<Name>,

    /// `vk::ext_storage_class`.
    pub storage_class: Option<u32>,
    /// `vk::ext_decorate`, `vk::ext_decorate_id` and `vk::ext_decorate_string`.
    pub decorations: Vec<SpirvDecoration>,
    /// What using it needs.
    pub requirements: Requirements,
}

/// `vk::ext_capability` and `vk::ext_extension`.
#[derive(Attribute, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[attribute(name = "hlsl.requirements")]
pub struct Requirements {
    /// By their numbers.
    pub capabilities: Vec<u32>,
    /// By their names.
    pub extensions: Vec<Name>,
}

/// A decoration of inline SPIR-V, by its number.
#[derive(Parameter, Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct SpirvDecoration {
    /// Its number.
    pub decoration: u32,
    /// Its numeric parameters.
    pub words: Vec<u32>,
    /// Whether `words` are passed as constants, as `vk::ext_decorate_id` does.
    pub ids: bool,
    /// Its parameters that are strings.
    pub strings: Vec<Name>,
}

/// The letter of a register.
#[derive(Parameter, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RegisterClass {
    B,
    S,
    T,
    U,
}

/// `register(t3)`.
#[derive(Parameter, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register {
    /// The letter.
    pub class: RegisterClass,
    /// The number after it.
    pub number: u32,
}

/// Where the source asks for a resource or a `cbuffer` to be bound.
#[derive(Attribute, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[attribute(name = "hlsl.binding")]
pub struct Binding {
    /// The register, if one is named.
    pub register: Option<Register>,
    /// The `space` of `register`, which may stand alone.
    pub space: Option<u32>,
    /// The first argument of `vk::binding`.
    pub binding: Option<u32>,
    /// The second argument of `vk::binding`.
    pub set: Option<u32>,
    /// `vk::counter_binding`.
    pub counter: Option<u32>,
    /// `vk::input_attachment_index`.
    pub input_attachment: Option<u32>,
    /// `vk::combinedImageSampler`.
    pub combined: bool,
    /// `vk::constant_id`, or the number of `vk::ext_builtin_input` or `vk::ext_builtin_output`.
    pub id: Option<u32>,
}

/// Where a global variable or a `cbuffer` lives.
#[derive(Attribute, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[attribute(name = "hlsl.storage")]
pub enum Storage {
    /// The application provides it: a resource, or a member of a `cbuffer` or of `$Globals`.
    #[default]
    Uniform,
    /// A `tbuffer`.
    TextureBuffer,
    /// One for each invocation. A static local is one of these.
    Static,
    GroupShared,
    /// `vk::push_constant`.
    PushConstant,
    /// `vk::shader_record_ext` and `vk::shader_record_nv`.
    ShaderRecord,
    /// `vk::constant_id`.
    SpecializationConstant,
    /// `vk::ext_builtin_input`.
    BuiltinInput,
    /// `vk::ext_builtin_output`.
    BuiltinOutput,
}
