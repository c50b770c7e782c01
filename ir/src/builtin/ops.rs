//! The builtin ops.

use super::DIALECT;
use crate::{Attribute, Block, Builder, Name, Op, OpResults, Operands, Region};

/// The top of every file: one block that holds anything.
#[derive(Op)]
#[op(name = "builtin.module", dialect = DIALECT, single_block)]
#[op(traits(IsolatedFromAbove, NoTerminator, GraphRegions, Symbol, SymbolTable))]
#[op(format = "($sym_name^)? attr-dict-with-keyword $body")]
pub struct Module {
    /// Its name.
    pub sym_name: Option<Name>,
    /// Whether it can be referred to from outside the symbol table around it.
    pub sym_visibility: Option<Name>,
    /// What it holds.
    pub body: Region,
}

impl Module {
    /// Makes an empty module, and returns it and its block.
    pub fn create(builder: &mut Builder) -> (Op, Block) {
        let module = Self::build(builder, None, None);
        (module.op, builder.add_block(module.body))
    }
}

/// Stands for a conversion between types that a later step must resolve.
#[derive(Op)]
#[op(name = "builtin.unrealized_conversion_cast", dialect = DIALECT, traits(Pure))]
#[op(format = "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict")]
pub struct UnrealizedConversionCast {
    /// What is converted.
    pub inputs: Operands,
    /// The same, with other types.
    pub outputs: OpResults,
}

/// An op of a dialect that the parser did not know. It may also have any regions and successors.
#[derive(Op)]
#[op(name = "builtin.unregistered", dialect = DIALECT, traits(NoTerminator, GraphRegions))]
pub struct Unregistered {
    /// Its real name.
    pub name: Name,
    /// What the generic form has between `<` and `>`.
    pub properties: Option<Attribute>,
    /// Its operands.
    pub operands: Operands,
    /// Its results.
    pub results: OpResults,
}

/// The tombstone that an erased op leaves.
#[derive(Op)]
#[op(name = "builtin.erased", dialect = DIALECT)]
pub struct Erased {}
