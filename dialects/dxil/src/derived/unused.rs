//! DXIL forbids most symbols that nothing uses, so those that lose their last use are dropped.

use rustc_hash::FxHashSet;
use shale_ir::builtin::{ArrayAttr, DictionaryAttr};
use shale_ir::{Attribute, Ir, Name, Op};

use super::{change_tuple, operations_by_function};
use crate::model::Program;
use crate::*;

/// The symbols that an operation or an initializer uses, and those in `references`.
pub fn used_symbols(
    ir: &Ir,
    module: Op,
    references: impl Iterator<Item = impl AsRef<[Name]>>,
) -> FxHashSet<Name> {
    let mut used = FxHashSet::default();
    references.for_each(|names| used.extend(names.as_ref()));
    for op in ir.children(module) {
        if let Some(initializer) = ir.get::<Global>(op).and_then(|global| global.initializer) {
            constants::visit_symbols(ir, initializer, &mut |name| _ = used.insert(name));
        }
    }
    used.extend(
        operations_by_function(ir, module)
            .iter()
            .filter_map(|(name, _)| ir.existing_name(name)),
    );
    used
}

/// Whether DXIL forbids `op` to be there if nothing uses it.
pub fn must_be_used(ir: &Ir, op: Op) -> bool {
    match ir.get::<Global>(op) {
        Some(global) => {
            global.linkage.is_some_and(Linkage::is_local)
                || address_space_of(ir, global.ty) == Some(address_space::GROUP_SHARED)
        }
        None => ir.is::<Function>(op) && ir.body(op).is_none(),
    }
}

pub(super) fn unused_symbols(ir: &Ir, module: Op) -> Vec<Op> {
    let used = used_symbols(
        ir,
        module,
        ir.children(module).flat_map(|op| usage::references(ir, op)),
    );
    let is_unused = |op| ir.symbol_name(op).is_some_and(|name| !used.contains(&name));
    let library = Program::new(ir, module).ok().filter(Program::is_library);
    let is_resource = |op| {
        let variable = library.as_ref().zip(ir.symbol_name(op));
        variable.is_some_and(|(library, name)| library.resource_of_variable(name).is_some())
    };
    ir.children(module)
        .filter(|&op| is_unused(op) && (must_be_used(ir, op) || is_resource(op)))
        .collect()
}

/// The symbols that anything refers to, metadata included.
pub(super) fn mentioned_symbols(ir: &Ir, module: Op) -> FxHashSet<Name> {
    let mut mentioned = FxHashSet::default();
    ir.visit_references(module, &mut Default::default(), |name| {
        _ = mentioned.insert(name)
    });
    mentioned
}

/// Takes the symbols `gone` out of the metadata that only describes them.
fn forget_descriptions(ir: &mut Ir, module: Op, gone: &FxHashSet<Name>) {
    let is_gone = |ir: &Ir, constant| {
        constants::base_symbol(ir, constant).is_some_and(|name| gone.contains(&name))
    };
    for node in ir
        .children(module)
        .filter_map(|op| ir.get::<Metadata>(op))
        .collect::<Vec<_>>()
    {
        let Some(&DebugAttr { kind, fields }) = node.content.get(ir) else {
            continue;
        };
        let kept = Modifiers::entries(ir, Some(fields))
            .iter()
            .copied()
            .filter(|&(_, value)| !is_gone(ir, value));
        let fields = ir.intern(DictionaryAttr::new(ir, kept));
        let content = ir.intern(DebugAttr { kind, fields });
        Metadata::set_content(ir, node.op, content);
    }
    let Some(list) = MetadataTable::new(ir, module).named("dx.typeAnnotations") else {
        return;
    };
    let forget = |ir: &mut Ir, operands: &mut Vec<Attribute>| {
        let (tag, pairs) = operands.as_rchunks();
        let kept = pairs
            .iter()
            .filter(|&&[subject, _]| !is_gone(ir, subject))
            .flatten();
        *operands = tag.iter().chain(kept).copied().collect();
    };
    let nodes = list
        .nodes
        .iter()
        .map(|&node| change_tuple(ir, module, node, forget))
        .collect();
    NamedMetadata::set_nodes(ir, list.op, nodes);
}

/// Puts `undef` for the variables `gone` in the table of resources, which keeps their bindings.
fn forget_resource_variables(ir: &mut Ir, module: Op, gone: &FxHashSet<Name>) {
    /// How many tuples lie between an entry point and the variable of a resource.
    const DEPTH: usize = 4;
    let table = MetadataTable::new(ir, module);
    let lists = ["dx.resources", "dx.entryPoints"].map(|name| table.named(name));
    let nodes = ir.children(module).filter_map(|op| ir.get::<Metadata>(op));
    for node in nodes.collect::<Vec<_>>() {
        let content = without_variables(ir, node.content, gone, DEPTH);
        Metadata::set_content(ir, node.op, content);
    }
    for list in lists.into_iter().flatten() {
        let nodes = list
            .nodes
            .iter()
            .map(|&node| without_variables(ir, node, gone, DEPTH))
            .collect();
        NamedMetadata::set_nodes(ir, list.op, nodes);
    }
}

fn without_variables(
    ir: &mut Ir,
    item: Attribute,
    gone: &FxHashSet<Name>,
    depth: usize,
) -> Attribute {
    if let Some(ArrayAttr(operands)) = item.get(ir).filter(|_| depth > 0).cloned() {
        let operands = operands
            .iter()
            .map(|&operand| without_variables(ir, operand, gone, depth - 1));
        let tuple = ArrayAttr(operands.collect());
        return ir.intern(tuple);
    }
    let is_gone = constants::base_symbol(ir, item).is_some_and(|name| gone.contains(&name));
    match Constant::of(ir, item) {
        Some((_, ty)) if is_gone => ir.intern(UndefAttr(ty)),
        _ => item,
    }
}

pub(super) fn drop_unused_symbols(ir: &mut Ir, module: Op) {
    let mut unused = unused_symbols(ir, module);
    unused.retain(|&op| !KEEP_UNUSED.is_on(ir, op));
    if unused.is_empty() {
        return;
    }
    let idle: Vec<_> = ir
        .walk(module)
        .filter(|&op| ir.is::<ConstantOp>(op) && ir.is_dead(op))
        .collect();
    idle.into_iter().for_each(|constant| ir.erase(constant));
    let gone = unused.iter().filter_map(|&op| ir.symbol_name(op)).collect();
    forget_descriptions(ir, module, &gone);
    forget_resource_variables(ir, module, &gone);
    let mentioned = mentioned_symbols(ir, module);
    unused.retain(|&op| {
        ir.symbol_name(op)
            .is_some_and(|name| !mentioned.contains(&name))
    });
    unused.into_iter().for_each(|op| ir.erase(op));
}
