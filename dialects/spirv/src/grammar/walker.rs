//! Says what each operand of an instruction is, in turn.
//!
//! What follows can depend on what came before, since enumerants take parameters. Every reader,
//! writer, printer and parser of operands asks a [`Walker`], so that they cannot disagree.

use smallvec::SmallVec;

use super::{Kind, Opcode, Parameter, Quantifier, Set};

/// A position in the operands of one instruction.
///
/// ```
/// use shale_spirv::grammar::{Kind, MemoryAccess, Opcode};
///
/// let mut walker = Opcode::Load.walker();
/// assert_eq!(walker.next(), Some(Kind::IdRef));
/// assert!(walker.may_end());
/// assert_eq!(walker.next(), Some(Kind::MemoryAccess));
/// assert!(walker.enter(Kind::MemoryAccess, MemoryAccess::ALIGNED.0));
/// assert_eq!(walker.next(), Some(Kind::LiteralInteger));
/// assert_eq!(walker.next(), None);
/// ```
#[derive(Clone)]
pub struct Walker {
    rest: &'static [Parameter],
    /// What comes before `rest`, last first.
    pending: SmallVec<[Parameter; 8]>,
}

impl Walker {
    /// Stands before the first of `parameters`.
    #[inline]
    pub fn new(parameters: &'static [Parameter]) -> Self {
        Self {
            rest: parameters,
            pending: SmallVec::new(),
        }
    }

    #[inline]
    fn upcoming(&self) -> Option<Parameter> {
        self.pending.last().or(self.rest.first()).copied()
    }

    /// The kind of the next operand, without moving on.
    #[inline]
    pub fn peek(&self) -> Option<Kind> {
        self.upcoming().map(|next| next.kind)
    }

    /// Whether the instruction may stop here.
    #[inline]
    pub fn may_end(&self) -> bool {
        self.upcoming()
            .is_none_or(|next| next.quantifier != Quantifier::One)
    }

    /// Notes that the operand just passed, of `kind`, is `word`, so that its parameters come next.
    /// Returns whether `word` is a value of that kind.
    #[inline]
    pub fn enter(&mut self, kind: Kind, word: u32) -> bool {
        if kind == Kind::LiteralSpecConstantOpInteger {
            let opcode = Opcode::from_number(Set::Core, word);
            self.rest = opcode.map_or(&[], |opcode| opcode.info().parameters());
            return opcode.is_some();
        }
        if !kind.is_enumeration() {
            return true;
        }
        for enumerant in kind.enumerants_in(word).rev() {
            self.pending
                .extend(enumerant.parameters().iter().rev().copied());
        }
        kind.accepts(word)
    }
}

impl Opcode {
    /// Stands before the instruction's operands.
    #[inline]
    pub fn walker(self) -> Walker {
        Walker::new(self.info().parameters())
    }
}

impl Iterator for Walker {
    type Item = Kind;

    /// The kind of the next operand, with pairs taken apart. An operand that may repeat does so
    /// without end.
    #[inline]
    fn next(&mut self) -> Option<Kind> {
        let next = self.upcoming()?;
        if next.quantifier != Quantifier::Many && self.pending.pop().is_none() {
            self.rest = &self.rest[1..];
        }
        let (first, kind) = match next.kind {
            Kind::PairIdRefIdRef => (Kind::IdRef, Kind::IdRef),
            Kind::PairIdRefLiteralInteger => (Kind::IdRef, Kind::LiteralInteger),
            Kind::PairLiteralIntegerIdRef => (Kind::LiteralContextDependentNumber, Kind::IdRef),
            single => return Some(single),
        };
        self.pending.push(Parameter {
            kind,
            quantifier: Quantifier::One,
        });
        Some(first)
    }
}
