//! Where an op came from.

use crate::text::{Parser, Printer};
use crate::{Diagnostic, Ir, Name, Op, Parameter, Place, Position, Result};

/// A point in a source file or a binary. The default is unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Location {
    /// The file, if it is known.
    pub file: Option<Name>,
    /// Counted from 1. In a binary it is 0.
    pub line: u32,
    /// Counted from 1. In a binary it is the offset in bytes.
    pub column: u32,
}

impl Location {
    /// Nowhere in particular.
    pub const UNKNOWN: Self = Self {
        file: None,
        line: 0,
        column: 0,
    };

    /// A point in a text file.
    pub fn new(file: Name, line: u32, column: u32) -> Self {
        Self {
            file: Some(file),
            line,
            column,
        }
    }

    /// A point in a binary.
    pub fn offset(file: Name, offset: u32) -> Self {
        Self::new(file, 0, offset)
    }

    /// The location as a diagnostic shows it.
    pub fn place(self, ir: &Ir) -> Option<Place> {
        let position = match self {
            Self {
                line: 0, column, ..
            } => Position::Offset(column),
            Self { line, column, .. } => Position::Text { line, column },
        };
        Some(Place::new(ir.text(self.file?), position))
    }
}

impl Ir {
    /// The place of `op`, or else of the nearest op around it that has one.
    pub fn place(&self, op: impl Into<Op>) -> Option<Place> {
        self.ancestors(op.into())
            .find_map(|op| self.location(op).place(self))
    }

    /// `error`, at `location` unless it has a place already.
    pub fn locate(&self, error: Diagnostic, location: Location) -> Diagnostic {
        if error.place.is_some() {
            error
        } else {
            error.at(location.place(self))
        }
    }

    /// An error at `op`.
    pub fn error(&self, op: impl Into<Op>, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.place(op))
    }

    /// For a verifier: an [error about `op`](Self::op_error) that states `rule`, unless it `holds`.
    pub fn require(&self, op: impl Into<Op>, holds: bool, rule: &str) -> crate::Result<()> {
        if holds {
            Ok(())
        } else {
            Err(self.op_error(op, rule))
        }
    }

    /// An error about `op` itself, which reads `'dialect.name' op {message}`.
    pub fn op_error(&self, op: impl Into<Op>, message: impl std::fmt::Display) -> Diagnostic {
        let op = op.into();
        self.error(op, format!("'{}' op {message}", self.op_name(op)))
    }
}

/// As a field of a type or an attribute, such as where a struct's member was declared.
impl Parameter for Location {
    fn print(&self, printer: &mut Printer) {
        printer.location(*self);
    }

    fn parse(parser: &mut Parser) -> Result<Self> {
        parser.location(None)
    }

    fn absent() -> Option<Self> {
        Some(Self::UNKNOWN)
    }

    fn is_absent(&self) -> bool {
        self.file.is_none()
    }
}
