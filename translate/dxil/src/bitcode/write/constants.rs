//! Writes the module's constants, and the metadata that is made of them.

use shale_dxil::{Constant, DebugAttr, Operator, constants, pointee};
use shale_ir::builtin::{ArrayAttr, IntegerAttr, StringAttr};
use shale_ir::{Attribute, Diagnostic, Result};

use super::tables::Tables;
use crate::bitcode::codes::{self, constant, metadata};
use crate::bitstream::Writer;
use crate::export::operands_of;
use crate::llvm::debug::{Content, Schema};

fn expression_record(
    tables: &Tables,
    operator: Operator,
    operands: &[Attribute],
) -> Result<(u32, Vec<u64>)> {
    let values = || operands.iter().map(|&operand| tables.constant(operand));
    let (which, first_type) = (codes::operator_code(operator), tables.type_of(operands[0]));
    Ok(match operator {
        Operator::Binary(..) => (
            constant::BINARY,
            [which]
                .into_iter()
                .chain(values())
                .chain(codes::flags_code(operator))
                .collect(),
        ),
        Operator::Cast(_) => (
            constant::CAST,
            [which, first_type].into_iter().chain(values()).collect(),
        ),
        Operator::IntegerCompare(_) | Operator::FloatCompare(..) => (
            constant::COMPARE,
            [first_type]
                .into_iter()
                .chain(values())
                .chain([which])
                .collect(),
        ),
        Operator::Select => (constant::SELECT, values().collect()),
        Operator::GetElementPtr { inbounds } => {
            let content =
                Constant::of(tables.ir, operands[0]).and_then(|(_, ty)| pointee(tables.ir, ty));
            let pairs = operands
                .iter()
                .flat_map(|&operand| [tables.type_of(operand), tables.constant(operand)]);
            let code = if inbounds {
                constant::INBOUNDS_ELEMENT_POINTER
            } else {
                constant::ELEMENT_POINTER
            };
            (
                code,
                content
                    .map(|ty| tables.ty(ty))
                    .into_iter()
                    .chain(pairs)
                    .collect(),
            )
        }
        _ => {
            return Err(Diagnostic::error(
                "constant expressions on vectors are not supported",
            ));
        }
    })
}

pub(super) fn write_constants(stream: &mut Writer, tables: &Tables) -> Result<()> {
    let (ir, mut current) = (tables.ir, None);
    for &attribute in &tables.constants.items {
        let Some((content, ty)) = Constant::of(ir, attribute) else {
            continue;
        };
        if current.replace(ty) != Some(ty) {
            stream.record(constant::SET_TYPE, &[tables.ty(ty)]);
        }
        let (code, fields) = match content {
            Constant::Integer(1..) => {
                let value = attribute
                    .get::<IntegerAttr>(ir)
                    .map(|integer| codes::signed_code(integer.signed(ir)));
                (constant::INTEGER, Vec::from_iter(value))
            }
            Constant::Float(bits @ 1..) => (constant::FLOAT, vec![bits]),
            Constant::Undef => (constant::UNDEF, vec![]),
            Constant::Aggregate(members @ [_, ..]) => match tables.data(attribute) {
                Some(data) => (constant::DATA, data),
                None => (
                    constant::AGGREGATE,
                    members
                        .iter()
                        .map(|&member| tables.constant(member))
                        .collect(),
                ),
            },
            Constant::Expression(operator, operands) => {
                expression_record(tables, operator, operands)?
            }
            _ => (constant::NULL, vec![]),
        };
        stream.record(code, &fields);
    }
    Ok(())
}

/// The fields of a debug node, in the order of its record.
pub(super) fn debug_fields(tables: &Tables, node: DebugAttr) -> Vec<u64> {
    let ir = tables.ir;
    let mut fields = vec![0; Schema::of(node.kind).fields.len()];
    for (field, value) in Schema::values(ir, node) {
        let number = constants::integer(ir, value).unwrap_or(0);
        fields[field.position] = match field.content {
            Content::Node | Content::String => tables.optional_metadata(value),
            Content::Scope => tables.optional_metadata(value).saturating_sub(1),
            Content::Rotated => number << 1 ^ (number as i64 >> 63) as u64,
            Content::Elements => {
                return operands_of(ir, value)
                    .iter()
                    .filter_map(|&one| constants::integer(ir, one))
                    .collect();
            }
            _ => number,
        };
    }
    fields
}

pub(super) fn write_metadata(stream: &mut Writer, tables: &Tables) -> Result<()> {
    let ir = tables.ir;
    for &item in &tables.metadata.items {
        let (content, distinct) = tables.order.content(item);
        if let Some(&StringAttr(text)) = content.get(ir) {
            stream.text_record(metadata::STRING, None, &ir.bytes(text));
        } else if let Some(ArrayAttr(operands)) = content.get(ir) {
            let operands: Vec<_> = operands
                .iter()
                .map(|&operand| tables.optional_metadata(operand))
                .collect();
            stream.record(
                if distinct {
                    metadata::DISTINCT_NODE
                } else {
                    metadata::NODE
                },
                &operands,
            );
        } else if let Some(&node) = content.get::<DebugAttr>(ir) {
            stream.record(
                Schema::of(node.kind).code,
                &[vec![distinct.into()], debug_fields(tables, node)].concat(),
            );
        } else if Constant::of(ir, item).is_some() {
            stream.record(
                metadata::VALUE,
                &[tables.type_of(item), tables.constant(item)],
            );
        } else {
            return Err(crate::not_metadata(ir, content));
        }
    }
    for list in tables.order.table.all_named() {
        stream.text_record(metadata::NAME, None, &ir.bytes(list.name));
        stream.record(
            metadata::NAMED_NODE,
            &list
                .nodes
                .iter()
                .filter_map(|node| tables.metadata.get(node))
                .collect::<Vec<_>>(),
        );
    }
    let fixed = crate::llvm::FIXED_KINDS.map(|kind| kind.as_bytes().into());
    for (number, kind) in (0..).zip(
        fixed
            .into_iter()
            .chain(tables.kinds.items.iter().map(|&kind| ir.bytes(kind))),
    ) {
        stream.text_record(metadata::KIND, Some(number), &kind);
    }
    Ok(())
}
