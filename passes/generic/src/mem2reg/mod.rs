//! Promotion of variables to values, by the method of Cytron and others.
//!
//! The dominator tree that it uses leaves out what is not in scope. So a value that is stored in a
//! nested region meets a join where control leaves that region, even if only one path does, and the
//! join becomes a block argument or a result of the region's op.

mod joins;
mod rename;
mod variables;

use shale_ir::Op;
use shale_ir::analysis::Dominance;
use shale_ir::pass::{PassContext, PassInfo};

/// The pass `mem2reg`.
pub static MEM2REG: PassInfo = PassInfo {
    name: "mem2reg",
    doc: "Turns a variable that is only loaded and stored, whole or at constant indices, into values.",
    options: &[],
    run: |context, root| {
        context.preserve::<Dominance>();
        crate::for_each_function(context, root, promote)
    },
};

fn promote(context: &mut PassContext, function: Op) {
    let Some(mut variables) = variables::Variables::find(context, function) else {
        return;
    };
    let dominance = context.analysis::<Dominance>(function);
    let accesses = variables.locate(context.ir, &dominance);
    let joins = joins::Joins::place(&variables, &dominance);
    rename::rename(
        context.ir, function, &dominance, &variables, &accesses, joins,
    );
    context.count("variables promoted", variables.all.len());
}
