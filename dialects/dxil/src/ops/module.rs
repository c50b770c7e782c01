//! A module and the ops directly in it.

use shale_ir::{Attribute, Name, Op, Region, Type};

use crate::parts::{Bytes, ProgramVersion};
use crate::{Linkage, Modifiers, verify};

/// An LLVM module, with the parts of the container around it.
#[derive(Op)]
#[op(name = "dxil.module", single_block, verify = verify::module)]
#[op(traits(IsolatedFromAbove, NoTerminator, SymbolTable))]
#[op(format = "attr-dict-with-keyword $body")]
pub struct Module {
    /// The target, `dxil-ms-dx`.
    pub triple: Option<Name>,
    /// LLVM's description of sizes and alignments.
    pub data_layout: Option<Name>,
    /// Whether the shader flags in the metadata are worked out anew when the module is written.
    pub derived_flags: bool,
    /// Its variables, functions, metadata and parts.
    pub body: Region,
}

/// A global variable.
#[derive(Op)]
#[op(name = "dxil.global", traits(Symbol), verify = verify::global)]
#[op(format = "$sym_name (`linkage` $linkage^)? `:` $ty (`=` $initializer^)? attr-dict")]
pub struct Global {
    /// Its name. One that LLVM leaves unnamed has a number.
    pub sym_name: Name,
    /// The type of a pointer to it.
    pub ty: Type,
    /// Its first value, unless it is only declared.
    pub initializer: Option<Attribute>,
    /// Its linkage, unless it is external.
    pub linkage: Option<Linkage>,
    /// Whether it is never written.
    pub constant: bool,
    /// Whether its address means nothing.
    pub unnamed_addr: bool,
    /// In bytes.
    pub alignment: Option<u32>,
    /// The section of an object file that it goes in.
    pub section: Option<Name>,
}

/// A function, or the declaration of one.
#[derive(Op)]
#[op(name = "dxil.func", traits(Symbol, Function, IsolatedFromAbove), verify = verify::function)]
#[op(
    format = "$sym_name (`linkage` $linkage^)? `:` $function_type attr-dict-with-keyword ($body^)?"
)]
pub struct Function {
    /// Its name. One that LLVM leaves unnamed has a number.
    pub sym_name: Name,
    /// Its type.
    pub function_type: Type,
    /// Its linkage, unless it is external.
    pub linkage: Option<Linkage>,
    /// LLVM's attributes.
    pub modifiers: Option<Modifiers>,
    /// LLVM's number for its calling convention, unless it is C's.
    pub convention: Option<u32>,
    /// Whether its address means nothing.
    pub unnamed_addr: bool,
    /// In bytes.
    pub alignment: Option<u32>,
    /// The section of an object file that it goes in.
    pub section: Option<Name>,
    /// Its blocks. A declaration has none.
    pub body: Region,
}

/// A list of metadata nodes that has a name, such as `dx.entryPoints`.
#[derive(Op)]
#[op(name = "dxil.named_metadata", format = "$name `=` $nodes attr-dict")]
pub struct NamedMetadata {
    /// Its name.
    pub name: Name,
    /// The nodes.
    pub nodes: Vec<Attribute>,
}

/// A metadata node that is referred to by number, as `#dxil.node<7>`.
#[derive(Op)]
#[op(name = "dxil.metadata", format = "$number `=` $content attr-dict")]
pub struct Metadata {
    /// Its number, which is unique in the module.
    pub number: u32,
    /// A tuple or a debug node.
    pub content: Attribute,
    /// Whether it is not the same node as another with the same content.
    pub distinct: bool,
}

/// A part of the container. A module without any gets those that it needs.
#[derive(Op)]
#[op(name = "dxil.part", format = "$name (`=` $content^)? attr-dict")]
pub struct Part {
    /// Its four characters.
    pub name: Name,
    /// Its bytes. Without them, it is derived from the module.
    pub content: Option<Bytes>,
    /// For `DXIL`: the versions in its header, if they are not the module's.
    pub version: Option<ProgramVersion>,
    /// For `RDAT`: the subobjects that only it holds, in the form of `dx.subobjects`.
    pub subobjects: Vec<Attribute>,
}
