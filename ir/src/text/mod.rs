//! MLIR's text form, generic and custom.
//!
//! Two things go beyond upstream. A branch may name a block of an enclosing region, so labels are
//! unique in a function. A block argument may have a dictionary after its type.

pub(crate) mod builtin;
mod cursor;
mod parse_element;
mod parse_format;
mod parse_op;
mod parser;
mod print_format;
mod print_op;
mod printer;
mod scopes;

pub use cursor::{Cursor, Mark};
pub use parse_op::{Argument, OpState};
pub use parser::{ParseOptions, Parser};
pub use printer::{Fields, Naming, PrintOptions, Printer};

use crate::{Element, Ir, Op, Result};

/// Reads `source`, the content of `file`, as a `builtin.module`. Ops that are not in one are put in
/// one. The result has not been verified.
pub fn parse(ir: &mut Ir, file: &str, source: &str, options: ParseOptions) -> Result<Op> {
    const BYTES_PER_OP: usize = 48;
    ir.reserve(source.len() / BYTES_PER_OP);
    Parser::new(ir, file, source, options).file()
}

/// The text of `op`, after the aliases that it uses. Only verified ops have a custom form, so print
/// any other with [`PrintOptions::generic`].
pub fn print(ir: &Ir, op: Op, options: PrintOptions) -> String {
    let mut printer = Printer::new(ir, options);
    if ir.block_of(op).is_none() {
        // Growing would copy the text several times, and what is never written costs nothing.
        printer.reserve(ir.op_count().min(1 << 20) * 64);
    }
    printer.op(op);
    printer.text("\n");
    for section in ir
        .file_metadata
        .iter()
        .filter(|_| ir.block_of(op).is_none())
    {
        printer.formatted(format_args!("\n{section}\n"));
    }
    printer.finish()
}

pub(crate) fn display(ir: &Ir, element: Element) -> String {
    let mut printer = Printer::new(ir, PrintOptions::default());
    printer.element(element);
    printer.into_body()
}
