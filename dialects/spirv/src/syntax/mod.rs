//! The custom text of SPIR-V's ops, types and attributes.
//!
//! What upstream MLIR 22 can say is said as it does. What it cannot is an optional addition to its
//! syntax, so that one parser reads both.

pub(crate) mod arguments;
pub(crate) mod control_flow;
mod formats;
pub(crate) mod instruction;
pub(crate) mod module;
pub(crate) mod synonyms;
pub(crate) mod types;
pub(crate) mod values;

use shale_ir::text::{Naming, Parser, Printer};
use shale_ir::{Block, Ir, Name, Owner, Parameter, Result, Type, Value};

use crate::decorations::NAME;
use crate::ops::{AddressOf, Loop, Selection};

/// For [`Printer::dictionary`](shale_ir::text::Printer::dictionary), when the syntax has every slot.
const NO_SLOTS: u64 = u64::MAX;

pub(crate) static NAMING: Naming = Naming {
    constant: |_, _| None,
    value: value_name,
    block: block_name,
};

fn value_name(ir: &Ir, value: Value) -> Option<Name> {
    match ir.owner(value) {
        Owner::Op(op) => ir
            .get::<AddressOf>(op)
            .map(|address| address.variable.0)
            .or_else(|| NAME.get(ir, op)),
        _ => NAME.get(ir, value),
    }
}

fn block_name(ir: &Ir, block: Block) -> Option<&'static str> {
    let construct = ir.op_around(block)?;
    if ir.is::<Selection>(construct) {
        return ir.next_block(block).is_none().then_some("merge");
    }
    let blocks = ir.get::<Loop>(construct)?.blocks(ir)?;
    let names = [
        (blocks.header, "header"),
        (blocks.continuing, "continue"),
        (blocks.merge, "break"),
    ];
    names
        .into_iter()
        .find_map(|(named, name)| (named == block).then_some(name))
}

fn expect_all(parser: &mut Parser, tokens: &[&str]) -> Result<()> {
    tokens.iter().try_for_each(|token| parser.expect(token))
}

/// Reads `token`, and then a `T`.
fn after<T: Parameter>(parser: &mut Parser, token: &str) -> Result<T> {
    parser.expect(token)?;
    T::parse(parser)
}

/// Reads the type of `value`.
#[inline]
fn parse_type_of(parser: &mut Parser, value: Value) -> Result<Type> {
    let (start, ty) = (parser.mark(), parser.ty()?);
    parser.check_types(start, &[value], &[ty]).map(|()| ty)
}

/// Writes `text`, and then `ty`.
#[inline]
fn print_type(printer: &mut Printer, text: &str, ty: Type) {
    printer.text(text);
    printer.ty(ty);
}
