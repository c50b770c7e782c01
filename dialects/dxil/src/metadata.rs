//! LLVM's metadata, as attributes.
//!
//! | LLVM | Here |
//! |---|---|
//! | `!{a, b}` | `[a, b]` |
//! | `!"text"` | `"text"` |
//! | `i32 7` | the [constant](crate::constants) |
//! | `null` | `unit` |
//! | `!DIFile(...)` | a [`DebugAttr`] |
//! | `!7` | `#dxil.node<7>`, which refers to a [`Metadata`] op |
//!
//! A node needs an op only if it is distinct or on a cycle. Readers give one to large and shared
//! nodes too, for the sake of the text. What is attached to an instruction is in its dictionary,
//! under the name of its kind.

use rustc_hash::FxHashMap;
use shale_ir::builtin::ArrayAttr;
use shale_ir::{Attribute, Holder, Ir, Name, Op, Parameter};

use crate::{Metadata, NamedMetadata};

/// The node that the [`Metadata`] op with this number defines.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "dxil.node")]
pub struct NodeAttr(pub u32);

/// A node of debug information.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "dxil.debug", format = "`<` $kind $fields `>`")]
pub struct DebugAttr {
    /// What it describes.
    pub kind: DebugKind,
    /// A dictionary with LLVM's names for the fields. Those that are zero or null are left out.
    pub fields: Attribute,
}

/// The kinds of debug nodes, which LLVM spells with `DI` in front.
#[derive(Parameter, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DebugKind {
    /// A line and a column.
    Location,
    /// The bounds of an array.
    Subrange,
    /// A member of an enumeration.
    Enumerator,
    /// A scalar type.
    BasicType,
    /// A source file.
    File,
    /// A member, a typedef or a qualified type.
    DerivedType,
    /// A struct, an array or an enumeration.
    CompositeType,
    /// The type of a function.
    SubroutineType,
    /// A compilation.
    CompileUnit,
    /// A function.
    Subprogram,
    /// A scope in braces.
    LexicalBlock,
    /// A scope that goes on in another file.
    LexicalBlockFile,
    /// A namespace.
    Namespace,
    /// A template's type argument.
    TemplateTypeParameter,
    /// A template's value argument.
    TemplateValueParameter,
    /// A global variable.
    GlobalVariable,
    /// A local variable or a parameter.
    LocalVariable,
    /// How a value relates to a variable.
    Expression,
    /// A `using` declaration.
    ImportedEntity,
}

/// Whether `attribute` is a node, and not a string, a constant or null.
pub fn is_node(ir: &Ir, attribute: Attribute) -> bool {
    attribute.is::<ArrayAttr>(ir) || attribute.is::<NodeAttr>(ir) || attribute.is::<DebugAttr>(ir)
}

/// The nodes attached to an instruction, a phi or a function, each with its kind.
pub fn attachments(ir: &Ir, holder: impl Into<Holder>) -> impl Iterator<Item = (Name, Attribute)> {
    ir.attributes(holder)
        .iter()
        .copied()
        .filter(|&(_, attribute)| is_node(ir, attribute))
}

/// The numbered and the named metadata of a module.
pub struct MetadataTable<'a> {
    ir: &'a Ir,
    numbered: FxHashMap<u32, Op>,
    named: Vec<Op>,
}

impl<'a> MetadataTable<'a> {
    /// Finds the metadata ops in `module`.
    pub fn new(ir: &'a Ir, module: Op) -> Self {
        let numbered = ir
            .children(module)
            .filter_map(|op| Some((ir.get::<Metadata>(op)?.number, op)));
        let named = ir.children(module).filter(|&op| ir.is::<NamedMetadata>(op));
        Self {
            ir,
            numbered: numbered.collect(),
            named: named.collect(),
        }
    }

    /// The op that defines `node`, if that is a [`NodeAttr`].
    pub fn definition(&self, node: Attribute) -> Option<shale_ir::View<Metadata>> {
        self.ir
            .get(*self.numbered.get(&node.get::<NodeAttr>(self.ir)?.0)?)
    }

    /// The operands of `node`, if it is a tuple or refers to one.
    pub fn tuple(&self, node: Attribute) -> Option<&'a [Attribute]> {
        let content = self
            .definition(node)
            .map_or(node, |definition| definition.content);
        content.get::<ArrayAttr>(self.ir).map(|tuple| &tuple.0[..])
    }

    /// Every named list, in order.
    pub fn all_named(&self) -> impl Iterator<Item = shale_ir::View<NamedMetadata>> {
        self.named.iter().filter_map(|&op| self.ir.get(op))
    }

    /// The list called `name`.
    pub fn named(&self, name: &str) -> Option<shale_ir::View<NamedMetadata>> {
        let name = self.ir.existing_name(name)?;
        self.all_named().find(|list| list.name == name)
    }
}
