//! The tokens of the text form. What a token is depends on what the parser expects there (`4xf32` is
//! three), so there is no token stream: the cursor rests at the start of the next one.

use crate::{Diagnostic, Place, Result};

/// A position in the text, to report an error at or to go back to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    offset: usize,
    line: u32,
    line_start: usize,
    starts_line: bool,
}

impl Mark {
    pub(super) fn line_and_column(self) -> (u32, u32) {
        (self.line, (self.offset - self.line_start) as u32 + 1)
    }
}

/// Reads tokens. [`Parser`](super::Parser) dereferences to it.
pub struct Cursor<'a> {
    file: &'a str,
    source: &'a str,
    at: Mark,
}

const WORD: u8 = 1;
const LABEL: u8 = 2;
const CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut index = 0;
    while index < 128 {
        classes[index] = match index as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$' | b'.' => WORD | LABEL,
            b'-' => LABEL,
            _ => 0,
        };
        index += 1;
    }
    classes
};

/// Whether `byte` may continue a bare word.
#[inline]
pub(super) fn is_word_byte(byte: u8) -> bool {
    CLASSES[usize::from(byte)] & WORD != 0
}

/// Whether `text` needs no quotes as the name of a symbol or a dictionary entry.
pub(super) fn is_bare_word(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text.bytes().all(is_word_byte)
}

impl<'a> Cursor<'a> {
    pub(super) fn new(file: &'a str, source: &'a str) -> Self {
        let at = Mark {
            offset: 0,
            line: 1,
            line_start: 0,
            starts_line: true,
        };
        let mut cursor = Self { file, source, at };
        cursor.advance(0);
        cursor
    }

    /// Where the next token starts.
    #[inline]
    pub fn mark(&self) -> Mark {
        self.at
    }

    /// Goes back to `mark`.
    pub fn reset(&mut self, mark: Mark) {
        self.at = mark;
    }

    /// The text from `start` up to the next token, without trailing white space.
    pub fn since(&self, start: Mark) -> &'a str {
        self.source[start.offset..self.at.offset].trim_end()
    }

    #[inline]
    fn rest(&self) -> &'a [u8] {
        &self.source.as_bytes()[self.at.offset..]
    }

    /// The first byte of the next token, or 0 at the end.
    #[inline]
    pub fn byte(&self) -> u8 {
        self.source
            .as_bytes()
            .get(self.at.offset)
            .copied()
            .unwrap_or(0)
    }

    /// Whether the text is used up.
    pub fn at_end(&self) -> bool {
        self.at.offset == self.source.len()
    }

    /// Whether the next token is on a later line than the last. That is how an op whose last part
    /// is optional knows that it has ended.
    #[inline]
    pub fn at_line_end(&self) -> bool {
        self.at.starts_line || self.at_end()
    }

    /// Passes `length` bytes that have no newline, then white space and comments.
    #[inline]
    fn advance(&mut self, length: usize) {
        let bytes = self.source.as_bytes();
        let mut offset = self.at.offset + length;
        self.at.starts_line = false;
        loop {
            match bytes.get(offset) {
                Some(b' ' | b'\t' | b'\r' | b'\x0c') => offset += 1,
                Some(b'\n') => {
                    offset += 1;
                    self.at = Mark {
                        offset,
                        line: self.at.line + 1,
                        line_start: offset,
                        starts_line: true,
                    };
                    while bytes.get(offset..offset + 4) == Some(b"    ") {
                        offset += 4;
                    }
                }
                Some(b'/') if bytes.get(offset + 1) == Some(&b'/') => {
                    offset = memchr::memchr2(b'\n', b'\r', &bytes[offset..])
                        .map_or(bytes.len(), |end| offset + end);
                }
                _ => break,
            }
        }
        self.at.offset = offset;
    }

    #[inline]
    fn take(&mut self, skip: usize, length: usize) -> &'a str {
        let start = self.at.offset + skip;
        self.advance(skip + length);
        &self.source[start..start + length]
    }

    #[inline]
    fn run(&self, skip: usize, class: u8) -> usize {
        self.rest()[skip..]
            .iter()
            .take_while(|&&byte| CLASSES[usize::from(byte)] & class != 0)
            .count()
    }

    /// Whether the next token is `token`, a keyword or punctuation.
    #[inline]
    pub fn peek(&self, token: &str) -> bool {
        let (rest, token) = (self.rest(), token.as_bytes());
        rest.len() >= token.len()
            && rest.iter().zip(token).all(|(have, want)| have == want)
            && !(token.last().is_some_and(|&last| is_word_byte(last))
                && rest
                    .get(token.len())
                    .is_some_and(|&next| is_word_byte(next)))
    }

    /// Whether the next tokens are `tokens`.
    pub fn peek_all(&mut self, tokens: &[&str]) -> bool {
        let start = self.at;
        let found = tokens.iter().all(|token| self.eat(token.trim()));
        self.at = start;
        found
    }

    /// Passes `token` if it is next.
    #[inline]
    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.peek(token);
        if found {
            self.advance(token.len());
        }
        found
    }

    /// Passes `token`, which must be next.
    #[inline]
    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) {
            Ok(())
        } else {
            Err(self.expected(format_args!("`{token}`")))
        }
    }

    /// The next token if it is a bare word, without passing it.
    #[inline]
    pub fn peek_word(&self) -> Option<&'a str> {
        let first = self.byte();
        (first.is_ascii_alphabetic() || first == b'_')
            .then(|| &self.source[self.at.offset..][..self.run(0, WORD)])
    }

    /// Reads a bare word: a letter or `_`, then letters, digits, `_`, `$` and `.`.
    #[inline]
    pub fn word(&mut self) -> Result<&'a str> {
        let word = self.peek_word().ok_or_else(|| self.expected("a word"))?;
        self.advance(word.len());
        Ok(word)
    }

    /// Reads one of `keywords` and returns its position among them.
    pub fn one_of(&mut self, keywords: &[&str]) -> Result<usize> {
        let matching = keywords
            .iter()
            .enumerate()
            .filter(|(_, keyword)| self.peek(keyword));
        let Some((position, keyword)) = matching.max_by_key(|(_, keyword)| keyword.len()) else {
            return Err(self.expected(format_args!("one of `{}`", keywords.join("`, `"))));
        };
        self.advance(keyword.len());
        Ok(position)
    }

    /// Reads a name that starts with `sigil`, as `%x` and `^bb1` do, and returns it without that.
    #[inline]
    pub(super) fn label(&mut self, sigil: u8, what: &str) -> Result<&'a str> {
        match if self.byte() == sigil {
            self.run(1, LABEL)
        } else {
            0
        } {
            0 => Err(self.expected(what)),
            length => Ok(self.take(1, length)),
        }
    }

    /// Reads an integer, in decimal or after `0x`.
    #[inline]
    pub fn integer<T: TryFrom<i128>>(&mut self) -> Result<T> {
        let start = self.at;
        let text = self.number().ok_or_else(|| self.expected("an integer"))?;
        let value = integer_value(text).and_then(|value| T::try_from(value).ok());
        value.ok_or_else(|| {
            self.error_at(
                start,
                format!(
                    "expected an integer that fits {}",
                    std::any::type_name::<T>()
                ),
            )
        })
    }

    /// Reads a length and the `x` after it, as in `4xf32` or `4 x f32`.
    pub fn dimension(&mut self) -> Result<u32> {
        let digits = self
            .rest()
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count();
        let length = self.source[self.at.offset..][..digits]
            .parse()
            .map_err(|_| self.expected("a length"))?;
        self.advance(digits);
        if self.byte() != b'x' {
            return Err(self.expected("`x`"));
        }
        self.advance(1);
        Ok(length)
    }

    /// Reads the text of an integer or a float, if one is next.
    pub fn number(&mut self) -> Option<&'a str> {
        let rest = self.rest();
        let skip = |start: usize, test: fn(&u8) -> bool| {
            start + rest[start..].iter().take_while(|byte| test(byte)).count()
        };
        let sign = usize::from(self.byte() == b'-');
        let mut end = skip(sign, u8::is_ascii_digit);
        if end == sign {
            return None;
        }
        match rest[sign..] {
            [b'0', b'x', digit, ..] if digit.is_ascii_hexdigit() => {
                end = skip(sign + 2, u8::is_ascii_hexdigit)
            }
            _ if rest.get(end) == Some(&b'.') => {
                end = skip(end + 1, u8::is_ascii_digit);
                if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..]
                | [b'e' | b'E', b'0'..=b'9', ..] = rest[end..]
                {
                    end = skip(end + 2, u8::is_ascii_digit);
                }
            }
            _ => {}
        }
        Some(self.take(0, end))
    }

    /// Reads a string and returns what is between its quotes, with its escapes as they are.
    #[inline]
    pub fn quoted(&mut self) -> Result<&'a str> {
        if self.byte() != b'"' {
            return Err(self.expected("a string"));
        }
        let length = string_length(self.rest())
            .ok_or_else(|| self.error("this string is not closed on its line"))?;
        let text = self.take(0, length);
        Ok(&text[1..length - 1])
    }

    /// Reads a bracket, and all up to the one that closes it.
    pub fn balanced(&mut self) -> Result<&'a str> {
        let (start, rest) = (self.at, self.rest());
        let unclosed = |cursor: &Self| cursor.error_at(start, "this bracket is not closed");
        let mut open = Vec::new();
        let mut index = 0;
        loop {
            match *rest.get(index).ok_or_else(|| unclosed(self))? {
                b'<' if rest.get(index + 1) == Some(&b'=') => {}
                b'<' => open.push(b'>'),
                b'(' => open.push(b')'),
                b'[' => open.push(b']'),
                b'{' => open.push(b'}'),
                b'"' => index += string_length(&rest[index..]).ok_or_else(|| unclosed(self))? - 1,
                b'-' if rest.get(index + 1) == Some(&b'>') => index += 1,
                b'>' if open.last() != Some(&b'>') => {}
                closing @ (b'>' | b')' | b']' | b'}') if open.pop() != Some(closing) => {
                    return Err(unclosed(self));
                }
                b'\n' => {
                    (self.at.line, self.at.line_start) =
                        (self.at.line + 1, start.offset + index + 1)
                }
                _ => {}
            }
            index += 1;
            if open.is_empty() {
                return if index > 1 {
                    Ok(self.take(0, index))
                } else {
                    Err(self.expected("a bracket"))
                };
            }
        }
    }

    /// An error at `mark`.
    #[cold]
    pub fn error_at(&self, mark: Mark, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(Place::in_text(self.file, self.source, mark.offset, 0))
    }

    /// An error at the next token.
    #[cold]
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.error_at(self.at, message)
    }

    /// An error that says that `what` should have been next.
    #[cold]
    pub fn expected(&self, what: impl std::fmt::Display) -> Diagnostic {
        let next = self.source[self.at.offset..].split_whitespace().next();
        match next.map(|next| &next[..next.floor_char_boundary(24)]) {
            Some(next) => self.error(format!("expected {what}, found `{next}`")),
            None => self.error(format!("expected {what}, found the end of the file")),
        }
    }
}

/// The length, with its quotes, of the string that `bytes` start with.
#[inline]
pub(super) fn string_length(bytes: &[u8]) -> Option<usize> {
    let mut index = 1;
    loop {
        match bytes.get(index)? {
            b'"' => return Some(index + 1),
            b'\n' => return None,
            b'\\' if bytes.get(index + 1) != Some(&b'\n') => index += 2,
            _ => index += 1,
        }
    }
}

/// The value of what [`Cursor::number`] read, if it is an integer.
#[inline]
pub(super) fn integer_value(text: &str) -> Option<i128> {
    let (digits, sign) = text
        .strip_prefix('-')
        .map_or((text, 1), |digits| (digits, -1));
    let magnitude = match digits.strip_prefix("0x") {
        Some(hexadecimal) => u64::from_str_radix(hexadecimal, 16),
        None => digits.parse(),
    };
    Some(sign * i128::from(magnitude.ok()?))
}
