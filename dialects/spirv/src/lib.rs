//! The SPIR-V dialect, spelled as upstream MLIR spells it.
//!
//! Every instruction that runs in a function is a kind of op, made from the [`grammar`]. Its id
//! operands are values, and the rest of its operands are one list of words, its [`Literals`].
//! [`opcode`] says which instruction an op is, and [`build`] makes any of them. The ops that passes
//! take apart by name are also structs, in [`ops`].
//!
//! What SPIR-V declares outside functions is not an op with a result: a type is a
//! [`Type`](struct@shale_ir::Type) (see [`types`]), a constant is an attribute (see [`constants`]), a
//! decoration is an entry of its target's dictionary (see [`decorations`]), and the rest are symbols.
//!
//! ```
//! use shale_ir::{Builder, Ir, Type};
//! use shale_spirv::{Opcode, build, opcode};
//!
//! let mut ir = Ir::new();
//! let builder = &mut Builder::new(&mut ir);
//! let two = builder.float(Type::F32, 2.0);
//! let two = build::constant(builder, two);
//! let root = build::value(builder, Opcode::GlSqrt, Type::F32, &[two]);
//! assert_eq!(opcode(&ir, ir.definition(root).unwrap()), Some(Opcode::GlSqrt));
//! ```

mod arguments;
pub mod build;
mod canonicalize;
pub mod constants;
mod declarations;
pub mod decorations;
mod fold;
pub mod grammar;
mod instructions;
mod interfaces;
pub mod memory;
pub mod ops;
mod returns;
mod syntax;
pub mod types;
mod verify;

pub use arguments::{Argument, Arguments, Item, Items, Literals, literals};
pub use grammar::Opcode;
pub use instructions::{Form, op_info, opcode};

use shale_ir::{Definition, DialectInfo};

/// The `spirv` dialect.
pub static DIALECT: DialectInfo = DialectInfo {
    name: "spirv",
    doc: "SPIR-V, with structured control flow as nested regions.",
    ops: || ops::ALL,
    op_tables: || &instructions::TABLES,
    elements: &[
        types::PointerType::INFO,
        types::ArrayType::INFO,
        types::RuntimeArrayType::INFO,
        types::MatrixType::INFO,
        types::StructType::INFO,
        types::ImageType::INFO,
        types::SampledImageType::INFO,
        types::SamplerType::INFO,
        types::CooperativeMatrixType::INFO,
        types::OtherType::INFO,
        constants::CompositeAttr::INFO,
        constants::NullAttr::INFO,
        constants::UndefAttr::INFO,
        constants::ImportAttr::INFO,
        decorations::LinkageAttr::INFO,
        decorations::RoundingModeAttr::INFO,
        decorations::FastMathAttr::INFO,
        decorations::DecorationAttr::INFO,
        ops::Vce::INFO,
        Literals::INFO,
        Arguments::INFO,
    ],
    interfaces: &[
        &interfaces::EFFECTS,
        &fold::FOLDING,
        &canonicalize::CANONICALIZATION,
        &interfaces::MEMORY,
        &interfaces::CONSTANTS,
        &interfaces::BRANCHING,
        &interfaces::INLINING,
        &interfaces::LINKAGE,
        &syntax::NAMING,
    ],
};
