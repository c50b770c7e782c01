//! The `hlsl` dialect: what an HLSL program means, for no target in particular.
//!
//! The importer has resolved overloads and templates, and has made every conversion, every copy of
//! an `out` argument and the order of evaluation explicit. Matrices, swizzles, bit-fields,
//! resources, semantics and intrinsics are still as the source has them. Functions and statements
//! are the `flow` dialect's.
//!
//! A *place* is a value of [`RefType`]: something that can be loaded and stored. [`Variable`],
//! [`AddressOf`] and [`Element`] make places; [`Member`], [`Index`], [`Swizzle`] narrow a place to a
//! place, and a value to a value.

mod annotations;
mod constant;
pub mod intrinsics;
mod numeric;
mod ops;
mod resource;
mod stage;
mod types;
mod vulkan;

pub use annotations::*;
pub use constant::*;
pub use intrinsics::{Family, Intrinsic};
pub use numeric::*;
pub use ops::*;
pub use resource::*;
pub use stage::*;
pub use types::*;
pub use vulkan::*;

use shale_ir::{Definition, DialectInfo, OpDefinition};

/// The dialect.
pub static DIALECT: DialectInfo = DialectInfo {
    name: "hlsl",
    doc: "What an HLSL program means, for no target in particular.",
    ops: || {
        &[
            Module::INFO,
            Buffer::INFO,
            Global::INFO,
            EntryPoint::INFO,
            Export::INFO,
            Variable::INFO,
            AddressOf::INFO,
            Load::INFO,
            Store::INFO,
            Member::INFO,
            Index::INFO,
            Swizzle::INFO,
            Element::INFO,
            Heap::INFO,
            Constant::INFO,
            StringLiteral::INFO,
            Cast::INFO,
            Construct::INFO,
            Unary::INFO,
            Binary::INFO,
            Conditional::INFO,
            Discard::INFO,
            SpirvInstruction::INFO,
        ]
    },
    op_tables: || &intrinsics::OP_TABLES,
    elements: &[
        Numeric::INFO,
        RefType::INFO,
        ArrayType::INFO,
        StructType::INFO,
        EnumType::INFO,
        StringType::INFO,
        ResourceType::INFO,
        BufferPointerType::INFO,
        SpirvType::INFO,
        Annotations::INFO,
        BinaryOperator::INFO,
        Binding::INFO,
        Numbers::INFO,
        Requirements::INFO,
        Signature::INFO,
        Stage::INFO,
        StageAttributes::INFO,
        Storage::INFO,
        UnaryOperator::INFO,
        VulkanOptions::INFO,
    ],
    ..DialectInfo::EMPTY
};
