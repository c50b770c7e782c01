//! The module, and what it holds beside functions.

use shale_ir::builtin::SymbolRef;
use shale_ir::{Name, Op, Region, Type};

use super::verify;
use crate::{
    Annotations, Binding, Numbers, Signature, Stage, StageAttributes, Storage, VulkanOptions,
};

/// A translation unit: its buffers and global variables in source order, the functions that an
/// entry point reaches, and its entry points.
///
/// Whatever the application provides is here even if unused, since it takes up a binding or an
/// offset.
#[derive(Op)]
#[op(
    name = "hlsl.module",
    traits(SymbolTable, IsolatedFromAbove, NoTerminator),
    single_block
)]
#[op(verify = verify::module)]
pub struct Module {
    /// The shader model: 62 for `ps_6_2`.
    pub model: u32,
    /// Whether matrices are stored row by row where no declaration says otherwise.
    pub row_major: bool,
    /// The flags that the lowering to SPIR-V reads.
    pub vulkan: VulkanOptions,
    /// Its declarations.
    pub body: Region,
}

/// A `cbuffer` or a `tbuffer`. Its members are the [`Global`]s that name it, which follow it.
#[derive(Op)]
#[op(name = "hlsl.buffer", traits(Symbol))]
pub struct Buffer {
    /// The symbol that its members name.
    pub sym_name: Name,
    /// The name in the source.
    pub name: Name,
    /// Which sort of buffer it is.
    pub storage: Storage,
    /// Where the source binds it.
    pub binding: Binding,
}

/// A global variable, a static member or a static local.
///
/// A `static` one starts as its `value`, or as what its `initializer` returns, or else as zero.
/// Initializers run in the order of the module when an entry point starts.
#[derive(Op)]
#[op(
    name = "hlsl.global",
    traits(Symbol),
    format = "$sym_name $storage attr-dict `:` $ty"
)]
pub struct Global {
    /// Its symbol, unique in the module.
    pub sym_name: Name,
    /// The name in the source, without namespaces.
    pub name: Name,
    /// The type of what it holds.
    pub ty: Type,
    /// Where it lives.
    pub storage: Storage,
    /// The [`Buffer`] that it is declared in.
    pub buffer: Option<SymbolRef>,
    /// Where the source binds it.
    pub binding: Binding,
    /// Its modifiers and attributes.
    pub annotations: Annotations,
    /// The first value of a static variable, or the default of a specialization constant.
    pub value: Option<Numbers>,
    /// A function without parameters that returns a `ty`.
    pub initializer: Option<SymbolRef>,
}

/// Makes a function the start of a stage.
#[derive(Op)]
#[op(name = "hlsl.entry_point", format = "$stage $name")]
pub struct EntryPoint {
    /// The name that the application knows it by.
    pub name: Name,
    /// Which stage.
    pub stage: Stage,
    /// Those written before the function.
    pub attributes: StageAttributes,
    /// The function, with its semantics.
    pub signature: Signature,
    /// The `patchconstantfunc` of a hull shader.
    pub patch_constants: Option<Signature>,
}

/// Makes a function of a library visible to other modules.
#[derive(Op)]
#[op(name = "hlsl.export", format = "$function")]
pub struct Export {
    /// A `flow.func`.
    pub function: SymbolRef,
}
