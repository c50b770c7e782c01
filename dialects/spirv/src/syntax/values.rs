//! Constants, memory access and composites.

use shale_ir::builtin::{ArrayAttr, OpaqueAttr};
use shale_ir::text::{Mark, OpState, Parser, Printer};
use shale_ir::{Attribute, Ir, Op, Result, SmallVec, Type};

use super::arguments::{parse_quoted, print_quoted};
use super::instruction::{Reader, print_item};
use super::{NO_SLOTS, after, expect_all, parse_type_of, print_type};
use crate::constants::{self, CompositeAttr};
use crate::grammar::{Kind, Set, StorageClass};
use crate::instructions::opcode_of;
use crate::types::{self, CooperativeMatrixType};
use crate::{Item, Items, Literals, Opcode, literals};

fn listed_parts(ir: &Ir, constant: Attribute) -> Option<&CompositeAttr> {
    constant
        .get::<CompositeAttr>(ir)
        .filter(|composite| !composite.is_replicated)
}

/// Whether `constant` can be written as nested lists. Parts that are shared are written again at each
/// place, so one that would grow too long or deep keeps its own syntax, which has aliases.
fn fits_lists(ir: &Ir, constant: Attribute, depth: usize, budget: &mut usize) -> bool {
    const DEEPEST: usize = 16;
    listed_parts(ir, constant).is_none_or(|composite| {
        *budget = budget.saturating_sub(composite.parts.len());
        *budget > 0
            && depth < DEEPEST
            && composite
                .parts
                .iter()
                .all(|&part| fits_lists(ir, part, depth + 1, budget))
    })
}

fn print_lists(printer: &mut Printer, constant: Attribute) {
    match listed_parts(printer.ir, constant) {
        Some(composite) => printer.list("[", composite.parts.iter().copied(), "]", print_lists),
        None => printer.attribute(constant),
    }
}

/// A composite is written as upstream does: `[1 : i32, 2 : i32] : !spirv.array<2 x i32>`.
pub fn print_constant(printer: &mut Printer, op: Op) {
    const MOST_PARTS: usize = 1 << 16;
    let (ir, mut budget) = (printer.ir, MOST_PARTS);
    let Some(constant) = ir.slots(op)[0] else {
        return;
    };
    printer.text(" ");
    match listed_parts(ir, constant).filter(|_| fits_lists(ir, constant, 0, &mut budget)) {
        Some(CompositeAttr { ty, parts, .. }) => {
            let matrix = ty.get::<CooperativeMatrixType>(ir);
            match (
                matrix,
                &parts[..],
                parts.first().and_then(|part| part.bits(ir)),
            ) {
                (Some(matrix), [_], Some(&[bits])) => {
                    printer.list("dense<", [bits], ">", |printer, bits| {
                        printer.bits(matrix.element, bits)
                    })
                }
                _ => print_lists(printer, constant),
            }
            print_type(printer, " : ", *ty);
        }
        None => printer.attribute(constant),
    }
    printer.dictionary(op, NO_SLOTS);
}

/// `constant`, with its nested lists made composites of `ty`.
pub(super) fn typed(ir: &mut Ir, constant: Attribute, ty: Type) -> Option<Attribute> {
    let Some(ArrayAttr(items)) = constant.get(ir).cloned() else {
        return Some(constant);
    };
    let part = |(&item, index)| {
        let ty = types::part(ir, ty, index)?;
        typed(ir, item, ty)
    };
    let parts: SmallVec<[Attribute; 4]> = items.iter().zip(0..).map(part).collect::<Option<_>>()?;
    Some(constants::composite(ir, ty, &parts))
}

/// Reads `dense<1.0>` again from `start`, now that it is known to be a cooperative matrix.
fn splat_matrix(parser: &mut Parser, start: Mark, ty: Type, element: Type) -> Result<Attribute> {
    let end = parser.mark();
    parser.reset(start);
    expect_all(parser, &["dense", "<"])?;
    let bits = parser.bits(element)?;
    parser.reset(end);
    let part = parser.ir.number(element, bits);
    Ok(constants::composite(parser.ir, ty, &[part]))
}

pub fn parse_constant(parser: &mut Parser, state: &mut OpState) -> Result<()> {
    let (start, mut constant) = (parser.mark(), parser.attribute()?);
    if constant.is::<ArrayAttr>(parser.ir) {
        let ty = after(parser, ":")?;
        constant = typed(parser.ir, constant, ty)
            .ok_or_else(|| parser.error_at(start, "this list has more parts than its type"))?;
    } else if let Some(&OpaqueAttr { ty: Some(ty), .. }) = constant.get(parser.ir)
        && let Some(&CooperativeMatrixType { element, .. }) = ty.get(parser.ir)
    {
        constant = splat_matrix(parser, start, ty, element)?;
    }
    state.slots[0] = Some(constant);
    state
        .result_types
        .push(constants::type_of(parser.ir, constant).unwrap_or(Type::NONE));
    parser.dictionary(state)
}

/// The attribute in which upstream keeps the literals of a wrapped `opcode`.
fn literals_key(opcode: Opcode) -> &'static str {
    if opcode == Opcode::VectorShuffle {
        "components"
    } else {
        "indices"
    }
}

/// `wraps "spirv.CompositeExtract"(%0) <{indices = [1 : i32]}> : (vector<2xi32>) -> i32`.
pub fn print_wrapped(printer: &mut Printer, op: Op) {
    let ir = printer.ir;
    let Some((&number, rest)) = literals(ir, op).split_first() else {
        return;
    };
    let Some(opcode) = Opcode::from_number(Set::Core, number) else {
        return;
    };
    printer.formatted(format_args!(" wraps \"{}\"", opcode.info().op_name()));
    printer.list("(", ir.operands(op).iter().copied(), ")", Printer::value);
    if !rest.is_empty() {
        printer.formatted(format_args!(" <{{{} = ", literals_key(opcode)));
        print_indices(printer, rest);
        printer.text("}>");
    }
    printer.dictionary(op, NO_SLOTS);
    printer.text(" : ");
    printer.functional_type(&ir.types_of(ir.operands(op)), &ir.types_of(ir.results(op)));
}

pub fn parse_wrapped(parser: &mut Parser, state: &mut OpState) -> Result<()> {
    parser.expect("wraps")?;
    let (start, name) = (parser.mark(), parser.quoted()?);
    let opcode = name
        .strip_prefix("spirv.")
        .and_then(Opcode::from_mnemonic)
        .filter(|opcode| opcode.info().set == Set::Core);
    let opcode = opcode
        .ok_or_else(|| parser.error_at(start, format!("`{name}` is not a core instruction")))?;
    state.operands = parser.list("(", ")", Parser::operand)?;
    let mut words = Literals::from(&[opcode.info().number.into()][..]);
    if parser.eat("<") {
        expect_all(parser, &["{", literals_key(opcode), "="])?;
        words.0.extend(parse_indices(parser)?.0);
        expect_all(parser, &["}", ">"])?;
    }
    state.slots[0] = Some(parser.ir.intern(words));
    parser.dictionary(state)?;
    parser.expect(":")?;
    let (start, ty) = (parser.mark(), parser.function_type()?);
    state.result_types = ty.results;
    parser.check_types(start, &state.operands, &ty.inputs)
}

/// Writes `["Aligned", 4]`.
fn print_mask(
    printer: &mut Printer,
    (kind, item): (Kind, Item),
    items: &mut std::iter::Peekable<Items>,
) {
    let Item::Word(mask) = item else { return };
    printer.text(" [");
    print_quoted(printer, kind, mask);
    while let Some((kind, item)) = items.next_if(|(kind, _)| *kind != Kind::MemoryAccess) {
        printer.text(", ");
        print_item(printer, kind, item);
    }
    printer.text("]");
}

/// A load, a store or a copy: `"Function" %pointer, %value ["Aligned", 4] : f32`. The storage class
/// is left out for a pointer that has no pointee.
pub fn print_access(printer: &mut Printer, op: Op) {
    let (ir, opcode) = (printer.ir, opcode_of(printer.ir.info(op)));
    let operands = ir.operands(op);
    let fixed = if opcode == Opcode::Load { 1 } else { 2 };
    for (position, &operand) in operands.iter().take(fixed).enumerate() {
        printer.text(if position == 0 { " " } else { ", " });
        let class = types::storage_class(ir, ir.type_of(operand));
        if let Some(class) = class.filter(|_| position == 0 || opcode == Opcode::CopyMemory) {
            print_quoted(printer, Kind::StorageClass, class as u32);
            printer.text(" ");
        }
        printer.value(operand);
    }
    if ir.slots(op)[0].is_some() {
        let mut items = Items::new(ir, op, opcode).peekable();
        items.nth(fixed - 1);
        for separator in ["", ","] {
            let Some(mask) = items.next() else { break };
            printer.text(separator);
            print_mask(printer, mask, &mut items);
        }
    }
    printer.dictionary(op, NO_SLOTS);
    let ty = match (opcode, ir.result(op)) {
        (_, Some(result)) => ir.type_of(result),
        (Opcode::Store, _) => ir.type_of(operands[1]),
        _ => types::pointee(ir, ir.type_of(operands[0])).unwrap_or(Type::NONE),
    };
    print_type(printer, " : ", ty);
}

pub fn parse_access(parser: &mut Parser, state: &mut OpState) -> Result<()> {
    let opcode = opcode_of(state.info);
    let mut reader = Reader {
        walker: opcode.walker(),
        literals: Literals::default(),
    };
    while reader.walker.peek() == Some(Kind::IdRef) {
        (!state.operands.is_empty())
            .then(|| parser.expect(","))
            .transpose()?;
        let start = parser.mark();
        let written = (parser.byte() == b'"')
            .then(|| parse_quoted::<StorageClass>(parser))
            .transpose()?;
        reader.next(parser, state)?;
        let actual = state
            .operands
            .last()
            .and_then(|&last| types::storage_class(parser.ir, parser.ir.type_of(last)));
        if let Some((written, actual)) = written
            .zip(actual)
            .filter(|(written, actual)| written != actual)
        {
            return Err(parser.error_at(
                start,
                format!("the pointer's storage class is {actual}, not {written}"),
            ));
        }
    }
    // Upstream puts a comma before the mask of a copy's source, whether or not there is one.
    while (opcode == Opcode::CopyMemory && parser.eat(",")) | parser.peek("[") {
        if parser.eat("[") {
            reader.quoted_mask(parser)?;
            while parser.eat(",") {
                reader.next(parser, state)?;
            }
            parser.expect("]")?;
        }
    }
    reader.finish(parser, state);
    parser.dictionary(state)?;
    parser.expect(":")?;
    match opcode {
        Opcode::Load => state.result_types.push(parser.ty()?),
        Opcode::Store => _ = parse_type_of(parser, state.operands[1])?,
        _ => _ = parser.ty()?,
    }
    parser.dictionary(state)
}

/// Writes `[0 : i32, 1 : i32]`.
fn print_indices(printer: &mut Printer, indices: &[u32]) {
    printer.list("[", indices, "]", |printer, &index| {
        printer.integer(index as i32);
        printer.text(" : i32");
    });
}

fn parse_indices(parser: &mut Parser) -> Result<Literals> {
    parser.list("[", "]", |parser| {
        let index = parser.bits(Type::I32)? as u32;
        parser
            .eat(":")
            .then(|| parser.expect("i32"))
            .transpose()
            .map(|_| index)
    })
}

fn parse_indices_into(parser: &mut Parser, state: &mut OpState) -> Result<Literals> {
    let indices = parse_indices(parser)?;
    state.slots[0] = Some(parser.ir.intern(indices.clone()));
    parser.dictionary(state).map(|()| indices)
}

/// Writes the operands, the indices, the dictionary, and the type of the first operand.
fn print_indexed(printer: &mut Printer, op: Op) {
    let ir = printer.ir;
    printer.text(" ");
    printer.values(ir.operands(op));
    print_indices(printer, literals(ir, op));
    printer.dictionary(op, NO_SLOTS);
    print_type(printer, " : ", ir.type_of(ir.operands(op)[0]));
}

/// `%whole[0 : i32] : whole`, and `-> part` if the whole's type does not show that.
pub fn print_extract(printer: &mut Printer, op: Op) {
    let ir = printer.ir;
    print_indexed(printer, op);
    let (whole, part) = (
        ir.type_of(ir.operands(op)[0]),
        ir.type_of(ir.results(op)[0]),
    );
    if types::part_at(ir, whole, literals(ir, op)) != Some(part) {
        print_type(printer, " -> ", part);
    }
}

pub fn parse_extract(parser: &mut Parser, state: &mut OpState) -> Result<()> {
    state.operands.push(parser.operand()?);
    let (start, indices) = (parser.mark(), parse_indices_into(parser, state)?);
    parser.expect(":")?;
    let whole = parse_type_of(parser, state.operands[0])?;
    let part = if parser.eat("->") {
        Some(parser.ty()?)
    } else {
        types::part_at(parser.ir, whole, &indices)
    };
    let missing = || {
        parser.error_at(
            start,
            format!("{} has no part at these indices", whole.display(parser.ir)),
        )
    };
    state.result_types.push(part.ok_or_else(missing)?);
    Ok(())
}

/// `%part, %whole[0 : i32] : part into whole`.
pub fn print_insert(printer: &mut Printer, op: Op) {
    print_indexed(printer, op);
    print_type(
        printer,
        " into ",
        printer.ir.type_of(printer.ir.results(op)[0]),
    );
}

fn parse_two_operands(parser: &mut Parser, state: &mut OpState) -> Result<()> {
    state.operands.push(parser.operand()?);
    parser.expect(",")?;
    state.operands.push(parser.operand()?);
    Ok(())
}

pub fn parse_insert(parser: &mut Parser, state: &mut OpState) -> Result<()> {
    parse_two_operands(parser, state)?;
    parse_indices_into(parser, state)?;
    parser.expect(":")?;
    parse_type_of(parser, state.operands[0])?;
    state.result_types.push(after(parser, "into")?);
    Ok(())
}

/// `[0 : i32, 2 : i32] %a, %b : a, b -> result`.
pub fn print_shuffle(printer: &mut Printer, op: Op) {
    let ir = printer.ir;
    printer.dictionary(op, NO_SLOTS);
    printer.text(" ");
    print_indices(printer, literals(ir, op));
    printer.text(" ");
    printer.typed_values(ir.operands(op));
    print_type(printer, " -> ", ir.type_of(ir.results(op)[0]));
}

pub fn parse_shuffle(parser: &mut Parser, state: &mut OpState) -> Result<()> {
    parser.dictionary(state)?;
    parse_indices_into(parser, state)?;
    parse_two_operands(parser, state)?;
    for (separator, position) in [(":", 0), (",", 1)] {
        parser.expect(separator)?;
        parse_type_of(parser, state.operands[position])?;
    }
    state.result_types.push(after(parser, "->")?);
    Ok(())
}
