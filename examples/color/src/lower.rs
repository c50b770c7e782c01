//! Lowers colours to SPIR-V's vectors.

use shale::spirv::{Opcode, build};
use shale_ir::conversion::{Conversion, Converter, Legality, convert};
use shale_ir::pass::{PassInfo, PassOption};
use shale_ir::*;

use crate::dialect::{CHANNELS, Convert, DIALECT, Mix, Pack, RgbType, Space, Unpack};

pub static PASS: PassInfo = PassInfo {
    name: "convert-color-to-spirv",
    doc: "Turns colours into vectors, and their ops into SPIR-V's.",
    options: &[PassOption {
        name: "gamma",
        doc: "The display's exponent",
        default: "2.2",
    }],
    run: |context, root| {
        let gamma = context.option("gamma")?;
        convert(
            &mut Lowering {
                converter: Converter::new(context.ir),
                gamma,
            },
            root,
        )
    },
};

struct Lowering<'ir> {
    converter: Converter<'ir>,
    gamma: f32,
}

impl<'ir> Conversion<'ir> for Lowering<'ir> {
    fn converter(&mut self) -> &mut Converter<'ir> {
        &mut self.converter
    }

    fn legality(&self, op: Op) -> Legality {
        match self.converter.info(op).dialect.name == DIALECT.name {
            true => Legality::Illegal,
            false => Legality::Retyped,
        }
    }

    fn convert_type(&mut self, ty: Type) -> Result<Type> {
        let is_color = ty.is::<RgbType>(&self.converter);
        Ok(if is_color {
            self.converter.intern(CHANNELS)
        } else {
            ty
        })
    }

    fn rewrite(&mut self, op: Op) -> Result<()> {
        let converter = &mut self.converter;
        let vector = converter.intern(CHANNELS);
        if let Some(pack) = converter.get::<Pack>(op) {
            converter.replace(pack.color, converter.value(pack.channels));
        } else if let Some(unpack) = converter.get::<Unpack>(op) {
            converter.replace(unpack.channels, converter.value(unpack.color));
        } else if let Some(mix) = converter.get::<Mix>(op) {
            let operands = converter.values(&[mix.from, mix.to, mix.amount]);
            let mixed = build::value(converter, Opcode::GlFMix, vector, &operands);
            converter.replace(mix.mixed, mixed);
        } else if let Some(convert) = converter.get::<Convert>(op) {
            let gamma_of = |color| match converter.source_type(color).get(converter) {
                Some(RgbType {
                    space: Space::Gamma,
                }) => self.gamma,
                _ => 1.0,
            };
            let exponent = gamma_of(convert.color) / gamma_of(convert.converted);
            let exponent = build::splat(converter, vector, exponent.to_bits().into());
            let operands = [converter.value(convert.color), exponent];
            let converted = build::value(converter, Opcode::GlPow, vector, &operands);
            converter.replace(convert.converted, converted);
        }
        Ok(())
    }
}
