//! From a `spirv.module` to a binary.
//!
//! Declarations are written in the module's order, and [`ids`] writes what each refers to just
//! before it. [`function`] flattens regions into blocks. Ids count up in the order of writing, so
//! the binary depends on nothing but the text of the module.

mod blocks;
mod function;
mod ids;
mod sections;
mod symbols;
mod types;
mod values;

use rustc_hash::FxHashSet;
use shale_ir::builtin::TypeAttr;
use shale_ir::{Ir, Op, Result, Traits, smallvec};
use shale_spirv::grammar::Set;
use shale_spirv::ops::{Declare, EntryPoint, ExecutionMode, Func, Module};
use shale_spirv::{Argument, Arguments, Form, Opcode, decorations, opcode};

use self::function::Tables;
use self::ids::Ids;
use self::sections::{Section, Words};
use self::symbols::Symbols;
use crate::binary::{INSTRUCTION_LIMIT, push_string};

/// The binary of the verified `spirv.module` that is `root` or is directly in it.
pub fn serialize(ir: &Ir, root: Op) -> Result<Vec<u32>> {
    let module = Module::find(ir, root)?;
    let missing = || ir.op_error(&module, "needs `requires #spirv.vce<...>` to be serialized");
    let vce = module.vce_triple.as_ref().ok_or_else(missing)?;
    let ids = &mut Ids::new(ir, Symbols::new(ir, module.op));
    for &capability in &vce.capabilities {
        ids.out.emit(
            Section::Capabilities,
            Opcode::Capability,
            &[capability as u32],
        )?;
    }
    for &extension in &vce.extensions {
        located(
            ir,
            module.op,
            ids.with_string(Section::Capabilities, Opcode::Extension, &[], extension),
        )?;
    }
    ids.out.emit(
        Section::Models,
        Opcode::MemoryModel,
        &[module.addressing_model as u32, module.memory_model as u32],
    )?;
    let mut ops: Vec<_> = ir
        .children(module.op)
        .map(|op| (Phase::Declarations, op))
        .collect();
    assign_phases(ir, &mut ops);
    let entries = ops.iter().filter_map(|&(_, op)| ir.get::<EntryPoint>(op));
    let anonymous: FxHashSet<_> = entries
        .filter(|entry| entry.anonymous)
        .map(|entry| entry.function.0)
        .collect();
    let mut tables = Tables::default();
    for (phase, op) in ops {
        let written = match ir.get::<Func>(op) {
            Some(function) => {
                let name = decorations::debug_name(ir, op)
                    .filter(|_| !anonymous.contains(&function.sym_name));
                function::write(ids, &mut tables, &function, name)
            }
            None => declaration(
                ids,
                op,
                if phase == Phase::Functions {
                    Section::Functions
                } else {
                    Section::Globals
                },
            ),
        };
        located(ir, op, written)?;
    }
    Ok(std::mem::take(&mut ids.out).finish(vce.version))
}

/// Points an error that has no place at `op`.
#[inline]
fn located<T>(ir: &Ir, op: Op, result: Result<T>) -> Result<T> {
    result.map_err(|error| {
        if error.place.is_none() {
            error.at(ir.place(op))
        } else {
            error
        }
    })
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Imports,
    Declarations,
    /// Functions, and what may stand between them.
    Functions,
    /// What only refers to the rest.
    References,
}

fn assign_phases(ir: &Ir, ops: &mut [(Phase, Op)]) {
    let mut is_after_function = false;
    for (phase, op) in ops.iter_mut() {
        let declared = ir.get::<Declare>(*op).map(|declaration| declaration.opcode);
        is_after_function |= ir.is::<Func>(*op);
        *phase = match declared.or_else(|| opcode(ir, *op)) {
            Some(Opcode::ExtInstImport) => Phase::Imports,
            Some(Opcode::Function) => Phase::Functions,
            Some(Opcode::Line | Opcode::NoLine | Opcode::ExtInst) if is_after_function => {
                Phase::Functions
            }
            Some(opcode) if opcode.info().set.is_non_semantic() && is_after_function => {
                Phase::Functions
            }
            Some(Opcode::EntryPoint | Opcode::ExecutionMode | Opcode::Name) => Phase::References,
            _ => Phase::Declarations,
        };
    }
    // A line that is just before a function stays there.
    for position in (1..ops.len()).rev() {
        if ops[position].0 == Phase::Functions
            && opcode(ir, ops[position - 1].1) == Some(Opcode::Line)
        {
            ops[position - 1].0 = Phase::Functions;
        }
    }
    ops.sort_by_key(|&(phase, _)| phase);
}

/// Writes an op of the module that is no function. `section` is for what may stand in two.
fn declaration(ids: &mut Ids, op: Op, section: Section) -> Result<()> {
    let ir = ids.ir;
    if let Some(name) = ir.symbol_name(op).filter(|_| !ir.has(op, Traits::FUNCTION)) {
        symbols::declare(ids, name, section)
    } else if let Some(entry) = ir.get::<EntryPoint>(op) {
        let mut operands: Words = smallvec![
            entry.execution_model as u32,
            symbols::id(ids, entry.function.0)?
        ];
        ids.string(&mut operands, entry.entry_name)?;
        for variable in &entry.interface {
            operands.push(symbols::id(ids, variable.0)?);
        }
        ids.out
            .emit(Section::EntryPoints, Opcode::EntryPoint, &operands)
    } else if let Some(mode) = ir.get::<ExecutionMode>(op) {
        let mut operands = smallvec![symbols::id(ids, mode.function.0)?, mode.mode as u32];
        ids.arguments(&mut operands, &mode.arguments)?;
        let has_ids = mode
            .arguments
            .iter()
            .any(|argument| argument.id().is_some());
        ids.out.emit(
            Section::Modes,
            if has_ids {
                Opcode::ExecutionModeId
            } else {
                Opcode::ExecutionMode
            },
            &operands,
        )
    } else if let Some(opcode) = opcode(ir, op).filter(|opcode| opcode.form() == Form::Directive) {
        directive(ids, opcode, arguments_of(ir, op), section)
    } else {
        Err(ir.op_error(op, "cannot be written as SPIR-V outside of a function"))
    }
}

fn arguments_of(ir: &Ir, directive: Op) -> &[Argument] {
    ir.slots(directive)[0]
        .and_then(|slot| slot.get::<Arguments>(ir))
        .map_or(&[], |arguments| arguments)
}

fn directive(
    ids: &mut Ids,
    opcode: Opcode,
    arguments: &[Argument],
    section: Section,
) -> Result<()> {
    let (ir, mut operands) = (ids.ir, Words::new());
    let section = match (opcode, arguments) {
        (Opcode::ExtInstImport, &[Argument::Text(name)]) => {
            ids.revisions
                .extend(Set::imported_as(ir.text(name)).map(|set| (set, name)));
            return ids.import(ir.text(name)).map(drop);
        }
        (Opcode::String, &[Argument::Text(text)]) => {
            return ids.text(text).map(drop);
        }
        // The name of a type or a constant that is no longer used goes with it.
        (Opcode::Name, &[Argument::Id(target), Argument::Text(name)]) => {
            let id = ids.elements[target
                .get(ir)
                .map_or(target.into(), |&TypeAttr(ty)| ty.into())];
            return ids.name(&[id], Some(name).filter(|_| id != 0));
        }
        (Opcode::Source, [first @ .., Argument::Text(text)]) => {
            ids.arguments(&mut operands, first)?;
            return source(ids, operands, &ir.bytes(*text));
        }
        (Opcode::Line | Opcode::NoLine, _) => section,
        (Opcode::ModuleProcessed, _) => Section::Processes,
        (Opcode::SamplerImageAddressingModeNV, _) => Section::Models,
        _ => Section::Sources,
    };
    ids.arguments(&mut operands, arguments)?;
    ids.out.emit(section, opcode, &operands)
}

/// Writes an `OpSource` that has `operands` and `text`, with `OpSourceContinued` for what does not fit.
fn source(ids: &mut Ids, mut operands: Words, mut text: &[u8]) -> Result<()> {
    let mut opcode = Opcode::Source;
    while opcode == Opcode::Source || !text.is_empty() {
        let room = 4 * (INSTRUCTION_LIMIT - 1 - operands.len()) - 1;
        let is_continuation_byte =
            |&end: &usize| text.get(end).is_some_and(|byte| byte & 0xc0 == 0x80);
        let end = (room - 3..=room)
            .rev()
            .find(|end| !is_continuation_byte(end))
            .unwrap_or(room);
        let (now, later) = text.split_at(end.min(text.len()));
        push_string(
            &mut operands,
            now.split(|&byte| byte == 0).next().unwrap_or(now),
        );
        ids.out
            .emit(Section::Sources, opcode, &std::mem::take(&mut operands))?;
        (opcode, text) = (Opcode::SourceContinued, later);
    }
    Ok(())
}
