//! `--verify-diagnostics`: holds the diagnostics of a run against the comments of its input.
//!
//! `expected-error {{text}}` asks for an error on its own line whose message has that text.
//! `@+1`, `@-2`, `@above`, `@below` or `@unknown` before the braces name another line, or none.

use shale_ir::{Diagnostic, Place, Position, Severity};

const SEVERITIES: &[(&str, Severity)] = &[
    ("error", Severity::Error),
    ("warning", Severity::Warning),
    ("remark", Severity::Remark),
    ("note", Severity::Note),
];

struct Expectation<'a> {
    severity: Severity,
    /// The line that the diagnostic must point at, if it must have a place.
    line: Option<usize>,
    text: &'a str,
    /// The line of the comment.
    written_at: usize,
}

/// An error for each of `diagnostics` that `source` does not expect, and for each that it expects
/// in vain.
pub(super) fn mismatches(file: &str, source: &str, diagnostics: &[Diagnostic]) -> Vec<Diagnostic> {
    let lines: Vec<_> = source.lines().collect();
    let mut open: Vec<_> = (1..=lines.len())
        .filter_map(|number| parse(&lines, number))
        .collect();
    let mut errors = Vec::new();
    let with_notes = diagnostics
        .iter()
        .flat_map(|first| [first].into_iter().chain(&first.notes));
    for diagnostic in with_notes {
        match open
            .iter()
            .position(|expectation| expectation.is_met_by(diagnostic))
        {
            Some(index) => _ = open.remove(index),
            None if diagnostic.severity == Severity::Note => {}
            None => {
                let message = format!("unexpected {}: {}", diagnostic.severity, diagnostic.message);
                errors.push(Diagnostic::error(message).at(diagnostic.place.clone()));
            }
        }
    }
    errors.extend(open.iter().map(|missing| {
        let (line, text) = (missing.written_at as u32, lines[missing.written_at - 1]);
        let column = text.find("expected-").unwrap_or(0) as u32 + 1;
        Diagnostic::error(format!(
            "expected {} \"{}\" was not produced",
            missing.severity, missing.text
        ))
        .at(Place::new(file, Position::Text { line, column }))
    }));
    errors
}

impl Expectation<'_> {
    fn is_met_by(&self, diagnostic: &Diagnostic) -> bool {
        let line = diagnostic
            .place
            .as_ref()
            .and_then(|place| match place.position {
                Position::Text { line, .. } => Some(line as usize),
                Position::Offset(_) => None,
            });
        (self.severity, self.line) == (diagnostic.severity, line)
            && diagnostic.message.contains(self.text)
    }
}

/// The expectation on the line `number`, counted from 1.
fn parse<'a>(lines: &[&'a str], number: usize) -> Option<Expectation<'a>> {
    let (_, rest) = lines[number - 1].split_once("expected-")?;
    let (rest, severity) = SEVERITIES
        .iter()
        .find_map(|&(name, severity)| Some((rest.strip_prefix(name)?, severity)))?;
    let (designator, rest) = rest.split_once("{{")?;
    let is_code = |other: &usize| !lines[other - 1].contains("expected-");
    let line = match designator.trim() {
        "" => Some(number),
        "@unknown" => None,
        "@above" => (1..number).rev().find(is_code),
        "@below" => (number + 1..=lines.len()).find(is_code),
        offset => Some(number.saturating_add_signed(offset.strip_prefix('@')?.parse().ok()?)),
    };
    Some(Expectation {
        severity,
        line,
        text: rest.rsplit_once("}}")?.0,
        written_at: number,
    })
}
