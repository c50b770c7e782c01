//! Prints the IR, or what changed in it, around the passes that the flags select.

use annotate_snippets::renderer::{AnsiColor, Style};
use shale_ir::pass::{Finished, Instrumentation, PassRun};
use shale_ir::text::PrintOptions;

use super::diff::{self, Change};
use super::{describe, snapshot};
use crate::cli::reporter::Reporter;

#[derive(Clone, Default, PartialEq)]
pub(super) struct DumpOptions {
    pub before: Vec<String>,
    pub after: Vec<String>,
    pub before_all: bool,
    pub after_all: bool,
    pub after_change: bool,
    pub after_failure: bool,
    pub module_scope: bool,
    pub diff: bool,
}

impl DumpOptions {
    pub fn is_wanted(&self) -> bool {
        *self != Self::default()
    }

    fn compares(&self) -> bool {
        self.after_change || self.diff
    }

    fn prints_after(&self, pass: &str) -> bool {
        self.after_all
            || self.after.iter().any(|name| name == pass)
            || (self.compares() && self.after.is_empty())
    }
}

pub(super) struct Dump<'a> {
    options: &'a DumpOptions,
    print: PrintOptions,
    reporter: &'a mut Reporter,
    /// The text before the pass that is running, if it will be compared.
    before: String,
}

impl<'a> Dump<'a> {
    pub fn new(options: &'a DumpOptions, print: PrintOptions, reporter: &'a mut Reporter) -> Self {
        Self {
            options,
            print,
            reporter,
            before: String::new(),
        }
    }

    fn text(&self, run: PassRun) -> String {
        let outermost = run
            .ir
            .ancestors(run.op)
            .last()
            .filter(|_| self.options.module_scope);
        snapshot(run.ir, outermost.unwrap_or(run.op), self.print)
    }

    fn show(&mut self, when: &str, run: PassRun, suffix: &str, body: &str) {
        let (pass, op) = (run.pass.info.name, describe(run.ir, run.op));
        self.reporter.print(&format!(
            "// -----// IR {when} {pass}{suffix} ({op}) //----- //\n{body}\n"
        ));
    }

    fn colored_diff(&mut self, after: &str) -> String {
        let uses_color = self.reporter.uses_color();
        let paint = |(change, line): (Change, String)| {
            let style = match change {
                Change::Position if uses_color => AnsiColor::Cyan.on_default(),
                Change::Removed if uses_color => AnsiColor::Red.on_default(),
                Change::Added if uses_color => AnsiColor::Green.on_default(),
                _ => Style::new(),
            };
            format!("{style}{line}{style:#}\n")
        };
        diff::lines(&self.before, after)
            .into_iter()
            .map(paint)
            .collect()
    }
}

impl Instrumentation for Dump<'_> {
    fn before_pass(&mut self, run: PassRun) {
        let (options, pass) = (self.options, run.pass.info.name);
        if options.before_all || options.before.iter().any(|name| name == pass) {
            self.show("Dump Before", run, "", &self.text(run));
        }
        if options.compares() && options.prints_after(pass) {
            self.before = self.text(run);
        }
    }

    fn after_pass(&mut self, run: PassRun, finished: Finished) {
        let options = self.options;
        let selected = options.prints_after(run.pass.info.name);
        if finished.failed && (selected || options.after_failure) {
            self.show("Dump After", run, " Failed", &self.text(run));
        } else if selected {
            match self.text(run) {
                after if options.compares() && after == self.before => {}
                after if options.diff => {
                    let diff = self.colored_diff(&after);
                    self.show("Diff After", run, "", &diff);
                }
                after => self.show("Dump After", run, "", &after),
            }
        }
    }
}
