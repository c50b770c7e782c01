//! Passes: named steps that change the IR or report on it.
//!
//! A pass is a function and a [`PassInfo`]. It is given an op, and works on all that is in it. A
//! [`PassManager`] runs a [`Pipeline`] of them.

mod context;
mod manager;
mod pipeline;

pub use context::{PassContext, PassState};
pub use manager::{Finished, Instrumentation, PassManager, PassRun};
pub use pipeline::{Catalog, ConfiguredPass, NamedPipeline, Pipeline, Step};

use crate::{Op, Result};

/// A pass.
pub struct PassInfo {
    /// Its name in a pipeline, which is its flag too.
    pub name: &'static str,
    /// What it does. The first line is a summary.
    pub doc: &'static str,
    /// The options that it reads.
    pub options: &'static [PassOption],
    /// Runs it on one op.
    pub run: fn(&mut PassContext, Op) -> Result<()>,
}

/// An option of a pass, given in a pipeline as `pass{name=value}`.
pub struct PassOption {
    /// Its name.
    pub name: &'static str,
    /// What it does.
    pub doc: &'static str,
    /// Its value when it is not given.
    pub default: &'static str,
}
