//! What is left of the effects framework, and the subobjects of ray tracing. None reaches a shader.

use super::Parser;
use crate::{builtin, word};
use shale_translate_cfamily::{Outcome, TokenKind};

impl Parser<'_, '_> {
    /// Passes a technique, a state object or a subobject, none of which reaches the shader.
    pub(super) fn skip_effect(&mut self) -> bool {
        let first = usize::from(matches!(
            self.cursor.token().symbol,
            word::STATIC | word::SHARED | word::UNIFORM
        ));
        let name = self.cursor.peek(first);
        if !builtin::is_effect_word(self.spelling(name))
            || self
                .names
                .anywhere(name.symbol, &self.cursor.unit.symbols)
                .is_type
        {
            return false;
        }
        let is_technique = self.spelling(name)[1..].starts_with("echnique");
        let mut in_annotations = false;
        loop {
            match self.cursor.token().kind {
                TokenKind::LeftBrace | TokenKind::LeftParen => {
                    self.cursor.skip_brackets();
                    if is_technique && !in_annotations {
                        return true;
                    }
                    continue;
                }
                TokenKind::Less => in_annotations = true,
                TokenKind::Greater => in_annotations = false,
                TokenKind::Semicolon if !in_annotations => {
                    return self.cursor.eat(TokenKind::Semicolon);
                }
                TokenKind::End => return true,
                _ => {}
            }
            self.cursor.advance();
        }
    }

    /// Passes an effect's `<string name = "x";>` after a declared name.
    pub(super) fn skip_effect_annotations(&mut self) -> Outcome<()> {
        if self.cursor.eat(TokenKind::Less) {
            // A `>` within one of its declarations is an operator.
            while !self.cursor.eat_closing_angle() {
                while !self.cursor.eat(TokenKind::Semicolon) {
                    if self.cursor.advance().kind == TokenKind::End {
                        return Err(self.cursor.expected("'>'"));
                    }
                }
            }
        }
        Ok(())
    }
}
