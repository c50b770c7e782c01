//! The types and the ops.

use shale_ir::builtin::VectorType;
use shale_ir::*;

use crate::simplify;

pub static DIALECT: DialectInfo = DialectInfo {
    name: "color",
    doc: "Colours that know their space, so that mixing two spaces is a type error.",
    ops: || &[Pack::INFO, Unpack::INFO, Convert::INFO, Mix::INFO],
    elements: &[RgbType::INFO],
    interfaces: &[&simplify::CANONICALIZATION],
    ..DialectInfo::EMPTY
};

/// What the channels of a colour measure.
#[derive(Parameter, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Space {
    /// Light.
    Linear,
    /// Light to the power of 1 / 2.2, as a display takes it.
    Gamma,
}

/// Red, green and blue in one space.
#[derive(Type, Clone, PartialEq, Eq, Hash)]
#[ty(name = "color.rgb", format = "`<` $space `>`")]
pub struct RgbType {
    pub space: Space,
}

pub const CHANNELS: VectorType = VectorType {
    length: 3,
    element: Type::F32,
};

constraint! {
    pub Channels = "vector<3xf32>", |ir, ty| ty.get(ir) == Some(&CHANNELS)
}

/// Takes three numbers as a colour.
#[derive(Op)]
#[op(name = "color.pack", traits(Pure))]
pub struct Pack {
    pub channels: Operand<Channels>,
    pub color: OpResult<RgbType>,
}

/// The three numbers of a colour.
#[derive(Op)]
#[op(name = "color.unpack", traits(Pure), format = "$color attr-dict")]
#[op(infer = |ir, _| ir.intern(CHANNELS))]
pub struct Unpack {
    pub color: Operand<RgbType>,
    pub channels: OpResult<Channels>,
}

/// The same colour in another space.
#[derive(Op)]
#[op(
    name = "color.convert",
    traits(Pure),
    interfaces(simplify::FOLD_CONVERT)
)]
#[op(format = "$color attr-dict `to` type($converted)")]
pub struct Convert {
    pub color: Operand<RgbType>,
    pub converted: OpResult<RgbType>,
}

/// Goes `amount` of the way from one colour to another.
#[derive(Op)]
#[op(name = "color.mix", traits(Pure), verify = verify_mix)]
#[op(format = "$from `,` $to `by` $amount attr-dict", infer = |ir, operands| ir.type_of(operands[0]))]
pub struct Mix {
    pub from: Operand<RgbType>,
    pub to: Operand<RgbType>,
    pub amount: Operand<Channels>,
    pub mixed: OpResult<RgbType>,
}

fn verify_mix(ir: &Ir, mix: View<Mix>) -> Result<()> {
    let colors = [mix.from, mix.to, mix.mixed];
    match colors
        .iter()
        .all(|&color| space(ir, color) == Some(Space::Linear))
    {
        true => Ok(()),
        false => Err(ir.op_error(mix, "mixes only linear colours; convert them first")),
    }
}

/// The space of `value`, if it is a colour.
pub fn space(ir: &Ir, value: Value) -> Option<Space> {
    Some(ir.type_of(value).get::<RgbType>(ir)?.space)
}
