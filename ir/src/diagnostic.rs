//! Errors, warnings and notes about the input, as plain data that outlives the IR.

use std::fmt;
use std::ops::{Deref, DerefMut};

/// The result of anything that bad input can make fail.
pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// How serious a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// More about another diagnostic.
    Note,
    /// An observation that a pass was asked for.
    Remark,
    /// Probably a mistake, but the work goes on.
    Warning,
    /// The input is refused.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Note => "note",
            Self::Remark => "remark",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

/// A point in a text file or in a binary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Position {
    /// A point in text.
    Text {
        /// Counted from 1.
        line: u32,
        /// In bytes, counted from 1.
        column: u32,
    },
    /// A count of bytes from the start of a binary.
    Offset(u32),
}

/// What a [`Diagnostic`] points at.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    /// The file, named as the user named it.
    pub file: String,
    /// Where in the file.
    pub position: Position,
    /// How many bytes to underline; 0 marks a point.
    pub length: u32,
    /// The text of the line, where whoever reported had it at hand.
    pub source_line: Option<String>,
}

impl Place {
    /// A point in `file`.
    pub fn new(file: impl Into<String>, position: Position) -> Self {
        Self {
            file: file.into(),
            position,
            length: 0,
            source_line: None,
        }
    }

    /// The `length` bytes at `offset` in `text`, which is the content of `file`.
    pub fn in_text(file: impl Into<String>, text: &str, offset: usize, length: usize) -> Self {
        let offset = text.floor_char_boundary(offset);
        let before = &text.as_bytes()[..offset];
        let start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        let line = memchr::memchr_iter(b'\n', before).count() as u32 + 1;
        Self {
            file: file.into(),
            position: Position::Text {
                line,
                column: (offset - start) as u32 + 1,
            },
            length: length as u32,
            source_line: text[start..].lines().next().map(str::to_owned),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.position {
            Position::Text { line, column } => write!(f, "{}:{line}:{column}", self.file),
            Position::Offset(offset) => write!(f, "{}:offset {offset}", self.file),
        }
    }
}

/// One message about the input. It is one pointer wide, so that a [`Result`] stays small, and
/// dereferences to its [`Report`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Report>);

/// The content of a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    /// How serious it is.
    pub severity: Severity,
    /// What is wrong and what would be right.
    pub message: String,
    /// Where, if that is known.
    pub place: Option<Place>,
    /// Related places and advice.
    pub notes: Vec<Diagnostic>,
}

impl Diagnostic {
    /// A diagnostic that has no place yet.
    #[cold]
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self(Box::new(Report {
            severity,
            message: message.into(),
            place: None,
            notes: Vec::new(),
        }))
    }

    /// An error that has no place yet.
    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    /// A warning that has no place yet.
    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message)
    }

    /// A note that has no place yet.
    pub fn note(message: impl Into<String>) -> Self {
        Self::new(Severity::Note, message)
    }

    /// Points the diagnostic at `place`.
    #[must_use]
    pub fn at(mut self, place: impl Into<Option<Place>>) -> Self {
        self.place = place.into();
        self
    }

    /// Adds a note under the diagnostic.
    #[must_use]
    pub fn with_note(mut self, note: Diagnostic) -> Self {
        self.notes.push(note);
        self
    }

    /// Whether it refuses the input.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl Deref for Diagnostic {
    type Target = Report;

    fn deref(&self) -> &Report {
        &self.0
    }
}

impl DerefMut for Diagnostic {
    fn deref_mut(&mut self) -> &mut Report {
        &mut self.0
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        write!(f, "{}: {}", self.severity, self.message)?;
        self.notes.iter().try_for_each(|note| write!(f, "\n{note}"))
    }
}

impl std::error::Error for Diagnostic {}
