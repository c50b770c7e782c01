//! The text forms that an assembly format cannot describe.

use shale_ir::builtin::{FloatAttr, IntegerAttr};
use shale_ir::text::{OpState, Parser, Printer};
use shale_ir::{Attribute, Ir, Name, Op, Result, Type, Value};

use crate::{Constant, Opcode, VALUE_NAME, constants};

/// ` 7 : i32`. A constant knows its type, which is that of the result.
pub(crate) fn print_constant(printer: &mut Printer, op: Op) {
    for &value in printer.ir.slots(op).iter().flatten() {
        printer.text(" ");
        printer.attribute(value);
    }
    printer.dictionary(op, 1);
}

pub(crate) fn parse_constant(parser: &mut Parser, state: &mut OpState) -> Result<()> {
    let start = parser.mark();
    let value = parser.attribute()?;
    let (_, ty) = Constant::of(parser.ir, value)
        .ok_or_else(|| parser.error_at(start, "expected a constant"))?;
    state.slots[0] = Some(value);
    state.result_types.push(ty);
    parser.dictionary(state)
}

/// `(handle: %1, regIndex: %2) : !CBufRet_f32`.
pub(crate) fn print_operation(printer: &mut Printer, op: Op) {
    let ir = printer.ir;
    let names = Opcode::of_kind(ir.info(op))
        .operation()
        .spellings
        .split(',');
    printer.list(
        "(",
        names.zip(ir.operands(op)),
        ")",
        |printer, (name, &operand)| {
            printer.text(name);
            printer.text(": ");
            printer.value(operand);
        },
    );
    printer.dictionary(op, 0);
    if !ir.results(op).is_empty() {
        printer.text(" : ");
        printer.types_of(ir.results(op));
    }
}

pub(crate) fn parse_operation(parser: &mut Parser, state: &mut OpState) -> Result<()> {
    let names = Opcode::of_kind(state.info)
        .operation()
        .spellings
        .split_terminator(',');
    parser.expect("(")?;
    for (position, name) in names.enumerate() {
        if position > 0 {
            parser.expect(",")?;
        }
        parser.expect(name)?;
        parser.expect(":")?;
        state.operands.push(parser.operand()?);
    }
    parser.expect(")")?;
    parser.dictionary(state)?;
    if parser.eat(":") {
        state.result_types.push(parser.ty()?);
    }
    Ok(())
}

/// What the text calls a constant, so that a reader need not look it up: `c4`, `cm1`, `f0p5`.
pub(crate) fn constant_label(ir: &Ir, attribute: Attribute) -> Option<String> {
    /// Past this many characters, a float is more noise than help.
    const LONGEST_FLOAT: usize = 8;
    let label = match Constant::of(ir, attribute)? {
        (Constant::Integer(bits), Type::I1) => (bits != 0).to_string(),
        (Constant::Integer(bits), ty) => format!("c{}", IntegerAttr { ty, bits }.signed(ir)),
        (Constant::Float(bits), ty) => {
            Some(format!("f{}", FloatAttr { ty, bits }.value(ir) as f32))
                .filter(|label| label.len() <= LONGEST_FLOAT)?
        }
        (Constant::Undef, _) => "undef".into(),
        (Constant::Null, _) => "null".into(),
        _ => {
            return Some(
                display_name(ir, constants::base_symbol(ir, attribute)?)
                    .split(['?', '@'])
                    .find(|word| !word.is_empty())?
                    .into(),
            );
        }
    };
    Some(label.replace('-', "m").replace('.', "p"))
}

/// LLVM's name for `value`, if it has one.
pub fn value_name(ir: &Ir, value: Value) -> Option<Name> {
    match ir.definition(value) {
        Some(op) => VALUE_NAME.get(ir, op),
        None => VALUE_NAME.get(ir, value),
    }
}

/// A name as a message shows it: without the mark that starts a mangled one, and on one line.
pub fn display_name(ir: &Ir, name: Name) -> String {
    let text = ir.text(name).trim_start_matches('\u{1}');
    text.chars()
        .map(|c| {
            if c.is_control() {
                char::REPLACEMENT_CHARACTER
            } else {
                c
            }
        })
        .collect()
}
