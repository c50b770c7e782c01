//! Prints and parses any instruction, by its grammar and its [`Format`].
//!
//! An enumerant is written `<Name>`, a scope that is a value `<%name>`, and image operands
//! `["Lod"], %level`.

use shale_ir::text::{OpState, Parser, Printer};
use shale_ir::{Ir, Op, Result, SmallVec, Type, Value};

use super::arguments::{parse_enumerant, parse_quoted_word, parse_word, print_quoted, print_word};
use super::formats::{Dictionary, Format, Inferred, Types, format};
use super::{NO_SLOTS, after, parse_type_of, print_type};
use crate::grammar::{Kind, Quantifier, Walker};
use crate::instructions::opcode_of;
use crate::types::{self, SampledImageType};
use crate::{Item, Items, Literals};

fn is_listed(mask: u32, position: usize) -> bool {
    mask >> position.min(31) & 1 == 1
}

/// The result type that `first` implies, for the rules that need no new type.
fn infer(ir: &Ir, rule: Inferred, first: Type) -> Option<Type> {
    match rule {
        Inferred::Never | Inferred::Bools => None,
        Inferred::Same => Some(first),
        Inferred::Pointee => types::pointee(ir, first),
        Inferred::Component => Some(first.scalar(ir)),
        Inferred::Image => first
            .get::<SampledImageType>(ir)
            .map(|sampled| sampled.image),
    }
}

fn is_inferred(ir: &Ir, rule: Inferred, first: Type, result: Type) -> bool {
    match rule {
        Inferred::Bools => {
            result.scalar(ir) == Type::I1 && result.vector_length(ir) == first.vector_length(ir)
        }
        _ => infer(ir, rule, first) == Some(result),
    }
}

/// Writes an operand that is not image operands.
#[inline]
pub(super) fn print_item(printer: &mut Printer, kind: Kind, item: Item) {
    let is_bracketed = kind.is_enumeration() || kind.constant_kind().is_some();
    printer.text(if is_bracketed { "<" } else { "" });
    match item {
        Item::Value(value) => printer.value(value),
        Item::Word(word) => print_word(printer, kind.constant_kind().unwrap_or(kind), word),
    }
    printer.text(if is_bracketed { ">" } else { "" });
}

pub fn print(printer: &mut Printer, op: Op) {
    let (ir, opcode) = (printer.ir, opcode_of(printer.ir.info(op)));
    let format = format(opcode);
    let dictionary = |printer: &mut Printer, place| {
        (format.dictionary == place).then(|| printer.dictionary(op, NO_SLOTS))
    };
    dictionary(printer, Dictionary::First);
    let mut items = Items::new(ir, op, opcode);
    let leading: SmallVec<[_; 4]> = items.by_ref().take(format.pieces.len()).collect();
    for &(before, position, after) in format.pieces {
        if let Some(&(kind, item)) = leading.get(usize::from(position)) {
            printer.text(before);
            print_item(printer, kind, item);
            printer.text(after);
        }
    }
    let mut separator = if leading.is_empty() { " " } else { ", " };
    for (kind, item) in items {
        if let (Kind::ImageOperands, Item::Word(mask)) = (kind, item) {
            printer.list(" [", [mask], "]", |printer, mask| {
                print_quoted(printer, kind, mask)
            });
            continue;
        }
        printer.text(std::mem::replace(&mut separator, ", "));
        print_item(printer, kind, item);
        if let (Types::Inline, Item::Value(value)) = (format.types, item) {
            print_type(printer, " : ", ir.type_of(value));
        }
    }
    printer.text(format.close);
    dictionary(printer, Dictionary::BeforeTypes);
    print_types(printer, op, format.types);
    dictionary(printer, Dictionary::Last);
}

fn print_types(printer: &mut Printer, op: Op, types: Types) {
    let ir = printer.ir;
    let (operands, result) = (
        ir.operands(op),
        ir.result(op).map(|result| ir.type_of(result)),
    );
    let (mask, rule, before_result) = match types {
        Types::Result => (0, Inferred::Never, ""),
        Types::Operands(mask, rule) => (mask, rule, " -> "),
        Types::FirstAndResult => (1, Inferred::Never, ", "),
        Types::Cast => (1, Inferred::Never, " to "),
        Types::Inline => {
            return result
                .into_iter()
                .for_each(|ty| print_type(printer, " -> ", ty));
        }
        Types::Function => {
            printer.text(" : ");
            return printer.functional_type(&ir.types_of(operands), result.as_slice());
        }
    };
    let mut first = None;
    for (_, &operand) in operands
        .iter()
        .enumerate()
        .filter(|&(position, _)| is_listed(mask, position))
    {
        print_type(
            printer,
            if first.is_none() { " : " } else { ", " },
            ir.type_of(operand),
        );
        first.get_or_insert(ir.type_of(operand));
    }
    match (first, result) {
        (None, Some(result)) => print_type(printer, " : ", result),
        (Some(first), Some(result)) if !is_inferred(ir, rule, first, result) => {
            print_type(printer, before_result, result)
        }
        _ => {}
    }
}

/// The operands and literals read so far.
pub(super) struct Reader {
    pub walker: Walker,
    pub literals: Literals,
}

impl Reader {
    fn item(parser: &mut Parser, walker: &mut Walker, kind: Kind) -> Result<Item> {
        if kind == Kind::IdRef {
            return parser.operand().map(Item::Value);
        }
        let is_bracketed = kind.is_enumeration() || kind.constant_kind().is_some();
        is_bracketed.then(|| parser.expect("<")).transpose()?;
        let item = match kind.constant_kind() {
            Some(_) if parser.byte() == b'%' => Item::Value(parser.operand()?),
            Some(constant) => Item::Word(parse_enumerant(parser, constant)?),
            None => Item::Word(parse_word(parser, walker, kind)?),
        };
        is_bracketed.then(|| parser.expect(">")).transpose()?;
        Ok(item)
    }

    #[inline]
    fn push(&mut self, state: &mut OpState, kind: Kind, item: Item) {
        match item {
            Item::Word(word) => self.literals.0.push(word),
            Item::Value(value) => {
                self.literals
                    .0
                    .extend(kind.constant_kind().map(|_| Literals::BY_OPERAND));
                state.operands.push(value);
            }
        }
    }

    /// Reads the next operand of the grammar.
    #[inline]
    pub fn next(&mut self, parser: &mut Parser, state: &mut OpState) -> Result<()> {
        let kind = self
            .walker
            .next()
            .ok_or_else(|| parser.error("there are too many operands"))?;
        let item = Self::item(parser, &mut self.walker, kind)?;
        self.push(state, kind, item);
        Ok(())
    }

    /// Reads `"Mask"`, which is the next operand of the grammar.
    pub fn quoted_mask(&mut self, parser: &mut Parser) -> Result<()> {
        let kind = self
            .walker
            .next()
            .ok_or_else(|| parser.error("there are too many operands"))?;
        let mask = parse_quoted_word(parser, kind)?;
        self.walker.enter(kind, mask);
        self.literals.0.push(mask);
        Ok(())
    }

    /// Puts the literals in the op's first slot.
    #[inline]
    pub fn finish(self, parser: &mut Parser, state: &mut OpState) {
        if let Some(slot) = state
            .slots
            .first_mut()
            .filter(|_| !self.literals.is_empty())
        {
            *slot = Some(parser.ir.intern(self.literals));
        }
    }

    /// Reads the operands that `format` places, which may be out of order.
    fn pieces(
        &mut self,
        parser: &mut Parser,
        state: &mut OpState,
        format: &Format,
    ) -> Result<usize> {
        let parameters = opcode_of(state.info).info().parameters();
        let mut leading = [None; 4];
        for &(before, position, after) in format.pieces {
            let position = usize::from(position);
            let many = parameters
                .last()
                .filter(|last| last.quantifier == Quantifier::Many);
            let Some(parameter) = parameters.get(position).or(many) else {
                continue;
            };
            let start = parser.mark();
            let is_there =
                eat_text(parser, before) && (parser.at_operand() || parameter.kind != Kind::IdRef);
            if !is_there && parameter.quantifier != Quantifier::One {
                parser.reset(start);
                continue;
            } else if !is_there {
                return Err(parser.expected("another operand"));
            }
            leading[position] = Some(Self::item(parser, &mut self.walker, parameter.kind)?);
            if !eat_text(parser, after) {
                return Err(parser.expected(format_args!("`{after}`")));
            }
        }
        for item in leading.into_iter().flatten() {
            let kind = self.walker.next().unwrap_or(Kind::IdRef);
            self.push(state, kind, item);
        }
        Ok(leading.iter().flatten().count())
    }
}

/// Passes the tokens of `text`, such as `, cluster_size(`, as far as they are next.
fn eat_text(parser: &mut Parser, text: &str) -> bool {
    let words = text.split([' ', '(']).filter(|word| !word.is_empty());
    words
        .chain(text.ends_with('(').then_some("("))
        .all(|token| parser.eat(token))
}

pub fn parse(parser: &mut Parser, state: &mut OpState) -> Result<()> {
    let opcode = opcode_of(state.info);
    let format = format(opcode);
    let mut reader = Reader {
        walker: opcode.walker(),
        literals: Literals::default(),
    };
    parser.dictionary(state)?;
    let mut is_first = format.pieces.is_empty() || reader.pieces(parser, state, &format)? == 0;
    while let Some(kind) = reader.walker.peek() {
        if kind == Kind::ImageOperands && parser.eat("[") {
            reader.quoted_mask(parser)?;
            parser.expect("]")?;
            continue;
        }
        let is_there = match is_first {
            true => {
                !reader.walker.may_end()
                    || (!parser.at_line_end() && matches!(parser.byte(), b'%' | b'<' | b'0'..=b'9'))
            }
            false => parser.eat(","),
        };
        if !is_there {
            break;
        }
        is_first = false;
        reader.next(parser, state)?;
        if let (Types::Inline, Some(&operand)) = (format.types, state.operands.last()) {
            parser.expect(":")?;
            parse_type_of(parser, operand)?;
        }
    }
    if !reader.walker.may_end() {
        return Err(parser.expected("`,` and another operand"));
    }
    reader.finish(parser, state);
    (!format.close.is_empty())
        .then(|| parser.expect(format.close))
        .transpose()?;
    parser.dictionary(state)?;
    let result = parse_types(
        parser,
        &state.operands,
        format.types,
        opcode.info().has_result,
    )?;
    state.result_types.extend(result);
    parser.dictionary(state)
}

/// Reads what [`print_types`] wrote, and returns the type of the result.
fn parse_types(
    parser: &mut Parser,
    operands: &[Value],
    types: Types,
    has_result: bool,
) -> Result<Option<Type>> {
    let (mask, rule, before_result) = match types {
        Types::Result => return after(parser, ":").map(Some),
        Types::Operands(mask, rule) => (mask, rule, "->"),
        Types::FirstAndResult => (1, Inferred::Never, ","),
        Types::Cast => (1, Inferred::Never, "to"),
        Types::Inline => return after(parser, "->").map(Some),
        Types::Function => {
            parser.expect(":")?;
            let (start, ty) = (parser.mark(), parser.function_type()?);
            return parser
                .check_types(start, operands, &ty.inputs)
                .map(|()| ty.results.first().copied());
        }
    };
    let mut first = None;
    for (_, &operand) in operands
        .iter()
        .enumerate()
        .filter(|&(position, _)| is_listed(mask, position))
    {
        parser.expect(if first.is_none() { ":" } else { "," })?;
        first.get_or_insert(parse_type_of(parser, operand)?);
    }
    match first {
        None if parser.eat(":") => parser.ty().map(Some),
        Some(_) if parser.eat(before_result) => parser.ty().map(Some),
        Some(first) if rule == Inferred::Bools => {
            Ok(Some(types::with_scalar(parser.ir, first, Type::I1)))
        }
        _ => Ok(first
            .and_then(|first| infer(parser.ir, rule, first))
            .filter(|_| has_result)),
    }
}
