//! The `dxil` dialect: DXIL, for shader models 6.0 to 6.9.
//!
//! DXIL is LLVM 3.7 with conventions, and the dialect has a layer for each half.
//!
//! - LLVM's [types](Shape), [constants], [metadata] and [instructions](Instruction) are types,
//!   attributes and ops. Phis are block arguments. The verifier checks what LLVM would.
//! - Each call of a `dx.op.*` function is an op of its own, an [operation](Opcode). The metadata
//!   that describes the shader has typed views in [`model`], [`usage`] finds what its code needs,
//!   and [`parts`] derives the container's parts from both.
//!
//! A module that breaks DXIL's rules is still a module here, so that the validator can name them.

pub mod constants;
pub mod derived;
mod enumerations;
mod fold;
mod instruction;
mod interfaces;
mod layout;
pub mod limits;
mod linkage;
pub mod metadata;
pub mod model;
mod operations;
mod ops;
mod overloads;
pub mod parts;
mod syntax;
mod types;
pub mod usage;
mod verify;

pub use constants::{AddressAttr, AggregateAttr, Constant, ExpressionAttr, NullAttr, UndefAttr};
pub use enumerations::*;
pub use instruction::{Access, Instruction, Operator};
pub use layout::DataLayout;
pub use linkage::{CallOptions, Linkage, Modifiers, Tail};
pub use metadata::{DebugAttr, DebugKind, MetadataTable, NodeAttr};
pub use operations::{
    Effect, Formal, Invocation, OPERATION_PREFIX, Opcode, Operation, Param, Stages,
};
pub use ops::*;
pub use overloads::Slot;
use shale_ir::{Definition, DialectInfo, OpDefinition};
pub use syntax::{display_name, value_name};
pub use types::*;

macro_rules! infos {
    ($($item:ident)*) => { &[$($item::INFO),*] };
}

use parts::{Bytes, ProgramVersion};

/// The dialect.
pub static DIALECT: DialectInfo = DialectInfo {
    name: "dxil",
    doc: "DXIL: the instructions of LLVM 3.7, and an op for each `dx.op` operation.",
    ops: || {
        infos! {
            Module Global Function NamedMetadata Metadata Part ConstantOp AsMetadata
            Add Sub Mul UDiv SDiv URem SRem Shl LShr AShr And Or Xor FAdd FSub FMul FDiv FRem ICmp FCmp
            Trunc ZExt SExt FpToUi FpToSi UiToFp SiToFp FpTrunc FpExt PtrToInt IntToPtr Bitcast AddrSpaceCast
            Select ExtractElement InsertElement ShuffleVector ExtractValue InsertValue
            Alloca GetElementPtr Load OrderedLoad Store AtomicRmw CmpXchg Fence
            Call IndirectCall Ret Br CondBr Switch Unreachable
        }
    },
    op_tables: || const { &[&operations::OPS] },
    elements: infos! {
        PointerType ArrayType StructType SpecialType
        UndefAttr NullAttr AddressAttr AggregateAttr ExpressionAttr NodeAttr DebugAttr
        Linkage Modifiers CallOptions IntegerPredicate FloatPredicate Atomic Update Bytes ProgramVersion
    },
    interfaces: interfaces::ALL,
};
