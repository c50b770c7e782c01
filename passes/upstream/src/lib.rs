//! Rewrites a `spirv.module` into the part of the dialect that upstream MLIR 22 has.
//!
//! [`LEGALIZE`] rewrites what upstream can say another way, and [`check`] finds what it cannot say
//! at all.

mod buffers;
mod constants;
mod early_exits;
mod expansions;
mod functions;
mod inner_structs;
mod signedness;
mod support;

pub use support::check;

use shale_ir::pass::{PassContext, PassInfo};
use shale_ir::{Builder, Op, Result};
use shale_spirv::opcode;
use shale_spirv::ops::{Func, Loop, Module, Selection};

/// The passes of this crate.
pub static PASSES: &[&PassInfo] = &[&LEGALIZE];

/// `legalize-for-upstream`.
pub static LEGALIZE: PassInfo = PassInfo {
    name: "legalize-for-upstream",
    doc: "Rewrite early exits, and instructions that upstream MLIR lacks, into what it accepts\n\n\
          A branch out of a selection becomes a flag that the selection yields and a branch after \
          it. Operands of mixed signedness get bitcasts. Constants and instructions that upstream \
          has no op for are built from those that it has, where that gives the same result.",
    options: &[],
    run,
};

fn run(context: &mut PassContext, root: Op) -> Result<()> {
    let ir = &mut *context.ir;
    for module in ir
        .walk(root)
        .filter(|&op| ir.is::<Module>(op))
        .collect::<Vec<_>>()
    {
        constants::move_initializers(ir, module);
        buffers::modernize(ir, module);
        inner_structs::bypass(ir, module);
    }
    let ops: Vec<Op> = ir.walk(root).collect();
    for &op in &ops {
        let Some(opcode) = opcode(ir, op) else {
            continue;
        };
        let builder = &mut Builder::before(ir, op);
        let replacement =
            constants::expand(builder, op).or_else(|| expansions::expand(builder, op, opcode));
        match replacement {
            Some(value) => builder.replace_op(op, &[value]),
            None => signedness::unify(builder, op, opcode),
        }
    }
    // Inner selections come first, since leaving one may become leaving the one around it.
    for &op in ops.iter().rev() {
        if ir.is::<Selection>(op) {
            early_exits::remove(ir, op)?;
        } else if let Some(view) = ir.get::<Loop>(op) {
            functions::yield_through_memory(ir, &view);
            functions::copy_carried_results(ir, &view);
        } else if ir.is::<Func>(op) {
            functions::legalize(ir, op);
        }
    }
    Ok(())
}
