//! DXIL forbids most symbols that nothing uses, so those that lose their last use are dropped.

use rustc_hash::FxHashSet;
use shale_ir::builtin::{ArrayAttr, DictionaryAttr};
use shale_ir::{Attribute, Ir, Name, Op, Type};

use super::{change_tuple, operations_by_function, tuple_or_null};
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

/// Takes the resources whose variables are `gone` out of the table, and numbers the others anew. The
/// code of a library names a resource by its variable, never by its number.
fn forget_resources(ir: &mut Ir, module: Op, gone: &FxHashSet<Name>) -> Option<()> {
    /// Where an entry point's record has the table.
    const TABLE: usize = 3;
    let table = MetadataTable::new(ir, module);
    let (lists, entries) = (table.named("dx.resources"), table.named("dx.entryPoints")?);
    let old = *table.tuple(*entries.nodes.first()?)?.get(TABLE)?;
    let operands = |node| table.tuple(node).unwrap_or_default();
    let variable = |record| constants::base_symbol(ir, *operands(record).get(1)?);
    let is_gone = |record| variable(record).is_some_and(|name| gone.contains(&name));
    let mut records = operands(old).iter().flat_map(|&class| operands(class));
    records.any(|&record| is_gone(record)).then_some(())?;
    let kept = |&class: &Attribute| -> Vec<_> {
        let records = operands(class).iter().filter(|&&record| !is_gone(record));
        records.map(|&record| operands(record).to_vec()).collect()
    };
    let classes: Vec<_> = operands(old).iter().map(kept).collect();
    let class_nodes = operands(old)
        .iter()
        .flat_map(|&class| [class].into_iter().chain(operands(class).iter().copied()));
    let stale: Vec<_> = class_nodes
        .chain([old])
        .filter_map(|node| Some(table.definition(node)?.op))
        .collect();

    let mut new = Vec::new();
    for records in classes {
        let numbered = (0..).zip(records).map(|(number, mut fields)| {
            if let Some(id) = fields.first_mut() {
                *id = ir.integer(Type::I32, number);
            }
            tuple_or_null(ir, fields)
        });
        let numbered = numbered.collect();
        new.push(tuple_or_null(ir, numbered));
    }
    let is_empty = new.iter().all(|&class| class == Attribute::UNIT);
    let new = tuple_or_null(ir, if is_empty { Vec::new() } else { new });
    let mut nodes = entries.fields.nodes;
    nodes[0] = change_tuple(ir, module, nodes[0], |_, record| record[TABLE] = new);
    NamedMetadata::set_nodes(ir, entries.op, nodes);
    match lists {
        Some(lists) if is_empty => ir.erase(lists),
        Some(lists) => NamedMetadata::set_nodes(ir, lists.op, vec![new]),
        None => {}
    }
    // The old table's nodes would keep the variables alive.
    let empty = ir.intern(ArrayAttr(Default::default()));
    stale
        .into_iter()
        .for_each(|node| Metadata::set_content(ir, node, empty));
    Some(())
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
    forget_resources(ir, module, &gone);
    let mentioned = mentioned_symbols(ir, module);
    unused.retain(|&op| {
        ir.symbol_name(op)
            .is_some_and(|name| !mentioned.contains(&name))
    });
    unused.into_iter().for_each(|op| ir.erase(op));
}
