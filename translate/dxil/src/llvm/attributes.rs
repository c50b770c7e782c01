//! The attributes of functions, results and parameters.

use shale_dxil::Modifiers;
use shale_ir::builtin::{DictionaryAttr, StringAttr};
use shale_ir::{Attribute, Diagnostic, Ir, Name, Result};

/// Each attribute's keyword and its number in bitcode, in the order in which LLVM prints them.
#[rustfmt::skip]
const KEYWORDS: &[(&str, u8)] = &[
    ("align", 1), ("alwaysinline", 2), ("builtin", 35), ("byval", 3), ("inalloca", 38), ("cold", 36),
    ("convergent", 43), ("inlinehint", 4), ("inreg", 5), ("jumptable", 40), ("minsize", 6), ("naked", 7),
    ("nest", 8), ("noalias", 9), ("nobuiltin", 10), ("nocapture", 11), ("noduplicate", 12),
    ("noimplicitfloat", 13), ("noinline", 14), ("nonlazybind", 15), ("nonnull", 39), ("dereferenceable", 41),
    ("dereferenceable_or_null", 42), ("noredzone", 16), ("noreturn", 17), ("nounwind", 18), ("optsize", 19),
    ("optnone", 37), ("readnone", 20), ("readonly", 21), ("argmemonly", 45), ("returned", 22),
    ("returns_twice", 23), ("signext", 24), ("alignstack", 25), ("ssp", 26), ("sspreq", 27), ("sspstrong", 28),
    ("safestack", 44), ("sret", 29), ("sanitize_address", 30), ("sanitize_thread", 31), ("sanitize_memory", 32),
    ("uwtable", 33), ("zeroext", 34),
];

/// The keyword of the attribute that has this number in bitcode.
pub(crate) fn keyword(code: u64) -> Option<&'static str> {
    KEYWORDS
        .iter()
        .find(|row| u64::from(row.1) == code)
        .map(|row| row.0)
}

/// Whether `word` names an attribute.
pub(crate) fn is_keyword(word: &str) -> bool {
    KEYWORDS.iter().any(|row| row.0 == word)
}

/// Whether the attribute `word` has a number.
pub(crate) fn takes_number(word: &str) -> bool {
    word.starts_with("align") || word.starts_with("dereferenceable")
}

/// The set of `entries`, unless there are none.
pub(crate) fn set(ir: &mut Ir, entries: Vec<(Name, Attribute)>) -> Option<Attribute> {
    (!entries.is_empty()).then(|| ir.intern(DictionaryAttr::new(ir, entries)))
}

/// One attribute.
#[derive(Clone, Copy)]
pub(crate) enum Item {
    /// A keyword, its number in bitcode, and its argument.
    Keyword(&'static str, u8, Option<u64>),
    /// A key and a value, which may be empty.
    String(Name, Name),
}

/// The attributes in `set`, in LLVM's order.
pub(crate) fn items(ir: &Ir, set: Option<Attribute>) -> Result<Vec<Item>> {
    let item = |&(key, value): &(Name, Attribute)| {
        if let Some(&StringAttr(text)) = value.get(ir) {
            return Ok((KEYWORDS.len(), Item::String(key, text)));
        }
        let (word, number) = (ir.text(key), shale_dxil::constants::integer(ir, value));
        let order = KEYWORDS
            .iter()
            .position(|row| row.0 == word)
            .filter(|_| takes_number(word) == number.is_some());
        let order = order.ok_or_else(|| {
            Diagnostic::error(format!("LLVM 3.7 has no attribute `{word}` of this form"))
        })?;
        Ok((
            order,
            Item::Keyword(KEYWORDS[order].0, KEYWORDS[order].1, number),
        ))
    };
    let mut items = Modifiers::entries(ir, set)
        .iter()
        .map(item)
        .collect::<Result<Vec<_>>>()?;
    items.sort_by_key(|&(order, _)| order);
    Ok(items.into_iter().map(|(_, item)| item).collect())
}
