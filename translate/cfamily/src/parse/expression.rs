//! Expressions (C11 6.5), by precedence climbing.

use smallvec::SmallVec;

use super::{CHAIN_LIMIT, Grammar, POSTFIX_LIMIT, nested};
use crate::syntax::{BinaryOperator, Expression, ExpressionKind, Operand, UnaryOperator};
use crate::{Outcome, Point, TokenKind, literal, word};

type Parsed<'a, 'u, G> = Outcome<Operand<'a, <G as Grammar<'a, 'u>>::Language>>;

#[inline]
fn node<'a, 'u, G: Grammar<'a, 'u>>(
    parser: &mut G,
    point: Point,
    kind: ExpressionKind<'a, G::Language>,
) -> Operand<'a, G::Language> {
    parser.cursor().arena.alloc(Expression { point, kind })
}

fn chain_too_long<'a, 'u, G: Grammar<'a, 'u>>(parser: &mut G, limit: usize) -> Parsed<'a, 'u, G> {
    Err(parser.cursor().give_up(format!(
        "this chain is longer than the limit of {limit} operators"
    )))
}

/// Reads an expression, commas included.
pub fn expression<'a, 'u, G: Grammar<'a, 'u>>(parser: &mut G) -> Parsed<'a, 'u, G> {
    let mut left = assignment(parser)?;
    for _ in 0..CHAIN_LIMIT {
        if !parser.cursor().at(TokenKind::Comma) {
            return Ok(left);
        }
        let point = parser.cursor().advance().point;
        let right = assignment(parser)?;
        left = node(parser, point, ExpressionKind::Comma(left, right));
    }
    chain_too_long(parser, CHAIN_LIMIT)
}

/// Reads an expression up to a comma.
pub fn assignment<'a, 'u, G: Grammar<'a, 'u>>(parser: &mut G) -> Parsed<'a, 'u, G> {
    nested(parser, |parser| {
        let target = conditional(parser)?;
        let token = parser.cursor().token();
        let operator = BinaryOperator::from_assignment(token.kind);
        if operator.is_none() && token.kind != TokenKind::Equal {
            return Ok(target);
        }
        parser.cursor().advance();
        let value = assignment(parser)?;
        Ok(node(
            parser,
            token.point,
            ExpressionKind::Assign(operator, target, value),
        ))
    })
}

/// Reads an expression up to a comma or an assignment.
pub fn conditional<'a, 'u, G: Grammar<'a, 'u>>(parser: &mut G) -> Parsed<'a, 'u, G> {
    let condition = binary(parser, 1, false)?;
    choice(parser, condition, assignment)
}

/// Reads an expression up to a comma or a `>`.
pub fn template_argument<'a, 'u, G: Grammar<'a, 'u>>(parser: &mut G) -> Parsed<'a, 'u, G> {
    nested(parser, |parser| {
        let condition = binary(parser, 1, true)?;
        choice(parser, condition, template_argument)
    })
}

/// Reads the `? x : y` after `condition`, if there is one.
#[inline]
fn choice<'a, 'u, G: Grammar<'a, 'u>>(
    parser: &mut G,
    condition: Operand<'a, G::Language>,
    last: fn(&mut G) -> Parsed<'a, 'u, G>,
) -> Parsed<'a, 'u, G> {
    if !parser.cursor().at(TokenKind::Question) {
        return Ok(condition);
    }
    let point = parser.cursor().advance().point;
    let then = expression(parser)?;
    parser.cursor().expect(TokenKind::Colon)?;
    let otherwise = last(parser)?;
    Ok(node(
        parser,
        point,
        ExpressionKind::Conditional(condition, then, otherwise),
    ))
}

/// Reads an expression up to a comma, or a list in braces.
pub fn initializer<'a, 'u, G: Grammar<'a, 'u>>(parser: &mut G) -> Parsed<'a, 'u, G> {
    if !parser.cursor().at(TokenKind::LeftBrace) {
        return assignment(parser);
    }
    let point = parser.cursor().advance().point;
    let mut elements = Vec::new();
    while !parser.cursor().at(TokenKind::RightBrace) {
        elements.push(nested(parser, G::list_element)?);
        if !parser.cursor().eat(TokenKind::Comma) {
            break;
        }
    }
    parser.cursor().expect(TokenKind::RightBrace)?;
    let elements = parser.cursor().arena.alloc_slice_copy(&elements);
    Ok(node(parser, point, ExpressionKind::List(elements)))
}

/// Reads expressions between commas, in parentheses.
pub fn arguments<'a, 'u, G: Grammar<'a, 'u>>(
    parser: &mut G,
) -> Outcome<&'a [Operand<'a, G::Language>]> {
    parser.cursor().expect(TokenKind::LeftParen)?;
    let mut arguments = SmallVec::<[_; 8]>::new();
    if !parser.cursor().at(TokenKind::RightParen) {
        arguments.push(assignment(parser)?);
        while parser.cursor().eat(TokenKind::Comma) {
            arguments.push(assignment(parser)?);
        }
    }
    parser.cursor().expect(TokenKind::RightParen)?;
    Ok(parser.cursor().arena.alloc_slice_copy(&arguments))
}

/// Reads operands joined by operators that bind at least as tightly as `lowest`.
fn binary<'a, 'u, G: Grammar<'a, 'u>>(
    parser: &mut G,
    lowest: u8,
    in_angles: bool,
) -> Parsed<'a, 'u, G> {
    let mut left = unary(parser)?;
    for _ in 0..CHAIN_LIMIT {
        let token = parser.cursor().token();
        let closes = in_angles && matches!(token.kind, TokenKind::Greater | TokenKind::ShiftRight);
        match BinaryOperator::from_token(token.kind) {
            Some((operator, precedence)) if precedence >= lowest && !closes => {
                parser.cursor().advance();
                let right = binary(parser, precedence + 1, in_angles)?;
                left = node(
                    parser,
                    token.point,
                    ExpressionKind::Binary(operator, left, right),
                );
            }
            _ => return Ok(left),
        }
    }
    chain_too_long(parser, CHAIN_LIMIT)
}

fn step_operator(token: TokenKind) -> BinaryOperator {
    if token == TokenKind::PlusPlus {
        BinaryOperator::Add
    } else {
        BinaryOperator::Subtract
    }
}

fn unary<'a, 'u, G: Grammar<'a, 'u>>(parser: &mut G) -> Parsed<'a, 'u, G> {
    let token = parser.cursor().token();
    let operand = |parser: &mut G| {
        parser.cursor().advance();
        nested(parser, unary)
    };
    let kind = match token.kind {
        TokenKind::Plus => ExpressionKind::Unary(UnaryOperator::Plus, operand(parser)?),
        TokenKind::Minus => ExpressionKind::Unary(UnaryOperator::Negate, operand(parser)?),
        TokenKind::Tilde => ExpressionKind::Unary(UnaryOperator::Complement, operand(parser)?),
        TokenKind::Bang => ExpressionKind::Unary(UnaryOperator::Not, operand(parser)?),
        TokenKind::Star => ExpressionKind::Unary(UnaryOperator::Dereference, operand(parser)?),
        TokenKind::Ampersand => ExpressionKind::Unary(UnaryOperator::AddressOf, operand(parser)?),
        TokenKind::PlusPlus | TokenKind::MinusMinus => ExpressionKind::Step {
            target: operand(parser)?,
            operator: step_operator(token.kind),
            postfix: false,
        },
        TokenKind::LeftParen if let Some(target) = parser.parenthesized_type()? => {
            if parser.cursor().at(TokenKind::LeftBrace) {
                let list = initializer(parser)?;
                let literal = node(parser, token.point, ExpressionKind::Cast(target, list));
                return postfix(parser, literal);
            }
            if parser.cursor().at(TokenKind::LeftParen) && parser.starts_literal(target) {
                let list = ExpressionKind::List(arguments(parser)?);
                let list = node(parser, token.point, list);
                let literal = node(parser, token.point, ExpressionKind::Cast(target, list));
                return postfix(parser, literal);
            }
            ExpressionKind::Cast(target, nested(parser, unary)?)
        }
        TokenKind::Identifier if token.symbol == word::SIZEOF => size_of(parser)?,
        _ => {
            let kind = primary(parser)?;
            let operand = node(parser, token.point, kind);
            return postfix(parser, operand);
        }
    };
    Ok(node(parser, token.point, kind))
}

fn size_of<'a, 'u, G: Grammar<'a, 'u>>(parser: &mut G) -> Outcome<ExpressionKind<'a, G::Language>> {
    parser.cursor().advance();
    if parser.cursor().at(TokenKind::LeftParen)
        && let Some(measured) = parser.parenthesized_type()?
    {
        return Ok(ExpressionKind::SizeOfType(measured));
    }
    Ok(ExpressionKind::SizeOf(nested(parser, unary)?))
}

fn postfix<'a, 'u, G: Grammar<'a, 'u>>(
    parser: &mut G,
    mut operand: Operand<'a, G::Language>,
) -> Parsed<'a, 'u, G> {
    for _ in 0..POSTFIX_LIMIT {
        let token = parser.cursor().token();
        let (point, kind) = match token.kind {
            TokenKind::LeftParen => (
                operand.point,
                ExpressionKind::Call(operand, arguments(parser)?),
            ),
            TokenKind::LeftBracket => {
                parser.cursor().advance();
                let index = expression(parser)?;
                parser.cursor().expect(TokenKind::RightBracket)?;
                (token.point, ExpressionKind::Index(operand, index))
            }
            TokenKind::Dot | TokenKind::Arrow => {
                parser.cursor().advance();
                if token.kind == TokenKind::Arrow {
                    operand = node(
                        parser,
                        token.point,
                        ExpressionKind::Unary(UnaryOperator::Dereference, operand),
                    );
                }
                (
                    parser.cursor().point(),
                    ExpressionKind::Member(operand, parser.member_name()?),
                )
            }
            TokenKind::PlusPlus | TokenKind::MinusMinus => {
                parser.cursor().advance();
                (
                    token.point,
                    ExpressionKind::Step {
                        target: operand,
                        operator: step_operator(token.kind),
                        postfix: true,
                    },
                )
            }
            _ => return Ok(operand),
        };
        operand = node(parser, point, kind);
    }
    chain_too_long(parser, POSTFIX_LIMIT)
}

#[inline]
fn primary<'a, 'u, G: Grammar<'a, 'u>>(parser: &mut G) -> Outcome<ExpressionKind<'a, G::Language>> {
    let token = parser.cursor().token();
    if matches!(token.kind, TokenKind::String | TokenKind::LeftParen)
        && let Some(own) = parser.own_expression()?
    {
        return Ok(ExpressionKind::Own(own));
    }
    let cursor = parser.cursor();
    Ok(match token.kind {
        TokenKind::Number => ExpressionKind::Number(cursor.advance().symbol),
        TokenKind::Character => ExpressionKind::Character(cursor.advance().symbol),
        TokenKind::String => {
            let mut content = String::new();
            while cursor.at(TokenKind::String) {
                let piece = cursor.advance().symbol;
                content += &literal::unquote(&cursor.unit.symbols[piece]);
            }
            ExpressionKind::String(cursor.arena.alloc_str(&content))
        }
        TokenKind::LeftParen => {
            cursor.advance();
            let inner = expression(parser)?;
            parser.cursor().expect(TokenKind::RightParen)?;
            ExpressionKind::Parenthesized(inner)
        }
        TokenKind::Identifier if matches!(token.symbol, word::TRUE | word::FALSE) => {
            ExpressionKind::Boolean(cursor.advance().symbol == word::TRUE)
        }
        TokenKind::Identifier | TokenKind::ColonColon if !word::is_keyword(token.symbol) => {
            match parser.own_expression()? {
                Some(own) => ExpressionKind::Own(own),
                None => ExpressionKind::Name(parser.name()?),
            }
        }
        _ => return Err(cursor.expected("an expression")),
    })
}
