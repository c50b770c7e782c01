//! Where tokens come from: one number, a [`Point`], names a byte of an inclusion of a file or a
//! token of an expansion of a macro, and [`Sources`] turns it back into places.

use std::sync::Arc;

use shale_ir::{Diagnostic, Place, Position};

use crate::{SourceFile, Symbol, Symbols, Token, lexer};

/// A position in the preprocessed input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point(u32);

impl Point {
    const IN_MACRO: u32 = 1 << 31;

    pub(crate) fn in_file(offset: usize) -> Self {
        Self(offset as u32)
    }

    /// The point `distance` further on in the same inclusion or expansion.
    #[must_use]
    pub fn plus(self, distance: u32) -> Self {
        Self(self.0 + distance)
    }

    pub(crate) fn offset(self) -> u32 {
        self.0
    }

    /// Whether it stands in the body of a macro.
    pub fn is_in_macro(self) -> bool {
        self.0 & Self::IN_MACRO != 0
    }
}

/// One reading of a file.
#[derive(Debug)]
struct Inclusion {
    start: Point,
    file: Arc<SourceFile>,
    name: Symbol,
    included_at: Option<Point>,
    renumberings: Vec<Renumbering>,
}

/// What a `#line` directive says.
#[derive(Debug)]
struct Renumbering {
    physical_line: u32,
    line: u32,
    name: Symbol,
}

/// One replacement of a macro, which has a point for each token of the body.
#[derive(Debug)]
struct Expansion {
    start: Point,
    name: Symbol,
    invoked_at: Point,
    /// The index of the body in [`Sources::macro_bodies`].
    body: u32,
}

/// A file, a line and a column, as `#line` presents them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Coordinates {
    /// The name of the file.
    pub file: Symbol,
    /// Counted from 1.
    pub line: u32,
    /// In bytes, counted from 1.
    pub column: u32,
}

/// Every inclusion and expansion of one compile.
#[derive(Debug, Default)]
pub struct Sources {
    inclusions: Vec<Inclusion>,
    expansions: Vec<Expansion>,
    pub(crate) macro_bodies: Vec<Token>,
    pub(crate) bytes_read: usize,
    pub(crate) tokens_expanded: u32,
}

impl Sources {
    /// How many macros of a chain a diagnostic shows.
    const SHOWN_EXPANSIONS: usize = 8;

    /// The longest line that a diagnostic shows, in bytes.
    const SHOWN_LINE: usize = 4096;

    /// Gives the bytes of `file` their points, and returns the first.
    pub(crate) fn include(
        &mut self,
        file: Arc<SourceFile>,
        name: Symbol,
        included_at: Option<Point>,
    ) -> Point {
        let start = Point::in_file(self.bytes_read);
        self.bytes_read += file.text().len() + 1;
        self.inclusions.push(Inclusion {
            start,
            file,
            name,
            included_at,
            renumberings: Vec::new(),
        });
        start
    }

    /// Gives the tokens of `body` their points for one expansion, and returns the first.
    pub(crate) fn expand(&mut self, name: Token, body: std::ops::Range<u32>) -> Point {
        let start = Point(Point::IN_MACRO | self.tokens_expanded);
        self.tokens_expanded += body.end - body.start + 1;
        self.expansions.push(Expansion {
            start,
            name: name.symbol,
            invoked_at: name.point,
            body: body.start,
        });
        start
    }

    /// Makes the line after that of `directive` number `line`, of the file `name` if there is one.
    pub(crate) fn renumber(&mut self, directive: Point, line: u32, name: Option<Symbol>) {
        let name = name.unwrap_or(self.coordinates(directive).file);
        let index = self.inclusion_index(directive);
        let inclusion = &mut self.inclusions[index];
        let physical_line = inclusion
            .file
            .line_and_column(directive.0 - inclusion.start.0)
            .0
            + 1;
        inclusion.renumberings.push(Renumbering {
            physical_line,
            line,
            name,
        });
    }

    /// The name and the text of each inclusion, in order.
    pub fn files(&self) -> impl Iterator<Item = (Symbol, &Arc<SourceFile>)> {
        self.inclusions
            .iter()
            .map(|inclusion| (inclusion.name, &inclusion.file))
    }

    /// The first byte of the main file, for an error that is about no one token.
    pub fn start_of_main_file(&self) -> Point {
        let main = self
            .inclusions
            .iter()
            .rfind(|inclusion| inclusion.included_at.is_none());
        main.map(|inclusion| inclusion.start).unwrap_or_default()
    }

    fn inclusion_index(&self, point: Point) -> usize {
        self.inclusions
            .partition_point(|inclusion| inclusion.start.0 <= point.0)
            - 1
    }

    fn expansion(&self, point: Point) -> Option<&Expansion> {
        let after = || {
            self.expansions
                .partition_point(|expansion| expansion.start.0 <= point.0)
        };
        point.is_in_macro().then(|| &self.expansions[after() - 1])
    }

    /// The inclusion and the offset of `point`, or of the outermost use of a macro that made it.
    fn in_file(&self, mut point: Point) -> (&Inclusion, u32) {
        while let Some(expansion) = self.expansion(point) {
            point = expansion.invoked_at;
        }
        let inclusion = &self.inclusions[self.inclusion_index(point)];
        (inclusion, point.0 - inclusion.start.0)
    }

    /// Where `point` is, or the outermost use of a macro that made it.
    pub fn coordinates(&self, point: Point) -> Coordinates {
        let (inclusion, offset) = self.in_file(point);
        let (line, column) = inclusion.file.line_and_column(offset);
        let earlier = inclusion
            .renumberings
            .partition_point(|entry| entry.physical_line <= line);
        match inclusion.renumberings[..earlier].last() {
            Some(entry) => Coordinates {
                file: entry.name,
                line: entry.line.saturating_add(line - entry.physical_line),
                column,
            },
            None => Coordinates {
                file: inclusion.name,
                line,
                column,
            },
        }
    }

    /// The token at `point` with its line, for a diagnostic.
    pub fn place(&self, point: Point, symbols: &Symbols) -> Place {
        let Coordinates { file, line, column } = self.coordinates(point);
        let (inclusion, offset) = self.in_file(point);
        let text = inclusion.file.text();
        let offset = text.floor_char_boundary(offset as usize);
        let place = Place::in_text(
            &symbols[file],
            text,
            offset,
            lexer::token_length(&text[offset..]),
        );
        Place {
            position: Position::Text { line, column },
            source_line: place
                .source_line
                .filter(|text| text.len() <= Self::SHOWN_LINE),
            ..place
        }
    }

    /// Notes on the macros and the includes that led to `point`.
    pub fn chain(&self, point: Point, symbols: &Symbols) -> Vec<Diagnostic> {
        let mut notes = Vec::new();
        let mut inner = point;
        while let Some(expansion) = self.expansion(inner) {
            if notes.len() < Self::SHOWN_EXPANSIONS {
                let written =
                    self.macro_bodies[(expansion.body + inner.0 - expansion.start.0) as usize];
                let message = format!("expanded from macro '{}'", &symbols[expansion.name]);
                notes.push(Diagnostic::note(message).at(self.place(written.point, symbols)));
            }
            inner = expansion.invoked_at;
        }
        notes.reverse();
        while let Some(directive) = self.in_file(inner).0.included_at {
            notes.push(
                Diagnostic::note("in the file included here").at(self.place(directive, symbols)),
            );
            inner = directive;
        }
        notes
    }
}
