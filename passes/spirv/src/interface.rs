//! Keeps each entry point's list of variables to those that it uses, and erases the unused.

use rustc_hash::FxHashSet;
use shale_ir::builtin::SymbolRef;
use shale_ir::pass::{PassContext, PassInfo};
use shale_ir::{Ir, Name, Op, Result, SymbolTable, View};
use shale_passes::SYMBOL_DCE;
use shale_spirv::decorations::KEEP;
use shale_spirv::grammar::{StorageClass, Version};
use shale_spirv::ops::{AddressOf, EntryPoint, GlobalVariable, Module};
use shale_spirv::types;

pub static PASS: PassInfo = PassInfo {
    name: "spirv-trim-interface",
    doc: "Lists in each entry point the variables that it uses, and erases unused variables and functions.\n\n\
          Inputs and outputs stay unless they have `keep = false`, and anything stays with `keep = true`.",
    options: &[],
    run: |context, root| crate::for_each_module(context, root, trim),
};

/// The global variables that `function` and the functions that it calls use, in the order met.
fn used_variables(ir: &Ir, symbols: &SymbolTable, function: Name) -> Vec<Name> {
    let (mut seen, mut pending, mut used) =
        (FxHashSet::from_iter([function]), vec![function], Vec::new());
    while let Some(name) = pending.pop() {
        for op in symbols
            .get(name)
            .into_iter()
            .flat_map(|function| ir.walk(function))
        {
            pending.extend(ir.callee(op).filter(|&callee| seen.insert(callee)));
            used.extend(
                ir.get::<AddressOf>(op)
                    .map(|address| address.variable.0)
                    .filter(|&variable| seen.insert(variable)),
            );
        }
    }
    used
}

fn interface(ir: &Ir, symbols: &SymbolTable, entry: &View<EntryPoint>) -> Vec<SymbolRef> {
    let lists_all =
        Module::requirements(ir, entry.op).is_some_and(|vce| vce.version >= Version::new(1, 4));
    let is_of_stage = |name| {
        let storage = symbols
            .get(name)
            .and_then(|op| types::storage_class(ir, ir.get::<GlobalVariable>(op)?.ty));
        matches!(storage, Some(StorageClass::Input | StorageClass::Output))
    };
    let is_kept = |name| match symbols.get(name) {
        Some(op) if ir.is::<GlobalVariable>(op) => KEEP
            .get(ir, op)
            .flatten()
            .unwrap_or_else(|| is_of_stage(name)),
        _ => true,
    };
    let used = used_variables(ir, symbols, entry.function.0);
    let mut unlisted: FxHashSet<Name> = used.iter().copied().collect();
    let mut list: Vec<SymbolRef> = entry
        .interface
        .iter()
        .copied()
        .filter(|listed| unlisted.remove(&listed.0) || is_kept(listed.0))
        .collect();
    list.extend(
        used.into_iter()
            .filter(|&name| unlisted.contains(&name) && (lists_all || is_of_stage(name)))
            .map(SymbolRef),
    );
    list
}

fn trim(context: &mut PassContext, module: Op) -> Result<()> {
    let ir = &mut *context.ir;
    let symbols = SymbolTable::new(ir, module);
    for entry in ir.children_of::<EntryPoint>(module).collect::<Vec<_>>() {
        let list = interface(ir, &symbols, &entry);
        EntryPoint::set_interface(ir, entry.op, list);
    }
    context.run(&SYMBOL_DCE, module)
}
