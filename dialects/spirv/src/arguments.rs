//! The operands of an instruction that are not values.
//!
//! In a function, ids are values and the other operands are [`Literals`]. Outside of functions there
//! are no values, so every operand is an [`Argument`].

use std::ops::Deref;

use shale_ir::{Attribute, Ir, Name, Op, Parameter, SmallVec, Value};

use crate::grammar::{Category, Kind, Opcode, Walker};

/// The literal numbers, enumerants and masks of an instruction, in order, in its op's first slot.
///
/// A scope, memory semantics or a cooperative matrix layout is here too, as the enumerant itself,
/// although a binary has the id of a constant there. See [`Literals::BY_OPERAND`].
#[derive(Attribute, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[attribute(name = "spirv.literals")]
pub struct Literals(pub SmallVec<[u32; 4]>);

impl Literals {
    /// Stands in the place of a scope or the like that is no `i32` constant. The next operand gives it.
    pub const BY_OPERAND: u32 = u32::MAX;

    /// `words` as a slot holds them: nothing if there are none.
    pub fn optional(words: &[u32]) -> Option<Self> {
        (!words.is_empty()).then(|| words.into())
    }
}

impl From<&[u32]> for Literals {
    fn from(words: &[u32]) -> Self {
        Self(words.into())
    }
}

impl FromIterator<u32> for Literals {
    fn from_iter<I: IntoIterator<Item = u32>>(words: I) -> Self {
        Self(words.into_iter().collect())
    }
}

impl Deref for Literals {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.0
    }
}

/// The [`Literals`] of `op`, without copying them.
#[inline(always)]
pub fn literals(ir: &Ir, op: Op) -> &[u32] {
    let first = ir.slots(op).first().copied().flatten();
    first
        .and_then(|slot| slot.get::<Literals>(ir))
        .map_or(&[], |words| words)
}

/// An operand of a decoration, an execution mode, or an instruction outside of functions.
#[derive(Parameter, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    /// A literal number, an enumerant or a mask.
    Word(u32),
    /// A literal string.
    Text(Name),
    /// The id of a constant, a symbol, a type, an `OpString` (a string) or an imported set.
    Id(Attribute),
}

impl Argument {
    /// The word, if it is one.
    pub fn word(self) -> Option<u32> {
        match self {
            Self::Word(word) => Some(word),
            _ => None,
        }
    }

    /// The string, if it is a literal one.
    pub fn text(self) -> Option<Name> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// What the id stands for, if it is one.
    pub fn id(self) -> Option<Attribute> {
        match self {
            Self::Id(attribute) => Some(attribute),
            _ => None,
        }
    }
}

/// All operands of an instruction or an enumerant, as the grammar lists them.
#[derive(Attribute, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[attribute(name = "spirv.arguments")]
pub struct Arguments(pub SmallVec<[Argument; 2]>);

impl Arguments {
    /// Arguments that are all words.
    pub fn words(words: &[u32]) -> Self {
        words.iter().copied().map(Argument::Word).collect()
    }

    /// Whether they are what `walker` asks for.
    pub fn fit(&self, mut walker: Walker) -> bool {
        let mut fits = |argument: &Argument| match (walker.next(), *argument) {
            (Some(Kind::LiteralString), argument) => argument.text().is_some(),
            (Some(kind), argument) if kind.category() == Category::Id => argument.id().is_some(),
            (Some(kind), Argument::Word(word)) => walker.enter(kind, word),
            _ => false,
        };
        self.iter().all(&mut fits) && walker.may_end()
    }
}

impl FromIterator<Argument> for Arguments {
    fn from_iter<I: IntoIterator<Item = Argument>>(arguments: I) -> Self {
        Self(arguments.into_iter().collect())
    }
}

impl Deref for Arguments {
    type Target = [Argument];

    fn deref(&self) -> &[Argument] {
        &self.0
    }
}

/// One operand of an instruction in a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    /// An operand of the op.
    Value(Value),
    /// One of its [`Literals`].
    Word(u32),
}

/// The operands and literals of an op, in the order that its instruction has them, with their kinds.
pub struct Items<'a> {
    walker: Walker,
    operands: &'a [Value],
    literals: &'a [u32],
    is_sound: bool,
}

impl<'a> Items<'a> {
    /// The items of `op`, which is an `opcode`.
    pub fn new(ir: &'a Ir, op: Op, opcode: Opcode) -> Self {
        let walker = opcode.walker();
        Self {
            walker,
            operands: ir.operands(op),
            literals: literals(ir, op),
            is_sound: true,
        }
    }

    /// Whether the op has just what the grammar asks for.
    #[inline]
    pub fn fit(mut self) -> bool {
        self.by_ref().for_each(drop);
        self.is_sound
            && self.walker.may_end()
            && self.operands.is_empty()
            && self.literals.is_empty()
    }
}

impl Iterator for Items<'_> {
    type Item = (Kind, Item);

    #[inline]
    fn next(&mut self) -> Option<(Kind, Item)> {
        let upcoming = self.walker.peek()?;
        let is_value = matches!(upcoming, Kind::IdRef | Kind::PairIdRefIdRef);
        let word = if is_value {
            None
        } else {
            Some(*self.literals.split_off_first()?)
        };
        let by_operand = |word| word == Literals::BY_OPERAND && upcoming.category() == Category::Id;
        let Some(word) = word.filter(|&word| !by_operand(word)) else {
            let value = *self.operands.split_off_first()?;
            return Some((self.walker.next()?, Item::Value(value)));
        };
        let kind = self.walker.next()?;
        self.is_sound &= kind != Kind::LiteralString && self.walker.enter(kind, word);
        Some((kind, Item::Word(word)))
    }
}
