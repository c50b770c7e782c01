//! The tokens of LLVM's text form.

use std::borrow::Cow;

use shale_ir::{Diagnostic, Place, Result};

/// What a token is. Its text leaves out the sigil, the quotes and a label's colon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// `%name`
    Local,
    /// `@name`
    Global,
    /// `!name`
    MetadataName,
    /// `!7`
    MetadataNumber,
    /// `#7`
    AttributeGroup,
    /// `name:`
    Label,
    /// A keyword, a type or a number.
    Word,
    /// `"text"`
    String,
    /// Any other character.
    Punctuation,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) kind: Kind,
    /// As written, with its escapes.
    pub(super) text: &'a str,
    pub(super) quoted: bool,
    /// Where it starts, in bytes.
    pub(super) offset: usize,
    pub(super) line: u32,
    pub(super) column: u32,
}

impl<'a> Token<'a> {
    /// Its text, with `\5C` and `\\` replaced by the bytes they stand for.
    pub(super) fn bytes(self) -> Cow<'a, [u8]> {
        let Some((first, rest)) = self.text.split_once('\\') else {
            return self.text.as_bytes().into();
        };
        let mut bytes = first.as_bytes().to_vec();
        let mut pieces = rest.split('\\');
        while let Some(piece) = pieces.next() {
            let digits = piece.get(..2).filter(|digits| !digits.starts_with('+'));
            match digits.and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
                Some(byte) => bytes.extend([byte].iter().chain(&piece.as_bytes()[2..])),
                None if piece.is_empty() => {
                    bytes.push(b'\\');
                    bytes.extend(pieces.next().unwrap_or_default().bytes());
                }
                None => bytes.extend(b"\\".iter().chain(piece.as_bytes())),
            }
        }
        bytes.into()
    }

    /// The number of an unnamed value, block or type.
    pub(super) fn number(self) -> Option<u32> {
        let is_number = !self.quoted && self.text.starts_with(|c: char| c.is_ascii_digit());
        is_number.then(|| self.text.parse().ok())?
    }
}

/// Whether `byte` may be part of a name that has no quotes.
pub(super) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'$' | b'.' | b'_')
}

/// A text, and its next token.
#[derive(Clone)]
pub(super) struct Lexer<'a> {
    file: &'a str,
    text: &'a str,
    at: usize,
    line: u32,
    line_start: usize,
    pub(super) token: Token<'a>,
}

impl<'a> Lexer<'a> {
    pub(super) fn new(file: &'a str, text: &'a str) -> Self {
        let token = Token {
            kind: Kind::End,
            text: "",
            quoted: false,
            offset: 0,
            line: 1,
            column: 1,
        };
        let mut lexer = Self {
            file,
            text,
            at: 0,
            line: 1,
            line_start: 0,
            token,
        };
        lexer.advance();
        lexer
    }

    /// Takes the next token.
    pub(super) fn advance(&mut self) -> Token<'a> {
        self.skip_space();
        let (offset, line) = (self.at, self.line);
        let column = (offset - self.line_start) as u32 + 1;
        let (kind, text, quoted) = self.scan();
        std::mem::replace(
            &mut self.token,
            Token {
                kind,
                text,
                quoted,
                offset,
                line,
                column,
            },
        )
    }

    /// Whether the next token is the keyword or punctuation `text`.
    pub(super) fn is(&self, text: &str) -> bool {
        matches!(self.token.kind, Kind::Word | Kind::Punctuation) && self.token.text == text
    }

    /// Takes the next token if it is the keyword or punctuation `text`.
    pub(super) fn eat(&mut self, text: &str) -> bool {
        self.is(text).then(|| self.advance()).is_some()
    }

    /// Takes the next token if it is of this kind.
    pub(super) fn eat_kind(&mut self, kind: Kind) -> Option<Token<'a>> {
        (self.token.kind == kind).then(|| self.advance())
    }

    /// Takes the next token if it is a word that `meaning` knows.
    pub(super) fn eat_word<T>(&mut self, meaning: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let found = (self.token.kind == Kind::Word).then(|| meaning(self.token.text))??;
        self.advance();
        Some(found)
    }

    pub(super) fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{text}`")))
        }
    }

    pub(super) fn expect_kind(&mut self, kind: Kind, what: &str) -> Result<Token<'a>> {
        self.eat_kind(kind).ok_or_else(|| self.expected(what))
    }

    pub(super) fn expect_word<T>(
        &mut self,
        what: &str,
        meaning: impl FnOnce(&'a str) -> Option<T>,
    ) -> Result<T> {
        self.eat_word(meaning).ok_or_else(|| self.expected(what))
    }

    pub(super) fn number<T: std::str::FromStr>(&mut self) -> Result<T> {
        self.expect_word("a number in range", |text| text.parse().ok())
    }

    /// An error at the next token.
    pub(super) fn expected(&self, what: &str) -> Diagnostic {
        self.error(self.token, format!("expected {what}"))
    }

    pub(super) fn error(&self, token: Token, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.place(token))
    }

    pub(super) fn place(&self, token: Token) -> Place {
        Place::in_text(self.file, self.text, token.offset, 0)
    }

    fn skip_space(&mut self) {
        while let Some(&byte) = self.text.as_bytes().get(self.at) {
            match byte {
                b';' => {
                    self.at += self.text[self.at..]
                        .find(['\n', '\r'])
                        .unwrap_or(self.text.len() - self.at)
                }
                b'\n' => {
                    self.at += 1;
                    (self.line, self.line_start) = (self.line + 1, self.at);
                }
                b' ' | b'\t' | b'\r' | b'\x0C' | 0 => self.at += 1,
                _ => break,
            }
        }
    }

    /// Takes `length` bytes.
    fn take(&mut self, length: usize) -> &'a str {
        self.at += length;
        &self.text[self.at - length..self.at]
    }

    fn take_while(&mut self, belongs: impl Fn(u8) -> bool) -> &'a str {
        let rest = &self.text.as_bytes()[self.at..];
        self.take(rest.iter().take_while(|&&byte| belongs(byte)).count())
    }

    fn take_string(&mut self) -> Option<&'a str> {
        let length = self.text[self.at..].strip_prefix('"')?.find('"')?;
        Some(&self.take(length + 2)[1..=length])
    }

    fn scan(&mut self) -> (Kind, &'a str, bool) {
        let rest = &self.text[self.at..];
        let next = rest.as_bytes().get(1).copied().unwrap_or(b' ');
        let kind = match rest.as_bytes().first() {
            None => return (Kind::End, "", false),
            Some(b'%') => Kind::Local,
            Some(b'@') => Kind::Global,
            Some(b'#') => Kind::AttributeGroup,
            Some(b'!') if next.is_ascii_digit() => Kind::MetadataNumber,
            Some(b'!') if is_name_byte(next) || next == b'\\' => Kind::MetadataName,
            Some(_) => return self.scan_without_sigil(),
        };
        self.at += 1;
        match self.take_string() {
            Some(text) => (kind, text, true),
            None => (
                kind,
                self.take_while(|byte| is_name_byte(byte) || byte == b'\\'),
                false,
            ),
        }
    }

    fn scan_without_sigil(&mut self) -> (Kind, &'a str, bool) {
        let (kind, text) = match self.take_string() {
            Some(text) => (Kind::String, text),
            // The plus sign is for exponents.
            None => match self.take_while(|byte| is_name_byte(byte) || byte == b'+') {
                "" => {
                    let length = self.text.ceil_char_boundary(self.at + 1) - self.at;
                    return (Kind::Punctuation, self.take(length), false);
                }
                word => (Kind::Word, word),
            },
        };
        let is_label = self.text[self.at..].starts_with(':');
        self.at += usize::from(is_label);
        (
            if is_label { Kind::Label } else { kind },
            text,
            kind == Kind::String,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_are_replaced() {
        let token = Lexer::new("", r#"@"\01?f\\41\zz""#).token;
        assert_eq!(*token.bytes(), *b"\x01?f\\41\\zz");
    }
}
