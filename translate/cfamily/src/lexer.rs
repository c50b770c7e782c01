//! Text to tokens. The lexer refuses nothing, since any part of a file may be skipped by `#if`.

use crate::symbol::Key;
use crate::{Point, Symbol, Symbols, Token, TokenKind};

/// Reads tokens whose points are offsets into the text.
pub(crate) struct Lexer<'a> {
    text: &'a str,
    offset: usize,
    starts_line: bool,
    /// Where a block comment that never ends begins.
    pub open_comment: Option<usize>,
}

/// What a byte starts, as far as it alone tells.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Start {
    Word,
    /// A token that is this one byte, whatever follows.
    Alone(TokenKind),
    /// White space, or perhaps a comment or a line splice.
    Gap,
    Other,
}

static STARTS: [Start; 256] = {
    let mut table = [Start::Other; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = match byte as u8 {
            b'0'..=b'9' => Start::Other,
            letter if is_in_word(letter) => Start::Word,
            sign @ (b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b';' | b'?' | b'~') => {
                Start::Alone(punctuation(&[sign]))
            }
            ..=b' ' | b'/' | b'\\' | 0x80.. => Start::Gap,
            _ => Start::Other,
        };
        byte += 1;
    }
    table
};

/// It has no branch, so that many bytes are tested at once.
#[inline]
const fn is_in_word(byte: u8) -> bool {
    ((byte | 0x20).wrapping_sub(b'a') < 26)
        | (byte.wrapping_sub(b'0') < 10)
        | (byte == b'_')
        | (byte == b'$')
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            offset: 0,
            starts_line: true,
            open_comment: None,
        }
    }

    /// Appends all the tokens of the text, and no end token, to `tokens`.
    pub fn read_all(&mut self, symbols: &mut Symbols, tokens: &mut Vec<Token>) {
        loop {
            let previous_end = self.offset;
            let after_space = self.skip_space();
            let start = self.offset;
            let Some((kind, symbol)) = self.read(symbols) else {
                return;
            };
            let token = Token {
                starts_line: std::mem::take(&mut self.starts_line),
                after_space,
                ..Token::new(kind, symbol, Point::in_file(start))
            };
            // A gap that is no space is a line splice, which may fall inside a token.
            if !after_space & (start != previous_end)
                && let Some(last) = tokens.last_mut()
                && let Some(joined) = join(*last, token, symbols)
            {
                *last = joined;
            } else {
                tokens.push(token);
            }
        }
    }

    #[inline]
    fn read(&mut self, symbols: &mut Symbols) -> Option<(TokenKind, Symbol)> {
        match STARTS[usize::from(self.byte(0))] {
            Start::Word if let Some(symbol) = self.read_short_word(symbols) => {
                Some((TokenKind::Identifier, symbol))
            }
            Start::Alone(kind) => {
                self.offset += 1;
                Some((kind, Symbol::default()))
            }
            _ => self.read_any(symbols),
        }
    }

    /// Reads a word of fewer than 16 letters of ASCII. Most are, and this takes no loop.
    #[inline]
    fn read_short_word(&mut self, symbols: &mut Symbols) -> Option<Symbol> {
        let (start, &bytes) = (self.offset, self.rest().first_chunk::<16>()?);
        let inside = u128::from_le_bytes(bytes.map(|byte| if is_in_word(byte) { 0xff } else { 0 }));
        let length = inside.trailing_ones() as usize / 8;
        if !bytes.get(length)?.is_ascii() {
            return None;
        }
        self.offset += length;
        let key = Key::short(u128::from_le_bytes(bytes) & inside & !(inside + 1), length);
        Some(symbols.intern_keyed(key, || &self.text[start..start + length]))
    }

    fn read_any(&mut self, symbols: &mut Symbols) -> Option<(TokenKind, Symbol)> {
        let start = self.offset;
        let kind = self.scan()?;
        let symbol = match kind {
            TokenKind::Identifier | TokenKind::Number | TokenKind::Stray => {
                symbols.intern(&self.text[start..self.offset])
            }
            TokenKind::String | TokenKind::Character => {
                let spelling = &self.text[start..self.offset];
                symbols.intern(&spelling.replace("\\\r\n", "").replace("\\\n", ""))
            }
            _ => Symbol::default(),
        };
        Some((kind, symbol))
    }

    #[inline]
    fn byte(&self, ahead: usize) -> u8 {
        self.text
            .as_bytes()
            .get(self.offset + ahead)
            .copied()
            .unwrap_or(0)
    }

    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.offset..]
    }

    /// Passes white space, comments and line splices, and says whether any of it counts as space.
    #[inline]
    fn skip_space(&mut self) -> bool {
        let mut space = self.byte(0) == b' ';
        self.offset += usize::from(space);
        while STARTS[usize::from(self.byte(0))] == Start::Gap {
            match self.byte(0) {
                b' ' | b'\t' | b'\r' | 0x0b | 0x0c | 0x1a => self.offset += 1,
                b'\n' => {
                    self.offset += 1;
                    self.starts_line = true;
                }
                b'/' if self.byte(1) == b'/' => self.skip_line_comment(),
                b'/' if self.byte(1) == b'*' => self.skip_block_comment(),
                b'\\' if let Some(length) = splice_length(self.rest()) => {
                    self.offset += length;
                    continue;
                }
                0x80.. if let Some(blank) = self.wide_character().filter(|&c| is_blank(c)) => {
                    self.offset += blank.len_utf8();
                }
                _ => break,
            }
            space = true;
        }
        space
    }

    fn wide_character(&self) -> Option<char> {
        self.text[self.offset..].chars().next()
    }

    fn skip_line_comment(&mut self) {
        while let Some(length) = memchr::memchr(b'\n', self.rest()) {
            let continued = self.rest()[..length].trim_ascii_end().ends_with(b"\\");
            self.offset += length + usize::from(continued);
            if !continued {
                return;
            }
        }
        self.offset = self.text.len();
    }

    fn skip_block_comment(&mut self) {
        let body = &self.rest()[2..];
        match memchr::memchr_iter(b'/', body).find(|&slash| body[..slash].ends_with(b"*")) {
            Some(slash) => self.offset += slash + 3,
            None => {
                self.open_comment = Some(self.offset);
                self.offset = self.text.len();
            }
        }
    }

    #[inline]
    fn scan(&mut self) -> Option<TokenKind> {
        Some(match *self.rest().first()? {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' => self.scan_word(),
            b'0'..=b'9' => self.scan_number(),
            b'.' if self.byte(1).is_ascii_digit() => self.scan_number(),
            b'"' => self.scan_quoted(b'"', TokenKind::String),
            b'\'' => self.scan_quoted(b'\'', TokenKind::Character),
            0x80.. if self.wide_character()?.is_alphabetic() => self.scan_word(),
            _ => {
                let kind = punctuation(self.rest());
                self.offset += match kind {
                    TokenKind::Stray => self.wide_character()?.len_utf8(),
                    _ => kind.spelling().len(),
                };
                kind
            }
        })
    }

    #[inline]
    fn scan_word(&mut self) -> TokenKind {
        loop {
            self.offset += self
                .rest()
                .iter()
                .take_while(|&&byte| is_in_word(byte))
                .count();
            if self.byte(0) >= 0x80
                && let Some(letter) = self.wide_character().filter(|c| c.is_alphanumeric())
            {
                self.offset += letter.len_utf8();
            } else {
                return TokenKind::Identifier;
            }
        }
    }

    fn scan_number(&mut self) -> TokenKind {
        let hexadecimal = self.byte(0) == b'0' && self.byte(1) | 0x20 == b'x';
        let exponent = if hexadecimal { b'p' } else { b'e' };
        loop {
            self.offset += match self.rest() {
                // A swizzle of a literal, as in `0.xxx`.
                [b'.', b'x' | b'r', ..] => break,
                [b'.', b'#', b'I', b'N', b'F', ..] => 5,
                [letter, b'+' | b'-', ..] if letter | 0x20 == exponent => 2,
                &[byte, ..] if byte == b'.' || is_in_word(byte) => 1,
                _ => break,
            };
        }
        TokenKind::Number
    }

    /// A quote that its line does not close is a stray character.
    fn scan_quoted(&mut self, quote: u8, kind: TokenKind) -> TokenKind {
        let (rest, mut length) = (self.rest(), 1);
        while let Some(&byte) = rest.get(length).filter(|&&byte| byte != b'\n') {
            if byte == quote {
                self.offset += length + 1;
                return kind;
            }
            length += if byte == b'\\' {
                splice_length(&rest[length..]).unwrap_or(2)
            } else {
                1
            };
        }
        // The rest of the line goes with it, so that no line is searched twice.
        self.offset += length.min(rest.len());
        TokenKind::Stray
    }
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}')
}

/// The length of the backslash, trailing blanks and newline that `bytes` starts with.
fn splice_length(bytes: &[u8]) -> Option<usize> {
    let blanks = bytes[1..]
        .iter()
        .take_while(|byte| matches!(byte, b' ' | b'\t' | b'\r'))
        .count();
    (bytes.get(blanks + 1) == Some(&b'\n')).then_some(blanks + 2)
}

#[inline]
const fn punctuation(bytes: &[u8]) -> TokenKind {
    use TokenKind::*;
    match bytes {
        [b'(', ..] => LeftParen,
        [b')', ..] => RightParen,
        [b'[', ..] => LeftBracket,
        [b']', ..] => RightBracket,
        [b'{', ..] => LeftBrace,
        [b'}', ..] => RightBrace,
        [b',', ..] => Comma,
        [b';', ..] => Semicolon,
        [b'?', ..] => Question,
        [b'~', ..] => Tilde,
        [b':', b':', ..] => ColonColon,
        [b':', ..] => Colon,
        [b'.', b'.', b'.', ..] => Ellipsis,
        [b'.', ..] => Dot,
        [b'#', b'#', ..] => HashHash,
        [b'#', ..] => Hash,
        [b'!', b'=', ..] => BangEqual,
        [b'!', ..] => Bang,
        [b'=', b'=', ..] => EqualEqual,
        [b'=', ..] => Equal,
        [b'+', b'+', ..] => PlusPlus,
        [b'+', b'=', ..] => PlusEqual,
        [b'+', ..] => Plus,
        [b'-', b'-', ..] => MinusMinus,
        [b'-', b'=', ..] => MinusEqual,
        [b'-', b'>', ..] => Arrow,
        [b'-', ..] => Minus,
        [b'*', b'=', ..] => StarEqual,
        [b'*', ..] => Star,
        [b'/', b'=', ..] => SlashEqual,
        [b'/', ..] => Slash,
        [b'%', b'=', ..] => PercentEqual,
        [b'%', ..] => Percent,
        [b'^', b'=', ..] => CaretEqual,
        [b'^', ..] => Caret,
        [b'&', b'&', ..] => AndAnd,
        [b'&', b'=', ..] => AmpersandEqual,
        [b'&', ..] => Ampersand,
        [b'|', b'|', ..] => OrOr,
        [b'|', b'=', ..] => PipeEqual,
        [b'|', ..] => Pipe,
        [b'<', b'<', b'=', ..] => ShiftLeftEqual,
        [b'<', b'<', ..] => ShiftLeft,
        [b'<', b'=', ..] => LessEqual,
        [b'<', ..] => Less,
        [b'>', b'>', b'=', ..] => ShiftRightEqual,
        [b'>', b'>', ..] => ShiftRight,
        [b'>', b'=', ..] => GreaterEqual,
        [b'>', ..] => Greater,
        _ => Stray,
    }
}

/// The kind of the one token that all of `text` spells, if it is one token.
pub(crate) fn single_token(text: &str) -> Option<TokenKind> {
    let mut lexer = Lexer::new(text);
    lexer.scan().filter(|_| lexer.offset == text.len())
}

/// The length of the token that `text` starts with.
pub(crate) fn token_length(text: &str) -> usize {
    let mut lexer = Lexer::new(text);
    lexer.scan();
    lexer.offset
}

/// The one token that `left` and `right` spell when nothing parts them.
#[cold]
pub(crate) fn join(left: Token, right: Token, symbols: &mut Symbols) -> Option<Token> {
    let text = [left.spelling(symbols), right.spelling(symbols)].concat();
    let kind = single_token(&text)?;
    let symbol = if kind.spelling().is_empty() {
        symbols.intern(&text)
    } else {
        Symbol::default()
    };
    Some(Token {
        kind,
        symbol,
        painted: false,
        ..left
    })
}
