//! The parts of a container, and the content of those that follow from the module.

mod bytes;
mod dependencies;
mod pipeline_state;
mod runtime_data;
mod signature;
mod subobjects;
mod tables;

use std::fmt;

pub use bytes::{Bytes, Words};
pub use pipeline_state::PipelineState;
use shale_ir::{Attribute, Ir, Name, Op, View};
pub use signature::is_same_signature;
pub use subobjects::read_subobjects;

use crate::model::Program;
use crate::usage::{Flags, Usage};
use crate::{Part, ShaderKind};

/// The name of a part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FourCc(pub [u8; 4]);

impl FourCc {
    /// The module.
    pub const PROGRAM: Self = Self(*b"DXIL");
    /// The module with its debug information.
    pub const DEBUG_PROGRAM: Self = Self(*b"ILDB");
    /// The optional features that the device must have.
    pub const FEATURES: Self = Self(*b"SFI0");
    /// The input, the output and the patch constant or primitive signature.
    pub const SIGNATURES: [Self; 3] = [Self(*b"ISG1"), Self(*b"OSG1"), Self(*b"PSG1")];
    /// What the runtime checks a pipeline against.
    pub const PIPELINE_STATE: Self = Self(*b"PSV0");
    /// What the runtime needs to know of a library.
    pub const RUNTIME_DATA: Self = Self(*b"RDAT");
    /// The root signature.
    pub const ROOT_SIGNATURE: Self = Self(*b"RTS0");
    /// The hash of the bitcode.
    pub const HASH: Self = Self(*b"HASH");
    /// The version of the compiler that made a library.
    pub const COMPILER_VERSION: Self = Self(*b"VERS");

    /// The part called `name`, if that has four bytes.
    pub fn from_name(ir: &Ir, name: Name) -> Option<Self> {
        (*ir.bytes(name)).try_into().ok().map(Self)
    }
}

impl fmt::Display for FourCc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.escape_ascii().fmt(f)
    }
}

/// The versions in the header of the `DXIL` part.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "dxil.version")]
pub struct ProgramVersion {
    /// The stage, from bit 16, and the shader model in two nibbles.
    pub shader: u32,
    /// The version of DXIL, in two bytes.
    pub dxil: u32,
}

/// A stage and a minor shader model in one word.
fn shader_version(kind: ShaderKind, minor: u32) -> u32 {
    (kind as u32) << 16 | 6 << 4 | minor
}

impl ProgramVersion {
    /// The versions that `program` has.
    pub fn of(program: &Program) -> Self {
        let (major, minor) = program.dxil_version;
        Self {
            shader: shader_version(program.model.kind, program.model.minor),
            dxil: major << 8 | minor,
        }
    }
}

/// The parts that `module` lists, in order.
pub fn listed(ir: &Ir, module: Op) -> impl Iterator<Item = View<Part>> {
    ir.children(module).filter_map(|op| ir.get(op))
}

/// The parts that a container must have to hold `program`, before the module itself.
pub fn required(program: &Program) -> Vec<FourCc> {
    let Some(shader) = program.shader() else {
        return vec![FourCc::FEATURES, FourCc::RUNTIME_DATA];
    };
    let signatures = &FourCc::SIGNATURES[..if shader.patch_or_primitive().elements.is_empty() {
        2
    } else {
        3
    }];
    let has_root_signature = program.metadata.named("dx.rootSignature").is_some();
    let root_signature = has_root_signature.then_some(FourCc::ROOT_SIGNATURE);
    [
        &[FourCc::FEATURES],
        signatures,
        &[FourCc::PIPELINE_STATE],
        root_signature.as_slice(),
    ]
    .concat()
}

/// The content of the part `name`, if it follows from `program`. `subobjects` are those that only
/// the part holds.
pub fn derive(
    program: &Program,
    usage: &Usage,
    name: FourCc,
    subobjects: &[Attribute],
) -> Option<Vec<u8>> {
    match name {
        FourCc::FEATURES => Some(Flags::feature_info(program.flags).to_le_bytes().into()),
        FourCc::PIPELINE_STATE => Some(PipelineState::new(program, usage)?.to_bytes()),
        FourCc::RUNTIME_DATA if program.is_library() => {
            runtime_data::write(program, usage, subobjects)
        }
        FourCc::ROOT_SIGNATURE => Some(
            program
                .named_array("dx.rootSignature")?
                .into_iter()
                .map(|byte| byte as u8)
                .collect(),
        ),
        _ => {
            let which = FourCc::SIGNATURES
                .iter()
                .position(|&signature| signature == name)?;
            signature::write(program, program.shader()?, which)
        }
    }
}
