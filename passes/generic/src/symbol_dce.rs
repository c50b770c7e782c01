//! Removal of the symbols that nothing refers to.

use shale_ir::interfaces::Linkage;
use shale_ir::pass::{PassContext, PassInfo};
use shale_ir::{EntityMap, Ir, Name, Op, Property, SymbolTable};

/// The pass `symbol-dce`.
pub static SYMBOL_DCE: PassInfo = PassInfo {
    name: "symbol-dce",
    doc: "Erases the private functions, variables and other symbols that nothing refers to.",
    options: &[],
    run: |context, root| {
        for table in crate::symbol_tables(context.ir, root) {
            eliminate(context, table);
        }
        Ok(())
    },
};

/// Whether `op`, which is in a symbol table, is needed only if something refers to it.
pub(crate) fn is_discardable(ir: &Ir, op: Op) -> bool {
    const VISIBILITY: &str = "sym_visibility";
    if let Some(linkage) = ir.interface::<Linkage>(op) {
        return (linkage.is_discardable)(ir, op);
    }
    let visibility = ir
        .info(op)
        .schema
        .slot(VISIBILITY)
        .map_or(ir.attribute(op, VISIBILITY), |slot| ir.slots(op)[slot]);
    Name::from_slot(ir, visibility).is_some_and(|name| ir.text(name) == "private")
}

fn eliminate(context: &mut PassContext, table: Op) {
    let ir = &*context.ir;
    let (discardable, mut pending): (Vec<Op>, Vec<Op>) = ir
        .children(table)
        .partition(|&op| ir.symbol_name(op).is_some() && is_discardable(ir, op));
    let (mut unreferenced, mut seen) = (SymbolTable::default(), EntityMap::default());
    for &op in discardable.iter() {
        _ = ir
            .symbol_name(op)
            .and_then(|name| unreferenced.insert(name, op));
    }
    while let Some(op) = pending.pop().filter(|_| !discardable.is_empty()) {
        ir.visit_references(op, &mut seen, |name| {
            pending.extend(unreferenced.remove(name))
        });
    }
    let is_dead = |&op: &Op| {
        ir.symbol_name(op)
            .is_some_and(|name| unreferenced.get(name).is_some())
    };
    let dead: Vec<Op> = discardable.into_iter().filter(is_dead).collect();
    if !dead.is_empty() && context.may_rewrite("erase dead symbols", table) {
        context.count("symbols erased", dead.len());
        dead.into_iter().for_each(|op| context.ir.erase(op));
    }
}
