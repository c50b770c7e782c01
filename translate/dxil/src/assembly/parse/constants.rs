//! Parses constants, and the words that start an operator.

use shale_dxil::*;
use shale_ir::{Attribute, Result, Type};

use super::Parser;
use crate::assembly::lexer::Kind;

/// The bits of the float literal `word` in a type of `width` bits. A literal in hexadecimal is a
/// double whatever its type, unless it starts with `0xH`.
fn float_bits(word: &str, width: u32) -> Option<u64> {
    if let Some(digits) = word.strip_prefix("0xH") {
        return u16::from_str_radix(digits, 16)
            .ok()
            .filter(|_| width == 16)
            .map(u64::from);
    }
    let value = match word.strip_prefix("0x") {
        Some(digits) => f64::from_bits(u64::from_str_radix(digits, 16).ok()?),
        None => word.parse().ok().filter(|_| word.contains('.'))?,
    };
    // A cast need not keep the payload of a NaN.
    let bits = value.to_bits();
    let narrow_nan = bits >> 63 << 31 | 0x7F80_0000 | bits >> 29 & 0x7F_FFFF;
    Some(if width == 32 && value.is_nan() {
        narrow_nan
    } else {
        shale_ir::builtin::FloatType::ieee(width)?.encode(value)
    })
}

impl Parser<'_> {
    /// Reads the flags that `operator` may have.
    fn flags(&mut self, operator: Operator) -> Operator {
        let mut flags = operator.flags();
        while let Some(bit) = self
            .lexer
            .eat_word(|word| operator.flag_names().position(|name| name == word))
        {
            flags |= 1 << bit;
        }
        operator.with_flags(flags)
    }

    /// The operator that `word` starts, with the flags and the predicate that come next.
    pub(super) fn operator(&mut self, word: &str) -> Result<Option<Operator>> {
        let operator = match word {
            "icmp" => Operator::IntegerCompare(
                self.lexer
                    .expect_word("a predicate", IntegerPredicate::from_keyword)?,
            ),
            "fcmp" => {
                let flags = self
                    .flags(Operator::FloatCompare(FloatPredicate::False, 0))
                    .flags();
                Operator::FloatCompare(
                    self.lexer
                        .expect_word("a predicate", FloatPredicate::from_keyword)?,
                    flags,
                )
            }
            "getelementptr" => Operator::GetElementPtr { inbounds: false },
            "select" => Operator::Select,
            "extractelement" => Operator::ExtractElement,
            "insertelement" => Operator::InsertElement,
            "shufflevector" => Operator::ShuffleVector,
            _ if let Some(kind) = BinaryKind::from_keyword(word) => Operator::Binary(kind, 0),
            _ => return Ok(CastKind::from_keyword(word).map(Operator::Cast)),
        };
        Ok(Some(self.flags(operator)))
    }

    pub(super) fn typed_constant(&mut self) -> Result<Attribute> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    fn aggregate(&mut self, ty: Type, members: Vec<Attribute>) -> Result<Attribute> {
        let aggregate = constants::aggregate(self.module.ir, ty, members);
        self.module.admit(aggregate.into()).map(|()| aggregate)
    }

    fn members(&mut self, ty: Type, close: &str) -> Result<Attribute> {
        let members = self.nested(|parser| parser.list(close, Self::typed_constant))?;
        self.aggregate(ty, members)
    }

    fn expression(&mut self, operator: Operator, ty: Type) -> Result<Attribute> {
        self.lexer.expect("(")?;
        if let Operator::GetElementPtr { .. } = operator {
            self.ty()?;
            self.lexer.expect(",")?;
        }
        let operands = self.list(")", |parser| {
            let operand = parser.typed_constant()?;
            if let Operator::Cast(_) = operator {
                parser.lexer.expect("to")?;
                parser.ty()?;
            }
            Ok(operand)
        })?;
        self.module.intern(ExpressionAttr {
            operator,
            operands,
            ty,
        })
    }

    fn number(&mut self, word: &str, ty: Type) -> Option<Attribute> {
        let bits = match (Shape::of(self.module.ir, ty), word) {
            (Shape::Integer(1), "true" | "false") => (word == "true").into(),
            (Shape::Integer(..=64), _) => word.parse::<i128>().ok()? as u64,
            (Shape::Float(width), _) => float_bits(word, width)?,
            _ => return None,
        };
        Some(self.module.ir.number(ty, bits))
    }

    /// Reads a constant of the type `ty`.
    pub(super) fn constant(&mut self, ty: Type) -> Result<Attribute> {
        let token = self.lexer.advance();
        match (token.kind, token.text) {
            (Kind::Word, "undef") => Ok(self.module.ir.intern(UndefAttr(ty))),
            (Kind::Word, "null" | "zeroinitializer") => Ok(constants::zero(self.module.ir, ty)),
            (Kind::Word, word) if let Some(number) = self.number(word, ty) => Ok(number),
            (Kind::Global, _) => {
                let name = self.name(token);
                Ok(constants::address(self.module.ir, name, ty))
            }
            (Kind::Punctuation, "[") => self.members(ty, "]"),
            (Kind::Punctuation, "{") => self.members(ty, "}"),
            (Kind::Punctuation, "<")
                if matches!(Shape::of(self.module.ir, ty), Shape::Struct(_)) =>
            {
                self.lexer.expect("{")?;
                let packed = self.members(ty, "}")?;
                self.lexer.expect(">").map(|()| packed)
            }
            (Kind::Punctuation, "<") => self.members(ty, ">"),
            (Kind::Word, "c") => {
                let bytes = self.lexer.expect_kind(Kind::String, "a string")?.bytes();
                let byte = self
                    .module
                    .ir
                    .intern(shale_ir::builtin::IntegerType::signless(8));
                let members = bytes
                    .iter()
                    .map(|&bits| self.module.ir.integer(byte, bits.into()))
                    .collect();
                self.aggregate(ty, members)
            }
            (Kind::Word, word) if let Some(operator) = self.operator(word)? => {
                self.nested(|parser| parser.expression(operator, ty))
            }
            _ => Err(self.lexer.error(
                token,
                format!(
                    "expected a value of the type {}",
                    ty.display(self.module.ir)
                ),
            )),
        }
    }
}
