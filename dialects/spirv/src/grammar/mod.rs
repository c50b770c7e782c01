//! SPIR-V's grammar: every instruction, what its operands are, and what using it requires.
//!
//! The rows in `generated` come from the grammar that Khronos publishes. They name strings and
//! lists by a span of a shared pool, so the tables hold no pointer and cost nothing at start-up.

mod enumerations;
mod rows;
mod walker;

use std::fmt;

pub use enumerations::*;
pub use rows::{Enumerant, Instruction, Parameter, Requirements};
pub use walker::Walker;

/// A version of SPIR-V, such as 1.3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    /// Always 1 so far.
    pub major: u8,
    /// From 0 to 6 so far.
    pub minor: u8,
}

impl Version {
    /// The newest version that the grammar describes.
    pub const LATEST: Self = Self::new(1, 6);

    /// Version `major`.`minor`.
    pub const fn new(major: u8, minor: u8) -> Self {
        Self { major, minor }
    }

    /// The version that `text`, such as `1.3`, names.
    pub fn parse(text: &str) -> Option<Self> {
        let (major, minor) = text.split_once('.')?;
        Some(Self::new(major.parse().ok()?, minor.parse().ok()?))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// The core instruction set or an extended one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Set {
    /// The instructions of the specification itself.
    Core,
    /// `GLSL.std.450`.
    Glsl,
    /// `OpenCL.std`.
    OpenCl,
    /// `SPV_AMD_gcn_shader`.
    AmdGcn,
    /// `SPV_AMD_shader_ballot`.
    AmdBallot,
    /// `SPV_AMD_shader_explicit_vertex_parameter`.
    AmdVertexParameter,
    /// `SPV_AMD_shader_trinary_minmax`.
    AmdTrinary,
    /// `OpenCL.DebugInfo.100`.
    OpenClDebugInfo,
    /// `NonSemantic.Shader.DebugInfo`, of any revision.
    DebugInfo,
    /// `NonSemantic.DebugPrintf`.
    DebugPrintf,
    /// `NonSemantic.DebugBreak`.
    DebugBreak,
    /// `NonSemantic.ClspvReflection`, of any revision.
    ClspvReflection,
}

const IMPORTS: [(Set, &str); 11] = [
    (Set::Glsl, "GLSL.std.450"),
    (Set::OpenCl, "OpenCL.std"),
    (Set::AmdGcn, "SPV_AMD_gcn_shader"),
    (Set::AmdBallot, "SPV_AMD_shader_ballot"),
    (
        Set::AmdVertexParameter,
        "SPV_AMD_shader_explicit_vertex_parameter",
    ),
    (Set::AmdTrinary, "SPV_AMD_shader_trinary_minmax"),
    (Set::OpenClDebugInfo, "OpenCL.DebugInfo.100"),
    (Set::DebugInfo, "NonSemantic.Shader.DebugInfo.100"),
    (Set::DebugPrintf, "NonSemantic.DebugPrintf"),
    (Set::DebugBreak, "NonSemantic.DebugBreak"),
    (Set::ClspvReflection, "NonSemantic.ClspvReflection.5"),
];

impl Set {
    /// Every set.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Core]
            .into_iter()
            .chain(IMPORTS.iter().map(|(set, _)| *set))
    }

    /// The name that the set is imported by, unless the module asks for another revision.
    pub fn import_name(self) -> &'static str {
        let import = IMPORTS.iter().find(|(set, _)| *set == self);
        import.map_or("", |(_, name)| name)
    }

    /// The set that `OpExtInstImport` of `name` brings in.
    pub fn imported_as(name: &str) -> Option<Self> {
        fn stem(name: &str) -> &str {
            name.trim_end_matches(|letter: char| letter.is_ascii_digit())
        }
        let matches = |(set, usual): &&(Self, &str)| {
            *usual == name || (set.is_non_semantic() && stem(usual) == stem(name))
        };
        IMPORTS.iter().find(matches).map(|(set, _)| *set)
    }

    /// Whether a module means the same without the set's instructions.
    pub const fn is_non_semantic(self) -> bool {
        self as u8 >= Self::DebugInfo as u8
    }

    /// Whether the set's instructions only describe the source for a debugger.
    pub const fn is_debug_info(self) -> bool {
        matches!(self, Self::DebugInfo | Self::OpenClDebugInfo)
    }
}

/// The section of the specification that describes an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Miscellaneous,
    Debug,
    Annotation,
    Extension,
    ModeSetting,
    TypeDeclaration,
    ConstantCreation,
    Memory,
    Function,
    Image,
    Conversion,
    Composite,
    Arithmetic,
    Bit,
    RelationalAndLogical,
    Derivative,
    ControlFlow,
    Atomic,
    Primitive,
    Barrier,
    Group,
    DeviceSideEnqueue,
    Pipe,
    NonUniform,
    Tensor,
    Graph,
    /// An extension describes it.
    Reserved,
    /// It belongs to an extended instruction set.
    Extended,
}

/// How operands of a [`Kind`] are encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Category {
    /// An id.
    Id,
    /// A number or a string.
    Literal,
    /// One of the kind's enumerants.
    ValueEnum,
    /// Any of the kind's enumerants, each a bit.
    BitEnum,
    /// Two operands.
    Composite,
}

/// How often an operand appears.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quantifier {
    /// Exactly once.
    One,
    /// At most once.
    Optional,
    /// Any number of times.
    Many,
}
