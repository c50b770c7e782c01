//! The `opencl` dialect: what an OpenCL C program means.
//!
//! Numbers and vectors have the builtin types (`si32`, `ui8`, `vector<16xf32>`, and `i1` for
//! `bool`), and functions and statements are the `flow` dialect's. Memory is bytes: a pointer has no
//! pointee type and stands for a variable and an offset into it, so a cast of one is no op at all.
//! Structs and arrays are never values. They stay in memory, and [`CopyMemory`] moves them.

pub mod builtins;
mod interfaces;
mod kernel;
mod numeric;
mod ops;
mod types;
mod verify;

pub use builtins::Builtin;
pub use kernel::*;
pub use numeric::*;
pub use ops::*;
pub use types::*;

use shale_ir::{Definition, DialectInfo, OpDefinition};

/// The dialect.
pub static DIALECT: DialectInfo = DialectInfo {
    name: "opencl",
    doc: "What an OpenCL C program means, with memory as bytes.",
    ops: || {
        &[
            Module::INFO,
            Global::INFO,
            Kernel::INFO,
            Variable::INFO,
            AddressOf::INFO,
            Null::INFO,
            Offset::INFO,
            Locate::INFO,
            Load::INFO,
            Store::INFO,
            CopyMemory::INFO,
            Atomic::INFO,
            Constant::INFO,
            Undefined::INFO,
            LiteralSampler::INFO,
            Cast::INFO,
            Construct::INFO,
            Swizzle::INFO,
            Unary::INFO,
            Binary::INFO,
            Select::INFO,
            CallBuiltin::INFO,
        ]
    },
    elements: &[
        PointerType::INFO,
        ArrayType::INFO,
        StructType::INFO,
        ImageType::INFO,
        SamplerType::INFO,
        Space::INFO,
        Target::INFO,
        Argument::INFO,
        Builtin::INFO,
        Rounding::INFO,
        UnaryOperator::INFO,
        BinaryOperator::INFO,
        AtomicOperation::INFO,
        MemoryOrder::INFO,
        MemoryScope::INFO,
    ],
    interfaces: &[&interfaces::MEMORY, &interfaces::CONSTANTS],
    ..DialectInfo::EMPTY
};
