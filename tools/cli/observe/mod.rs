//! Seeing what a pipeline does: the flags that `opt` and `compile` share, and what serves them.

mod diff;
mod dump;
mod report;
pub(super) mod reproducer;
mod totals;

use shale_ir::pass::{Instrumentation, PassManager, Pipeline};
use shale_ir::text::{self, PrintOptions};
use shale_ir::{Diagnostic, Ir, Op, Result, spelling};

use self::dump::{Dump, DumpOptions};
use self::report::Report;
use self::reproducer::{Reproducer, Standby};
use self::totals::Totals;
use super::flags::{Flag, Values, flag, ignored, set, switch, text};
use super::reporter::Reporter;
use super::{Failure, Session, output};

/// What the flags ask to see.
#[derive(Clone, Default)]
pub(super) struct Observation {
    dump: DumpOptions,
    timing: bool,
    statistics: bool,
    report: Option<String>,
    pub reproducer: Option<String>,
    local_reproducer: bool,
    pub verify_each: Option<bool>,
    rewrite_limit: Option<u64>,
}

fn add_names(names: &mut Vec<String>, values: &Values) -> Result<(), String> {
    names.extend(values.text().split(',').map(str::to_owned));
    Ok(())
}

pub(super) const FLAGS: &[Flag<Observation>] = &[
    flag(
        "--mlir-print-ir-before=PASSES",
        "Print the IR before these passes",
        |o, values| add_names(&mut o.dump.before, values),
    ),
    flag(
        "--mlir-print-ir-after=PASSES",
        "Print the IR after these passes",
        |o, values| add_names(&mut o.dump.after, values),
    ),
    switch(
        "--mlir-print-ir-before-all",
        "Print the IR before each pass",
        |o| &mut o.dump.before_all,
    ),
    switch(
        "--mlir-print-ir-after-all",
        "Print the IR after each pass",
        |o| &mut o.dump.after_all,
    ),
    switch(
        "--mlir-print-ir-after-change",
        "Print the IR after a pass only if it changed",
        |o| &mut o.dump.after_change,
    ),
    switch(
        "--mlir-print-ir-after-failure",
        "Print the IR after a pass that fails",
        |o| &mut o.dump.after_failure,
    ),
    switch(
        "--mlir-print-ir-module-scope",
        "Print the whole module, not just the op that a pass ran on",
        |o| &mut o.dump.module_scope,
    ),
    switch(
        "--print-ir-diff",
        "Print what each pass changed, as a diff",
        |o| &mut o.dump.diff,
    ),
    switch("--mlir-timing", "Print the time that each pass took", |o| {
        &mut o.timing
    }),
    switch(
        "--mlir-pass-statistics",
        "Print what each pass counted",
        |o| &mut o.statistics,
    ),
    text(
        "--report=FILE",
        "Write an HTML page with each pass's time, size and diff",
        |o| &mut o.report,
    ),
    flag(
        "--verify-each[=BOOL]",
        "Verify the IR after each pass, or never",
        |o, values| set(&mut o.verify_each, values.boolean()?),
    ),
    flag(
        "--max-rewrites=COUNT",
        "Stop optimizing after COUNT rewrites, and name the last",
        |o, values| values.store::<u64>(&mut o.rewrite_limit),
    ),
    text(
        "--mlir-pass-pipeline-crash-reproducer=FILE",
        "Where a pass that fails or crashes leaves its input and pipeline",
        |o| &mut o.reproducer,
    ),
    switch(
        "--mlir-pass-pipeline-local-reproducer",
        "Make the reproducer start at the pass that failed",
        |o| &mut o.local_reproducer,
    ),
    switch("-fspv-print-all", "", |o| &mut o.dump.after_all),
    switch("-ftime-report", "", |o| &mut o.timing),
    ignored("--mlir-disable-threading"),
    ignored("--mlir-timing-display=MODE"),
    ignored("--mlir-pass-statistics-display=MODE"),
];

/// The text of `op`. A pass may have left it in a state that only the generic form can show.
fn snapshot(ir: &Ir, op: Op, options: PrintOptions) -> String {
    let generic = options.generic || shale_ir::verify(ir, op).is_err();
    text::print(ir, op, PrintOptions { generic, ..options })
}

/// The op that a pass runs on, as in `'spirv.func' operation: @main`.
fn describe(ir: &Ir, op: Op) -> String {
    let symbol = ir
        .symbol_name(op)
        .map(|name| format!(": @{}", ir.text(name).escape_debug()));
    format!(
        "'{}' operation{}",
        ir.op_name(op),
        symbol.unwrap_or_default()
    )
}

impl Observation {
    /// The files that it writes.
    pub fn outputs(&self) -> impl Iterator<Item = &str> {
        self.report
            .iter()
            .chain(&self.reproducer)
            .map(String::as_str)
    }

    /// Gets ready to run passes on what came from the input `name`.
    pub fn watch<'a>(
        &'a self,
        session: &'a mut Session,
        name: &'a str,
        print: PrintOptions,
    ) -> Result<Watch<'a>, Failure> {
        let known = || session.registry.passes.iter().map(|pass| pass.name);
        let mut named = self.dump.before.iter().chain(&self.dump.after);
        match named.find(|name| !known().any(|pass| pass == *name)) {
            Some(name) => Err(Failure::Usage(spelling::unknown("pass", name, known()))),
            None => Ok(Watch {
                options: self,
                program: session.program,
                reporter: &mut session.reporter,
                name,
                print,
            }),
        }
    }

    /// Verifies what a pipeline has left, unless each pass was verified or none is to be.
    pub fn verify_result(&self, ir: &Ir, module: Op) -> Result<()> {
        let advice =
            || Diagnostic::note("a pass left the IR like this, and --verify-each says which");
        match self.verify_each {
            Some(_) => Ok(()),
            None => shale_ir::verify(ir, module).map_err(|error| error.with_note(advice())),
        }
    }
}

/// Runs pipelines, and shows what an [`Observation`] asks for.
pub(super) struct Watch<'a> {
    options: &'a Observation,
    program: &'a str,
    reporter: &'a mut Reporter,
    name: &'a str,
    print: PrintOptions,
}

impl Watch<'_> {
    /// Runs `pipeline` on `module`. Warnings and remarks go to `diagnostics`.
    pub fn run(
        &mut self,
        pipeline: &Pipeline,
        ir: &mut Ir,
        module: Op,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<()> {
        let Self { options, print, .. } = *self;
        let mut dump = options
            .dump
            .is_wanted()
            .then(|| Dump::new(&options.dump, print, self.reporter));
        let mut totals = (options.timing || options.statistics).then(Totals::default);
        let mut report = options
            .report
            .as_ref()
            .map(|_| Report::new(ir, module, print));
        let mut reproducer = options.reproducer.as_ref().map(|file| {
            Standby::new(
                Reproducer::new(self.program, ir, module, pipeline),
                file,
                options.local_reproducer,
            )
        });
        let watchers: [Option<&mut dyn Instrumentation>; _] = [
            dump.as_mut().map(|watcher| watcher as _),
            totals.as_mut().map(|watcher| watcher as _),
            report.as_mut().map(|watcher| watcher as _),
            reproducer.as_mut().map(|watcher| watcher as _),
        ];
        let mut manager = PassManager {
            verify_each: options.verify_each == Some(true),
            instrumentation: watchers.into_iter().flatten().collect(),
            ..PassManager::default()
        };
        manager.state.rewrite_limit = options.rewrite_limit;
        let outcome = manager.run(pipeline, ir, module);
        diagnostics.append(&mut manager.state.diagnostics);

        if let Some(totals) = totals {
            self.reporter
                .print(&totals.tables(options.timing, options.statistics));
        }
        if let (Some(report), Some(file)) = (report, &options.report) {
            output::write(file, report.page(self.name, pipeline))?;
        }
        outcome.map_err(|mut error| {
            error.notes.extend(reproducer.map(Standby::write));
            error
        })
    }
}
