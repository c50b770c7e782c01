//! Finds the metadata that a module uses, and puts it in order.

use shale_dxil::metadata::{attachments, is_node};
use shale_dxil::{DebugAttr, MetadataTable};
use shale_ir::builtin::ArrayAttr;
use shale_ir::{Attribute, Ir, Op};

use super::{Numbering, Source, all_instructions, functions, inputs_of};
use crate::llvm::debug::Schema;

/// The metadata that a tuple or a debug node refers to.
pub(crate) fn operands_of(ir: &Ir, content: Attribute) -> Vec<Attribute> {
    match content.get::<DebugAttr>(ir) {
        Some(&node) => Schema::values(ir, node)
            .filter(|(field, _)| field.content.is_reference())
            .map(|(_, value)| value)
            .collect(),
        None => content
            .get::<ArrayAttr>(ir)
            .map_or(Vec::new(), |tuple| tuple.0.to_vec()),
    }
}

/// All the metadata of a module.
pub(crate) struct MetadataOrder<'a> {
    ir: &'a Ir,
    pub(crate) table: MetadataTable<'a>,
    /// The strings and constants.
    pub(crate) leaves: Numbering<Attribute>,
    /// The nodes, each before those that it refers to, as the text numbers them.
    pub(crate) preorder: Numbering<Attribute>,
    /// The nodes, each after those that it refers to unless they go in a circle.
    pub(crate) postorder: Vec<Attribute>,
}

impl<'a> MetadataOrder<'a> {
    /// Bitcode stores the debug location of an instruction in place, so `with_locations` is false
    /// for it, and only what those refer to is counted.
    pub(crate) fn new(ir: &'a Ir, module: Op, with_locations: bool) -> Self {
        let table = MetadataTable::new(ir, module);
        let named: Vec<_> = table
            .all_named()
            .flat_map(|list| list.fields.nodes)
            .collect();
        let mut order = Self {
            ir,
            table,
            leaves: Numbering::default(),
            preorder: Numbering::default(),
            postorder: Vec::new(),
        };
        named.into_iter().for_each(|node| order.add(node));
        for function in functions(ir, module) {
            attachments(ir, function.op).for_each(|(_, node)| order.add(node));
            for instruction in all_instructions(ir, &function) {
                for input in inputs_of(ir, instruction) {
                    if let Source::Metadata(metadata) = Source::of(ir, input) {
                        order.add(metadata);
                    }
                }
                for (kind, node) in attachments(ir, instruction) {
                    match with_locations || ir.text(kind) != "dbg" {
                        true => order.add(node),
                        false => operands_of(ir, order.content(node).0)
                            .into_iter()
                            .for_each(|scope| order.add(scope)),
                    }
                }
            }
        }
        order
    }

    /// The tuple or debug node that `node` is or refers to, and whether it is distinct.
    pub(crate) fn content(&self, node: Attribute) -> (Attribute, bool) {
        self.table
            .definition(node)
            .map_or((node, false), |definition| {
                (definition.content, definition.distinct)
            })
    }

    fn add(&mut self, root: Attribute) {
        // Each item is met once on the way down, and a node once more on the way up.
        let mut pending = vec![(root, false)];
        while let Some((item, is_leaving)) = pending.pop() {
            if is_leaving {
                self.postorder.push(item);
            } else if !is_node(self.ir, item) {
                (item != Attribute::UNIT).then(|| self.leaves.add(item));
            } else if self.preorder.get(&item).is_none() {
                self.preorder.add(item);
                pending.push((item, true));
                pending.extend(
                    operands_of(self.ir, self.content(item).0)
                        .into_iter()
                        .rev()
                        .map(|operand| (operand, false)),
                );
            }
        }
    }
}
