//! Statements (C11 6.8). A block goes on with its next statement after an error.

use smallvec::SmallVec;

use super::{Grammar, conditional, expression, nested};
use crate::syntax::{Block, Language, Loop, Operand, Statement, StatementKind};
use crate::{Outcome, TokenKind, word};

type Parsed<'a, 'u, G> = Outcome<StatementKind<'a, <G as Grammar<'a, 'u>>::Language>>;

/// Reads statements in braces. Those with errors are reported and left out.
pub fn block<'a, 'u, G: Grammar<'a, 'u>>(parser: &mut G) -> Outcome<Block<'a, G::Language>> {
    parser.cursor().expect(TokenKind::LeftBrace)?;
    let mut statements = SmallVec::<[_; 16]>::new();
    parser.scoped(|parser| {
        while !matches!(
            parser.cursor().token().kind,
            TokenKind::RightBrace | TokenKind::End
        ) {
            let start = parser.cursor().mark();
            match statement(parser) {
                Ok(statement) => statements.push(statement),
                Err(_) => parser.cursor().recover(start),
            }
        }
    });
    let end = parser.cursor().expect(TokenKind::RightBrace)?.point;
    Ok(Block {
        statements: parser.cursor().arena.alloc_slice_copy(&statements),
        end,
    })
}

/// Reads one statement with its attributes.
pub fn statement<'a, 'u, G: Grammar<'a, 'u>>(
    parser: &mut G,
) -> Outcome<&'a Statement<'a, G::Language>> {
    nested(parser, |parser| {
        let attributes = parser.statement_attributes()?;
        let token = parser.cursor().token();
        let kind = match token.symbol {
            _ if token.kind == TokenKind::LeftBrace => StatementKind::Block(block(parser)?),
            word::IF => if_statement(parser)?,
            word::FOR => parser.scoped(for_loop)?,
            word::WHILE | word::DO => while_loop(parser)?,
            word::SWITCH => StatementKind::Switch(head(parser)?, body(parser)?),
            word::CASE | word::DEFAULT => label(parser)?,
            word::BREAK | word::CONTINUE | word::RETURN => jump(parser)?,
            _ => simple_statement(parser)?,
        };
        Ok(&*parser.cursor().arena.alloc(Statement {
            point: token.point,
            attributes,
            kind,
        }))
    })
}

/// Reads what an `if`, a loop or a `switch` governs. Labels and their statement become a block.
fn body<'a, 'u, G: Grammar<'a, 'u>>(parser: &mut G) -> Outcome<&'a Statement<'a, G::Language>> {
    let is_label = |statement: &Statement<G::Language>| match statement.kind {
        StatementKind::Own(own) => G::Language::is_label(own),
        ref kind => matches!(kind, StatementKind::Label(_)),
    };
    let mut last = statement(parser)?;
    if !is_label(last) {
        return Ok(last);
    }
    let mut statements = vec![last];
    while is_label(last) {
        last = statement(parser)?;
        statements.push(last);
    }
    let arena = parser.cursor().arena;
    Ok(arena.alloc(Statement {
        point: statements[0].point,
        attributes: Default::default(),
        kind: StatementKind::Block(Block {
            statements: arena.alloc_slice_copy(&statements),
            end: last.point,
        }),
    }))
}

/// Reads a declaration, an expression or nothing, and the semicolon.
fn simple_statement<'a, 'u, G: Grammar<'a, 'u>>(parser: &mut G) -> Parsed<'a, 'u, G> {
    if let Some(own) = parser.own_statement()? {
        return Ok(StatementKind::Own(own));
    }
    Ok(optional_expression(parser, TokenKind::Semicolon)?
        .map_or(StatementKind::Empty, StatementKind::Expression))
}

fn optional_expression<'a, 'u, G: Grammar<'a, 'u>>(
    parser: &mut G,
    closing: TokenKind,
) -> Outcome<Option<Operand<'a, G::Language>>> {
    let found = if parser.cursor().at(closing) {
        None
    } else {
        Some(expression(parser)?)
    };
    parser.cursor().expect(closing)?;
    Ok(found)
}

/// Reads a keyword and the expression in parentheses after it.
fn head<'a, 'u, G: Grammar<'a, 'u>>(parser: &mut G) -> Outcome<Operand<'a, G::Language>> {
    parser.cursor().advance();
    parser.cursor().expect(TokenKind::LeftParen)?;
    let tested = parser.tested()?;
    parser.cursor().expect(TokenKind::RightParen)?;
    Ok(tested)
}

fn if_statement<'a, 'u, G: Grammar<'a, 'u>>(parser: &mut G) -> Parsed<'a, 'u, G> {
    let condition = head(parser)?;
    let then = body(parser)?;
    let otherwise = if parser.cursor().eat_word(word::ELSE) {
        Some(body(parser)?)
    } else {
        None
    };
    Ok(StatementKind::If(condition, then, otherwise))
}

fn for_loop<'a, 'u, G: Grammar<'a, 'u>>(parser: &mut G) -> Parsed<'a, 'u, G> {
    let arena = parser.cursor().arena;
    parser.cursor().advance();
    parser.cursor().expect(TokenKind::LeftParen)?;
    let start = Statement {
        point: parser.cursor().point(),
        attributes: Default::default(),
        kind: simple_statement(parser)?,
    };
    Ok(StatementKind::Loop(arena.alloc(Loop {
        start: Some(arena.alloc(start)),
        condition: optional_expression(parser, TokenKind::Semicolon)?,
        step: optional_expression(parser, TokenKind::RightParen)?,
        body: body(parser)?,
        tests_last: false,
    })))
}

fn while_loop<'a, 'u, G: Grammar<'a, 'u>>(parser: &mut G) -> Parsed<'a, 'u, G> {
    let tests_last = parser.cursor().eat_word(word::DO);
    let (condition, body) = if tests_last {
        let body = body(parser)?;
        if parser.cursor().token().symbol != word::WHILE {
            return Err(parser.cursor().expected("'while' after the body of 'do'"));
        }
        let condition = head(parser)?;
        parser.cursor().expect(TokenKind::Semicolon)?;
        (condition, body)
    } else {
        (head(parser)?, body(parser)?)
    };
    let repeated = Loop {
        start: None,
        condition: Some(condition),
        step: None,
        body,
        tests_last,
    };
    Ok(StatementKind::Loop(parser.cursor().arena.alloc(repeated)))
}

fn label<'a, 'u, G: Grammar<'a, 'u>>(parser: &mut G) -> Parsed<'a, 'u, G> {
    let value = if parser.cursor().advance().symbol == word::CASE {
        Some(conditional(parser)?)
    } else {
        None
    };
    parser.cursor().expect(TokenKind::Colon)?;
    Ok(StatementKind::Label(value))
}

fn jump<'a, 'u, G: Grammar<'a, 'u>>(parser: &mut G) -> Parsed<'a, 'u, G> {
    let kind = match parser.cursor().advance().symbol {
        word::BREAK => StatementKind::Break,
        word::CONTINUE => StatementKind::Continue,
        _ => {
            return Ok(StatementKind::Return(optional_expression(
                parser,
                TokenKind::Semicolon,
            )?));
        }
    };
    parser.cursor().expect(TokenKind::Semicolon)?;
    Ok(kind)
}
