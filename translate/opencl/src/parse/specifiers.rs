//! What a declaration starts with (C11 6.7.1 to 6.7.4), and attributes.

use shale_opencl::{ImageAccess, Scalar, Space};
use shale_translate_cfamily::parse::{self, Grammar};
use shale_translate_cfamily::{Outcome, Reported, Symbol, TokenKind};

use super::{Parser, Role};
use crate::syntax::{
    Attribute, Base, EnumerationSyntax, Enumerator, Qualifiers, RecordSyntax, Specifiers,
};
use crate::{predeclared, word};

/// The keywords so far that spell an integer type.
#[derive(Clone, Copy, Default, PartialEq)]
struct IntegerWords {
    size: Option<u32>,
    unsigned: Option<bool>,
}

impl IntegerWords {
    fn take(&mut self, symbol: Symbol) -> bool {
        match symbol {
            word::SIGNED | word::UNSIGNED => self.unsigned = Some(symbol == word::UNSIGNED),
            word::CHAR => self.size = Some(1),
            word::SHORT => self.size = Some(2),
            word::INT => self.size = self.size.or(Some(4)),
            word::LONG => self.size = Some(8),
            _ => return false,
        }
        true
    }

    fn scalar(self) -> Option<Scalar> {
        (self != Self::default())
            .then(|| Scalar::integer(self.size.unwrap_or(4), self.unsigned != Some(true)))
    }
}

impl<'a> Parser<'a, '_> {
    /// Passes a qualifier, if one stands here.
    pub(super) fn qualifier(&mut self, qualifiers: &mut Qualifiers) -> bool {
        match self.cursor.token().symbol {
            word::CONST | word::CONST_LONG | word::CONST_LONGER => qualifiers.is_const = true,
            word::VOLATILE | word::VOLATILE_LONG => qualifiers.is_volatile = true,
            word::RESTRICT | word::RESTRICT_LONG | word::RESTRICT_LONGER => {
                qualifiers.is_restrict = true
            }
            word::GLOBAL | word::GLOBAL_LONG => qualifiers.space = Some(Space::Global),
            word::LOCAL | word::LOCAL_LONG => qualifiers.space = Some(Space::Local),
            word::CONSTANT | word::CONSTANT_LONG => qualifiers.space = Some(Space::Constant),
            word::PRIVATE | word::PRIVATE_LONG => qualifiers.space = Some(Space::Private),
            other if self.is_generic(other) => {}
            _ => return false,
        }
        self.cursor.advance();
        true
    }

    pub(super) fn specifiers(&mut self) -> Outcome<Specifiers<'a>> {
        let (mut base, mut integer, mut attributes) = (None, IntegerWords::default(), Vec::new());
        let mut found = Specifiers {
            point: self.cursor.point(),
            base: Base::Integer(Scalar::Int),
            qualifiers: Qualifiers::default(),
            access: None,
            is_typedef: false,
            is_static: false,
            is_kernel: false,
            attributes: &[],
        };
        while self.cursor.at(TokenKind::Identifier) {
            if self.qualifier(&mut found.qualifiers) || self.attributes(&mut attributes)? {
                continue;
            }
            let (symbol, is_open) = (
                self.cursor.token().symbol,
                base.is_none() && integer.scalar().is_none(),
            );
            match symbol {
                word::TYPEDEF => found.is_typedef = true,
                word::STATIC => found.is_static = true,
                word::KERNEL | word::KERNEL_LONG => found.is_kernel = true,
                word::EXTERN | word::INLINE | word::INLINE_ALIAS | word::INLINE_LONG => {}
                word::READ_ONLY | word::READ_ONLY_LONG => {
                    found.access = Some(ImageAccess::ReadOnly)
                }
                word::WRITE_ONLY | word::WRITE_ONLY_LONG => {
                    found.access = Some(ImageAccess::WriteOnly)
                }
                word::READ_WRITE | word::READ_WRITE_LONG => {
                    found.access = Some(ImageAccess::ReadWrite)
                }
                word::STRUCT | word::UNION | word::ENUM | word::TYPEOF if is_open => {
                    base = Some(parse::nested(self, Self::compound_base)?);
                    continue;
                }
                _ if base.is_none() && integer.take(symbol) => {}
                _ if is_open && self.role(symbol) != Role::Value => {
                    base = Some(Base::Named(symbol))
                }
                _ => break,
            }
            self.cursor.advance();
        }
        found.base = base
            .or(integer.scalar().map(Base::Integer))
            .ok_or_else(|| self.missing_type())?;
        found.attributes = self.cursor.arena.alloc_slice_copy(&attributes);
        Ok(found)
    }

    fn missing_type(&mut self) -> Reported {
        let token = self.cursor.token();
        let name = token.spelling(&self.cursor.unit.symbols);
        let message = match predeclared::missing_feature(name) {
            Some(feature) => format!("Vulkan has no {feature}, so '{name}' cannot be used"),
            None if token.kind == TokenKind::Identifier => format!("unknown type name '{name}'"),
            None => return self.cursor.expected("a type"),
        };
        self.cursor.error(token.point, message)
    }

    /// Reads what starts with `struct`, `union`, `enum` or `__typeof__`.
    fn compound_base(&mut self) -> Outcome<Base<'a>> {
        let (keyword, arena, mut attributes) =
            (self.cursor.advance().symbol, self.cursor.arena, Vec::new());
        if keyword == word::TYPEOF {
            return Ok(Base::TypeOf(self.measured()?));
        }
        self.attributes(&mut attributes)?;
        let tag = (!self.cursor.at(TokenKind::LeftBrace))
            .then(|| self.member_name())
            .transpose()?;
        let packing = self.packing.at(self.cursor.position());
        let has_body = self.cursor.eat(TokenKind::LeftBrace);
        if keyword == word::ENUM {
            let enumerators = has_body.then(|| self.enumerators()).transpose()?;
            if has_body {
                self.attributes(&mut attributes)?;
            }
            return Ok(Base::Enumeration(arena.alloc(EnumerationSyntax {
                tag,
                enumerators,
                attributes: arena.alloc_slice_copy(&attributes),
            })));
        }
        let mut members = Vec::new();
        if has_body {
            while !self.cursor.eat(TokenKind::RightBrace) {
                members.push(self.scoped(|parser| parser.declaration(false))?);
            }
            self.attributes(&mut attributes)?;
        }
        Ok(Base::Record(arena.alloc(RecordSyntax {
            tag,
            is_union: keyword == word::UNION,
            packing,
            members: has_body.then(|| &*arena.alloc_slice_copy(&members)),
            attributes: arena.alloc_slice_copy(&attributes),
        })))
    }

    fn enumerators(&mut self) -> Outcome<&'a [Enumerator<'a>]> {
        let mut enumerators = Vec::new();
        while !self.cursor.at(TokenKind::RightBrace) {
            let name = self.cursor.expect_identifier()?;
            let value = self
                .cursor
                .eat(TokenKind::Equal)
                .then(|| parse::conditional(self))
                .transpose()?;
            self.roles.declare(name.symbol, Role::Value);
            enumerators.push(Enumerator {
                point: name.point,
                name: name.symbol,
                value,
            });
            if !self.cursor.eat(TokenKind::Comma) {
                break;
            }
        }
        self.cursor.expect(TokenKind::RightBrace)?;
        Ok(self.cursor.arena.alloc_slice_copy(&enumerators))
    }

    /// Adds the attributes that stand here to `attributes`, and says whether there were any.
    pub(super) fn attributes(&mut self, attributes: &mut Vec<Attribute<'a>>) -> Outcome<bool> {
        let start = self.cursor.position();
        while self.cursor.eat_word(word::ATTRIBUTE) || self.cursor.eat_word(word::ATTRIBUTE_SHORT) {
            self.cursor.expect(TokenKind::LeftParen)?;
            self.cursor.expect(TokenKind::LeftParen)?;
            while self.cursor.at(TokenKind::Identifier) {
                attributes.push(self.attribute()?);
                self.cursor.eat(TokenKind::Comma);
            }
            self.cursor.expect(TokenKind::RightParen)?;
            self.cursor.expect(TokenKind::RightParen)?;
        }
        Ok(self.cursor.position() > start)
    }

    fn attribute(&mut self) -> Outcome<Attribute<'a>> {
        let (start, arena) = (self.cursor.position(), self.cursor.arena);
        let token = self.cursor.advance();
        let name = &*arena.alloc_str(self.cursor.unit.symbols[token.symbol].trim_matches('_'));
        let mut arguments = &[][..];
        if self.cursor.at(TokenKind::LeftParen) {
            match name {
                "aligned" | "ext_vector_type" | "reqd_work_group_size" => {
                    arguments = parse::arguments(self)?
                }
                // To pass over one of these would change what the program means.
                "address_space" | "cleanup" | "matrix_type" | "mode" | "vector_size" => {
                    let message = format!("the attribute '{name}' is not supported");
                    return Err(self.cursor.error(token.point, message));
                }
                _ => self.cursor.skip_brackets(),
            }
        }
        let text: String = self
            .cursor
            .since(start)
            .iter()
            .map(|token| token.spelling(&self.cursor.unit.symbols))
            .collect();
        Ok(Attribute {
            point: token.point,
            name,
            arguments,
            text: arena.alloc_str(&text),
        })
    }
}
