//! The rows of the grammar, and how to look one up.

use std::borrow::Cow;

use super::{Capability, Category, Class, Decoration, Kind, Opcode, Quantifier, Set, Version};
use generated::*;

/// A run of items in one of the generated pools.
#[derive(Clone, Copy, Debug)]
struct Span(u32);

impl Span {
    const LENGTH_BITS: u32 = 10;

    const fn start(self) -> usize {
        (self.0 >> Self::LENGTH_BITS) as usize
    }

    const fn length(self) -> usize {
        (self.0 % (1 << Self::LENGTH_BITS)) as usize
    }

    const fn of<T>(self, pool: &'static [T]) -> &'static [T] {
        pool.split_at(self.start()).1.split_at(self.length()).0
    }

    const fn text(self) -> &'static str {
        NAMES.split_at(self.start()).1.split_at(self.length()).0
    }

    fn spells(self, name: &str) -> bool {
        self.length() == name.len() && self.text() == name
    }
}

/// An operand that an instruction or an enumerant takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter {
    /// What it is.
    pub kind: Kind,
    /// How often it appears.
    pub quantifier: Quantifier,
}

/// What a module must declare to use an instruction or an enumerant.
#[derive(Debug)]
pub struct Requirements {
    minor_version: u8,
    capabilities: Span,
    extensions: Span,
}

/// The minor version of what only an extension brings.
const NEVER: u8 = u8::MAX;

impl Requirements {
    /// The version from which no extension is needed, if there is one.
    pub fn version(&self) -> Option<Version> {
        (self.minor_version != NEVER).then_some(Version::new(1, self.minor_version))
    }

    /// Any one of these enables it. For a capability, these are the ones that it implies.
    pub fn capabilities(&self) -> &'static [Capability] {
        self.capabilities.of(&CAPABILITIES)
    }

    /// Any one of these enables it before [`version`](Self::version).
    pub fn extensions(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.extensions
            .of(&EXTENSIONS)
            .iter()
            .map(|name| name.text())
    }
}

/// What the grammar says of an [`Opcode`].
#[derive(Debug)]
pub struct Instruction {
    /// The opcode that the row describes.
    pub opcode: Opcode,
    /// The set that has it.
    pub set: Set,
    /// Its number in that set.
    pub number: u16,
    /// The section of the specification.
    pub class: Class,
    /// Whether it has a result type.
    pub has_type: bool,
    /// Whether it has a result id.
    pub has_result: bool,
    name: Span,
    op_name: Span,
    parameters: Span,
    requirements: u16,
}

impl Instruction {
    /// Every instruction, in the order of [`Opcode`].
    pub const ALL: &'static [Self] = &INSTRUCTIONS;

    /// Its name in SPIR-V assembly: `OpFAdd`, or `Sqrt` in an extended set.
    pub const fn name(&self) -> &'static str {
        self.name.text()
    }

    /// Its name as an op: `spirv.FAdd` or `spirv.GL.Sqrt`.
    pub const fn op_name(&self) -> &'static str {
        self.op_name.text()
    }

    /// Its name as an op, without the dialect's prefix.
    pub const fn mnemonic(&self) -> &'static str {
        self.op_name().split_at("spirv.".len()).1
    }

    /// Its operands after the result type and the result, and after the set and number if extended.
    #[inline]
    pub const fn parameters(&self) -> &'static [Parameter] {
        self.parameters.of(&OPERANDS)
    }

    /// What a module must declare to use it.
    pub fn requirements(&self) -> &'static Requirements {
        &REQUIREMENTS[usize::from(self.requirements)]
    }
}

/// The core instructions with low numbers, which are nearly all that modules use.
static COMMON: [Option<Opcode>; 512] = {
    let mut opcodes = [None; 512];
    let mut index = 0;
    while (INSTRUCTIONS[index].number as usize) < opcodes.len() {
        opcodes[INSTRUCTIONS[index].number as usize] = Some(INSTRUCTIONS[index].opcode);
        index += 1;
    }
    opcodes
};

impl Opcode {
    /// The row of the grammar.
    #[inline]
    pub const fn info(self) -> &'static Instruction {
        &INSTRUCTIONS[self as usize]
    }

    /// Instruction `number` of `set`.
    #[inline]
    pub fn from_number(set: Set, number: u32) -> Option<Self> {
        if let (Set::Core, Some(common)) = (set, COMMON.get(number as usize)) {
            return *common;
        }
        let key = |row: &Instruction| (row.set, u32::from(row.number));
        let index = INSTRUCTIONS
            .binary_search_by_key(&(set, number), key)
            .ok()?;
        Some(INSTRUCTIONS[index].opcode)
    }

    /// Every name that SPIR-V assembly has for an instruction, older ones included.
    pub fn assembly_names() -> impl Iterator<Item = (&'static str, Self)> {
        let current = INSTRUCTIONS.iter().map(|row| (row.name, row.opcode));
        current
            .chain(ALIASES)
            .map(|(name, opcode)| (name.text(), opcode))
    }

    /// The instruction with this [`mnemonic`](Instruction::mnemonic).
    pub fn from_mnemonic(mnemonic: &str) -> Option<Self> {
        let length = "spirv.".len() + mnemonic.len();
        let mut rows = INSTRUCTIONS
            .iter()
            .filter(|row| row.op_name.length() == length);
        rows.find(|row| row.mnemonic() == mnemonic)
            .map(|row| row.opcode)
    }
}

/// One value of an enumeration, or one bit of a mask.
#[derive(Debug)]
pub struct Enumerant {
    /// How it is encoded.
    pub value: u32,
    name: Span,
    parameters: Span,
    requirements: u16,
}

impl Enumerant {
    /// How it is spelled.
    pub fn name(&self) -> &'static str {
        self.name.text()
    }

    /// The operands that follow it.
    pub fn parameters(&self) -> &'static [Parameter] {
        self.parameters.of(&OPERANDS)
    }

    /// What a module must declare to use it.
    pub fn requirements(&self) -> &'static Requirements {
        &REQUIREMENTS[usize::from(self.requirements)]
    }
}

struct KindRow {
    category: Category,
    name: Span,
    enumerants: Span,
}

impl Kind {
    /// The kind's name in the specification.
    pub fn name(self) -> &'static str {
        KINDS[self as usize].name.text()
    }

    /// How operands of the kind are encoded.
    #[inline]
    pub const fn category(self) -> Category {
        KINDS[self as usize].category
    }

    /// Whether the kind's values have names.
    pub const fn is_enumeration(self) -> bool {
        matches!(self.category(), Category::ValueEnum | Category::BitEnum)
    }

    /// For an id that names a constant enumerant, such as a scope, the enumerant's kind.
    pub const fn constant_kind(self) -> Option<Self> {
        match self {
            Self::IdScope => Some(Self::Scope),
            Self::IdMemorySemantics => Some(Self::MemorySemantics),
            Self::IdMatrixLayout => Some(Self::CooperativeMatrixLayout),
            _ => None,
        }
    }

    /// Every enumerant in order of value. A value's other spellings follow its usual one.
    pub fn enumerants(self) -> &'static [Enumerant] {
        KINDS[self as usize].enumerants.of(&ENUMERANTS)
    }

    /// The enumerant that is encoded as `value`.
    #[inline]
    pub fn enumerant(self, value: u32) -> Option<&'static Enumerant> {
        let rows = self.enumerants();
        // The common ones are numbered from 0 with no gaps.
        let position = match rows.get(..=value as usize) {
            Some([.., before, row]) if row.value == value && before.value != value => {
                value as usize
            }
            _ => rows.partition_point(|row| row.value < value),
        };
        rows.get(position).filter(|row| row.value == value)
    }

    /// The enumerants that `word` stands for: one, or one for each bit of a mask from the lowest.
    pub fn enumerants_in(self, word: u32) -> impl DoubleEndedIterator<Item = &'static Enumerant> {
        let is_mask = self.category() == Category::BitEnum;
        let count = if is_mask {
            u32::BITS - word.leading_zeros()
        } else {
            1
        };
        (0..count).filter_map(move |bit| match is_mask {
            true if word >> bit & 1 == 0 => None,
            true => self.enumerant(1 << bit),
            false => self.enumerant(word),
        })
    }

    /// Whether `word` is a value of the kind.
    pub fn accepts(self, word: u32) -> bool {
        match self.category() {
            Category::ValueEnum => self.enumerant(word).is_some(),
            Category::BitEnum => self.enumerants_in(word).count() == word.count_ones() as usize,
            _ => true,
        }
    }

    /// How `word` is written: an enumerant, a mask's bits joined by `|`, or else a number.
    pub fn spell(self, word: u32) -> Cow<'static, str> {
        match self.enumerant(word) {
            Some(enumerant) => enumerant.name().into(),
            None if word != 0 && self.is_enumeration() && self.accepts(word) => {
                let names: Vec<_> = self.enumerants_in(word).map(Enumerant::name).collect();
                names.join("|").into()
            }
            None => word.to_string().into(),
        }
    }

    /// The word that `text` spells.
    pub fn parse(self, text: &str) -> Option<u32> {
        let value = |name: &str| self.enumerants().iter().find(|row| row.name.spells(name));
        match self.category() {
            Category::BitEnum => {
                let mut names = text.split('|').map(str::trim);
                names.try_fold(0, |mask, name| Some(mask | value(name)?.value))
            }
            _ => value(text).map(|row| row.value),
        }
    }
}

impl Decoration {
    /// The key that the decoration has in an op's dictionary, such as `relaxed_precision`.
    pub fn key(self) -> &'static str {
        let index = DECORATION_KEYS.partition_point(|(_, decoration)| *decoration < self);
        DECORATION_KEYS[index].0.text()
    }

    /// The decoration that has this [`key`](Self::key).
    pub fn from_key(key: &str) -> Option<Self> {
        let row = DECORATION_KEYS.iter().find(|(name, _)| name.spells(key));
        row.map(|(_, decoration)| *decoration)
    }
}

/// The generated rows, with the short constructors that they are written in.
mod generated {
    use super::{Capability as C, Category as Y, Class as L, Decoration as D, Kind as K};
    use super::{Enumerant, Instruction, KindRow, NEVER, Parameter, Requirements, Span};
    use super::{Opcode as O, Quantifier, Set as S};

    const fn s(start: u32, length: u32) -> Span {
        Span(start << Span::LENGTH_BITS | length)
    }

    const fn one(kind: K) -> Parameter {
        Parameter {
            kind,
            quantifier: Quantifier::One,
        }
    }

    const fn optional(kind: K) -> Parameter {
        Parameter {
            kind,
            quantifier: Quantifier::Optional,
        }
    }

    const fn many(kind: K) -> Parameter {
        Parameter {
            kind,
            quantifier: Quantifier::Many,
        }
    }

    const fn r(minor_version: u8, capabilities: Span, extensions: Span) -> Requirements {
        Requirements {
            minor_version,
            capabilities,
            extensions,
        }
    }

    const fn k(category: Y, name: Span, enumerants: Span) -> KindRow {
        KindRow {
            category,
            name,
            enumerants,
        }
    }

    const fn e(value: u32, name: Span, parameters: Span, requirements: u16) -> Enumerant {
        Enumerant {
            value,
            name,
            parameters,
            requirements,
        }
    }

    const fn i(
        opcode: O,
        set: S,
        number: u16,
        class: L,
        spans: [Span; 3],
        results: u8,
        requirements: u16,
    ) -> Instruction {
        let [name, op_name, parameters] = spans;
        Instruction {
            opcode,
            set,
            number,
            class,
            has_type: results > 1,
            has_result: results > 0,
            name,
            op_name,
            parameters,
            requirements,
        }
    }

    include!("generated/rows.rs");
}
