//! Declarations and declarators (C11 6.7.6).

use shale_translate_cfamily::parse::{self, Grammar};
use shale_translate_cfamily::{Outcome, Token, TokenKind};

use super::{Parser, Role};
use crate::syntax::{Attribute, Declaration, Declarator, Derivation, Qualifiers, TypeName};
use crate::word;

impl<'a> Parser<'a, '_> {
    /// Reads a declaration through its semicolon, or at the top of a file a function with its body.
    pub(super) fn declaration(&mut self, is_outermost: bool) -> Outcome<&'a Declaration<'a>> {
        let (specifiers, mut declarators, mut body) = (self.specifiers()?, Vec::new(), None);
        while !(declarators.is_empty() && self.cursor.at(TokenKind::Semicolon)) {
            let mut declarator = self.declarator()?;
            let name = declarator
                .name
                .ok_or_else(|| self.cursor.expected("a name"))?;
            let role = match specifiers.is_typedef {
                true if self.is_vector(&TypeName {
                    specifiers,
                    declarator,
                }) =>
                {
                    Role::VectorType
                }
                true => Role::Type,
                false => Role::Value,
            };
            self.roles.declare(name, role);
            if let Some(Derivation::Function(parameters)) = declarator.derivations.last()
                && is_outermost
                && declarators.is_empty()
                && self.cursor.at(TokenKind::LeftBrace)
            {
                body = Some(self.scoped(|parser| {
                    for name in parameters
                        .iter()
                        .filter_map(|parameter| parameter.declarator.name)
                    {
                        parser.roles.declare(name, Role::Value);
                    }
                    parse::block(parser)
                })?);
            } else if self.cursor.eat(TokenKind::Equal) {
                declarator.initializer = Some(parse::initializer(self)?);
            }
            declarators.push(declarator);
            if body.is_some() || !self.cursor.eat(TokenKind::Comma) {
                break;
            }
        }
        if body.is_none() {
            self.cursor.expect(TokenKind::Semicolon)?;
        }
        let arena = self.cursor.arena;
        Ok(arena.alloc(Declaration {
            specifiers,
            declarators: arena.alloc_slice_copy(&declarators),
            body,
        }))
    }

    pub(super) fn type_name(&mut self) -> Outcome<TypeName<'a>> {
        Ok(TypeName {
            specifiers: self.specifiers()?,
            declarator: self.declarator()?,
        })
    }

    /// Reads a declarator, which may lack its name.
    fn declarator(&mut self) -> Outcome<Declarator<'a>> {
        let (point, arena, mut attributes) = (self.cursor.point(), self.cursor.arena, Vec::new());
        let (name, derivations) = self.derivations(&mut attributes)?;
        self.attributes(&mut attributes)?;
        Ok(Declarator {
            point: name.map_or(point, |name| name.point),
            name: name.map(|name| name.symbol),
            derivations: arena.alloc_slice_copy(&derivations),
            attributes: arena.alloc_slice_copy(&attributes),
            initializer: None,
        })
    }

    /// Stars apply first, then the brackets from the right, and last what stands in parentheses.
    fn derivations(
        &mut self,
        attributes: &mut Vec<Attribute<'a>>,
    ) -> Outcome<(Option<Token>, Vec<Derivation<'a>>)> {
        let mut derivations = Vec::new();
        while self.cursor.eat(TokenKind::Star) {
            let mut qualifiers = Qualifiers::default();
            while self.qualifier(&mut qualifiers)
                || self.attributes(attributes)?
                || self.cursor.eat_word(word::INLINE)
            {}
            derivations.push(Derivation::Pointer(qualifiers));
        }
        let (mut name, mut inner) = (None, Vec::new());
        let next = self.cursor.peek(1);
        if self.cursor.at(TokenKind::LeftParen)
            && next.kind != TokenKind::RightParen
            && !self.starts_type(next)
        {
            self.cursor.advance();
            (name, inner) = parse::nested(self, |parser| parser.derivations(attributes))?;
            self.cursor.expect(TokenKind::RightParen)?;
        } else if self.cursor.at(TokenKind::Identifier)
            && !word::is_specifier(self.cursor.token().symbol)
        {
            name = Some(self.cursor.expect_identifier()?);
        }
        let stars = derivations.len();
        loop {
            if self.cursor.eat(TokenKind::LeftBracket) {
                while self.qualifier(&mut Qualifiers::default())
                    || self.cursor.eat_word(word::STATIC)
                {}
                let length =
                    (!self.cursor.at(TokenKind::RightBracket)).then(|| parse::assignment(self));
                derivations.push(Derivation::Array(length.transpose()?));
                self.cursor.expect(TokenKind::RightBracket)?;
            } else if self.cursor.eat(TokenKind::LeftParen) {
                derivations.push(Derivation::Function(parse::nested(self, Self::parameters)?));
            } else {
                derivations[stars..].reverse();
                derivations.append(&mut inner);
                return Ok((name, derivations));
            }
        }
    }

    fn parameters(&mut self) -> Outcome<&'a [TypeName<'a>]> {
        let mut parameters = Vec::new();
        if self.cursor.peek(1).kind == TokenKind::RightParen
            && self.cursor.token().spelling(&self.cursor.unit.symbols) == "void"
        {
            self.cursor.advance();
        }
        while !self.cursor.eat(TokenKind::RightParen) {
            if !parameters.is_empty() {
                self.cursor.expect(TokenKind::Comma)?;
            }
            parameters.push(self.type_name()?);
        }
        Ok(self.cursor.arena.alloc_slice_copy(&parameters))
    }
}
