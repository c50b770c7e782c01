//! Passes that change selections and loops.

pub mod constructs;
pub mod if_conversion;
mod path;
pub mod unroll;

use shale_ir::{Ir, Op, Traits};

/// The selections and loops of `function`, each after those in it and those before it.
fn constructs(ir: &Ir, function: Op) -> Vec<Op> {
    let (mut order, mut open) = (Vec::new(), Vec::new());
    for op in ir.walk(function).filter(|&op| ir.has(op, Traits::INLINE)) {
        while let Some(closed) = open.pop_if(|&mut outer| ir.parent(op) != Some(outer)) {
            order.push(closed);
        }
        open.push(op);
    }
    order.extend(open.into_iter().rev());
    order
}
