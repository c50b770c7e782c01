//! Branches, selections and loops.

use shale_ir::text::{OpState, Parser, Printer};
use shale_ir::{Op, OpDefinition, OpInfo, Property, Result};

use super::arguments::{parse_list, print_list};
use super::{NO_SLOTS, expect_all, parse_type_of};
use crate::grammar::Walker;
use crate::ops::{Loop, Switch};
use crate::{Arguments, Literals, Opcode, literals};

/// `%condition [weights], ^yes, ^no`.
pub fn print_conditional(printer: &mut Printer, op: Op) {
    let ir = printer.ir;
    printer.text(" ");
    printer.values(ir.operands(op));
    if let weights @ [_, ..] = literals(ir, op) {
        printer.list(" [", weights.iter().copied(), "]", Printer::integer);
    }
    printer.list(", ", ir.edges(op).iter().copied(), "", Printer::successor);
    printer.dictionary(op, NO_SLOTS);
}

pub fn parse_conditional(parser: &mut Parser, state: &mut OpState) -> Result<()> {
    state.operands.push(parser.operand()?);
    if parser.peek("[") {
        let weights: Literals = parser.list("[", "]", |parser| parser.integer())?;
        state.slots[0] = Some(parser.ir.intern(weights));
    }
    for _ in 0..2 {
        parser.expect(",")?;
        state.successors.push(parser.successor()?);
    }
    parser.dictionary(state)
}

/// `%selector : i32, [default: ^a, 1: ^b]`, with a line for each case.
pub fn print_switch(printer: &mut Printer, op: Op) {
    let Some(switch) = printer.ir.get::<Switch>(op) else {
        return;
    };
    printer.text(" ");
    printer.typed_values(&[switch.selector]);
    printer.text(", [");
    printer.newline();
    printer.text("  default: ");
    printer.successor(switch.default);
    for (&bits, &edge) in switch.literals.iter().zip(&switch.targets) {
        printer.text(",");
        printer.newline();
        printer.text("  ");
        printer.bits(printer.ir.type_of(switch.selector), bits);
        printer.text(": ");
        printer.successor(edge);
    }
    printer.newline();
    printer.text("]");
    printer.dictionary(op, NO_SLOTS);
}

pub fn parse_switch(parser: &mut Parser, state: &mut OpState) -> Result<()> {
    state.operands.push(parser.operand()?);
    parser.expect(":")?;
    let ty = parse_type_of(parser, state.operands[0])?;
    expect_all(parser, &[",", "[", "default", ":"])?;
    state.successors.push(parser.successor()?);
    let mut cases = Vec::new();
    while parser.eat(",") {
        cases.push(parser.bits(ty)?);
        parser.expect(":")?;
        state.successors.push(parser.successor()?);
    }
    state.slots[0] = cases.to_slot(parser.ir);
    parser.expect("]")?;
    parser.dictionary(state)
}

/// Stands before the control mask of a selection or a loop.
pub(crate) fn control_walker(construct: &OpInfo) -> Walker {
    let (merge, blocks) = if construct == Loop::INFO {
        (Opcode::LoopMerge, 2)
    } else {
        (Opcode::SelectionMerge, 1)
    };
    Walker::new(&merge.info().parameters()[blocks..])
}

/// `control(Unroll) -> types {...}`.
pub fn print_construct(printer: &mut Printer, op: Op) {
    let ir = printer.ir;
    if let control @ [_, ..] = literals(ir, op) {
        printer.text(" control");
        print_list(
            printer,
            &Arguments::words(control),
            control_walker(ir.info(op)),
        );
    }
    if let results @ [_, ..] = ir.results(op) {
        printer.text(" -> ");
        printer.types_of(results);
    }
    printer.dictionary_with_keyword(op, NO_SLOTS);
    printer.text(" ");
    printer.region(ir.regions(op)[0]);
}

pub fn parse_construct(parser: &mut Parser, state: &mut OpState) -> Result<()> {
    if parser.eat("control") {
        let control = parse_list(parser, control_walker(state.info))?;
        let control: Literals = control
            .iter()
            .filter_map(|argument| argument.word())
            .collect();
        state.slots[0] = Some(parser.ir.intern(control));
    }
    if parser.eat("->") {
        state.result_types = parser.separated(Parser::ty)?;
    }
    parser.dictionary_with_keyword(state)?;
    state.regions.push(parser.region(&[])?);
    Ok(())
}
