//! Writing an op by its assembly format.

use super::Printer;
use crate::symbols::NAME_SLOT;
use crate::{Anchor, Arity, Directive, Edge, Groups, Name, Op, Property};

/// What was written last, which decides whether a space comes next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Last {
    Word,
    Punctuation,
    /// An opening bracket or the empty literal.
    Tight,
}

struct Writing<'p, 'a> {
    printer: &'p mut Printer<'a>,
    op: Op,
    operands: Groups<'a>,
    results: Groups<'a>,
    last: Last,
}

impl Printer<'_> {
    /// Writes the rest of `op` by `directives`.
    pub fn format(&mut self, directives: &[Directive], op: Op) {
        match Groups::operands(self.ir, op).zip(Groups::results(self.ir, op)) {
            Some((operands, results)) => Writing {
                printer: self,
                op,
                operands,
                results,
                last: Last::Word,
            }
            .all(directives),
            None => self.text(" <<an op that does not verify>>"),
        }
    }
}

impl<'a> Writing<'_, 'a> {
    fn all(&mut self, directives: &[Directive]) {
        directives.iter().for_each(|&directive| self.one(directive));
    }

    /// The printer, after the space that goes before a word.
    #[inline]
    fn word(&mut self) -> &mut Printer<'a> {
        if std::mem::replace(&mut self.last, Last::Word) != Last::Tight {
            self.printer.text(" ");
        }
        self.printer
    }

    #[inline]
    fn literal(&mut self, token: &str) {
        let (attached, last) = match token.as_bytes() {
            [] | [b' '] => (true, Last::Tight),
            [b'<' | b'(' | b'['] => (self.last != Last::Punctuation, Last::Tight),
            [b'>' | b')' | b']' | b','] => (true, Last::Punctuation),
            [first, ..] => (
                false,
                if first.is_ascii_alphabetic() {
                    Last::Word
                } else {
                    Last::Punctuation
                },
            ),
        };
        if attached {
            self.printer.text(token)
        } else {
            self.word().text(token)
        }
        self.last = last;
    }

    fn edges(&self, field: u8) -> &'a [Edge] {
        let (ir, field) = (self.printer.ir, usize::from(field));
        let edges = ir.edges(self.op).get(field..).unwrap_or_default();
        if ir.info(self.op).schema.successors[field].arity == Arity::One {
            &edges[..edges.len().min(1)]
        } else {
            edges
        }
    }

    #[inline]
    fn is_present(&self, anchor: Anchor) -> bool {
        let ir = self.printer.ir;
        match anchor {
            Anchor::Operand(field) => !self.operands.get(field.into()).is_empty(),
            Anchor::Result(field) => !self.results.get(field.into()).is_empty(),
            Anchor::Attribute(slot) => ir.slots(self.op)[usize::from(slot)].is_some(),
            Anchor::Region(field) => ir
                .regions(self.op)
                .get(usize::from(field))
                .is_some_and(|&region| ir.first_block(region).is_some()),
            Anchor::Successor(field) => !self.edges(field).is_empty(),
        }
    }

    #[inline]
    fn one(&mut self, directive: Directive) {
        let (ir, op) = (self.printer.ir, self.op);
        match directive {
            Directive::Literal(token) => self.literal(token),
            Directive::Operand(field) => {
                if let values @ [_, ..] = self.operands.get(field.into()) {
                    self.word().values(values);
                }
            }
            Directive::OperandType(field) | Directive::ResultType(field) => {
                let groups = if let Directive::OperandType(_) = directive {
                    &self.operands
                } else {
                    &self.results
                };
                if let values @ [_, ..] = groups.get(field.into()) {
                    self.word().types_of(values);
                }
            }
            Directive::Attribute(slot) => {
                let (field, slot) = (
                    ir.info(op).schema.attributes[usize::from(slot)],
                    ir.slots(op)[usize::from(slot)],
                );
                match (field.name == NAME_SLOT)
                    .then(|| Name::from_slot(ir, slot))
                    .flatten()
                {
                    Some(name) => self.word().symbol(name),
                    None => (field.content.print)(self.word(), slot),
                }
            }
            Directive::Region(field) => {
                if let Some(&region) = ir.regions(op).get(usize::from(field)) {
                    self.word().region(region);
                }
            }
            Directive::Successor(field) => {
                if let edges @ [_, ..] = self.edges(field) {
                    self.word()
                        .separated(edges.iter().copied(), Printer::successor);
                }
            }
            Directive::FunctionalType => {
                self.word()
                    .functional_type(&ir.types_of(ir.operands(op)), &ir.types_of(ir.results(op)));
            }
            Directive::Dictionary {
                keyword: true,
                elided,
            } => self.printer.dictionary_with_keyword(op, elided),
            Directive::Dictionary {
                keyword: false,
                elided,
            } => self.printer.dictionary(op, elided),
            Directive::Optional(anchor, group) if self.is_present(anchor) => self.all(group),
            Directive::Optional(..) => {}
        }
    }
}
