//! The values of constants.

use shale_ir::text::{Parser, Printer};
use shale_ir::{Attribute, Parameter, Result};

/// One component of a constant. Its class is that of the component's type, whose width it has been
/// wrapped or rounded to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Number {
    Bool(bool),
    /// Sign-extended if the type is signed. A `uint64_t` keeps its bits.
    Integer(i64),
    /// The bits of an `f64`.
    Float(u64),
}

/// A float has a point or an exponent, or else is `inf`, `-inf` or `nan(bits)`.
impl Parameter for Number {
    fn print(&self, printer: &mut Printer) {
        match *self {
            Self::Bool(value) => value.print(printer),
            Self::Integer(value) => value.print(printer),
            Self::Float(bits) if self.to_f64().is_nan() => {
                printer.formatted(format_args!("nan({bits})"))
            }
            Self::Float(_) => {
                let text = format!("{:?}", self.to_f64());
                printer.text(&if text.contains('.') {
                    text
                } else {
                    text.replace('e', ".0e")
                });
            }
        }
    }

    fn parse(parser: &mut Parser) -> Result<Self> {
        let words = [
            ("true", Self::Bool(true)),
            ("false", Self::Bool(false)),
            ("inf", Self::float(f64::INFINITY)),
            ("-inf", Self::float(f64::NEG_INFINITY)),
        ];
        if let Some((_, number)) = words.into_iter().find(|(word, _)| parser.eat(word)) {
            return Ok(number);
        }
        if parser.eat("nan") {
            parser.expect("(")?;
            let bits = parser.integer()?;
            return parser.expect(")").map(|()| Self::Float(bits));
        }
        let read = |text: &str| {
            text.parse()
                .map(Self::Integer)
                .or_else(|_| text.parse().map(Self::float))
                .ok()
        };
        parser
            .number()
            .and_then(read)
            .ok_or_else(|| parser.expected("a number"))
    }
}

impl Number {
    /// A floating-point number.
    pub fn float(value: f64) -> Self {
        Self::Float(value.to_bits())
    }

    /// Its value as a float.
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Float(bits) => f64::from_bits(bits),
            _ => self.to_i64() as f64,
        }
    }

    /// Its value as an integer, rounded towards zero.
    pub fn to_i64(self) -> i64 {
        match self {
            Self::Bool(value) => i64::from(value),
            Self::Integer(value) => value,
            Self::Float(bits) => f64::from_bits(bits) as i64,
        }
    }
}

/// The components of a constant in the order of an initializer list, matrices row by row. A single
/// number fills every component, each converting it to its own type.
#[derive(Attribute, Clone, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "hlsl.numbers", format = "`<` $numbers `>`")]
pub struct Numbers {
    /// One number, or one for each component.
    pub numbers: Vec<Number>,
}
