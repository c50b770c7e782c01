//! Reproducers: a pipeline and the IR on which it fails, in one file that is also a file test.

use std::io::Write;
use std::panic;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use shale_ir::pass::{Instrumentation, PassRun, Pipeline};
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

fn content(ir: &Ir, module: Op, pipeline: &str) -> String {
    let module = snapshot(
        ir,
        module,
        PrintOptions {
            generic: false,
            locations: true,
        },
    );
    format!("// RUN: shale opt %s --run-reproducer\n{PIPELINE_LINE}{pipeline}\n{module}")
}

fn announce(file: &str) -> Diagnostic {
    Diagnostic::note(format!(
        "`shale opt --run-reproducer {file}` reproduces this"
    ))
}

/// Leaves a reproducer among the system's temporary files, and returns the note that says where.
pub(in crate::cli) fn leave_temporary(
    ir: &Ir,
    module: Op,
    pipeline: &Pipeline,
) -> Option<Diagnostic> {
    let mut file = tempfile::Builder::new()
        .prefix("shale-reproducer-")
        .suffix(".mlir")
        .tempfile()
        .ok()?;
    file.write_all(content(ir, module, &pipeline.to_string()).as_bytes())
        .ok()?;
    Some(announce(&file.keep().ok()?.1.to_string_lossy()))
}

/// Keeps a reproducer ready, so that even a panic can write it.
pub(super) struct Reproducer {
    ready: Arc<Ready>,
    local: bool,
}

struct Ready {
    file: String,
    content: Mutex<String>,
}

impl Ready {
    fn write(&self) -> Diagnostic {
        let content = self.content.lock().unwrap_or_else(PoisonError::into_inner);
        output::write(&self.file, content.as_str())
            .map_or_else(|error| error, |()| announce(&self.file))
    }
}

impl Reproducer {
    pub fn new(file: &str, local: bool, ir: &Ir, module: Op, pipeline: &Pipeline) -> Self {
        let content = Mutex::new(content(ir, module, &pipeline.to_string()));
        let ready = Arc::new(Ready {
            file: file.to_owned(),
            content,
        });
        let (while_running, usual_hook): (Weak<Ready>, _) =
            (Arc::downgrade(&ready), panic::take_hook());
        panic::set_hook(Box::new(move |panic| {
            usual_hook(panic);
            if let Some(ready) = while_running.upgrade() {
                eprintln!("{}", ready.write());
            }
        }));
        Self { ready, local }
    }

    /// Writes the file, and returns the note that says so.
    pub fn write(self) -> Diagnostic {
        self.ready.write()
    }
}

impl Instrumentation for Reproducer {
    fn before_pass(&mut self, run: PassRun) {
        if !self.local {
            return;
        }
        let (ir, mut pipeline, mut module) = (run.ir, run.pass.to_string(), run.op);
        for op in ir.ancestors(run.op) {
            (pipeline, module) = (format!("{}({pipeline})", ir.op_name(op)), op);
        }
        let content = content(ir, module, &pipeline);
        *self
            .ready
            .content
            .lock()
            .unwrap_or_else(PoisonError::into_inner) = content;
    }
}
