//! What LLVM says of a symbol or a call, beside its type.

use shale_ir::builtin::DictionaryAttr;
use shale_ir::{Attribute, Ir, Name, Parameter};

/// Who can see a symbol, and what happens when two of one name meet. A symbol without one is
/// external.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "dxil.linkage")]
pub enum Linkage {
    /// The arrays of this name are joined.
    Appending,
    /// Only this module sees it.
    Internal,
    /// It may be null.
    ExternWeak,
    /// A tentative definition.
    Common,
    /// Only this module sees it, and its name is dropped.
    Private,
    /// A copy of what another module defines.
    AvailableExternally,
    /// Another definition replaces it.
    Weak,
    /// As `weak`, but all definitions are the same.
    WeakOdr,
    /// As `weak`, and it may be dropped if it is unused.
    Linkonce,
    /// As `linkonce`, but all definitions are the same.
    LinkonceOdr,
}

impl Linkage {
    /// Whether no other module can refer to the symbol.
    pub(crate) fn is_local(self) -> bool {
        matches!(self, Self::Internal | Self::Private)
    }
}

/// LLVM's attributes of a function or a call. Each set is a dictionary: `{nounwind, align = 4,
/// "fp32-denorm-mode" = "ftz"}`. An entry whose value is a string is a string attribute.
#[derive(Attribute, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[attribute(name = "dxil.modifiers")]
pub struct Modifiers {
    /// Those of the function itself.
    pub function: Option<Attribute>,
    /// Those of its result.
    pub result: Option<Attribute>,
    /// Those of its parameters, up to the last that has any.
    pub parameters: Vec<Option<Attribute>>,
}

impl Modifiers {
    /// The entries of one of the sets.
    pub fn entries(ir: &Ir, set: Option<Attribute>) -> &[(Name, Attribute)] {
        set.and_then(|set| set.get::<DictionaryAttr>(ir))
            .map_or(&[], DictionaryAttr::entries)
    }

    /// Whether the function itself has the attribute `name`.
    pub fn has(&self, ir: &Ir, name: &str) -> bool {
        Self::entries(ir, self.function)
            .iter()
            .any(|&(key, _)| ir.text(key) == name)
    }

    /// `None` if there are no attributes.
    pub fn non_empty(self) -> Option<Self> {
        (self != Self::default()).then_some(self)
    }
}

/// What is unusual about a call.
#[derive(Attribute, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[attribute(name = "dxil.call")]
pub struct CallOptions {
    /// LLVM's number for the calling convention, unless it is C's.
    pub convention: Option<u32>,
    /// Whether it is a tail call.
    pub tail: Option<Tail>,
    /// Its attributes.
    pub modifiers: Option<Modifiers>,
}

/// How sure it is that a call is a tail call.
#[derive(Parameter, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tail {
    /// It may be.
    Tail,
    /// It must be.
    Musttail,
}
