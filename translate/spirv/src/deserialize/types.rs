//! Type declarations.

use rustc_hash::FxHashMap;
use shale_ir::builtin::{FloatType, FunctionType, IntegerAttr, TypeAttr, VectorType};
use shale_ir::{Ir, Name, Result, Type};
use shale_spirv::decorations::Decorations;
use shale_spirv::grammar::{Decoration, Enumeration, Kind, Scope};
use shale_spirv::types::{self, *};
use shale_spirv::{Argument, Opcode};

use super::Audience;
use super::globals::{Annotations, Globals};
use crate::FLOAT_ENCODINGS;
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
    let ty = match (at.opcode, decorations.is_empty()) {
        (Opcode::TypePointer, _) => {
            let (storage, pointee) = (at.enumerant()?, globals.take_type(ir, at)?);
            ir.intern(PointerType {
                pointee,
                storage,
                decorations,
            })
        }
        (Opcode::TypeArray, _) => {
            let (element, length) = (globals.take_type(ir, at)?, globals.take_attribute(ir, at)?);
            let is_for_upstream = globals.audience == Audience::Upstream;
let length = match length.get::<IntegerAttr>(ir).filter(|length| is_for_upstream && length.bits <= u32::MAX.into()) {
 Some(&IntegerAttr { bits, .. }) => ir.integer(Type::I32, bits),
 None => length,
};
let array = ArrayType {
                element,
                length,
                decorations,
            };
            array.verify(ir).map_err(|rule| at.error(rule))?;
            ir.intern(array)
        }
        (Opcode::TypeRuntimeArray, _) => {
            let element = globals.take_type(ir, at)?;
            ir.intern(RuntimeArrayType {
                element,
                decorations,
            })
        }
        (Opcode::TypeVoid, _) => Type::NONE,
        (Opcode::TypeBool, _) => Type::I1,
        (Opcode::TypeInt, _) => match (at.word()?, at.word()?) {
            (width @ 2..=64, signed @ 0..2) => types::integer(ir, width, signed == 1),
            _ => return Err(at.error("must have 2 to 64 bits and a signedness of 0 or 1")),
        },
        (Opcode::TypeFloat, _) => float(ir, at)?,
        (Opcode::TypeVector, _) => match (globals.take_type(ir, at)?, at.word()?) {
            (element, length @ 2..=0xffff) if element.bit_width(ir).is_some() => {
                ir.intern(VectorType { length, element })
            }
            _ => return Err(at.error("must have two or more scalars")),
        },
        (Opcode::TypeMatrix, _) => {
            let matrix = MatrixType {
                column: globals.take_type(ir, at)?,
                columns: at.word()?,
            };
            matrix.verify(ir).map_err(|rule| at.error(rule))?;
            ir.intern(matrix)
        }
        (Opcode::TypeFunction, _) => {
            let results = Some(globals.take_type(ir, at)?)
                .into_iter()
                .filter(|&ty| ty != Type::NONE)
                .collect();
            let inputs = (0..at.rest.len())
                .map(|_| globals.take_type(ir, at))
                .collect::<Result<_>>()?;
            ir.intern(FunctionType { inputs, results })
        }
        (Opcode::TypeImage, true) => image(globals, ir, at)?,
        (Opcode::TypeSampler, true) => ir.intern(SamplerType),
        (Opcode::TypeSampledImage, true) => {
            let image = globals.take_type(ir, at)?;
            ir.intern(SampledImageType { image })
        }
        (opcode, _) => {
            let arguments = globals.arguments(ir, at, opcode.walker())?;
            let other = OtherType {
                opcode,
                arguments,
                decorations,
            };
            match cooperative_matrix(ir, &other) {
                Some(matrix) => ir.intern(matrix),
                None => ir.intern(other),
            }
        }
    };
    at.finish().map(|()| ty)
}

fn float(ir: &mut Ir, at: &mut Instruction) -> Result<Type> {
    let width = at.word()?;
    let float = match at.rest.split_off_first() {
        Some(encoding) => FLOAT_ENCODINGS
            .iter()
            .find(|row| row.1 == *encoding)
            .map(|row| row.0),
        None => FloatType::ieee(width),
    };
    let float = float.filter(|float| float.width() == width);
    Ok(ir
        .intern(float.ok_or_else(|| at.error("has a width or an encoding that is not supported"))?))
}

fn image(globals: &mut Globals, ir: &mut Ir, at: &mut Instruction) -> Result<Type> {
    fn choose<T: Copy>(at: &mut Instruction, choices: &[T]) -> Result<T> {
        let word = at.word()?;
        choices
            .get(word as usize)
            .copied()
            .ok_or_else(|| at.error(format!("has the unknown operand {word}")))
    }
    let image = ImageType {
        element: globals.take_type(ir, at)?,
        dim: at.enumerant()?,
        depth: choose(at, &Depth::ALL[..])?,
        arrayed: choose(at, &[false, true])?,
        multisampled: choose(at, &[false, true])?,
        sampling: choose(at, &Sampling::ALL[..])?,
        format: at.enumerant()?,
        access: (!at.rest.is_empty()).then(|| at.enumerant()).transpose()?,
    };
    Ok(ir.intern(image))
}

fn cooperative_matrix(ir: &Ir, other: &OtherType) -> Option<CooperativeMatrixType> {
    let (Opcode::TypeCooperativeMatrixKHR, &[element, scope, rows, columns, usage], []) =
        (other.opcode, &other.arguments[..], &other.decorations[..])
    else {
        return None;
    };
    let word = |argument: Argument| {
        let integer = argument.id()?.get::<IntegerAttr>(ir)?;
        (integer.ty == Type::I32).then_some(integer.bits as u32)
    };
    Some(CooperativeMatrixType {
        element: element.id()?.get::<TypeAttr>(ir)?.0,
        scope: Scope::from_word(word(scope)?)?,
        rows: word(rows)?,
        columns: word(columns)?,
        usage: word(usage).filter(|&usage| Kind::CooperativeMatrixUse.accepts(usage))?,
    })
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
