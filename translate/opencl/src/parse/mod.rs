//! Tokens to a syntax tree. Statements and expressions are the shared grammar's; this answers its
//! questions, for which it tracks which names are types.

mod declarations;
mod packing;
mod specifiers;

use bumpalo::Bump;
use shale_flow::LoopHint;
use shale_translate_cfamily::parse::{self, Cursor, Grammar};
use shale_translate_cfamily::{
    Outcome, Pragma, Preprocessed, Scopes, Symbol, Token, TokenKind, Unit, literal, syntax,
};

use crate::syntax::{
    Base, Declaration, Designator, Expression, ExpressionKind, Measured, OpenCl, OwnExpression,
    OwnStatement, TypeName,
};
use crate::{Version, predeclared, word};
use packing::Packing;

/// What the grammar needs to know of a name.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Value,
    Type,
    VectorType,
}

struct Parser<'a, 'u> {
    cursor: Cursor<'a, 'u>,
    roles: Scopes<Role>,
    pragmas: &'a [Pragma],
    packing: Packing,
    version: Version,
}

/// The declarations of a program. Those with errors are reported and left out.
pub fn parse<'a>(
    unit: &mut Unit,
    arena: &'a Bump,
    source: &'a Preprocessed,
    version: Version,
) -> Vec<&'a Declaration<'a>> {
    let packing = Packing::new(unit, &source.pragmas);
    let cursor = Cursor::new(unit, arena, &source.tokens);
    let mut parser = Parser {
        cursor,
        roles: Scopes::default(),
        pragmas: &source.pragmas,
        packing,
        version,
    };
    let mut declarations = Vec::new();
    while !parser.cursor.at(TokenKind::End) {
        let start = parser.cursor.mark();
        if !parser.cursor.eat(TokenKind::Semicolon) {
            match parser.declaration(true) {
                Ok(declaration) => declarations.push(declaration),
                Err(_) => parser.cursor.recover(start),
            }
        }
    }
    declarations
}

impl<'a> Parser<'a, '_> {
    fn role(&self, name: Symbol) -> Role {
        self.roles.find(name).unwrap_or_else(|| {
            match predeclared::type_named(&self.cursor.unit.symbols[name]) {
                Some(crate::ty::Kind::Numeric(numeric)) if numeric.lanes > 1 => Role::VectorType,
                Some(_) => Role::Type,
                None => Role::Value,
            }
        })
    }

    fn is_generic(&self, symbol: Symbol) -> bool {
        symbol == word::GENERIC_LONG || symbol == word::GENERIC && self.version >= Version::V2_0
    }

    fn starts_type(&self, token: Token) -> bool {
        token.kind == TokenKind::Identifier
            && (word::is_specifier(token.symbol)
                || self.is_generic(token.symbol)
                || self.role(token.symbol) != Role::Value)
    }

    fn is_vector(&self, ty: &TypeName<'a>) -> bool {
        let mut attributes = ty
            .specifiers
            .attributes
            .iter()
            .chain(ty.declarator.attributes);
        ty.declarator.derivations.is_empty()
            && (matches!(ty.specifiers.base, Base::Named(name) if self.role(name) == Role::VectorType)
                || attributes.any(|attribute| attribute.name == "ext_vector_type"))
    }

    fn text(&mut self) -> OwnExpression<'a> {
        let mut bytes = Vec::new();
        while self.cursor.at(TokenKind::String) {
            let piece = self.cursor.advance().symbol;
            bytes.extend(literal::bytes(&self.cursor.unit.symbols[piece]));
        }
        OwnExpression::Text(self.cursor.arena.alloc_slice_copy(&bytes))
    }

    /// At a `(`: reads GNU C's `({ ... })`, if that stands here.
    fn block_expression(&mut self) -> Outcome<Option<OwnExpression<'a>>> {
        if self.cursor.peek(1).kind != TokenKind::LeftBrace {
            return Ok(None);
        }
        self.cursor.advance();
        let block = parse::block(self)?;
        self.cursor.expect(TokenKind::RightParen)?;
        Ok(Some(OwnExpression::Block(self.cursor.arena.alloc(block))))
    }

    /// Reads a type or an expression in parentheses.
    fn measured(&mut self) -> Outcome<Measured<'a>> {
        if self.cursor.at(TokenKind::LeftParen)
            && let Some(ty) = self.parenthesized_type()?
        {
            return Ok(Measured::Type(ty));
        }
        self.cursor.expect(TokenKind::LeftParen)?;
        let value = parse::expression(self)?;
        self.cursor.expect(TokenKind::RightParen)?;
        Ok(Measured::Value(value))
    }
}

impl<'a, 'u> Grammar<'a, 'u> for Parser<'a, 'u> {
    type Language = OpenCl;

    fn cursor(&mut self) -> &mut Cursor<'a, 'u> {
        &mut self.cursor
    }

    fn name(&mut self) -> Outcome<Symbol> {
        if word::is_specifier(self.cursor.token().symbol) {
            return Err(self.cursor.expected("an expression"));
        }
        self.member_name()
    }

    fn member_name(&mut self) -> Outcome<Symbol> {
        Ok(self.cursor.expect_identifier()?.symbol)
    }

    fn parenthesized_type(&mut self) -> Outcome<Option<&'a TypeName<'a>>> {
        if !self.starts_type(self.cursor.peek(1)) {
            return Ok(None);
        }
        self.cursor.advance();
        let ty = parse::nested(self, Self::type_name)?;
        self.cursor.expect(TokenKind::RightParen)?;
        Ok(Some(self.cursor.arena.alloc(ty)))
    }

    fn starts_literal(&mut self, ty: &'a TypeName<'a>) -> bool {
        self.is_vector(ty) && !self.starts_type(self.cursor.peek(1))
    }

    fn own_statement(&mut self) -> Outcome<Option<OwnStatement<'a>>> {
        let token = self.cursor.token();
        if token.symbol == word::GOTO {
            self.cursor.advance();
            let label = self.member_name()?;
            self.cursor.expect(TokenKind::Semicolon)?;
            return Ok(Some(OwnStatement::Goto(label)));
        } else if token.kind == TokenKind::Identifier
            && self.cursor.peek(1).kind == TokenKind::Colon
        {
            let label = self.member_name()?;
            self.cursor.advance();
            return Ok(Some(OwnStatement::Label(label)));
        }
        let is_two_names = token.kind == TokenKind::Identifier
            && self.cursor.peek(1).kind == TokenKind::Identifier
            && !shale_translate_cfamily::word::is_keyword(token.symbol);
        (is_two_names || self.starts_type(token))
            .then(|| self.declaration(false).map(OwnStatement::Declaration))
            .transpose()
    }

    fn own_expression(&mut self) -> Outcome<Option<OwnExpression<'a>>> {
        let make = match self.cursor.token().symbol {
            _ if self.cursor.at(TokenKind::String) => return Ok(Some(self.text())),
            _ if self.cursor.at(TokenKind::LeftParen) => return self.block_expression(),
            word::VEC_STEP => OwnExpression::VectorStep,
            word::ALIGNOF | word::ALIGNOF_LONG => OwnExpression::Alignment,
            _ => return Ok(None),
        };
        self.cursor.advance();
        Ok(Some(make(self.measured()?)))
    }

    fn list_element(&mut self) -> Outcome<Expression<'a>> {
        let (point, mut designators) = (self.cursor.point(), Vec::new());
        loop {
            if self.cursor.eat(TokenKind::Dot) {
                designators.push(Designator::Member(self.member_name()?));
            } else if self.cursor.eat(TokenKind::LeftBracket) {
                designators.push(Designator::Element(parse::conditional(self)?));
                self.cursor.expect(TokenKind::RightBracket)?;
            } else if designators.is_empty() {
                return parse::initializer(self);
            } else {
                self.cursor.expect(TokenKind::Equal)?;
                let arena = self.cursor.arena;
                let own = OwnExpression::Designated(
                    arena.alloc_slice_copy(&designators),
                    parse::initializer(self)?,
                );
                return Ok(arena.alloc(syntax::Expression {
                    point,
                    kind: ExpressionKind::Own(own),
                }));
            }
        }
    }

    /// `#pragma unroll` and `opencl_unroll_hint` ask to unroll a loop, or with a count of 1 not to.
    fn statement_attributes(&mut self) -> Outcome<Option<LoopHint>> {
        let start = self.cursor.mark();
        let pragma = self
            .pragmas
            .binary_search_by_key(&self.cursor.position(), |pragma| pragma.position);
        let mut attributes = Vec::new();
        self.attributes(&mut attributes)?;
        if let Some(hint) = attributes
            .iter()
            .find(|attribute| attribute.name == "opencl_unroll_hint")
        {
            return Ok(Some(if hint.text.ends_with("(1)") {
                LoopHint::Keep
            } else {
                LoopHint::Unroll
            }));
        } else if self.starts_type(self.cursor.token()) {
            self.cursor.rewind(start);
        }
        let is_one = |token: &Token| token.spelling(&self.cursor.unit.symbols) == "1";
        Ok(pragma
            .ok()
            .and_then(|index| match self.pragmas[index].tokens.split_first()? {
                (first, rest) if first.symbol == word::UNROLL && !rest.iter().any(is_one) => {
                    Some(LoopHint::Unroll)
                }
                (first, _) => {
                    matches!(first.symbol, word::UNROLL | word::NOUNROLL).then_some(LoopHint::Keep)
                }
            }))
    }

    fn scoped<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.roles.enter();
        let result = body(self);
        self.roles.leave(outer);
        result
    }
}
