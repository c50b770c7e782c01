//! The DXIL validator: checks a `dxil.module` against the [rules](Rule) that DXC's validator has.
//!
//! Each file holds the checks of one subject, as small functions that report to a `Context`. They
//! read the module through the dialect's typed views, and never change it.

mod code;
mod container;
mod context;
mod declarations;
mod metadata;
mod operations;
mod resources;
mod rules;
mod stages;
mod types;

use context::Context;
pub use context::Finding;
pub use rules::Rule;
use shale_dxil::model::{Malformed, Program};
use shale_dxil::usage::Usage;
use shale_ir::{Ir, Op};

/// What is wrong with `module`, a `dxil.module` as it was read or as it would be written.
pub fn validate(ir: &Ir, module: Op) -> Vec<Finding> {
    if let Err(error) = shale_ir::verify(ir, module) {
        let place = error
            .place
            .as_ref()
            .map(|place| format!(", at {place}"))
            .unwrap_or_default();
        return vec![Finding::new(
            Rule::BitcodeValid,
            format!("{}{place}", error.message),
        )];
    }
    let program = match Program::new(ir, module) {
        Ok(program) => program,
        Err(fault @ Malformed::ShaderModel(_)) => {
            return vec![Finding::new(Rule::SmName, fault.to_string())];
        }
        Err(Malformed::Metadata(message)) => {
            return vec![Finding::new(Rule::MetaWellFormed, message)];
        }
    };
    let usage = Usage::new(&program);
    let mut context = Context::new(&program, &usage);
    for check in [
        metadata::check,
        resources::check,
        declarations::check,
        code::check,
        stages::check,
    ] {
        check(&mut context);
    }
    // The parts follow from the module, so there is no telling what they should be while it is wrong.
    if context.findings.is_empty() {
        container::check(&mut context);
    }
    context.findings
}
