//! Tokens to a syntax tree.
//!
//! The parser resolves no names. It only tracks which of them are types and templates, since that
//! decides whether `(a) - b` is a cast and whether `a < b` opens arguments.

mod annotations;
mod declarations;
mod effects;
mod names;
mod optional;
mod types;

use std::ops::Range;

use bumpalo::Bump;
use shale_translate_cfamily::parse::{Cursor, Grammar};
use shale_translate_cfamily::precedents::Optional;
use shale_translate_cfamily::{Outcome, Preprocessed, Token, TokenKind, Unit};

use crate::syntax::{
    Attribute, Declaration, Expression, Hlsl, OwnExpression, OwnStatement, Path, TypeName,
};
use crate::{Version, word};
use names::KnownNames;
use shale_translate_cfamily::syntax::ExpressionKind;

struct Parser<'a, 'u> {
    cursor: Cursor<'a, 'u>,
    version: Version,
    names: KnownNames,
    /// The position of each `#pragma pack_matrix`, and whether it asks for rows.
    packings: Vec<(usize, bool)>,
    /// The attributes of the statement being read, which a declaration takes as its own.
    statement_attributes: &'a [Attribute<'a>],
    /// The positions of the declarations to pass over, the next one last.
    unneeded: Vec<Range<usize>>,
    optional: Vec<Optional>,
    open_templates: usize,
}

/// The declarations of `input` but the `unneeded` ones, up to the first that has an error, and those of them that
/// seem optional. All errors go to `unit`.
pub fn parse<'a>(
    unit: &mut Unit,
    arena: &'a Bump,
    input: &'a Preprocessed,
    unneeded: &[Range<usize>],
    version: Version,
) -> (&'a [Declaration<'a>], Vec<Optional>) {
    let packings = input
        .pragmas
        .iter()
        .filter_map(|pragma| match pragma.tokens[..] {
            [name, _, order, _] if &unit.symbols[name.symbol] == "pack_matrix" => {
                Some((pragma.position, order.symbol == word::ROW_MAJOR))
            }
            _ => None,
        });
    let mut parser = Parser {
        packings: packings.collect(),
        cursor: Cursor::new(unit, arena, &input.tokens),
        version,
        names: KnownNames::default(),
        statement_attributes: &[],
        unneeded: unneeded.iter().rev().cloned().collect(),
        optional: Vec::new(),
        open_templates: 0,
    };
    (parser.declarations(TokenKind::End), parser.optional)
}

impl<'a> Parser<'a, '_> {
    fn keep<T>(&self, node: T) -> &'a T {
        self.cursor.arena.alloc(node)
    }

    fn keep_all<T: Copy>(&self, nodes: &[T]) -> &'a [T] {
        if nodes.is_empty() {
            &[]
        } else {
            self.cursor.arena.alloc_slice_copy(nodes)
        }
    }

    fn spelling(&self, token: Token) -> &str {
        token.spelling(&self.cursor.unit.symbols)
    }

    fn identifier(&mut self) -> Outcome<Token> {
        if word::is_reserved(self.cursor.token().symbol) {
            return Err(self.cursor.expected("a name"));
        }
        self.cursor.expect_identifier()
    }

    /// Reads one or more items between commas.
    fn list<T: Copy>(&mut self, mut item: impl FnMut(&mut Self) -> Outcome<T>) -> Outcome<&'a [T]> {
        let mut items = smallvec::SmallVec::<[T; 4]>::new();
        loop {
            items.push(item(self)?);
            if !self.cursor.eat(TokenKind::Comma) {
                return Ok(self.keep_all(&items));
            }
        }
    }

    /// Reports `feature`, which starts at the current token, if the language is older than it.
    fn require(&mut self, version: Version, feature: &str) {
        if self.version < version {
            let year = version as u32;
            self.cursor.error(
                self.cursor.point(),
                format!("{feature} need HLSL {year}; pass -HV {year}"),
            );
        }
    }
}

impl<'a, 'u> Grammar<'a, 'u> for Parser<'a, 'u> {
    type Language = Hlsl;

    #[inline]
    fn cursor(&mut self) -> &mut Cursor<'a, 'u> {
        &mut self.cursor
    }

    fn name(&mut self) -> Outcome<&'a Path<'a>> {
        let path = match self.cursor.token() {
            Token {
                symbol: word::THIS, ..
            } => Path::simple(word::THIS, self.cursor.advance().point),
            _ => self.path(false)?,
        };
        Ok(self.keep(path))
    }

    fn member_name(&mut self) -> Outcome<&'a Path<'a>> {
        let path = self.member_path()?;
        Ok(self.keep(path))
    }

    fn parenthesized_type(&mut self) -> Outcome<Option<&'a TypeName<'a>>> {
        if !self.at_cast() {
            return Ok(None);
        }
        self.cursor.advance();
        let target = self.abstract_type()?;
        self.cursor.expect(TokenKind::RightParen)?;
        Ok(Some(target))
    }

    fn own_statement(&mut self) -> Outcome<Option<OwnStatement<'a>>> {
        let attributes = std::mem::take(&mut self.statement_attributes);
        if self.cursor.eat_word(word::DISCARD) {
            self.cursor.expect(TokenKind::Semicolon)?;
            return Ok(Some(OwnStatement::Discard));
        }
        if !self.at_declaration() {
            return Ok(None);
        }
        let declaration = self.declaration_after(attributes)?;
        Ok(Some(OwnStatement::Declaration(self.keep(declaration))))
    }

    fn tested(&mut self) -> Outcome<Expression<'a>> {
        if !self.at_declaration() || self.cursor.peek(2).kind == TokenKind::LeftParen {
            return shale_translate_cfamily::parse::expression(self);
        }
        let declared = self.parameter()?;
        let kind = ExpressionKind::Own(OwnExpression::Variable(self.keep(declared)));
        Ok(self.keep(shale_translate_cfamily::syntax::Expression {
            point: declared.point(),
            kind,
        }))
    }

    fn own_expression(&mut self) -> Outcome<Option<OwnExpression<'a>>> {
        match self.cursor.token().symbol {
            word::UNSIGNED | word::TYPENAME => Ok(Some(OwnExpression::Type(self.type_name()?))),
            _ => Ok(None),
        }
    }

    fn statement_attributes(&mut self) -> Outcome<&'a [Attribute<'a>]> {
        let attributes = self.attributes()?;
        let before_keyword = shale_translate_cfamily::word::is_keyword(self.cursor.token().symbol);
        self.statement_attributes = if before_keyword { &[] } else { attributes };
        Ok(attributes)
    }

    fn scoped<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.names.scopes.enter();
        let result = body(self);
        self.names.scopes.leave(outer);
        result
    }
}
