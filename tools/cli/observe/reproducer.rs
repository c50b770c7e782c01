//! Reproducers: a pipeline and the IR on which it fails, in one file that is also a file test.

use std::io::Write;
use std::panic;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use shale_ir::pass::{Instrumentation, PassRun, Pipeline, Step};
use shale_ir::text::PrintOptions;
use shale_ir::{Diagnostic, Ir, Op};

use super::snapshot;
use crate::cli::output;

const PIPELINE_LINE: &str = "// PIPELINE: ";

/// The pipeline that the reproducer `text` names.
pub(in crate::cli) fn pipeline_in(text: &str) -> Option<&str> {
    text.lines()
        .find_map(|line| line.strip_prefix(PIPELINE_LINE))
}

/// What it takes to run a pipeline again.
pub(in crate::cli) struct Reproducer {
    /// The program that has its dialects and passes.
    program: String,
    text: String,
}

impl Reproducer {
    pub fn new(program: &str, ir: &Ir, module: Op, pipeline: &Pipeline) -> Self {
        let module = snapshot(
            ir,
            module,
            PrintOptions {
                generic: false,
                locations: true,
            },
        );
        let text = format!(
            "// RUN: {program} opt %s --run-reproducer\n{PIPELINE_LINE}{pipeline}\n{module}"
        );
        Self {
            program: program.to_owned(),
            text,
        }
    }

    /// Writes it to `file`, and returns the note that says so.
    fn write(&self, file: &str) -> Diagnostic {
        output::write(file, self.text.as_str()).map_or_else(|error| error, |()| self.announce(file))
    }

    /// Leaves it among the system's temporary files, and returns the note that says where.
    pub fn leave_temporary(&self) -> Option<Diagnostic> {
        let mut file = tempfile::Builder::new()
            .prefix("shale-reproducer-")
            .suffix(".mlir")
            .tempfile()
            .ok()?;
        file.write_all(self.text.as_bytes()).ok()?;
        Some(self.announce(&file.keep().ok()?.1.to_string_lossy()))
    }

    fn announce(&self, file: &str) -> Diagnostic {
        Diagnostic::note(format!(
            "`{} opt --run-reproducer {file}` reproduces this",
            self.program
        ))
    }
}

/// Keeps a reproducer ready while passes run, so that even a panic can write it.
pub(super) struct Standby {
    ready: Arc<Mutex<Reproducer>>,
    file: String,
    /// Whether each pass gets a reproducer of its own.
    local: bool,
}

fn lock(ready: &Mutex<Reproducer>) -> MutexGuard<'_, Reproducer> {
    ready.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Standby {
    pub fn new(reproducer: Reproducer, file: &str, local: bool) -> Self {
        let ready = Arc::new(Mutex::new(reproducer));
        let (while_running, target, usual_hook) =
            (Arc::downgrade(&ready), file.to_owned(), panic::take_hook());
        panic::set_hook(Box::new(move |panic| {
            usual_hook(panic);
            if let Some(ready) = while_running.upgrade() {
                eprintln!("{}", lock(&ready).write(&target));
            }
        }));
        Self {
            ready,
            file: file.to_owned(),
            local,
        }
    }

    /// Writes the file, and returns the note that says so.
    pub fn write(self) -> Diagnostic {
        lock(&self.ready).write(&self.file)
    }
}

impl Instrumentation for Standby {
    fn before_pass(&mut self, run: PassRun) {
        if !self.local {
            return;
        }
        let (ir, mut module) = (run.ir, run.op);
        let mut steps = vec![Step::Pass(run.pass.clone())];
        for op in ir.ancestors(run.op) {
            (steps, module) = (
                vec![Step::Nested(ir.op_name(op).to_owned(), Pipeline { steps })],
                op,
            );
        }
        let program = lock(&self.ready).program.clone();
        *lock(&self.ready) = Reproducer::new(&program, ir, module, &Pipeline { steps });
    }
}
