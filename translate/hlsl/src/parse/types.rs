//! Types: their modifiers, and the definitions of structs and enumerations.

use shale_translate_cfamily::parse::{self, Grammar, nested};
use shale_translate_cfamily::{Outcome, Symbol, TokenKind};
use smallvec::SmallVec;

use super::Parser;
use super::names::Sort;
use crate::syntax::{
    BaseType, Declarator, Enumeration, Lengths, Modifiers, Path, Record, TypeName,
};
use crate::{Version, word};

impl<'a> Parser<'a, '_> {
    fn modifiers(&mut self, modifiers: &mut Modifiers) {
        while self.is_modifier(0) {
            modifiers.insert(self.cursor.advance().symbol);
        }
    }

    /// Reads a type as a declaration starts with it.
    pub(super) fn type_name(&mut self) -> Outcome<&'a TypeName<'a>> {
        let mut modifiers = Modifiers::default();
        self.modifiers(&mut modifiers);
        let point = self.cursor.point();
        let base = match self.cursor.token().symbol {
            word::STRUCT | word::CLASS | word::INTERFACE => nested(self, Self::record)?,
            word::ENUM => self.enumeration()?,
            word::DECLTYPE => {
                self.cursor.advance();
                self.cursor.expect(TokenKind::LeftParen)?;
                let measured = parse::expression(self)?;
                self.cursor.expect(TokenKind::RightParen)?;
                BaseType::Of(measured)
            }
            _ if modifiers.has(word::UNSIGNED) && !self.at_integer_type() => {
                BaseType::Named(self.keep(Path::simple(word::INT, point)))
            }
            _ if !matches!(
                self.cursor.token().kind,
                TokenKind::Identifier | TokenKind::ColonColon
            ) =>
            {
                return Err(self.cursor.expected("a type"));
            }
            _ => {
                self.cursor.eat_word(word::TYPENAME);
                let path = self.path(true)?;
                BaseType::Named(self.keep(path))
            }
        };
        self.modifiers(&mut modifiers);
        let passed = self
            .packings
            .partition_point(|&(position, _)| position < self.cursor.position());
        let packs_rows = self.packings[..passed].last().map(|&(_, rows)| rows);
        Ok(self.keep(TypeName {
            point,
            modifiers,
            base,
            lengths: &[],
            packs_rows,
        }))
    }

    /// Whether a type follows `unsigned`, which alone means `unsigned int`.
    fn at_integer_type(&mut self) -> bool {
        self.names
            .anywhere(self.cursor.token().symbol, &self.cursor.unit.symbols)
            .is_type
    }

    /// Reads a type that declares no name, and so has its array lengths with it.
    pub(super) fn abstract_type(&mut self) -> Outcome<&'a TypeName<'a>> {
        let element = self.type_name()?;
        let lengths = self.lengths()?;
        Ok(if lengths.is_empty() {
            element
        } else {
            self.keep(TypeName {
                lengths,
                ..*element
            })
        })
    }

    pub(super) fn lengths(&mut self) -> Outcome<Lengths<'a>> {
        let mut lengths = SmallVec::<[_; 4]>::new();
        while self.cursor.at(TokenKind::LeftBracket)
            && self.cursor.peek(1).kind != TokenKind::LeftBracket
        {
            self.cursor.advance();
            lengths.push(if self.cursor.at(TokenKind::RightBracket) {
                None
            } else {
                Some(parse::expression(self)?)
            });
            self.cursor.expect(TokenKind::RightBracket)?;
        }
        Ok(self.keep_all(&lengths))
    }

    /// Reads the name after `struct` or `enum`, which may be absent.
    fn tag(&mut self) -> Outcome<Path<'a>> {
        if !matches!(
            self.cursor.token().kind,
            TokenKind::Identifier | TokenKind::ColonColon
        ) {
            return Ok(Path::simple(
                Symbol::default(),
                self.cursor.previous_point(),
            ));
        }
        let name = self.path(true)?;
        self.names.in_template_head |= name.last.arguments.is_some();
        self.declare(name.last.name, Sort::TYPE);
        Ok(name)
    }

    fn record(&mut self) -> Outcome<BaseType<'a>> {
        let is_interface = self.cursor.advance().symbol == word::INTERFACE;
        let attributes = self.attributes()?;
        let name = self.tag()?;
        let base = |parser: &mut Self| {
            if parser.spelling(parser.cursor.token()) == "public" {
                parser.cursor.advance();
            }
            parser.path(true).map(|path| parser.keep(path))
        };
        let bases = if self.cursor.eat(TokenKind::Colon) {
            self.list(base)?
        } else {
            &[]
        };
        let defined = self.cursor.at(TokenKind::LeftBrace)
            || !bases.is_empty()
            || name.last.name == Symbol::default();
        let members = if defined {
            Some(self.scoped(Self::braced_declarations)?)
        } else {
            None
        };
        Ok(BaseType::Record(self.keep(Record {
            attributes,
            name,
            is_interface,
            bases,
            members,
        })))
    }

    fn enumeration(&mut self) -> Outcome<BaseType<'a>> {
        self.require(Version::Hlsl2017, "enumerations");
        self.cursor.advance();
        let scoped = self.cursor.eat_word(word::CLASS) || self.cursor.eat_word(word::STRUCT);
        let name = self.tag()?;
        let underlying = if self.cursor.eat(TokenKind::Colon) {
            Some(nested(self, Self::type_name)?)
        } else {
            None
        };
        let enumerators = if self.cursor.eat(TokenKind::LeftBrace) {
            Some(self.enumerators(scoped)?)
        } else {
            None
        };
        Ok(BaseType::Enumeration(self.keep(Enumeration {
            name,
            scoped,
            underlying,
            enumerators,
        })))
    }

    fn enumerators(&mut self, scoped: bool) -> Outcome<&'a [Declarator<'a>]> {
        let mut enumerators = Vec::new();
        while !self.cursor.at(TokenKind::RightBrace) {
            let name = self.identifier()?;
            let initializer = if self.cursor.eat(TokenKind::Equal) {
                Some(parse::assignment(self)?)
            } else {
                None
            };
            if !scoped {
                self.declare(name.symbol, Sort::VALUE);
            }
            enumerators.push(Declarator {
                name: Path::simple(name.symbol, name.point),
                lengths: &[],
                annotations: &[],
                initializer,
            });
            if !self.cursor.eat(TokenKind::Comma) {
                break;
            }
        }
        self.cursor.expect(TokenKind::RightBrace)?;
        Ok(self.keep_all(&enumerators))
    }
}
