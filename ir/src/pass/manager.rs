//! Runs a [`Pipeline`], and tells whoever watches about each pass.

use std::time::{Duration, Instant};

use super::pipeline::ANY;
use super::{ConfiguredPass, PassState, Pipeline, Step};
use crate::{Diagnostic, Ir, Op, Result, Traits, verify};

/// One pass on one op.
#[derive(Clone, Copy)]
pub struct PassRun<'a> {
    /// The IR.
    pub ir: &'a Ir,
    /// The op that the pass is given.
    pub op: Op,
    /// The pass.
    pub pass: &'a ConfiguredPass,
    /// How many passes the pipeline names before it.
    pub position: usize,
}

/// How a [`PassRun`] went.
#[derive(Clone, Copy)]
pub struct Finished<'a> {
    /// Whether the pass, or the verifier after it, gave an error.
    pub failed: bool,
    /// How long the pass took.
    pub time: Duration,
    /// What it counted, with its `rewrites`.
    pub statistics: &'a [(&'static str, u64)],
}

/// Watches a pipeline run.
pub trait Instrumentation {
    /// Called before each pass, for each op that it runs on.
    fn before_pass(&mut self, _run: PassRun) {}
    /// Called after it, even if it failed.
    fn after_pass(&mut self, _run: PassRun, _finished: Finished) {}
}

/// Runs pipelines. A nested pipeline is done with one op before it starts on the next.
#[derive(Default)]
pub struct PassManager<'a> {
    /// What the passes share, and the diagnostics that they have given.
    pub state: PassState,
    /// Whether the verifier checks each pass's work.
    pub verify_each: bool,
    /// The watchers.
    pub instrumentation: Vec<&'a mut dyn Instrumentation>,
}

impl PassManager<'_> {
    /// Runs `pipeline` on `root`, up to the first error. A step of its top level may name `root`
    /// itself, as `builtin.module(...)` does.
    pub fn run(&mut self, pipeline: &Pipeline, ir: &mut Ir, root: Op) -> Result<()> {
        let mut position = 0;
        for step in &pipeline.steps {
            match step {
                Step::Nested(name, inner) if is_named(ir, root, name) => {
                    self.run_steps(inner, position, ir, root)?
                }
                _ => self.run_step(step, position, ir, root)?,
            }
            position += step.pass_count();
        }
        Ok(())
    }

    fn run_steps(
        &mut self,
        pipeline: &Pipeline,
        mut position: usize,
        ir: &mut Ir,
        op: Op,
    ) -> Result<()> {
        for step in &pipeline.steps {
            self.run_step(step, position, ir, op)?;
            position += step.pass_count();
        }
        Ok(())
    }

    fn run_step(&mut self, step: &Step, position: usize, ir: &mut Ir, op: Op) -> Result<()> {
        match step {
            Step::Nested(name, inner) => {
                let targets = outermost(ir, op, name);
                targets
                    .into_iter()
                    .try_for_each(|target| self.run_steps(inner, position, ir, target))
            }
            Step::Pass(pass) if self.instrumentation.is_empty() => {
                self.state.run(ir, pass.info, &pass.options, op)?;
                self.check(pass, ir, op)
            }
            Step::Pass(pass) => self.run_watched(pass, position, ir, op),
        }
    }

    fn run_watched(
        &mut self,
        pass: &ConfiguredPass,
        position: usize,
        ir: &mut Ir,
        op: Op,
    ) -> Result<()> {
        for watcher in &mut self.instrumentation {
            watcher.before_pass(PassRun {
                ir,
                op,
                pass,
                position,
            });
        }
        let (rewrites, start) = (self.state.rewrites(), Instant::now());
        let result = self.state.run(ir, pass.info, &pass.options, op);
        let time = start.elapsed();
        let result = result.and_then(|()| self.check(pass, ir, op));
        let rewrites = ("rewrites", self.state.rewrites() - rewrites);
        let counted = self
            .state
            .statistics
            .drain()
            .map(|((_, name), count)| (name, count));
        let mut statistics: Vec<_> = counted
            .chain([rewrites])
            .filter(|&(_, count)| count > 0)
            .collect();
        statistics.sort_unstable();
        let finished = Finished {
            failed: result.is_err(),
            time,
            statistics: &statistics,
        };
        for watcher in &mut self.instrumentation {
            watcher.after_pass(
                PassRun {
                    ir,
                    op,
                    pass,
                    position,
                },
                finished,
            );
        }
        result
    }

    fn check(&self, pass: &ConfiguredPass, ir: &Ir, op: Op) -> Result<()> {
        if !self.verify_each {
            return Ok(());
        }
        let blame = || {
            Diagnostic::note(format!(
                "the pass `{}` left the IR like this",
                pass.info.name
            ))
        };
        verify(ir, op).map_err(|error| error.with_note(blame()))
    }
}

fn is_named(ir: &Ir, op: Op, name: &str) -> bool {
    !ir.regions(op).is_empty()
        && (ir.op_name(op) == name || name == ANY && ir.has(op, Traits::ISOLATED_FROM_ABOVE))
}

/// The ops in `root` that are called `name`, but not those in one of them.
fn outermost(ir: &Ir, root: Op, name: &str) -> Vec<Op> {
    let (mut found, mut next) = (Vec::new(), ir.step(root, root));
    while let Some(op) = next {
        next = if is_named(ir, op, name) {
            found.push(op);
            ir.step_over(op, root)
        } else {
            ir.step(op, root)
        };
    }
    found
}
