//! Type declarations.

use rustc_hash::FxHashMap;
use shale_ir::builtin::IntegerAttr;
use shale_ir::{Ir, Name, Result, Type};
use shale_spirv::decorations::Decorations;
use shale_spirv::grammar::Decoration;
use shale_spirv::types::{self, Member, StructType, holds_itself};
use shale_spirv::{Argument, Opcode};

use super::Audience;
use super::globals::{Annotations, Globals};
use crate::binary::Instruction;

/// What it takes to give each `OpTypeStruct` a type of its own.
#[derive(Default)]
pub struct Structs {
    /// Those being read, each with its stand-in if it has turned out to contain itself.
    open: FxHashMap<u32, Option<StructType>>,
    /// How many ids have had each type.
    equals: FxHashMap<Type, u32>,
    /// The first struct of each name, or 0 for a name that several have.
    owners: FxHashMap<Name, u32>,
}

pub fn read(globals: &mut Globals, ir: &mut Ir, mut definition: Instruction) -> Result<Type> {
    let at = &mut definition;
    if at.opcode == Opcode::TypeStruct {
        return structure(globals, ir, at);
    }
    let decorations = globals.annotations(ir, at.result, None)?.decorations;
    let mut arguments = globals.arguments(ir, at, at.opcode.walker())?;
    if let (Audience::Upstream, Opcode::TypeArray, [_, Argument::Id(length)]) =
        (globals.audience, at.opcode, &mut arguments.0[..])
        && let Some(&IntegerAttr {
            bits: bits @ ..=0xffff_ffff,
            ..
        }) = length.get(ir)
    {
        // Upstream's lengths have no type.
        *length = ir.integer(Type::I32, bits);
    }
    types::declared(ir, at.opcode, arguments, decorations).map_err(|rule| at.error(rule))
}

/// Whether no other struct has the name of the struct `id`.
fn owns_name(globals: &mut Globals, ir: &mut Ir, id: u32, name: Name) -> Result<bool> {
    if globals.structs.owners.is_empty() {
        for &offset in &globals.index.globals {
            let other = globals.binary.instruction(offset as usize)?;
            if other.opcode == Opcode::TypeStruct
                && let Some(name) = globals.name(ir, other.result)?
            {
                globals
                    .structs
                    .owners
                    .entry(name)
                    .and_modify(|owner| *owner = 0)
                    .or_insert(other.result);
            }
        }
    }
    Ok(globals.structs.owners.get(&name) == Some(&id))
}

/// The name of the struct `id`. Upstream tells structs apart by their names, which are identifiers.
fn struct_name(
    globals: &mut Globals,
    ir: &mut Ir,
    id: u32,
    needs_one: bool,
) -> Result<Option<Name>> {
    let name = globals
        .name(ir, id)?
        .filter(|&name| !ir.text(name).is_empty());
    if globals.audience == Audience::Shale || (name.is_none() && !needs_one) {
        return Ok(name);
    }
    let is_own = name
        .map(|name| owns_name(globals, ir, id, name))
        .transpose()?
        == Some(true);
    let identifier = super::upstream::identifier(name.map_or("", |name| ir.text(name)), is_own, id);
    Ok(Some(ir.name(&identifier)))
}

/// The type that stands for the struct `id` inside itself.
fn stand_in(globals: &mut Globals, ir: &mut Ir, id: u32) -> Result<Type> {
    // Above any count of equal structs, so that it is no other struct's number.
    const RECURSIVE: u32 = 1 << 24;
    let name = struct_name(globals, ir, id, true)?;
    let is_own = name
        .map(|name| owns_name(globals, ir, id, name))
        .transpose()?
        == Some(true);
    let distinct = if is_own || globals.audience == Audience::Upstream {
        0
    } else {
        RECURSIVE + id
    };
    let stand_in = StructType {
        name,
        distinct,
        is_recursive: true,
        ..StructType::default()
    };
    globals.structs.open.insert(id, Some(stand_in.clone()));
    Ok(ir.intern(stand_in))
}

fn structure(globals: &mut Globals, ir: &mut Ir, at: &mut Instruction) -> Result<Type> {
    let id = at.result;
    if globals.structs.open.contains_key(&id) {
        return stand_in(globals, ir, id);
    }
    globals.structs.open.insert(id, None);
    let mut members = Vec::with_capacity(at.rest.len());
    for position in 0..at.rest.len() as u32 {
        let ty = globals.take_type(ir, at)?;
        let Annotations { name, decorations } = globals.annotations(ir, id, Some(position))?;
        let offset = decorations.word(Decoration::Offset);
        let others = decorations
            .0
            .into_iter()
            .filter(|each| each.decoration != Decoration::Offset);
        members.push(Member {
            name,
            ty,
            offset,
            decorations: others.collect::<Decorations>(),
        });
    }
    let decorations = globals.annotations(ir, id, None)?.decorations;
    if let Some(Some(stand_in)) = globals.structs.open.remove(&id) {
        let ty = ir.redefine(StructType {
            members,
            decorations,
            ..stand_in
        });
        return if holds_itself(ir, ty) {
            Err(at.error("contains itself"))
        } else {
            Ok(ty)
        };
    }
    let name = struct_name(globals, ir, id, false)?;
    let structure = StructType {
        name,
        members,
        decorations,
        ..StructType::default()
    };
    let first = ir.intern(structure);
    let count = globals.structs.equals.entry(first).or_default();
    *count += 1;
    let equal = first
        .get::<StructType>(ir)
        .filter(|_| *count > 1 && globals.audience == Audience::Shale);
    Ok(match equal.cloned() {
        Some(equal) => ir.intern(StructType {
            distinct: *count - 1,
            ..equal
        }),
        None => first,
    })
}
