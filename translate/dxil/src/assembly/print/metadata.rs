//! Prints metadata.

use std::fmt::{self, Display, Formatter, from_fn};

use shale_dxil::metadata::attachments;
use shale_dxil::{DebugAttr, constants};
use shale_ir::builtin::StringAttr;
use shale_ir::{Attribute, Holder, Name};

use super::Context;
use super::terms::{self, joined, when};
use crate::assembly::lexer::is_name_byte;
use crate::export::operands_of;
use crate::llvm::debug::{Content, Schema};
use crate::llvm::dwarf;

fn flags(all: u64) -> impl Display {
    /// The lowest two bits are one number, which says who may use a member.
    const ACCESS: u64 = 3;
    let bits = (2..u64::BITS).map(move |bit| all & 1 << bit);
    joined(
        [all & ACCESS]
            .into_iter()
            .chain(bits)
            .filter(|&flag| flag != 0)
            .map(|flag| dwarf::FLAGS.name(flag)),
        " | ",
    )
}

fn expression(elements: Vec<u64>) -> impl Display {
    let mut arguments = 0;
    let words = elements.into_iter().map(|element| match arguments {
        0 => {
            arguments = dwarf::argument_count(element);
            dwarf::OPERATIONS.name(element)
        }
        _ => {
            arguments -= 1;
            element.to_string()
        }
    });
    words.collect::<Vec<_>>().join(", ")
}

impl Context<'_> {
    pub(super) fn metadata_name(&self, name: Name) -> impl Display {
        from_fn(move |f| write!(f, "!{}", terms::escaped(&self.ir.bytes(name), is_name_byte)))
    }

    /// A reference to a node, a string, a constant or null.
    pub(super) fn metadata(&self, item: Attribute) -> impl Display {
        from_fn(
            move |f| match (self.order.preorder.get(&item), item.get(self.ir)) {
                (Some(number), _) => write!(f, "!{number}"),
                (_, Some(&StringAttr(text))) => write!(f, "!{}", terms::string(self.ir, text)),
                _ if item == Attribute::UNIT => f.write_str("null"),
                _ => terms::typed_constant(self.ir, item).fmt(f),
            },
        )
    }

    /// Each attachment of `holder` after `separator`, its location first.
    pub(super) fn attachments(&self, holder: Holder, separator: &str) -> impl Display {
        let mut all: Vec<_> = attachments(self.ir, holder).collect();
        all.sort_by_key(|&(kind, _)| crate::llvm::kind_order(self.ir.text(kind)));
        from_fn(move |f| {
            all.iter().try_for_each(|&(kind, node)| {
                write!(
                    f,
                    "{separator}{} {}",
                    self.metadata_name(kind),
                    self.metadata(node)
                )
            })
        })
    }

    fn write_field(&self, f: &mut Formatter, content: Content, value: Attribute) -> fmt::Result {
        let number = constants::integer(self.ir, value).unwrap_or(0);
        match (content, value.get(self.ir)) {
            (Content::String, Some(&StringAttr(text))) => terms::string(self.ir, text).fmt(f),
            (Content::String, None) => f.write_str("\"\""),
            (Content::Node | Content::Scope, _) => self.metadata(value).fmt(f),
            (Content::Signed | Content::Rotated, _) => (number as i64).fmt(f),
            (Content::Bool, _) => (number != 0).fmt(f),
            (Content::Named(names), _) => names.name(number).fmt(f),
            (Content::Flags, _) => flags(number).fmt(f),
            _ => number.fmt(f),
        }
    }

    fn write_debug_node(&self, f: &mut Formatter, node: DebugAttr) -> fmt::Result {
        let (ir, schema, mut separator) = (self.ir, Schema::of(node.kind), "");
        write!(f, "!DI{}(", schema.name)?;
        for (field, value) in Schema::values(ir, node) {
            let number = if value == Attribute::UNIT {
                Some(0)
            } else {
                constants::integer(ir, value).filter(|_| !field.content.is_reference())
            };
            if field.content == Content::Elements {
                expression(
                    operands_of(ir, value)
                        .into_iter()
                        .filter_map(|one| constants::integer(ir, one))
                        .collect(),
                )
                .fmt(f)?;
            } else if field.always || number != Some(schema.default(field)) {
                write!(
                    f,
                    "{}{}: ",
                    std::mem::replace(&mut separator, ", "),
                    field.name
                )?;
                self.write_field(f, field.content, value)?;
            }
        }
        f.write_str(")")
    }

    /// Writes the named metadata and the nodes, each group after an empty line.
    pub(super) fn write_metadata(&self, f: &mut Formatter) -> fmt::Result {
        for (position, list) in self.order.table.all_named().enumerate() {
            let nodes = joined(list.nodes.iter().map(|&node| self.metadata(node)), ", ");
            writeln!(
                f,
                "{}{} = !{{{nodes}}}",
                when(position == 0, "\n"),
                self.metadata_name(list.name)
            )?;
        }
        for (number, &node) in self.order.preorder.items.iter().enumerate() {
            let (content, distinct) = self.order.content(node);
            write!(
                f,
                "{}!{number} = {}",
                when(number == 0, "\n"),
                when(distinct, "distinct ")
            )?;
            match content.get(self.ir) {
                Some(&node) => self.write_debug_node(f, node)?,
                None => write!(
                    f,
                    "!{{{}}}",
                    joined(
                        operands_of(self.ir, content)
                            .iter()
                            .map(|&item| self.metadata(item)),
                        ", "
                    )
                )?,
            }
            writeln!(f)?;
        }
        Ok(())
    }
}
