//! Parses metadata.

use shale_ir::builtin::{ArrayAttr, StringAttr};
use shale_ir::{Holder, Result, Type};

use super::Parser;
use crate::assembly::lexer::{Kind, Token};
use crate::import::{Item, Node};
use crate::llvm::debug::{self, Content, Schema};
use crate::llvm::dwarf::{self, Names};

impl<'a> Parser<'a> {
    /// The index in the graph of `!7`.
    fn node_index(&mut self, token: Token<'a>) -> Result<usize> {
        let number = token
            .number()
            .ok_or_else(|| self.lexer.error(token, "expected the number of a node"))?;
        Ok(self
            .nodes
            .entry(number)
            .or_insert_with(|| (self.module.graph.reserve(), token))
            .0)
    }

    /// Fails if a node is mentioned but not defined.
    pub(super) fn require_nodes(&self) -> Result<()> {
        let missing = self
            .nodes
            .values()
            .filter(|(index, _)| !self.module.graph.is_defined(*index));
        match missing.min_by_key(|(index, _)| index) {
            Some(&(_, token)) => Err(self.lexer.error(token, "this node is not defined")),
            None => Ok(()),
        }
    }

    /// Reads `= !{...}` after the name `token`.
    pub(super) fn named_metadata(&mut self, token: Token) -> Result<()> {
        ["=", "!", "{"]
            .into_iter()
            .try_for_each(|punctuation| self.lexer.expect(punctuation))?;
        let (name, nodes) = (self.name(token), self.list("}", Self::metadata)?);
        self.module.name_metadata(name, nodes);
        Ok(())
    }

    /// Reads `= node` after the number `token`.
    pub(super) fn node_definition(&mut self, token: Token<'a>) -> Result<()> {
        let index = self.node_index(token)?;
        if self.module.graph.is_defined(index) {
            return Err(self.lexer.error(token, "this node is defined twice"));
        }
        self.lexer.expect("=")?;
        let distinct = self.lexer.eat("distinct");
        let node = match self.lexer.eat("!") {
            true => self.tuple()?,
            false => self.debug_node()?,
        };
        self.module.graph.define(index, Node { distinct, ..node });
        Ok(())
    }

    /// Reads `!kind !7`.
    pub(super) fn attachment(&mut self, holder: Holder) -> Result<()> {
        let kind = self
            .lexer
            .expect_kind(Kind::MetadataName, "a kind of metadata, such as `!dbg`")?;
        let (kind, node) = (self.name(kind), self.metadata()?);
        self.module.attach(holder, kind, node);
        Ok(())
    }

    /// Whether what comes next is metadata that does not start with a type.
    pub(super) fn at_metadata(&self) -> bool {
        matches!(
            self.lexer.token.kind,
            Kind::MetadataName | Kind::MetadataNumber
        ) || self.lexer.is("!")
            || self.lexer.is("null")
    }

    /// Reads a node, a string, a constant or null.
    pub(super) fn metadata(&mut self) -> Result<Item> {
        if !self.at_metadata() {
            return self.typed_constant().map(Item::Leaf);
        }
        let node = if let Some(token) = self.lexer.eat_kind(Kind::MetadataNumber) {
            return self.node_index(token).map(Item::Node);
        } else if self.lexer.eat("null") {
            return Ok(Item::NULL);
        } else if !self.lexer.eat("!") {
            self.nested(Self::debug_node)?
        } else if self.lexer.token.kind == Kind::String {
            let text = self.string()?;
            return Ok(Item::Leaf(self.module.ir.intern(StringAttr(text))));
        } else {
            self.nested(Self::tuple)?
        };
        Ok(self.module.graph.add(node))
    }

    fn tuple(&mut self) -> Result<Node> {
        self.lexer.expect("{")?;
        Ok(Node {
            kind: None,
            distinct: false,
            operands: self.list("}", Self::metadata)?,
        })
    }

    fn named_number(&mut self, names: Names) -> Result<u64> {
        self.lexer.expect_word("a number or its name", |word| {
            names.number(word).or_else(|| word.parse().ok())
        })
    }

    fn field(&mut self, content: Content) -> Result<Item> {
        let number = match content {
            Content::Node | Content::Scope => return self.metadata(),
            Content::String => {
                let (text, ir) = (self.string()?, &mut *self.module.ir);
                return Ok(if ir.text(text).is_empty() {
                    Item::NULL
                } else {
                    Item::Leaf(ir.intern(StringAttr(text)))
                });
            }
            Content::Bool => self
                .lexer
                .expect_word("`true` or `false`", |word| word.parse::<bool>().ok())?
                .into(),
            Content::Named(&names) => self.named_number(names)?,
            Content::Flags => {
                let mut flags = self.named_number(dwarf::FLAGS)?;
                while self.lexer.eat("|") {
                    flags |= self.named_number(dwarf::FLAGS)?;
                }
                flags
            }
            _ => self.lexer.number::<i128>()? as u64,
        };
        Ok(Item::Leaf(debug::number(self.module.ir, number)))
    }

    fn debug_node(&mut self) -> Result<Node> {
        let token = self.lexer.advance();
        let name = token
            .text
            .strip_prefix("DI")
            .filter(|_| token.kind == Kind::MetadataName);
        let schema = Schema::find(|schema| Some(schema.name) == name);
        let schema =
            schema.ok_or_else(|| self.lexer.error(token, "expected a tuple or a debug node"))?;
        self.lexer.expect("(")?;
        let defaults = schema
            .fields
            .iter()
            .map(|field| Item::Leaf(debug::number(self.module.ir, schema.default(field))));
        let mut operands: Vec<_> = defaults.collect();
        if schema.fields[0].content == Content::Elements {
            let elements = self.list(")", |parser| parser.named_number(dwarf::OPERATIONS))?;
            let elements = elements
                .into_iter()
                .map(|element| self.module.ir.integer(Type::I64, element))
                .collect();
            operands[0] = Item::Leaf(self.module.ir.intern(ArrayAttr(elements)));
        } else {
            self.list(")", |parser| {
                let label = parser
                    .lexer
                    .expect_kind(Kind::Label, "the name of a field")?;
                let position = schema
                    .fields
                    .iter()
                    .position(|field| field.name == label.text);
                let position = position
                    .ok_or_else(|| parser.lexer.error(label, "the node has no such field"))?;
                parser
                    .field(schema.fields[position].content)
                    .map(|value| operands[position] = value)
            })?;
        }
        Ok(Node {
            kind: Some(schema.kind),
            distinct: false,
            operands,
        })
    }
}
