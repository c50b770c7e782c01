//! Enumerants, and lists of [`Arguments`] as the grammar says to read them.

use shale_ir::text::{OpState, Parser, Printer};
use shale_ir::{Attribute, Ir, Op, Parameter, Property, Result};

use super::NO_SLOTS;
use crate::decorations::{Decorated, LinkageAttr};
use crate::grammar::{Category, Decoration, Enumeration, Kind, LinkageType, Opcode, Set, Walker};
use crate::instructions::opcode_of;
use crate::{Argument, Arguments};

impl Parameter for Opcode {
    fn print(&self, printer: &mut Printer) {
        printer.text(self.info().mnemonic());
    }

    fn parse(parser: &mut Parser) -> Result<Self> {
        let (start, word) = (parser.mark(), parser.word()?);
        Self::from_mnemonic(word)
            .ok_or_else(|| parser.error_at(start, format!("`{word}` is not a SPIR-V instruction")))
    }
}

impl Property for Opcode {
    fn store(&self, ir: &mut Ir) -> Attribute {
        let info = self.info();
        [info.set as u32, info.number.into()].store(ir)
    }

    fn load(ir: &Ir, attribute: Attribute) -> Option<Self> {
        let [set, number] = <[u32; 2]>::load(ir, attribute)?;
        Self::from_number(Set::all().find(|&each| each as u32 == set)?, number)
    }
}

/// Reads an enumerant of `kind`, or a mask's bits joined by `|`, or the number of either.
pub fn parse_enumerant(parser: &mut Parser, kind: Kind) -> Result<u32> {
    let mut word = 0;
    loop {
        let start = parser.mark();
        let known = match parser.byte() {
            b'0'..=b'9' => Some(parser.integer()?).filter(|&number| kind.accepts(number)),
            _ => kind.parse(
                parser
                    .word()
                    .map_err(|_| parser.expected(format_args!("a {}", kind.name())))?,
            ),
        };
        word |= known.ok_or_else(|| {
            parser.error_at(
                start,
                format!("`{}` is not a {}", parser.since(start), kind.name()),
            )
        })?;
        if kind.category() != Category::BitEnum || !parser.eat("|") {
            return Ok(word);
        }
    }
}

/// Writes `"Enumerant"`.
pub fn print_quoted(printer: &mut Printer, kind: Kind, word: u32) {
    printer.text("\"");
    printer.text(&kind.spell(word));
    printer.text("\"");
}

/// Reads `"Enumerant"`.
pub fn parse_quoted_word(parser: &mut Parser, kind: Kind) -> Result<u32> {
    let (start, text) = (parser.mark(), parser.quoted()?);
    kind.parse(text)
        .ok_or_else(|| parser.error_at(start, format!("`{text}` is not a {}", kind.name())))
}

/// Reads `"Enumerant"` as its Rust type.
pub fn parse_quoted<E: Enumeration>(parser: &mut Parser) -> Result<E> {
    Ok(E::from_word(parse_quoted_word(parser, E::KIND)?).expect("the word is of this kind"))
}

/// Writes a literal of `kind`.
pub fn print_word(printer: &mut Printer, kind: Kind, word: u32) {
    match Opcode::from_number(Set::Core, word)
        .filter(|_| kind == Kind::LiteralSpecConstantOpInteger)
    {
        Some(opcode) => opcode.print(printer),
        None => printer.text(&kind.spell(word)),
    }
}

/// Reads a literal of `kind`, which `walker` has just passed.
pub fn parse_word(parser: &mut Parser, walker: &mut Walker, kind: Kind) -> Result<u32> {
    let word = match kind {
        Kind::LiteralSpecConstantOpInteger => Opcode::parse(parser)?.info().number.into(),
        _ if kind.is_enumeration() => parse_enumerant(parser, kind)?,
        _ => parser.bits(shale_ir::Type::I32)? as u32,
    };
    walker.enter(kind, word);
    Ok(word)
}

/// Writes `arguments` with commas between them.
pub fn print_arguments(printer: &mut Printer, arguments: &[Argument], mut walker: Walker) {
    printer.separated(arguments, |printer, &argument| {
        match (walker.next(), argument) {
            (_, Argument::Id(attribute)) => printer.attribute(attribute),
            (_, Argument::Text(text)) => text.print(printer),
            (kind, Argument::Word(word)) => {
                let kind = kind.unwrap_or(Kind::LiteralInteger);
                walker.enter(kind, word);
                print_word(printer, kind, word);
            }
        }
    });
}

fn parse_argument(parser: &mut Parser, walker: &mut Walker) -> Result<Argument> {
    match walker.next() {
        None => Err(parser.error("there are too many operands")),
        Some(Kind::LiteralString) => parser.string().map(Argument::Text),
        Some(kind) if kind.category() == Category::Id => parser.attribute().map(Argument::Id),
        Some(kind) => parse_word(parser, walker, kind).map(Argument::Word),
    }
}

/// Reads one or more arguments with commas between them.
pub fn parse_arguments(parser: &mut Parser, mut walker: Walker) -> Result<Arguments> {
    let arguments = parser.separated(|parser| parse_argument(parser, &mut walker))?;
    if walker.may_end() {
        Ok(arguments)
    } else {
        Err(parser.expected("`,` and another operand"))
    }
}

/// Writes `(arguments)`, unless there are none.
pub fn print_list(printer: &mut Printer, arguments: &[Argument], walker: Walker) {
    if !arguments.is_empty() {
        printer.text("(");
        print_arguments(printer, arguments, walker);
        printer.text(")");
    }
}

/// Reads what [`print_list`] wrote.
pub fn parse_list(parser: &mut Parser, walker: Walker) -> Result<Arguments> {
    if walker.may_end() && !parser.peek("(") {
        return Ok(Arguments::default());
    }
    parser.expect("(")?;
    let arguments = parse_arguments(parser, walker)?;
    parser.expect(")").map(|()| arguments)
}

/// `spirv.Line("a.hlsl", 3, 1)`.
pub fn print_directive(printer: &mut Printer, op: Op) {
    let ir = printer.ir;
    if let Some(arguments) = ir.slots(op)[0].and_then(|slot| slot.get::<Arguments>(ir)) {
        print_list(printer, arguments, opcode_of(ir.info(op)).walker());
    }
    printer.dictionary(op, NO_SLOTS);
}

pub fn parse_directive(parser: &mut Parser, state: &mut OpState) -> Result<()> {
    let arguments = parse_list(parser, opcode_of(state.info).walker())?;
    state.slots[0] = Some(parser.ir.intern(arguments));
    parser.dictionary(state)
}

/// `RowMajor`, `MatrixStride=16` or `Name(a, b)`. Upstream has the number of a built-in there.
pub fn print_decorated(decorated: &Decorated, printer: &mut Printer) {
    decorated.decoration.print(printer);
    match decorated.arguments[..] {
        [Argument::Word(word)] => printer.formatted(format_args!("={word}")),
        _ => print_list(printer, &decorated.arguments, decorated.walker()),
    }
}

pub fn parse_decorated(parser: &mut Parser) -> Result<Decorated> {
    let start = parser.mark();
    let mut decorated = Decorated::new(Decoration::parse(parser)?, &[]);
    if parser.eat("=") {
        decorated
            .arguments
            .0
            .push(parse_argument(parser, &mut decorated.walker())?);
    } else {
        decorated.arguments = parse_list(parser, decorated.walker())?;
    }
    match decorated.arguments.fit(decorated.walker()) {
        true => Ok(decorated),
        false => Err(parser.error_at(start, "this decoration takes more parameters")),
    }
}

/// `<linkage_name = "f", linkage_type = <Export>>`.
pub fn print_linkage(linkage: &LinkageAttr, printer: &mut Printer) {
    printer.text("<linkage_name = ");
    linkage.name.print(printer);
    printer.formatted(format_args!(", linkage_type = <{}>>", linkage.linkage));
}

pub fn parse_linkage(parser: &mut Parser) -> Result<LinkageAttr> {
    super::expect_all(parser, &["<", "linkage_name", "="])?;
    let name = parser.string()?;
    super::expect_all(parser, &[",", "linkage_type", "=", "<"])?;
    let linkage = LinkageType::parse(parser)?;
    super::expect_all(parser, &[">", ">"]).map(|()| LinkageAttr { name, linkage })
}
