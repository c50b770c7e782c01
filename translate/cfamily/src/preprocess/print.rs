//! Preprocessed tokens as text that compiles to the same program, with the same line numbers.

use std::fmt::Write;

use super::Preprocessed;
use crate::{Coordinates, Point, Symbol, Token, TokenKind, Unit, lexer, literal, spell};

/// A longer gap is bridged by a `#line` directive and not by empty lines.
const MOST_EMPTY_LINES: u32 = 8;

struct Printer<'a> {
    unit: &'a Unit,
    text: String,
    file: Symbol,
    line: u32,
    /// The spelling of the last token on the current line.
    previous: &'a str,
    previous_end: Point,
}

impl Preprocessed {
    /// The text that `-P` writes.
    pub fn to_text(&self, unit: &Unit) -> String {
        let mut printer = Printer {
            unit,
            text: String::new(),
            file: Symbol::default(),
            line: 0,
            previous: "",
            previous_end: Point::default(),
        };
        let mut pragmas = self.pragmas.iter().peekable();
        for (position, token) in self.tokens.iter().enumerate() {
            while let Some(pragma) = pragmas.next_if(|pragma| pragma.position == position) {
                printer.end_line();
                printer.move_to(pragma.point);
                printer.text.push_str("#pragma ");
                printer.previous = "#pragma";
                printer.text.push_str(&spell(&pragma.tokens, &unit.symbols));
                printer.end_line();
            }
            if token.kind != TokenKind::End {
                printer.token(*token, token.spelling(&unit.symbols));
            }
        }
        printer.end_line();
        printer.text
    }
}

impl<'a> Printer<'a> {
    fn end_line(&mut self) {
        if !std::mem::take(&mut self.previous).is_empty() {
            self.text.push('\n');
            self.line = self.line.saturating_add(1);
        }
    }

    /// Starts the line of `point` unless it is the current one, and returns its column.
    fn move_to(&mut self, point: Point) -> u32 {
        let Coordinates { file, line, column } = self.unit.sources.coordinates(point);
        // The arguments of a macro may stand on later lines than its body seems to.
        let stays = line == self.line
            || line < self.line && point.is_in_macro() && !self.previous.is_empty();
        if file != self.file || !stays {
            self.end_line();
            match line
                .checked_sub(self.line)
                .filter(|&gap| file == self.file && gap <= MOST_EMPTY_LINES)
            {
                Some(gap) => self.text.extend((0..gap).map(|_| '\n')),
                None => {
                    _ = writeln!(
                        self.text,
                        "#line {line} {}",
                        literal::quote(&self.unit.symbols[file])
                    )
                }
            }
            (self.file, self.line) = (file, line);
        }
        column
    }

    fn token(&mut self, token: Token, spelling: &'a str) {
        // Most tokens follow the last one as they do in their file, and need no lookup of their line.
        let follows = !self.previous.is_empty()
            && !token.starts_line
            && !token.point.is_in_macro()
            && token.point == self.previous_end.plus(token.after_space.into());
        let column = if follows {
            0
        } else {
            self.move_to(token.point)
        };
        if self.previous.is_empty() {
            self.text.extend((1..column).map(|_| ' '));
        } else if token.after_space || !follows && would_merge(self.previous, spelling) {
            self.text.push(' ');
        }
        self.previous_end = token.point.plus(spelling.len() as u32);
        self.text.push_str(spelling);
        self.previous = spelling;
    }
}

fn would_merge(left: &str, right: &str) -> bool {
    left == "/" && right.starts_with(['/', '*'])
        || lexer::token_length(&[left, right].concat()) != left.len()
}
