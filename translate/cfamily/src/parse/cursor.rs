//! A parser's position in the tokens, with the errors for what it did not find there.

use bumpalo::Bump;

use crate::{Outcome, Point, Reported, Symbol, Token, TokenKind, Unit, word};

/// A position in a slice of tokens that has an end token last.
pub struct Cursor<'a, 'u> {
    /// Where spellings come from and errors go.
    pub unit: &'u mut Unit,
    /// Where the syntax tree goes.
    pub arena: &'a Bump,
    tokens: &'a [Token],
    index: usize,
    /// The token at `index`, or what is left of it after [`Cursor::eat_closing_angle`].
    current: Token,
    pub(super) depth: usize,
    /// Whether a limit has stopped the parse, after which nothing more is reported.
    gave_up: bool,
}

/// A position that a [`Cursor`] can go back to.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    index: usize,
    current: Token,
}

impl<'a, 'u> Cursor<'a, 'u> {
    /// A cursor at the first of `tokens`.
    pub fn new(unit: &'u mut Unit, arena: &'a Bump, tokens: &'a [Token]) -> Self {
        Self {
            unit,
            arena,
            tokens,
            index: 0,
            current: tokens[0],
            depth: 0,
            gave_up: false,
        }
    }

    /// The current token.
    #[inline]
    pub fn token(&self) -> Token {
        self.current
    }

    /// Where the current token is.
    #[inline]
    pub fn point(&self) -> Point {
        self.current.point
    }

    /// The token before the current one.
    pub fn previous(&self) -> Token {
        self.tokens[self.index.saturating_sub(1)]
    }

    /// Where that is.
    pub fn previous_point(&self) -> Point {
        self.previous().point
    }

    /// How many tokens have been passed.
    pub fn position(&self) -> usize {
        self.index
    }

    /// The tokens that have been passed since [`Cursor::position`] was `start`.
    pub fn since(&self, start: usize) -> &'a [Token] {
        &self.tokens[start..self.index]
    }

    /// The token `distance` after the current one.
    #[inline]
    pub fn peek(&self, distance: usize) -> Token {
        self.tokens[(self.index + distance).min(self.tokens.len() - 1)]
    }

    /// Whether the current token is of `kind`.
    #[inline]
    pub fn at(&self, kind: TokenKind) -> bool {
        self.current.kind == kind
    }

    /// Passes the current token and returns it.
    #[inline]
    pub fn advance(&mut self) -> Token {
        let passed = self.current;
        if let Some(&next) = self.tokens.get(self.index + 1) {
            self.index += 1;
            self.current = next;
        }
        passed
    }

    /// Passes the current token if it is of `kind`.
    #[inline]
    pub fn eat(&mut self, kind: TokenKind) -> bool {
        self.at(kind).then(|| self.advance()).is_some()
    }

    /// Passes the current token if it is `word`.
    #[inline]
    pub fn eat_word(&mut self, word: Symbol) -> bool {
        (self.current.symbol == word)
            .then(|| self.advance())
            .is_some()
    }

    /// Passes a `>`, which may be the start of a longer token.
    pub fn eat_closing_angle(&mut self) -> bool {
        self.current.kind = match self.current.kind {
            TokenKind::ShiftRight => TokenKind::Greater,
            TokenKind::GreaterEqual => TokenKind::Equal,
            _ => return self.eat(TokenKind::Greater),
        };
        true
    }

    /// Passes a token of `kind`, or reports its absence.
    #[inline]
    pub fn expect(&mut self, kind: TokenKind) -> Outcome<Token> {
        if self.at(kind) {
            Ok(self.advance())
        } else {
            Err(self.missing(kind))
        }
    }

    /// Passes an identifier that is no keyword of the shared grammar, or reports its absence.
    #[inline]
    pub fn expect_identifier(&mut self) -> Outcome<Token> {
        if self.at(TokenKind::Identifier) && !word::is_keyword(self.current.symbol) {
            Ok(self.advance())
        } else {
            Err(self.expected("a name"))
        }
    }

    #[cold]
    fn missing(&mut self, kind: TokenKind) -> Reported {
        // A forgotten semicolon belongs to the line that lacks it.
        if kind == TokenKind::Semicolon && self.current.starts_line {
            return self.error(self.previous_point(), "expected ';' after this");
        }
        self.expected(&format!("'{}'", kind.spelling()))
    }

    /// Reports that the current token is not `wanted`.
    #[cold]
    pub fn expected(&mut self, wanted: &str) -> Reported {
        let (point, found) = match (self.current.kind, self.current.spelling(&self.unit.symbols)) {
            (TokenKind::End, _) => (self.previous_point(), "the end of the input".to_owned()),
            (TokenKind::Stray, text) if text.starts_with(['"', '\'']) => {
                (self.point(), "a quote that is not closed".to_owned())
            }
            (TokenKind::Stray, "\0" | "\u{fffd}") => (
                self.point(),
                "a byte that is not text; save the file as UTF-8".to_owned(),
            ),
            (_, text) => (self.point(), format!("'{}'", text.escape_debug())),
        };
        self.error(point, format!("expected {wanted}, found {found}"))
    }

    /// Reports a syntax error at `point`.
    #[cold]
    pub fn error(&mut self, point: Point, message: impl Into<String>) -> Reported {
        if self.gave_up {
            Reported
        } else {
            self.unit.error(point, message)
        }
    }

    /// Reports that a limit is passed, and moves to the end.
    #[cold]
    pub(super) fn give_up(&mut self, message: String) -> Reported {
        let reported = self.error(self.point(), message);
        self.gave_up = true;
        self.index = self.tokens.len() - 1;
        self.current = self.tokens[self.index];
        reported
    }

    /// The current position.
    pub fn mark(&self) -> Mark {
        Mark {
            index: self.index,
            current: self.current,
        }
    }

    /// Goes to the token at `position`.
    pub fn go_to(&mut self, position: usize) {
        self.rewind(Mark {
            index: position,
            current: self.tokens[position],
        });
    }

    /// Goes back to `mark`.
    pub fn rewind(&mut self, mark: Mark) {
        if !self.gave_up {
            (self.index, self.current) = (mark.index, mark.current);
        }
    }

    /// Passes the opening bracket that is the current token, and all up to its partner.
    pub fn skip_brackets(&mut self) {
        let mut depth = 0_u32;
        loop {
            match self.advance().kind {
                TokenKind::LeftParen | TokenKind::LeftBracket | TokenKind::LeftBrace => depth += 1,
                TokenKind::RightParen | TokenKind::RightBracket | TokenKind::RightBrace
                    if depth > 1 =>
                {
                    depth -= 1
                }
                TokenKind::RightParen
                | TokenKind::RightBracket
                | TokenKind::RightBrace
                | TokenKind::End => return,
                _ => {}
            }
        }
    }

    /// After an error in the statement or declaration that began at `start`, moves to where the
    /// next one probably begins: past a `;` or a block, or to the `}` that encloses it.
    pub fn recover(&mut self, start: Mark) {
        let failed_at = self.index;
        self.rewind(start);
        if self.unit.error_count() > crate::ERROR_LIMIT {
            self.give_up(String::new());
        }
        let in_for = self.current.symbol == word::FOR;
        let (mut braces, mut parentheses) = (0_u32, 0_u32);
        while !self.at(TokenKind::End) {
            if self.at(TokenKind::RightBrace) && braces == 0 && self.index > start.index {
                return;
            }
            let kind = self.advance().kind;
            match kind {
                TokenKind::LeftBrace => braces += 1,
                TokenKind::RightBrace => braces = braces.saturating_sub(1),
                TokenKind::LeftParen if in_for => parentheses += 1,
                TokenKind::RightParen => parentheses = parentheses.saturating_sub(1),
                _ => {}
            }
            let ends =
                kind == TokenKind::RightBrace || kind == TokenKind::Semicolon && parentheses == 0;
            if ends && braces == 0 && self.index > failed_at && self.current.symbol != word::ELSE {
                return;
            }
        }
    }
}
