//! What every phase of one compile shares: spellings, sources and the diagnostics so far.

use shale_ir::{Diagnostic, Ir, Location, Name, Severity};

use crate::{Coordinates, Point, Sources, Symbol, Symbols, word};

/// How many errors one compile reports.
pub const ERROR_LIMIT: usize = 20;

/// How many warnings one compile reports.
const WARNING_LIMIT: usize = 500;

/// Says that an error is in the [`Unit`]'s diagnostics already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reported;

/// The result of a step that reports its own errors.
pub type Outcome<T> = Result<T, Reported>;

/// One translation unit on its way through a front end.
#[derive(Debug)]
pub struct Unit {
    /// The spellings of names, literals and file names.
    pub symbols: Symbols,
    /// The files and macros that points refer to.
    pub sources: Sources,
    /// Errors and warnings in the order in which they were found.
    pub diagnostics: Vec<Diagnostic>,
    /// The groups of warnings that are off, named as after `-Wno-`.
    pub silenced: Vec<String>,
    /// Whether errors and warnings are thrown away, while something is only being tried.
    pub muted: bool,
    errors: usize,
    /// Whether the last diagnostic was dropped, and so its notes are.
    dropped: bool,
    /// The file of the last location, and its name in the IR.
    last_file: Option<(Symbol, Name)>,
}

impl Unit {
    /// Starts a unit of the language whose [`words!`](crate::words) have these `SPELLINGS`.
    pub fn new(language_words: &str) -> Self {
        let mut symbols = Symbols::with_capacity(800);
        for spelling in [word::SPELLINGS, language_words]
            .into_iter()
            .flat_map(str::split_ascii_whitespace)
        {
            let count = symbols.count();
            let symbol = symbols.intern(spelling);
            debug_assert_eq!(symbol.index(), count, "'{spelling}' is listed twice");
        }
        Self {
            symbols,
            sources: Sources::default(),
            diagnostics: Vec::new(),
            silenced: Vec::new(),
            muted: false,
            errors: 0,
            dropped: false,
            last_file: None,
        }
    }

    /// How many errors there have been.
    pub fn error_count(&self) -> usize {
        self.errors
    }

    /// Fails if there has been any error.
    pub fn status(&self) -> Outcome<()> {
        if self.errors == 0 {
            Ok(())
        } else {
            Err(Reported)
        }
    }

    /// Whether no warning has been dropped for the limit.
    pub fn has_all_warnings(&self) -> bool {
        self.diagnostics.len() < WARNING_LIMIT
    }

    /// Takes back each diagnostic after the first `count`, of which none is an error.
    pub fn retract_since(&mut self, count: usize) {
        self.diagnostics.truncate(count);
        self.errors = 0;
    }

    /// Reports an error at `point`.
    #[cold]
    pub fn error(&mut self, point: Point, message: impl Into<String>) -> Reported {
        if self.muted {
            self.dropped = true;
            return Reported;
        }
        self.errors += 1;
        self.dropped = self.errors > ERROR_LIMIT;
        if !self.dropped {
            self.report(Severity::Error, point, message.into());
        } else if self.errors == ERROR_LIMIT + 1 {
            let message =
                format!("the limit of {ERROR_LIMIT} errors is reached, and no more are shown");
            self.diagnostics.push(Diagnostic::note(message));
        }
        Reported
    }

    /// Reports a warning of `group` at `point`, unless that group is off.
    #[cold]
    pub fn warning(&mut self, group: &str, point: Point, message: &str) {
        self.dropped = self.muted
            || !self.has_all_warnings()
            || self
                .silenced
                .iter()
                .any(|off| off == group || off == "everything");
        if !self.dropped {
            self.report(Severity::Warning, point, format!("{message} [-W{group}]"));
        }
    }

    /// Adds a note to the last error or warning.
    #[cold]
    pub fn note(
        &mut self,
        point: impl Into<Option<Point>>,
        message: impl Into<String>,
    ) -> Reported {
        if let Some(last) = self.diagnostics.last_mut().filter(|_| !self.dropped) {
            let place = point
                .into()
                .map(|point| self.sources.place(point, &self.symbols));
            last.notes.push(Diagnostic::note(message).at(place));
        }
        Reported
    }

    /// Adds a note to each diagnostic after the first `count`.
    #[cold]
    pub fn note_since(&mut self, count: usize, point: Point, message: &str) {
        const MOST_NOTES: usize = 24;
        let note = Diagnostic::note(message).at(self.sources.place(point, &self.symbols));
        for diagnostic in self.diagnostics[count..]
            .iter_mut()
            .filter(|it| it.notes.len() < MOST_NOTES)
        {
            diagnostic.notes.push(note.clone());
        }
    }

    /// The location in `ir` of `point`.
    pub fn location(&mut self, ir: &mut Ir, point: Point) -> Location {
        let Coordinates { file, line, column } = self.sources.coordinates(point);
        let name = match self.last_file {
            Some((symbol, name)) if symbol == file => name,
            _ => {
                self.last_file
                    .insert((file, ir.name(&self.symbols[file])))
                    .1
            }
        };
        Location::new(name, line, column)
    }

    fn report(&mut self, severity: Severity, point: Point, message: String) {
        let mut diagnostic =
            Diagnostic::new(severity, message).at(self.sources.place(point, &self.symbols));
        diagnostic.notes = self.sources.chain(point, &self.symbols);
        self.diagnostics.push(diagnostic);
    }
}
