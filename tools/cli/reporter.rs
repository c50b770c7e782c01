//! Shows diagnostics on standard error: drawn under their source line for people, or as one JSON
//! object a line for programs.

use std::collections::HashMap;
use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write};

use annotate_snippets::renderer::{AnsiColor, Style};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde_json::{Value, json};
use shale_ir::{Diagnostic, Place, Position, Severity};

use super::flags::{Flag, flag, set};
use super::input;

#[derive(Default)]
pub(crate) struct Reporter {
    json: bool,
    /// Decided by the terminal and the environment, unless a flag says.
    color: Option<bool>,
    /// The lines of each file that a diagnostic has pointed into.
    sources: HashMap<String, Vec<String>>,
    standard_input: Vec<u8>,
}

const COLORS: &[(&str, Option<bool>)] = &[
    ("auto", None),
    ("always", Some(true)),
    ("never", Some(false)),
];

pub(crate) const FLAGS: &[Flag<Reporter>] = &[
    flag(
        "--color=WHEN",
        "Use colour: auto, always or never; auto honours NO_COLOR",
        |reporter, values| set(&mut reporter.color, values.choice(COLORS)?),
    ),
    flag(
        "--diagnostics-format=FORMAT",
        "Print diagnostics as text or as json, one object a line",
        |reporter, values| {
            set(
                &mut reporter.json,
                values.choice(&[("text", false), ("json", true)])?,
            )
        },
    ),
];

impl Reporter {
    /// Another reporter with the same settings.
    pub fn fork(&self) -> Self {
        Self {
            json: self.json,
            color: self.color,
            ..Self::default()
        }
    }

    /// Keeps standard input, which cannot be read again to draw its lines.
    pub fn remember_standard_input(&mut self, content: &[u8]) {
        self.standard_input = content.to_vec();
    }

    pub fn is_json(&self) -> bool {
        self.json
    }

    pub fn uses_color(&mut self) -> bool {
        *self.color.get_or_insert_with(|| {
            let is_terminal = || io::stderr().is_terminal() && anstyle_query::term_supports_color();
            !anstyle_query::no_color()
                && (anstyle_query::clicolor_force() || is_terminal())
                && anstyle_query::windows::enable_ansi_colors().unwrap_or(true)
        })
    }

    pub fn show(&mut self, diagnostic: &Diagnostic) {
        let mut text = String::new();
        if self.json {
            text = format!("{}\n", to_json(diagnostic));
        } else {
            self.draw(diagnostic, &mut text);
        }
        self.print(&text);
    }

    /// Prints `text` as it is.
    pub fn print(&mut self, text: &str) {
        // There is nowhere left to say that standard error is closed.
        let _ = io::stderr().write_all(text.as_bytes());
    }

    fn draw(&mut self, diagnostic: &Diagnostic, text: &mut String) {
        let (level, color) = match diagnostic.severity {
            Severity::Error => (Level::ERROR, AnsiColor::BrightRed),
            Severity::Warning => (Level::WARNING, AnsiColor::Yellow),
            Severity::Remark => (Level::INFO, AnsiColor::BrightBlue),
            Severity::Note => (Level::NOTE, AnsiColor::BrightGreen),
        };
        let (bold, colored, renderer) = match self.uses_color() {
            true => (
                Style::new().bold(),
                color.on_default().bold(),
                Renderer::styled(),
            ),
            false => (Style::new(), Style::new(), Renderer::plain()),
        };
        if let Some(place) = &diagnostic.place {
            let _ = write!(text, "{bold}{place}:{bold:#} ");
        }
        let (severity, message) = (diagnostic.severity, &diagnostic.message);
        let _ = writeln!(
            text,
            "{colored}{severity}:{colored:#} {bold}{message}{bold:#}"
        );
        if let Some(snippet) = diagnostic
            .place
            .as_ref()
            .and_then(|place| self.snippet(place))
        {
            let _ = writeln!(
                text,
                "{}",
                renderer.render(&[Group::with_level(level).element(snippet)])
            );
        }
        for note in &diagnostic.notes {
            self.draw(note, text);
        }
    }

    fn snippet<'a>(
        &'a mut self,
        place: &'a Place,
    ) -> Option<Snippet<'a, annotate_snippets::Annotation<'a>>> {
        let Position::Text { line, column } = place.position else {
            return None;
        };
        let source = match &place.source_line {
            Some(source) => source,
            None => self
                .lines_of(&place.file)
                .get((line as usize).checked_sub(1)?)?,
        };
        let start = source.floor_char_boundary(column.saturating_sub(1) as usize);
        let end = source.ceil_char_boundary(start + place.length.max(1) as usize);
        let marked = AnnotationKind::Primary.span(start..end);
        Some(
            Snippet::source(source)
                .line_start(line as usize)
                .annotation(marked),
        )
    }

    fn lines_of(&mut self, file: &str) -> &[String] {
        self.sources.entry(file.to_owned()).or_insert_with(|| {
            let content = match file {
                input::STANDARD_INPUT => std::mem::take(&mut self.standard_input),
                // A location may name anything, and reading a pipe would wait for ever.
                _ if std::path::Path::new(file).is_file() => {
                    input::read_file(file).unwrap_or_default()
                }
                _ => Vec::new(),
            };
            input::decode(&content).lines().map(str::to_owned).collect()
        })
    }
}

pub(crate) fn to_json(diagnostic: &Diagnostic) -> Value {
    let mut object = json!({
        "severity": diagnostic.severity.to_string(),
        "message": diagnostic.message,
        "notes": diagnostic.notes.iter().map(to_json).collect::<Vec<_>>(),
    });
    if let Some(place) = &diagnostic.place {
        object["file"] = json!(place.file);
        match place.position {
            Position::Offset(offset) => object["offset"] = json!(offset),
            Position::Text { line, column } => {
                object["line"] = json!(line);
                object["column"] = json!(column);
                object["length"] = json!(place.length);
            }
        }
    }
    object
}
