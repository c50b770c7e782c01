//! Writes the table of types and the tables of attributes.

use shale_dxil::{Shape, return_type};
use shale_ir::{Ir, Result, Type};

use super::tables::Tables;
use crate::bitcode::codes::{FUNCTION_INDEX, SPECIAL_TYPES, attribute, block, ty};
use crate::bitstream::Writer;
use crate::export::{Numbering, is_number};
use crate::llvm::attributes::{self, Item};

pub(super) fn write_types(stream: &mut Writer, tables: &Tables) {
    let ir = tables.ir;
    let with_types = |first: u64, types: &[Type]| {
        [first]
            .into_iter()
            .chain(types.iter().map(|&ty| tables.ty(ty)))
            .collect()
    };
    stream.record(ty::COUNT, &[tables.types.items.len() as u64]);
    for &item in &tables.types.items {
        let (code, fields) = match Shape::of(ir, item) {
            Shape::Void | Shape::Foreign => (ty::VOID, vec![]),
            Shape::Integer(width) => (ty::INTEGER, vec![width.into()]),
            Shape::Float(16) => (ty::HALF, vec![]),
            Shape::Float(32) => (ty::FLOAT, vec![]),
            Shape::Float(_) => (ty::DOUBLE, vec![]),
            Shape::Vector(vector) => (
                ty::VECTOR,
                with_types(vector.length.into(), &[vector.element]),
            ),
            Shape::Array(array) => (ty::ARRAY, with_types(array.length, &[array.element])),
            Shape::Pointer(pointer) => (
                ty::POINTER,
                vec![tables.ty(pointer.pointee), pointer.address_space().into()],
            ),
            Shape::Function(function) => (
                ty::FUNCTION,
                with_types(
                    0,
                    &[&[return_type(function)], &function.inputs[..]].concat(),
                ),
            ),
            Shape::Special(special) => (SPECIAL_TYPES[special as usize].1, vec![]),
            Shape::Struct(body) => {
                if let Some(name) = body.name.filter(|&name| !is_number(ir.text(name))) {
                    stream.text_record(ty::STRUCT_NAME, None, &ir.bytes(name));
                }
                let named = if body.opaque {
                    ty::OPAQUE
                } else {
                    ty::NAMED_STRUCT
                };
                (
                    body.name.map_or(ty::LITERAL_STRUCT, |_| named),
                    with_types(body.packed.into(), &body.members),
                )
            }
        };
        stream.record(code, &fields);
    }
}

fn push_attribute(ir: &Ir, fields: &mut Vec<u64>, item: Item) {
    match item {
        Item::Keyword(_, code, number) => fields.extend(
            [number.is_some().into(), code.into()]
                .into_iter()
                .chain(number),
        ),
        Item::String(key, value) => {
            let texts = &[key, value][..if ir.text(value).is_empty() { 1 } else { 2 }];
            fields.push(2 + texts.len() as u64);
            texts.iter().for_each(|&text| {
                fields.extend(
                    ir.bytes(text)
                        .iter()
                        .chain(&[0])
                        .map(|&byte| u64::from(byte)),
                )
            });
        }
    }
}

pub(super) fn write_attributes(stream: &mut Writer, tables: &Tables) -> Result<()> {
    let mut groups = Numbering::default();
    let lists = tables.modifiers.items.iter().map(|list| {
        let sets = (0..)
            .zip([&list.result].into_iter().chain(&list.parameters))
            .chain([(FUNCTION_INDEX, &list.function)]);
        sets.filter(|(_, set)| set.is_some())
            .map(|(owner, &set)| groups.add((owner, set)) + 1)
            .collect::<Vec<_>>()
    });
    let lists: Vec<_> = lists.collect();
    stream.block(block::ATTRIBUTE_GROUPS, |stream| {
        (1..)
            .zip(groups.items)
            .try_for_each(|(number, (owner, set))| {
                let mut fields = vec![number, owner];
                attributes::items(tables.ir, set)?
                    .into_iter()
                    .for_each(|item| push_attribute(tables.ir, &mut fields, item));
                stream.record(attribute::GROUP, &fields);
                Result::<()>::Ok(())
            })
    })?;
    stream.block(block::ATTRIBUTE_LISTS, |stream| {
        lists
            .iter()
            .for_each(|list| stream.record(attribute::LIST, list))
    });
    Ok(())
}
