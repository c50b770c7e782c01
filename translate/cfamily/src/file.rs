//! A source file, decoded and cut into tokens once, for any number of compiles on any thread.

use std::io;
use std::sync::{Arc, OnceLock};

use crate::lexer::Lexer;
use crate::precedents::Precedents;
use crate::{Point, Symbol, Symbols, Token, TokenKind};

/// How many bytes of source one compile may read, each inclusion counted.
pub const SOURCE_LIMIT: usize = 1 << 30;

/// The text of a file with its tokens. It knows neither its name nor any macro.
#[derive(Debug)]
pub struct SourceFile {
    text: String,
    /// Their symbols are in `spellings`, and their points are offsets. The last is an end token.
    pub(crate) tokens: Vec<Token>,
    pub(crate) spellings: Symbols,
    /// The index of the `#` of each directive, which lets `#if` pass over all else.
    pub(crate) directives: Vec<u32>,
    /// The macro of an `#ifndef` that encloses the whole file.
    pub(crate) guard: Option<Symbol>,
    pub(crate) open_comment: Option<usize>,
    /// Found on first use. No code comes from most headers.
    line_starts: OnceLock<Vec<u32>>,
}

/// Gives the preprocessor the files that `#include` names.
pub trait Includes {
    /// The file at `path`, or `None` if there is none. A compile asks for a path at most once.
    fn read(&self, path: &str) -> io::Result<Option<Arc<SourceFile>>>;

    /// What other compiles have learnt of these files, if there are such. It saves work, and changes no result.
    fn precedents(&self) -> Option<&Precedents> {
        None
    }
}

/// [`Includes`] for a source that stands alone.
#[derive(Clone, Copy, Debug)]
pub struct NoIncludes;

impl Includes for NoIncludes {
    fn read(&self, _: &str) -> io::Result<Option<Arc<SourceFile>>> {
        Ok(None)
    }
}

/// Pairs of a path and a text are files in memory.
impl<const COUNT: usize> Includes for [(&str, &str); COUNT] {
    fn read(&self, path: &str) -> io::Result<Option<Arc<SourceFile>>> {
        let found = self.iter().find(|(name, _)| *name == path);
        Ok(found.map(|(_, text)| SourceFile::from_bytes(text.as_bytes())))
    }
}

/// A carriage return ends a line even if no line feed follows, as it does for Clang and in editors.
fn with_line_feeds(mut text: String) -> String {
    let (mut lone, mut is_lone) = (Vec::new(), true);
    for offset in memchr::memrchr_iter(b'\r', text.as_bytes()) {
        is_lone = match text.as_bytes().get(offset + 1) {
            Some(b'\r') => is_lone,
            next => next != Some(&b'\n'),
        };
        lone.extend(is_lone.then_some(offset));
    }
    for offset in lone {
        text.replace_range(offset..=offset, "\n");
    }
    text
}

impl SourceFile {
    /// Reads UTF-8, or UTF-16 that starts with a byte order mark.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Arc<Self> {
        let bytes = bytes.into();
        // The decoder asks the processor for its features, which is slow in a virtual machine.
        Self::from_text(match bytes.is_ascii() {
            true => String::from_utf8(bytes).unwrap_or_default(),
            false => encoding_rs::UTF_8.decode(&bytes).0.into_owned(),
        })
    }

    /// Takes text that is already decoded.
    pub fn from_text(text: String) -> Arc<Self> {
        let text = with_line_feeds(text);
        // The preprocessor refuses a file over the limit before it looks at any token.
        let lexed = if text.len() > SOURCE_LIMIT { "" } else { &text };
        let mut spellings = Symbols::with_capacity((lexed.len() / 48).min(1 << 12));
        let mut tokens = Vec::with_capacity(lexed.len() / 4);
        let mut lexer = Lexer::new(lexed);
        lexer.read_all(&mut spellings, &mut tokens);
        tokens.push(Token {
            starts_line: true,
            ..Token::end(Point::in_file(lexed.len()))
        });
        tokens.shrink_to_fit();
        let directives = (0..).zip(&tokens);
        let directives =
            directives.filter(|(_, token)| token.starts_line && token.kind == TokenKind::Hash);

        let mut file = Self {
            directives: directives.map(|(index, _)| index).collect(),
            line_starts: OnceLock::new(),
            open_comment: lexer.open_comment,
            guard: None,
            text,
            tokens,
            spellings,
        };
        file.guard = file.find_guard();
        Arc::new(file)
    }

    /// The decoded text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line and the column of `offset`, both counted from 1.
    pub(crate) fn line_and_column(&self, offset: u32) -> (u32, u32) {
        let starts = self.line_starts.get_or_init(|| {
            let newlines = memchr::memchr_iter(b'\n', self.text.as_bytes());
            [0].into_iter()
                .chain(newlines.map(|newline| newline as u32 + 1))
                .collect()
        });
        let line = starts.partition_point(|&start| start <= offset);
        (line as u32, offset - starts[line - 1] + 1)
    }

    /// The tokens after the one at `index`, up to the end of its logical line.
    pub(crate) fn rest_of_line(&self, index: usize) -> &[Token] {
        let rest = &self.tokens[index + 1..];
        &rest[..rest.iter().take_while(|token| !token.starts_line).count()]
    }

    /// The word after the `#` at `index`.
    pub(crate) fn directive_name(&self, index: u32) -> &str {
        let name = self.tokens[index as usize + 1];
        if name.starts_line {
            ""
        } else {
            &self.spellings[name.symbol]
        }
    }

    fn find_guard(&self) -> Option<Symbol> {
        if self.directives.first() != Some(&0) || self.directive_name(0) != "ifndef" {
            return None;
        }
        let closing = self.directives[self.next_branch(1)?];
        let last_token = closing as usize + self.rest_of_line(closing as usize).len();
        let encloses =
            self.directive_name(closing) == "endif" && last_token + 2 == self.tokens.len();
        Some(self.rest_of_line(0).get(1).filter(|_| encloses)?.symbol)
    }

    /// The first `#elif`, `#else` or `#endif`, from directive number `from` on, that belongs to a
    /// conditional opened before it.
    pub(crate) fn next_branch(&self, from: usize) -> Option<usize> {
        let mut depth = 0_u32;
        (from..self.directives.len()).find(|&number| {
            match self.directive_name(self.directives[number]) {
                "elif" | "else" | "endif" if depth == 0 => return true,
                "if" | "ifdef" | "ifndef" => depth += 1,
                "endif" => depth -= 1,
                _ => {}
            }
            false
        })
    }
}
