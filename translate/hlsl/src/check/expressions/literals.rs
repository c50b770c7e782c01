//! The type and the value of a number as it is written.

use crate::check::Checker;
use crate::tree::Checked;
use crate::{Version, fold};
use shale_hlsl::{Number, Numeric, Scalar};
use shale_translate_cfamily::{Outcome, Point, Symbol, literal};

impl<'a> Checker<'a, '_> {
    pub fn number(&mut self, spelling: Symbol, point: Point) -> Outcome<Checked<'a>> {
        let (scalar, value) = match self.literals.get(&spelling) {
            Some(&known) => known,
            None => {
                let (scalar, number) = self.read_number(spelling, point)?;
                let read = (scalar, std::slice::from_ref(self.arena.alloc(number)));
                self.literals.insert(spelling, read);
                read
            }
        };
        Ok(self.known(scalar.into(), point, value))
    }

    fn read_number(&mut self, spelling: Symbol, point: Point) -> Outcome<(Scalar, Number)> {
        let adapts = self.options.version < Version::Next;
        Ok(match literal::number(self.text(spelling)) {
            Ok(literal::Number::Integer {
                value,
                unsigned,
                longs,
                decimal,
            }) => {
                // From HLSL 202x on, `l` means 64 bits, and a decimal is never unsigned by itself.
                let is_long =
                    !adapts && (longs > 0 || decimal && !unsigned && value > i32::MAX as u64);
                let is_wide = is_long || longs > 1 || value > u32::MAX.into();
                let scalar = match (unsigned || value > i64::MAX.cast_unsigned(), is_wide) {
                    (false, _) if longs == 0 && adapts => Scalar::LiteralInt,
                    (false, false) if value <= i32::MAX as u64 => Scalar::Int,
                    (false, true) => Scalar::Int64,
                    (_, false) => Scalar::UInt,
                    (true, true) => Scalar::UInt64,
                };
                (scalar, Number::Integer(value.cast_signed()))
            }
            Ok(literal::Number::Float { value, suffix }) => {
                let scalar = match suffix {
                    "" if adapts => Scalar::LiteralFloat,
                    "" | "f" | "F" => Scalar::Float,
                    "h" | "H" if self.options.native_16_bit_types => Scalar::Float16,
                    "h" | "H" => Scalar::Float,
                    "l" | "L" => Scalar::Double,
                    "f16" | "F16" => Scalar::Float16,
                    "f32" | "F32" => Scalar::Float,
                    "f64" | "F64" => Scalar::Double,
                    _ => {
                        return self.fail(
                            point,
                            format!("invalid suffix '{suffix}' on a floating-point number"),
                        );
                    }
                };
                let scalar = self.available(Numeric::scalar(scalar), point)?.scalar;
                (
                    scalar,
                    fold::convert(Number::float(value), Scalar::Double, scalar),
                )
            }
            Err(message) => return self.fail(point, message),
        })
    }
}
