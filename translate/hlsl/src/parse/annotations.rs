//! Attributes in brackets, and what follows a declared name after a `:`.

use shale_translate_cfamily::literal::{self, Number};
use shale_translate_cfamily::{Outcome, Token, TokenKind, parse};
use smallvec::SmallVec;

use super::Parser;
use crate::syntax::{Annotation, AnnotationKind, Attribute, Register, split_semantic};
use crate::{Version, word};

impl<'a> Parser<'a, '_> {
    pub(super) fn attributes(&mut self) -> Outcome<&'a [Attribute<'a>]> {
        let mut attributes = SmallVec::<[_; 4]>::new();
        while self.cursor.eat(TokenKind::LeftBracket) {
            let doubled = self.cursor.eat(TokenKind::LeftBracket);
            attributes.extend_from_slice(self.list(Self::attribute)?);
            for _ in 0..=u8::from(doubled) {
                self.cursor.expect(TokenKind::RightBracket)?;
            }
        }
        Ok(self.keep_all(&attributes))
    }

    fn attribute(&mut self) -> Outcome<Attribute<'a>> {
        let first = self.cursor.expect_identifier()?;
        let (namespace, name) = match self.cursor.eat(TokenKind::ColonColon) {
            true => (Some(first.symbol), self.cursor.expect_identifier()?.symbol),
            false => (None, first.symbol),
        };
        let arguments = if self.cursor.at(TokenKind::LeftParen) {
            parse::arguments(self)?
        } else {
            &[]
        };
        Ok(Attribute {
            point: first.point,
            namespace,
            name,
            arguments,
        })
    }

    pub(super) fn annotations(&mut self) -> Outcome<&'a [Annotation<'a>]> {
        let mut annotations = SmallVec::<[_; 2]>::new();
        while self.cursor.eat(TokenKind::Colon) {
            let token = self.cursor.token();
            let called = self.cursor.peek(1).kind == TokenKind::LeftParen;
            let kind = match token.symbol {
                word::REGISTER => self.register()?,
                word::PACKOFFSET => self.pack_offset()?,
                _ if called && matches!(self.spelling(token), "read" | "write") => {
                    self.payload_access()?
                }
                _ if token.kind == TokenKind::Identifier && !called => self.semantic()?,
                _ if token.kind == TokenKind::Identifier
                    && token.symbol != shale_translate_cfamily::word::SIZEOF =>
                {
                    return Err(self
                        .cursor
                        .expected("a semantic, 'register' or 'packoffset'"));
                }
                _ => {
                    self.require(Version::Hlsl2021, "bit-fields");
                    AnnotationKind::Bits(parse::conditional(self)?)
                }
            };
            annotations.push(Annotation {
                point: token.point,
                kind,
            });
        }
        Ok(self.keep_all(&annotations))
    }

    fn semantic(&mut self) -> Outcome<AnnotationKind<'a>> {
        let token = self.cursor.advance();
        let (name, index) = split_semantic(self.spelling(token));
        if index > 7 && name.eq_ignore_ascii_case("SV_Target") {
            return Err(self.cursor.error(
                token.point,
                "the index of an 'SV_Target' must be from 0 to 7",
            ));
        }
        Ok(AnnotationKind::Semantic(token.symbol))
    }

    /// Reads `read(caller, miss)` or `write(...)`, whose list may be empty.
    fn payload_access(&mut self) -> Outcome<AnnotationKind<'a>> {
        const STAGES: [&str; 4] = ["caller", "anyhit", "closesthit", "miss"];
        self.cursor.advance();
        self.cursor.expect(TokenKind::LeftParen)?;
        while !self.cursor.eat(TokenKind::RightParen) {
            let stage = self.spelling(self.cursor.token());
            if !STAGES.iter().any(|it| it.eq_ignore_ascii_case(stage)) {
                return Err(self
                    .cursor
                    .expected("'caller', 'anyhit', 'closesthit' or 'miss'"));
            }
            self.cursor.advance();
            self.cursor.eat(TokenKind::Comma);
        }
        Ok(AnnotationKind::PayloadAccess)
    }

    /// The number in a name such as `space3`, after `prefix` bytes. A letter alone means 0.
    fn numbered(&mut self, token: Token, prefix: usize) -> Outcome<u32> {
        let spelling = self.spelling(token);
        match spelling
            .get(prefix..)
            .and_then(|digits| digits.parse().ok())
        {
            Some(number) => Ok(number),
            None if spelling.len() == 1 => Ok(0),
            None => Err(self
                .cursor
                .error(token.point, format!("'{spelling}' should end in a number"))),
        }
    }

    /// Reads `register([profile,] [t3[offset]] [, space1])`.
    fn register(&mut self) -> Outcome<AnnotationKind<'a>> {
        self.cursor.advance();
        self.cursor.expect(TokenKind::LeftParen)?;
        let (mut profile, mut slot, mut space) = (None, None, None);
        loop {
            let token = self.cursor.expect_identifier()?;
            match self.spelling(token).as_bytes() {
                [b's', b'p', b'a', b'c', b'e', ..] if space.is_none() => {
                    space = Some(self.numbered(token, "space".len())?)
                }
                [_, b's'] | [_, b's', b'_', ..] if profile.is_none() && slot.is_none() => {
                    profile = Some(token.symbol)
                }
                &[letter, ..]
                    if slot.is_none() && b"bcistu".contains(&letter.to_ascii_lowercase()) =>
                {
                    let number = self
                        .numbered(token, 1)?
                        .saturating_add(self.register_offset()?);
                    slot = Some((letter.to_ascii_lowercase(), number));
                }
                _ => {
                    return Err(self.cursor.error(
                        token.point,
                        "expected a register such as 't0', or a space such as 'space1'",
                    ));
                }
            }
            if !self.cursor.eat(TokenKind::Comma) {
                self.cursor.expect(TokenKind::RightParen)?;
                return Ok(AnnotationKind::Register(Register {
                    profile,
                    slot,
                    space,
                }));
            }
        }
    }

    fn register_offset(&mut self) -> Outcome<u32> {
        if !self.cursor.eat(TokenKind::LeftBracket) {
            return Ok(0);
        }
        let Ok(Number::Integer { value, .. }) = literal::number(self.spelling(self.cursor.token()))
        else {
            return Err(self.cursor.expected("an integer"));
        };
        self.cursor.advance();
        self.cursor.expect(TokenKind::RightBracket)?;
        Ok(value.try_into().unwrap_or(u32::MAX))
    }

    /// Reads `packoffset(c3.y)`.
    fn pack_offset(&mut self) -> Outcome<AnnotationKind<'a>> {
        self.cursor.advance();
        self.cursor.expect(TokenKind::LeftParen)?;
        let row = self.cursor.expect_identifier()?;
        let row = self.numbered(row, 1)?;
        let mut component = 0;
        if self.cursor.eat(TokenKind::Dot) {
            let letter = self.spelling(self.cursor.token());
            let found = ["x", "y", "z", "w", "r", "g", "b", "a"]
                .iter()
                .position(|&name| name == letter);
            component =
                found.ok_or_else(|| self.cursor.expected("one of x, y, z and w"))? as u32 % 4;
            self.cursor.advance();
        }
        self.cursor.expect(TokenKind::RightParen)?;
        Ok(AnnotationKind::PackOffset(
            row.saturating_mul(16).saturating_add(component * 4),
        ))
    }
}
