//! Debug information goes in a part of its own. `dxv` and the runtime refuse it in the `DXIL` part.

use shale_dxil::{AsMetadata, Function, MetadataTable, NamedMetadata};
use shale_ir::{Ir, Op};

/// How the names of its functions and its lists of metadata start.
const PREFIXES: [&str; 3] = ["llvm.dbg.", "llvm.module.flags", "dx.source."];

fn is_debug_information(ir: &Ir, op: Op) -> bool {
    let name = ir
        .callee(op)
        .or_else(|| Some(ir.get::<Function>(op)?.sym_name))
        .or_else(|| Some(ir.get::<NamedMetadata>(op)?.name));
    name.is_some_and(|name| {
        PREFIXES
            .iter()
            .any(|prefix| ir.text(name).starts_with(prefix))
    })
}

/// A copy of `module` without its debug information, if it has any. The copy is in no block.
pub(super) fn stripped_copy(ir: &mut Ir, module: Op) -> Option<Op> {
    MetadataTable::new(ir, module).named("llvm.dbg.cu")?;
    let copy = ir.clone_op(module);
    // Backwards, so that a call goes before the operands that only it uses.
    for op in ir.walk(copy).collect::<Vec<_>>().into_iter().rev() {
        if is_debug_information(ir, op) || (ir.is::<AsMetadata>(op) && ir.is_dead(op)) {
            ir.erase(op);
            continue;
        }
        ir.set_attribute(op, "dbg", None);
        let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
        let phis: Vec<_> = blocks
            .flat_map(|block| ir.arguments(block))
            .copied()
            .collect();
        phis.into_iter()
            .for_each(|phi| ir.set_attribute(phi, "dbg", None));
    }
    Some(copy)
}
