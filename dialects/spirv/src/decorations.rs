//! Decorations and debug names.
//!
//! A type holds its decorations as a list. An op or a block argument holds them in its dictionary,
//! as upstream MLIR does: `{location = 0 : i32, flat, built_in = "Position"}`. An entry's value is
//! `unit`, the one parameter, a list of parameters, or a list of such lists if it is repeated.

use std::ops::Deref;

use shale_ir::builtin::{ArrayAttr, DictionaryAttr, IntegerAttr, StringAttr};
use shale_ir::{Attribute, Holder, Ir, Key, Name, Op, Parameter, SmallVec, Type};

use crate::grammar::{Category, Decoration, Enumeration, FPFastMathMode, FPRoundingMode, Kind};
use crate::grammar::{LinkageType, Walker};
use crate::syntax::arguments as syntax;
use crate::{Argument, Arguments};

/// The `OpName` of a result or a block argument. On a terminator it names the block. On a symbol it
/// overrides the symbol's name.
pub const NAME: Key<Name> = Key::new("name");

/// Whether a global variable stays when nothing uses it. Without this, inputs and outputs stay.
pub const KEEP: Key<Option<bool>> = Key::new("keep");

/// What the symbols of things without a name start with. A number follows, as in `spirv_var_7`.
pub const UNNAMED_PREFIXES: [&str; 4] =
    ["spirv_var_", "spirv_fn_", "spirv_spec_const_", "spirv_id_"];

/// Whether `symbol` stands for something that has no name.
pub fn is_unnamed(symbol: &str) -> bool {
    let number = UNNAMED_PREFIXES
        .iter()
        .find_map(|prefix| symbol.strip_prefix(prefix));
    number.is_some_and(|number| number.starts_with(|first: char| first.is_ascii_digit()))
}

/// The `OpName` of `op`, if it has one.
pub fn debug_name(ir: &Ir, op: Op) -> Option<Name> {
    let symbol = || {
        ir.symbol_name(op)
            .filter(|&symbol| !is_unnamed(ir.text(symbol)))
    };
    NAME.get(ir, op).or_else(symbol)
}

/// A decoration with its parameters.
#[derive(Parameter, Clone, Debug, PartialEq, Eq, Hash)]
#[parameter(print = syntax::print_decorated, parse = syntax::parse_decorated)]
pub struct Decorated {
    /// Which it is.
    pub decoration: Decoration,
    /// Its parameters.
    pub arguments: Arguments,
}

impl Decorated {
    /// A decoration whose parameters, if any, are numbers or enumerants.
    pub fn new(decoration: Decoration, words: &[u32]) -> Self {
        Self {
            decoration,
            arguments: Arguments::words(words),
        }
    }

    /// A decoration that takes a string or an id.
    pub fn with(decoration: Decoration, argument: Argument) -> Self {
        Self {
            decoration,
            arguments: [argument].into_iter().collect(),
        }
    }

    /// Stands before its parameters.
    pub fn walker(&self) -> Walker {
        Walker::new(self.decoration.info().parameters())
    }
}

/// The decorations of one thing.
#[derive(Parameter, Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Decorations(pub Vec<Decorated>);

impl Decorations {
    /// Those in the dictionary of `holder`.
    pub fn of(ir: &Ir, holder: impl Into<Holder>) -> Self {
        let entries = ir.attributes(holder).iter();
        entries
            .filter_map(|&(key, value)| from_entry(ir, ir.text(key), value))
            .flatten()
            .collect()
    }

    /// The parameters of `decoration`, if it is here.
    pub fn get(&self, decoration: Decoration) -> Option<&Arguments> {
        self.iter()
            .find(|each| each.decoration == decoration)
            .map(|each| &each.arguments)
    }

    /// Whether `decoration` is here.
    pub fn has(&self, decoration: Decoration) -> bool {
        self.get(decoration).is_some()
    }

    /// The number or enumerant that `decoration` takes, if it is here.
    pub fn word(&self, decoration: Decoration) -> Option<u32> {
        self.get(decoration)?.first()?.word()
    }

    /// Adds a decoration whose parameters, if any, are numbers or enumerants.
    pub fn push(&mut self, decoration: Decoration, words: &[u32]) {
        self.0.push(Decorated::new(decoration, words));
    }

    /// A dictionary of these and a [`NAME`], unless it would be empty.
    pub fn to_dictionary(&self, ir: &mut Ir, name: Option<Name>) -> Option<Attribute> {
        let mut sorted: SmallVec<[&Decorated; 4]> = self.iter().collect();
        sorted.sort_by_key(|each| each.decoration);
        sorted.dedup();
        let mut entries = SmallVec::<[_; 4]>::new();
        for same in sorted.chunk_by(|one, other| one.decoration == other.decoration) {
            entries.push((ir.name(same[0].decoration.key()), to_entry(ir, same)));
        }
        entries.extend(name.map(|name| (ir.name(NAME.name), ir.intern(StringAttr(name)))));
        (!entries.is_empty()).then(|| ir.intern(DictionaryAttr::new(ir, entries)))
    }
}

impl Deref for Decorations {
    type Target = [Decorated];

    fn deref(&self) -> &[Decorated] {
        &self.0
    }
}

impl FromIterator<Decorated> for Decorations {
    fn from_iter<I: IntoIterator<Item = Decorated>>(decorations: I) -> Self {
        Self(decorations.into_iter().collect())
    }
}

/// Gives `holder` a decoration whose parameters, if any, are numbers or enumerants.
pub fn decorate(ir: &mut Ir, holder: impl Into<Holder>, decoration: Decoration, words: &[u32]) {
    set(ir, holder, &Decorated::new(decoration, words));
}

/// Gives `holder` any decoration, in place of those of the same kind.
pub fn set(ir: &mut Ir, holder: impl Into<Holder>, decorated: &Decorated) {
    let value = to_entry(ir, &[decorated]);
    ir.set_attribute(holder, decorated.decoration.key(), Some(value));
}

/// Takes `decoration` off `holder`.
pub fn remove(ir: &mut Ir, holder: impl Into<Holder>, decoration: Decoration) {
    ir.set_attribute(holder, decoration.key(), None);
}

/// Whether `holder` has `decoration`.
#[inline]
pub fn has(ir: &Ir, holder: impl Into<Holder>, decoration: Decoration) -> bool {
    let holder = holder.into();
    ir.dictionary(holder).is_some() && ir.attribute(holder, decoration.key()).is_some()
}

/// The number or enumerant that `decoration` takes, if `holder` has it.
pub fn word(ir: &Ir, holder: impl Into<Holder>, decoration: Decoration) -> Option<u32> {
    read_one(ir, decoration, ir.attribute(holder, decoration.key())?)?
        .arguments
        .first()?
        .word()
}

/// The value of `linkage_attributes`.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "spirv.linkage_attributes", print = syntax::print_linkage, parse = syntax::parse_linkage)]
pub struct LinkageAttr {
    /// The name that the linker sees.
    pub name: Name,
    /// Whether it is imported or exported.
    pub linkage: LinkageType,
}

/// The value of `fp_rounding_mode`.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "spirv.fp_rounding_mode")]
pub struct RoundingModeAttr(pub FPRoundingMode);

/// The value of `fp_fast_math_mode`.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "spirv.fastmath_mode")]
pub struct FastMathAttr(pub FPFastMathMode);

/// How upstream MLIR decorates a function's parameter, under [`DecorationAttr::KEY`].
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "spirv.decoration")]
pub struct DecorationAttr(pub Decoration);

impl DecorationAttr {
    /// The entry that holds it.
    pub const KEY: &str = "spirv.decoration";
}

/// The decorations that a dictionary entry stands for, which are none if `key` names no decoration.
/// It is `None` if `value` is not what the decoration takes.
pub fn from_entry(ir: &Ir, key: &str, value: Attribute) -> Option<SmallVec<[Decorated; 1]>> {
    let one = |decorated| [decorated].into_iter().collect();
    if key == DecorationAttr::KEY {
        return read_one(ir, value.get::<DecorationAttr>(ir)?.0, Attribute::UNIT).map(one);
    }
    let Some(decoration) = (key != NAME.name)
        .then(|| Decoration::from_key(key))
        .flatten()
    else {
        return Some(SmallVec::new());
    };
    match value.get(ir) {
        Some(ArrayAttr(lists)) if lists.first().is_some_and(|list| list.is::<ArrayAttr>(ir)) => {
            lists
                .iter()
                .map(|&list| read_one(ir, decoration, list))
                .collect()
        }
        _ => read_one(ir, decoration, value).map(one),
    }
}

fn read_one(ir: &Ir, decoration: Decoration, value: Attribute) -> Option<Decorated> {
    let mut decorated = Decorated::new(decoration, &[]);
    let mut walker = decorated.walker();
    let arguments = &mut decorated.arguments.0;
    if let Some(&LinkageAttr { name, linkage }) = value.get(ir) {
        arguments.extend([Argument::Text(name), Argument::Word(linkage.word())]);
    } else if value != Attribute::UNIT {
        let list = value
            .get(ir)
            .map_or(std::slice::from_ref(&value), |ArrayAttr(list)| list);
        for &each in list {
            arguments.push(read_argument(ir, walker.next()?, each)?);
        }
    }
    decorated
        .arguments
        .fit(decorated.walker())
        .then_some(decorated)
}

fn read_argument(ir: &Ir, kind: Kind, value: Attribute) -> Option<Argument> {
    if kind.category() == Category::Id {
        return Some(Argument::Id(value));
    }
    let word = match value.get(ir) {
        Some(&StringAttr(text)) if kind == Kind::LiteralString => {
            return Some(Argument::Text(text));
        }
        Some(&StringAttr(name)) => kind.parse(ir.text(name)),
        None => (value
            .get::<IntegerAttr>(ir)
            .and_then(|integer| integer.bits.try_into().ok()))
        .or_else(|| value.get(ir).map(|RoundingModeAttr(mode)| mode.word()))
        .or_else(|| value.get(ir).map(|FastMathAttr(mode)| mode.word())),
    };
    word.map(Argument::Word)
}

/// The value of the entry for `same`, which are one or more decorations of one kind.
fn to_entry(ir: &mut Ir, same: &[&Decorated]) -> Attribute {
    let list = |ir: &mut Ir, decorated: &Decorated| -> SmallVec<[Attribute; 4]> {
        let arguments = decorated.walker().zip(decorated.arguments.iter());
        arguments
            .map(|(kind, &argument)| write_argument(ir, kind, argument))
            .collect()
    };
    let [only] = same else {
        let lists = same.iter().map(|each| {
            let list = list(ir, each);
            ir.intern(ArrayAttr(list))
        });
        let lists = lists.collect();
        return ir.intern(ArrayAttr(lists));
    };
    if let (Decoration::LinkageAttributes, &[Argument::Text(name), Argument::Word(linkage)]) =
        (only.decoration, &only.arguments[..])
        && let Some(linkage) = LinkageType::from_word(linkage)
    {
        return ir.intern(LinkageAttr { name, linkage });
    }
    let list = list(ir, only);
    match list[..] {
        [] => Attribute::UNIT,
        [one] => one,
        _ => ir.intern(ArrayAttr(list)),
    }
}

fn write_argument(ir: &mut Ir, kind: Kind, argument: Argument) -> Attribute {
    let word = match argument {
        Argument::Id(attribute) => return attribute,
        Argument::Text(text) => return ir.intern(StringAttr(text)),
        Argument::Word(word) => word,
    };
    match (kind, FPRoundingMode::from_word(word)) {
        (Kind::FPRoundingMode, Some(mode)) => ir.intern(RoundingModeAttr(mode)),
        (Kind::FPFastMathMode, _) => ir.intern(FastMathAttr(FPFastMathMode(word))),
        _ if kind.is_enumeration() => ir.string(&kind.spell(word)),
        _ => ir.integer(Type::I32, word.into()),
    }
}
