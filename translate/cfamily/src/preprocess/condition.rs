//! The expression of an `#if` (C11 6.10.1), parsed by the grammar that the languages use.

use bumpalo::Bump;
use shale_ir::nesting::descend;

use super::Preprocessor;
use crate::constant::Integer;
use crate::literal::{self, Number};
use crate::parse::{self, Cursor, Grammar};
use crate::syntax::{BinaryOperator, Expression, ExpressionKind, Language};
use crate::{Outcome, Token, TokenKind, Unit, word};

/// Expressions without types, in which a name is 0.
pub struct Condition;

impl Language for Condition {
    type Name<'a> = ();
    type Type<'a> = ();
    type Expression<'a> = ();
    type Statement<'a> = ();
    type Attributes<'a> = ();
}

impl<'a, 'u> Grammar<'a, 'u> for Cursor<'a, 'u> {
    type Language = Condition;

    fn cursor(&mut self) -> &mut Cursor<'a, 'u> {
        self
    }

    fn name(&mut self) -> Outcome<()> {
        self.expect_identifier().map(drop)
    }

    fn member_name(&mut self) -> Outcome<()> {
        self.name()
    }

    fn parenthesized_type(&mut self) -> Outcome<Option<()>> {
        Ok(None)
    }

    fn own_statement(&mut self) -> Outcome<Option<()>> {
        Ok(None)
    }
}

impl Preprocessor<'_> {
    /// Whether the expression `tokens` of `directive` holds.
    pub(super) fn condition(&mut self, directive: Token, tokens: &[Token]) -> Outcome<bool> {
        self.push_input(tokens);
        let mut expanded = Vec::with_capacity(tokens.len() + 1);
        loop {
            let token = self.next_expanded()?;
            let answer = match token.symbol {
                _ if token.kind == TokenKind::End => break,
                word::DEFINED => self.defined_operator(token)?,
                word::HAS_INCLUDE => self.has_include(token)?,
                _ => {
                    expanded.push(token);
                    continue;
                }
            };
            expanded.push(Token {
                symbol: if answer { word::TRUE } else { word::FALSE },
                ..token
            });
        }
        expanded.push(Token::end(tokens.last().unwrap_or(&directive).point));

        let arena = Bump::new();
        let mut cursor = Cursor::new(self.unit, &arena, &expanded);
        let expression = parse::expression(&mut cursor)?;
        if !cursor.at(TokenKind::End) {
            return Err(cursor.expected("an operator or the end of the line"));
        }
        Ok(evaluate(self.unit, expression, 0)?.is_true())
    }

    fn defined_operator(&mut self, operator: Token) -> Outcome<bool> {
        let first = self.next_unexpanded()?;
        let parenthesized = first.kind == TokenKind::LeftParen;
        let name = if parenthesized {
            self.next_unexpanded()?
        } else {
            first
        };
        if name.kind != TokenKind::Identifier
            || parenthesized && self.next_unexpanded()?.kind != TokenKind::RightParen
        {
            return Err(self
                .unit
                .error(operator.point, "'defined' takes the name of a macro"));
        }
        Ok(self.is_defined(name))
    }

    fn has_include(&mut self, operator: Token) -> Outcome<bool> {
        let mut tokens = Vec::new();
        loop {
            let token = self.next_unexpanded()?;
            match token.kind {
                TokenKind::End => {
                    return Err(self.unit.error(
                        operator.point,
                        "'__has_include' takes a file name in parentheses",
                    ));
                }
                TokenKind::LeftParen if tokens.is_empty() => {}
                TokenKind::RightParen => break,
                _ => tokens.push(token),
            }
        }
        let (name, quoted) = self.header_name(operator.point, &tokens)?;
        Ok(self
            .reader
            .find(self.unit, &name, quoted, operator.point)?
            .is_some())
    }
}

fn evaluate(
    unit: &mut Unit,
    expression: &Expression<'_, Condition>,
    depth: usize,
) -> Outcome<Integer> {
    let widened = |value: Integer| value.convert(64, value.is_signed() || value.width() < 64);
    let mut operand = |operand| descend(depth, || evaluate(unit, operand, depth + 1));
    let value = match expression.kind {
        ExpressionKind::Name(()) => Some(Integer::from(false)),
        ExpressionKind::Boolean(value) => Some(Integer::from(value)),
        ExpressionKind::Character(symbol) => Some(Integer::new(
            literal::character(&unit.symbols[symbol]).into(),
            64,
            true,
        )),
        ExpressionKind::Number(symbol) => match literal::number(&unit.symbols[symbol]) {
            Ok(Number::Integer {
                value, unsigned, ..
            }) => Some(Integer::new(
                value.into(),
                64,
                !unsigned && i64::try_from(value).is_ok(),
            )),
            _ => None,
        },
        ExpressionKind::Parenthesized(inner) => Some(operand(inner)?),
        ExpressionKind::Unary(operator, inner) => operand(inner)?.unary(operator),
        ExpressionKind::Conditional(condition, then, otherwise) => {
            let chosen = if operand(condition)?.is_true() {
                then
            } else {
                otherwise
            };
            Some(operand(chosen)?)
        }
        ExpressionKind::Binary(operator, left, right) => {
            let left = operand(left)?;
            match (operator, left.is_true()) {
                (BinaryOperator::LogicalAnd, false) | (BinaryOperator::LogicalOr, true) => {
                    Some(Integer::from(left.is_true()))
                }
                _ => {
                    let right = operand(right)?;
                    let signed = left.is_signed() && (right.is_signed() || operator.is_shift());
                    let result = left
                        .convert(64, signed)
                        .binary(operator, right.convert(64, signed));
                    Some(result.ok_or_else(|| {
                        unit.error(
                            expression.point,
                            "division by zero in a preprocessor condition",
                        )
                    })?)
                }
            }
        }
        _ => None,
    };
    value.map(widened).ok_or_else(|| {
        unit.error(
            expression.point,
            "a preprocessor condition takes only integers and their operators",
        )
    })
}
