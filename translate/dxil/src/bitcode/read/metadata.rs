//! Reads a module's block of metadata. Its numbers are the indices of the graph.

use shale_ir::builtin::{ArrayAttr, StringAttr};
use shale_ir::{Ir, Result, Type};

use super::Tables;
use super::record::{Record, unknown};
use crate::bitcode::codes::metadata;
use crate::bitstream::Reader;
use crate::import::{Item, ModuleBuilder, Node, invalid};
use crate::llvm::debug::{self, Content, Schema};

/// A reference that is stored as one more than its number, or zero for null.
pub(super) fn optional_item(field: u64) -> Item {
    field
        .checked_sub(1)
        .map_or(Item::NULL, |number| Item::Node(number as usize))
}

fn read_debug_node(ir: &mut Ir, schema: &Schema, mut record: Record) -> Result<Node> {
    let distinct = record.flag()?;
    let operands = schema.fields.iter().map(|field| {
        let stored = record.0.get(field.position).copied().unwrap_or(0);
        match field.content {
            Content::Node | Content::String => optional_item(stored),
            Content::Scope => Item::Node(stored as usize),
            Content::Rotated => Item::Leaf(debug::number(
                ir,
                if stored & 1 == 0 {
                    stored >> 1
                } else {
                    !(stored >> 1)
                },
            )),
            Content::Elements => {
                let elements = record
                    .0
                    .iter()
                    .map(|&element| ir.integer(Type::I64, element))
                    .collect();
                Item::Leaf(ir.intern(ArrayAttr(elements)))
            }
            _ => Item::Leaf(debug::number(ir, stored)),
        }
    });
    Ok(Node {
        kind: Some(schema.kind),
        distinct,
        operands: operands.collect(),
    })
}

pub(super) fn read_metadata(
    stream: &mut Reader,
    module: &mut ModuleBuilder,
    tables: &mut Tables,
) -> Result<()> {
    let (mut fields, mut name) = (Vec::new(), None);
    while let Some(code) = stream.next_record(&mut fields)? {
        let mut record = Record(&fields);
        match code {
            metadata::STRING => {
                let text = record.text(module.ir);
                module.graph.add_leaf(module.ir.intern(StringAttr(text)));
            }
            metadata::VALUE => {
                record.ty(&tables.types)?;
                module.graph.add_leaf(record.pick("value", &tables.values)?);
            }
            metadata::NODE | metadata::DISTINCT_NODE => {
                let operands = fields.iter().copied().map(optional_item).collect();
                module.graph.add(Node {
                    kind: None,
                    distinct: code != metadata::NODE,
                    operands,
                });
            }
            metadata::NAME => name = Some(record.text(module.ir)),
            metadata::NAMED_NODE => {
                let name = name
                    .take()
                    .ok_or_else(|| invalid("named metadata has no name"))?;
                module.name_metadata(
                    name,
                    fields
                        .iter()
                        .map(|&number| Item::Node(number as usize))
                        .collect(),
                );
            }
            metadata::KIND => _ = tables.kinds.insert(record.next()?, record.text(module.ir)),
            _ => {
                let schema = Schema::find(|schema| schema.code == code)
                    .ok_or_else(|| unknown("kind of metadata"))?;
                module
                    .graph
                    .add(read_debug_node(module.ir, schema, record)?);
            }
        }
    }
    tables.metadata_count = module.graph.len();
    Ok(())
}
