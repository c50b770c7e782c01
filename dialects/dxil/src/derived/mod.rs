//! What follows from the rest of a module, and would go stale when a pass or a person changes it.
//!
//! [`strip`] takes it out of a module that has just been read, wherever it is exactly what
//! [`restore`] would put back before the module is written. So a valid module stays valid when its
//! code changes, and an invalid one keeps its faults. This is the declarations of operations, the
//! shader flags and most of the container's parts; and `restore` drops the declarations and
//! variables that have lost their last use.

mod unused;

use rustc_hash::{FxHashMap, FxHashSet};
use shale_ir::builtin::{ArrayAttr, DictionaryAttr};
use shale_ir::{Attribute, Builder, Ir, Op, SymbolTable, Type};

use self::unused::{drop_unused_symbols, mentioned_symbols, unused_symbols};
pub use self::unused::{must_be_used, used_symbols};
use crate::model::{FLAGS_TAG, Program};
use crate::parts::{self, FourCc, ProgramVersion};
use crate::usage::Usage;
use crate::*;

/// One op for each function that the operations in `module` call, with its name.
pub fn operations_by_function(ir: &Ir, module: Op) -> Vec<(String, Op)> {
    let mut seen = FxHashSet::default();
    let calls = ir.walk(module).filter_map(|op| Invocation::of(ir, op));
    let firsts = calls
        .map(|call| (call, call.overload()))
        .filter(|&(call, overload)| seen.insert((call.opcode, overload)));
    let mut functions: Vec<_> = firsts
        .map(|(call, overload)| (call.opcode.function_name(ir, overload), call.op))
        .collect();
    let mut names = FxHashSet::default();
    functions.retain(|(name, _)| names.insert(name.clone()));
    functions
}

/// The type and the attributes of the function that the operation `op` calls.
fn standard_declaration(ir: &mut Ir, op: Op) -> Option<(Type, Modifiers)> {
    let call = Invocation::of(ir, op)?;
    let (effect, result) = (call.opcode.operation().effect, call.result_type());
    let inputs = [&[Type::I32], &ir.types_of(ir.operands(op))[..]].concat();
    let words = ["nounwind"].into_iter().chain(effect.attribute());
    let entries: Vec<_> = words.map(|word| (ir.name(word), Attribute::UNIT)).collect();
    let function = Some(ir.intern(DictionaryAttr::new(ir, entries)));
    Some((
        function_type(ir, &inputs, result),
        Modifiers {
            function,
            ..Modifiers::default()
        },
    ))
}

fn strip_declarations(ir: &mut Ir, module: Op) {
    for op in unused_symbols(ir, module) {
        KEEP_UNUSED.set(ir, op, true);
    }
    let symbols = SymbolTable::new(ir, module);
    let mentioned = mentioned_symbols(ir, module);
    for (name, op) in operations_by_function(ir, module) {
        let name = ir.name(&name);
        let Some(function) = symbols
            .get(name)
            .and_then(|symbol| ir.get::<Function>(symbol))
        else {
            continue;
        };
        let is_plain =
            ir.slots(function.op).iter().flatten().count() == 3 && ir.body(function.op).is_none();
        let declared = function
            .modifiers
            .clone()
            .map(|modifiers| (function.function_type, modifiers));
        if is_plain && !mentioned.contains(&name) && declared == standard_declaration(ir, op) {
            ir.erase(function);
        }
    }
}

/// Takes out of `module`, a verified `dxil.module`, what [`restore`] and the writers can put back.
pub fn strip(ir: &mut Ir, module: Op) {
    strip_declarations(ir, module);
    let Ok(program) = Program::new(ir, module) else {
        return;
    };
    let usage = Usage::new(&program);
    let (derived_flags, version) = (
        usage.flags(&program) == program.flags,
        ProgramVersion::of(&program),
    );
    let is_derived = |part: &Part| {
        let derived = FourCc::from_name(ir, part.name)
            .and_then(|name| parts::derive(&program, &usage, name, &part.subobjects));
        derived.as_ref() == part.content.as_ref().map(|content| &content.0)
            && part.version.is_none_or(|own| own == version)
    };
    let derived: Vec<_> = parts::listed(ir, module)
        .filter(|part| is_derived(part))
        .map(|part| part.op)
        .collect();
    Module::set_derived_flags(ir, module, derived_flags);
    for part in derived {
        Part::set_content(ir, part, None);
        Part::set_version(ir, part, None);
    }
}

fn tuple_or_null(ir: &mut Ir, operands: Vec<Attribute>) -> Attribute {
    if operands.is_empty() {
        Attribute::UNIT
    } else {
        ir.intern(ArrayAttr(operands.into()))
    }
}

/// Changes the operands of a tuple, and returns what refers to it afterwards.
fn change_tuple(
    ir: &mut Ir,
    module: Op,
    node: Attribute,
    change: impl FnOnce(&mut Ir, &mut Vec<Attribute>),
) -> Attribute {
    let table = MetadataTable::new(ir, module);
    let (definition, mut operands) = (
        table.definition(node),
        table.tuple(node).unwrap_or_default().to_vec(),
    );
    change(ir, &mut operands);
    let tuple = tuple_or_null(ir, operands);
    match definition.filter(|_| tuple != Attribute::UNIT) {
        Some(definition) => {
            Metadata::set_content(ir, definition.op, tuple);
            node
        }
        None => tuple,
    }
}

fn restore_flags(ir: &mut Ir, module: Op) -> Option<()> {
    let program = Program::new(ir, module).ok()?;
    let flags =
        Some(Usage::new(&program).flags(&program)).filter(|&flags| flags != program.flags)?;
    let entries = program.metadata.named("dx.entryPoints")?;
    let mut records = entries.fields.nodes;
    records[0] = change_tuple(ir, module, records[0], |ir, record| {
        record[4] = change_tuple(ir, module, record[4], |ir, properties| {
            let tag = ir.integer(Type::I32, FLAGS_TAG.into());
            let own = (flags != 0).then(|| [tag, ir.integer(Type::I64, flags)]);
            let others = properties
                .as_chunks()
                .0
                .iter()
                .copied()
                .filter(|&[other, _]| other != tag);
            *properties = own.into_iter().chain(others).flatten().collect();
        });
    });
    NamedMetadata::set_nodes(ir, entries.op, records);
    Some(())
}

/// Gives each edge that LLVM could not tell from an earlier one a block of its own. A phi has one
/// value for each block that leads to it, but two edges from one block may carry different values.
fn split_twin_edges(ir: &mut Ir, module: Op) {
    let branches: Vec<_> = ir
        .walk(module)
        .filter(|&op| ir.edges(op).len() > 1)
        .collect();
    for (branch, block) in branches
        .into_iter()
        .filter_map(|op| Some((op, ir.block_of(op)?)))
        .collect::<Vec<_>>()
    {
        let mut firsts = FxHashMap::default();
        for edge in ir.edges(branch).to_vec() {
            let (target, arguments) = (ir.target(edge), ir.edge_arguments(edge).to_vec());
            if ir.edge_arguments(*firsts.entry(target).or_insert(edge)) != arguments {
                let between = ir.add_block_after(block);
                Br::build(&mut Builder::at_end(ir, between), (target, &arguments));
                ir.set_target(edge, between);
                ir.set_edge_arguments(edge, &[]);
            }
        }
    }
}

/// Makes `module`, a verified `dxil.module`, one that LLVM can hold, and brings it up to date.
pub fn restore(ir: &mut Ir, module: Op) {
    split_twin_edges(ir, module);
    drop_unused_symbols(ir, module);
    let symbols = SymbolTable::new(ir, module);
    for (name, op) in operations_by_function(ir, module) {
        let name = ir.name(&name);
        if let (None, Some(body), Some((ty, modifiers))) = (
            symbols.get(name),
            ir.body(module),
            standard_declaration(ir, op),
        ) {
            Function::build(
                &mut Builder::at_end(ir, body),
                name,
                ty,
                None,
                Some(modifiers),
                None,
                false,
                None,
                None,
            );
        }
    }
    if ir
        .get::<Module>(module)
        .is_some_and(|module| module.derived_flags)
    {
        restore_flags(ir, module);
    }
}
