//! Reads the table of types and the tables of attributes.

use rustc_hash::FxHashMap;
use shale_dxil::{ArrayType, Modifiers, PointerType, StructType, function_type};
use shale_ir::builtin::{FloatType, IntegerType, StringAttr, VectorType};
use shale_ir::{Attribute, Ir, Name, Result, Type};

use super::record::{Record, unknown};
use crate::bitcode::codes::{FUNCTION_INDEX, SPECIAL_TYPES, attribute, ty};
use crate::bitstream::Reader;
use crate::import::{ModuleBuilder, invalid};
use crate::llvm::attributes;

/// The greatest position of a parameter that may have attributes.
const PARAMETER_LIMIT: u64 = 1 << 10;

pub(super) fn read_types(stream: &mut Reader, module: &mut ModuleBuilder) -> Result<Vec<Type>> {
    let (mut types, mut fields, mut name, mut unnamed) = (Vec::new(), Vec::new(), None, 0..);
    while let Some(code) = stream.next_record(&mut fields)? {
        let mut record = Record(&fields);
        match code {
            ty::COUNT => {}
            ty::STRUCT_NAME => name = Some(record.text(module.ir)),
            ty::NAMED_STRUCT | ty::OPAQUE => {
                let name = name.take().or_else(|| {
                    unnamed
                        .next()
                        .map(|number: u32| module.ir.name(&number.to_string()))
                });
                let body = read_struct(record, &types)?;
                types.push(module.intern(StructType {
                    name,
                    opaque: code == ty::OPAQUE,
                    ..body
                })?);
            }
            _ => types.push(read_type(module, code, record, &types)?),
        }
    }
    Ok(types)
}

fn read_struct(mut record: Record, types: &[Type]) -> Result<StructType> {
    Ok(StructType {
        packed: record.flag()?,
        members: record.rest(|record| record.ty(types))?,
        ..StructType::default()
    })
}

fn read_type(
    module: &mut ModuleBuilder,
    code: u32,
    mut record: Record,
    types: &[Type],
) -> Result<Type> {
    match code {
        ty::VOID => Ok(Type::NONE),
        ty::FLOAT => Ok(Type::F32),
        ty::DOUBLE => Ok(Type::F64),
        ty::HALF => module.intern(FloatType::F16),
        ty::INTEGER => {
            let width = record.decode("width", |width| {
                (1..1 << 23).contains(&width).then_some(width as u32)
            })?;
            module.intern(IntegerType::signless(width))
        }
        ty::POINTER => module.intern(PointerType::new(
            record.ty(types)?,
            record.optional().unwrap_or(0) as u32,
        )),
        ty::ARRAY => module.intern(ArrayType {
            length: record.next()?,
            element: record.ty(types)?,
        }),
        ty::VECTOR => module.intern(VectorType {
            length: record.small()?,
            element: record.ty(types)?,
        }),
        ty::LITERAL_STRUCT => module.intern(read_struct(record, types)?),
        ty::FUNCTION => {
            if record.flag()? {
                return Err(invalid(
                    "DXIL has no functions with a variable number of arguments",
                ));
            }
            let (result, inputs): (_, Vec<_>) =
                (record.ty(types)?, record.rest(|record| record.ty(types))?);
            let ty = function_type(module.ir, &inputs, result);
            module.admit(ty.into()).map(|()| ty)
        }
        _ => module.intern(
            SPECIAL_TYPES
                .iter()
                .find(|row| row.1 == code)
                .ok_or_else(|| unknown("kind of type"))?
                .0,
        ),
    }
}

/// What each group belongs to and its attributes, by its number.
pub(super) type Groups = FxHashMap<u64, (u64, Option<Attribute>)>;

fn read_attribute(ir: &mut Ir, record: &mut Record) -> Result<(Name, Attribute)> {
    match record.next()? {
        form @ (0 | 1) => {
            let name = ir.name(record.decode("attribute", attributes::keyword)?);
            Ok((
                name,
                if form == 1 {
                    ir.integer(Type::I64, record.next()?)
                } else {
                    Attribute::UNIT
                },
            ))
        }
        form @ (3 | 4) => {
            let key = record.terminated_text(ir)?;
            let value = if form == 4 {
                record.terminated_text(ir)?
            } else {
                ir.name("")
            };
            Ok((key, ir.intern(StringAttr(value))))
        }
        _ => Err(unknown("form of attribute")),
    }
}

pub(super) fn read_groups(stream: &mut Reader, ir: &mut Ir) -> Result<Groups> {
    let (mut groups, mut fields) = (Groups::default(), Vec::new());
    while let Some(code) = stream.next_record(&mut fields)? {
        if code == attribute::GROUP {
            let mut record = Record(&fields);
            let (number, owner) = (record.next()?, record.next()?);
            let entries = record.rest(|record| read_attribute(ir, record))?;
            groups.insert(number, (owner, attributes::set(ir, entries)));
        }
    }
    Ok(groups)
}

pub(super) fn read_lists(stream: &mut Reader, groups: &Groups) -> Result<Vec<Modifiers>> {
    let (mut lists, mut fields) = (Vec::new(), Vec::new());
    while let Some(code) = stream.next_record(&mut fields)? {
        let mut list = Modifiers::default();
        for number in &fields {
            match *groups
                .get(number)
                .filter(|_| code == attribute::LIST)
                .ok_or_else(|| unknown("attribute group"))?
            {
                (FUNCTION_INDEX, set) => list.function = set,
                (0, set) => list.result = set,
                (position @ ..=PARAMETER_LIMIT, set) => {
                    list.parameters
                        .resize(list.parameters.len().max(position as usize), None);
                    list.parameters[position as usize - 1] = set;
                }
                _ => {
                    return Err(invalid(format!(
                        "attributes are on a parameter past the limit of {PARAMETER_LIMIT}"
                    )));
                }
            }
        }
        lists.push(list);
    }
    Ok(lists)
}
