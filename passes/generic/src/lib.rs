//! Passes for any dialect. They know ops only by their traits and by the
//! [`interfaces`](shale_ir::interfaces) that their dialects have.

mod canonicalize;
mod cse;
mod dce;
pub mod inline;
mod licm;
mod mem2reg;
mod sccp;
pub mod simplify_cfg;
mod sroa;
mod symbol_dce;

pub use canonicalize::CANONICALIZE;
pub use cse::CSE;
pub use dce::DCE;
pub use inline::INLINE;
pub use licm::LICM;
pub use mem2reg::MEM2REG;
pub use sccp::SCCP;
pub use simplify_cfg::SIMPLIFY_CFG;
pub use sroa::{SROA, split_variables};
pub use symbol_dce::SYMBOL_DCE;

use shale_ir::pass::{PassContext, PassInfo};
use shale_ir::{Ir, Op, Result, Traits};

/// Every pass of this crate.
pub static PASSES: &[&PassInfo] = &[
    &CANONICALIZE,
    &CSE,
    &DCE,
    &INLINE,
    &LICM,
    &MEM2REG,
    &SCCP,
    &SIMPLIFY_CFG,
    &SROA,
    &SYMBOL_DCE,
];

/// Runs `body` on each function of `root` that has a body.
pub fn for_each_function(
    context: &mut PassContext,
    root: Op,
    mut body: impl FnMut(&mut PassContext, Op),
) -> Result<()> {
    for function in context.ir.functions(root) {
        body(context, function);
    }
    Ok(())
}

/// The symbol tables of `root`, itself included.
fn symbol_tables(ir: &Ir, root: Op) -> Vec<Op> {
    let (mut tables, mut next) = (Vec::new(), Some(root));
    while let Some(op) = next {
        tables.extend(ir.has(op, Traits::SYMBOL_TABLE).then_some(op));
        next = if ir.has(op, Traits::FUNCTION) {
            ir.step_over(op, root)
        } else {
            ir.step(op, root)
        };
    }
    tables
}
