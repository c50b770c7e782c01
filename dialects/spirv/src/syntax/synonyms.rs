//! Ops of upstream MLIR that are read as other ops.

use shale_ir::text::{OpState, Parser};
use shale_ir::{Attribute, OpDefinition, OpInfo, Result, Schema, Syntax, Traits, Type, smallvec};

use super::after;
use crate::constants::{CompositeAttr, type_of};
use crate::ops::{Constant, Declare};
use crate::{Argument, Arguments, DIALECT, Opcode, types};

const fn schema(doc: &'static str, parse: fn(&mut Parser, &mut OpState) -> Result<()>) -> Schema {
    Schema {
        doc,
        syntax: Syntax::Custom {
            print: |_, _| {},
            parse,
        },
        ..Schema::EMPTY
    }
}

const fn synonym(name: &'static str, schema: &'static Schema) -> OpInfo {
    OpInfo {
        name,
        dialect: &DIALECT,
        code: 0,
        traits: Traits::NONE,
        schema,
    }
}

static CONSTANT: Schema = schema(
    "Upstream's spelling of a replicated `spirv.Constant`.",
    parse_replicated,
);
static SPECIALIZED: Schema = schema(
    "Upstream's spelling of a `spirv.mlir.declare` of this instruction.",
    parse_specialized,
);

pub(crate) static OPS: [OpInfo; 2] = [
    synonym("spirv.EXT.ConstantCompositeReplicate", &CONSTANT),
    synonym("spirv.EXT.SpecConstantCompositeReplicate", &SPECIALIZED),
];

fn read_as(state: &mut OpState, info: &'static OpInfo) {
    state.info = info;
    state.slots = smallvec![None; info.schema.attributes.len()];
}

/// `[value] : type`. The value may be a part at any depth.
fn parse_replicated(parser: &mut Parser, state: &mut OpState) -> Result<()> {
    let (start, written) = (parser.mark(), after::<Attribute>(parser, "[")?);
    parser.expect("]")?;
    let mut wholes = vec![after::<Type>(parser, ":")?];
    let mut constant = loop {
        let part = wholes.last().and_then(|&whole| {
            types::element(parser.ir, whole).or_else(|| types::part(parser.ir, whole, 0))
        });
        let part = part.ok_or_else(|| parser.error_at(start, "this is not a part of the type"))?;
        match super::values::typed(parser.ir, written, part)
            .filter(|&typed| type_of(parser.ir, typed) == Some(part))
        {
            Some(typed) => break typed,
            None => wholes.push(part),
        }
    };
    for &ty in wholes.iter().rev() {
        constant = parser.ir.intern(CompositeAttr {
            ty,
            parts: smallvec![constant],
            is_replicated: true,
        });
    }
    read_as(state, Constant::INFO);
    state.set(parser.ir, "value", constant);
    state.result_types.push(wholes[0]);
    parser.dictionary(state)
}

/// `@name (@part) : type`.
fn parse_specialized(parser: &mut Parser, state: &mut OpState) -> Result<()> {
    let (name, part) = (parser.symbol()?, after::<Attribute>(parser, "(")?);
    parser.expect(")")?;
    let ty = after::<Type>(parser, ":")?;
    read_as(state, Declare::INFO);
    state.set(parser.ir, "sym_name", name);
    state.set(
        parser.ir,
        "opcode",
        Opcode::SpecConstantCompositeReplicateEXT,
    );
    state.set(
        parser.ir,
        "arguments",
        Arguments(smallvec![Argument::Id(part)]),
    );
    state.set(parser.ir, "ty", ty);
    Ok(())
}
