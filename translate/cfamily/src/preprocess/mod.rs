//! The C preprocessor, from the tokens of files to the tokens that a parser reads.
//!
//! `reader` walks the stack of open files, `expand` replaces macros, `directive` and `condition`
//! obey the lines that start with `#`, and `print` writes the result back as text.

mod condition;
mod directive;
mod expand;
mod macros;
mod print;
mod reader;

use std::sync::Arc;

use crate::{Includes, Outcome, Point, SourceFile, Token, TokenKind, Unit};
pub use expand::{EXPANSION_LIMIT, MACRO_NESTING_LIMIT};
use macros::Macros;
pub use reader::INCLUDE_LIMIT;
use reader::Reader;

/// The main file of a compile, and the way to those that it includes.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    /// The path of the file, which diagnostics show and `#include "..."` starts from.
    pub name: &'a str,
    /// Its content.
    pub file: &'a Arc<SourceFile>,
    /// Where other files come from.
    pub includes: &'a dyn Includes,
}

/// What the command line tells the preprocessor.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PreprocessOptions {
    /// Macros as after `-D`: `NAME`, which is 1, `NAME=body` or `NAME(x)=body`.
    pub defines: Vec<String>,
    /// Where `#include` looks after the folders of the files that are open.
    pub include_directories: Vec<String>,
}

/// A `#pragma` that the preprocessor leaves to the language.
#[derive(Clone, Debug)]
pub struct Pragma {
    /// How many tokens of the output come before it.
    pub position: usize,
    /// Where it is written.
    pub point: Point,
    /// What follows `#pragma`, with no macro replaced.
    pub tokens: Vec<Token>,
}

/// The output of the preprocessor.
#[derive(Clone, Debug, Default)]
pub struct Preprocessed {
    /// The tokens, of which the last is an end token.
    pub tokens: Vec<Token>,
    /// The pragmas between them.
    pub pragmas: Vec<Pragma>,
    /// The path of each included file, once, in the order of first use.
    pub included: Vec<String>,
}

struct Preprocessor<'a> {
    unit: &'a mut Unit,
    reader: Reader<'a>,
    macros: Macros,
    /// Tokens to be read before any more of a file, the next one last.
    pending: Vec<Token>,
    /// How many arguments are being expanded, one within another.
    depth: usize,
    output: Preprocessed,
}

/// Preprocesses `input`. `predefined` has the language's own macros, as `#define` lines.
pub fn preprocess(
    unit: &mut Unit,
    input: Input<'_>,
    predefined: &str,
    options: &PreprocessOptions,
) -> Outcome<Preprocessed> {
    let mut preprocessor = Preprocessor {
        unit,
        reader: Reader::new(input.includes, &options.include_directories),
        macros: Macros::new(),
        pending: Vec::new(),
        depth: 0,
        output: Preprocessed {
            tokens: Vec::with_capacity(input.file.tokens.len()),
            ..Preprocessed::default()
        },
    };
    preprocessor.run(COMMAND_LINE, &command_line(predefined, &options.defines))?;
    let end = preprocessor.run(input.name, input.file)?;
    preprocessor.output.tokens.push(end);
    preprocessor.output.included = preprocessor.reader.into_included();
    preprocessor.unit.status()?;
    Ok(preprocessor.output)
}

/// The name of the file in which predefined macros and those of `-D` seem to be written.
pub const COMMAND_LINE: &str = "<command line>";

fn command_line(predefined: &str, defines: &[String]) -> Arc<SourceFile> {
    let mut text = predefined.to_owned();
    for define in defines {
        let first_line = define.lines().next().unwrap_or_default();
        let (name, body) = first_line.split_once('=').unwrap_or((first_line, "1"));
        // The empty line keeps a backslash at the end of the body from taking the next macro.
        text.extend(["\n#define ", name, " ", body, "\n"]);
    }
    SourceFile::from_text(text)
}

impl Preprocessor<'_> {
    /// Appends all of a file to the output, and returns its end token.
    fn run(&mut self, name: &str, file: &Arc<SourceFile>) -> Outcome<Token> {
        self.reader.open_main(self.unit, name, file)?;
        loop {
            if self.pending.is_empty() {
                self.reader
                    .copy_plain_tokens(self.unit, &self.macros, &mut self.output.tokens);
            }
            let token = self.next_expanded()?;
            if token.kind == TokenKind::End {
                return Ok(token);
            }
            self.output.tokens.push(token);
        }
    }

    /// The next token of a file that is no part of a directive.
    fn next_in_file(&mut self) -> Outcome<Token> {
        loop {
            let token = self.reader.next(self.unit);
            match token.kind {
                TokenKind::Hash if token.starts_line => self.directive(token)?,
                TokenKind::End if self.reader.close(self.unit)? => {}
                _ => return Ok(token),
            }
        }
    }
}
