//! Turns LLVM's graph of metadata into attributes, which are trees.

use shale_dxil::{DebugAttr, DebugKind, Metadata, NodeAttr, metadata};
use shale_ir::builtin::{ArrayAttr, DictionaryAttr};
use shale_ir::{Attribute, Builder, Ir, Result};

use super::invalid;
use crate::llvm::debug::Schema;

/// How many operands, at all depths, a node may have and still be written where it is used.
const INLINE_SIZE: u32 = 24;
/// The same for a node that is used more than once.
const SHARED_INLINE_SIZE: u32 = 4;

/// An operand of a node.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Item {
    /// The node with this index in the graph, which may come later.
    Node(usize),
    /// A string, a constant, a number or null.
    Leaf(Attribute),
}

impl Item {
    pub(crate) const NULL: Self = Self::Leaf(Attribute::UNIT);
}

/// A tuple, or a debug node whose operands are in the order of its [`Schema`].
pub(crate) struct Node {
    pub(crate) kind: Option<DebugKind>,
    pub(crate) distinct: bool,
    pub(crate) operands: Vec<Item>,
}

#[derive(Default)]
enum State {
    #[default]
    Missing,
    Read(Node),
    /// Its operands are being resolved. It gets a number if one of them leads back to it.
    Open(Option<u32>),
    /// What stands for it, and how many operands that shows.
    Done(Attribute, u32),
}

/// The metadata of a module as it is read.
#[derive(Default)]
pub(crate) struct Graph {
    states: Vec<State>,
    uses: rustc_hash::FxHashMap<usize, u32>,
    /// The content of each node that has a number, and whether it is distinct.
    numbered: Vec<(Attribute, bool)>,
}

impl Graph {
    /// The index of a node that is yet to be defined.
    pub(crate) fn reserve(&mut self) -> usize {
        self.states.push(State::Missing);
        self.states.len() - 1
    }

    /// How many indices have been given out.
    pub(crate) fn len(&self) -> usize {
        self.states.len()
    }

    pub(crate) fn is_defined(&self, index: usize) -> bool {
        !matches!(self.states[index], State::Missing)
    }

    pub(crate) fn define(&mut self, index: usize, node: Node) {
        node.operands
            .iter()
            .for_each(|&operand| self.count_use(operand));
        self.states[index] = State::Read(node);
    }

    pub(crate) fn add(&mut self, node: Node) -> Item {
        let index = self.reserve();
        self.define(index, node);
        Item::Node(index)
    }

    /// Gives the next index to a string or a constant, as bitcode does.
    pub(crate) fn add_leaf(&mut self, leaf: Attribute) {
        self.states.push(State::Done(leaf, 0));
    }

    pub(super) fn count_use(&mut self, item: Item) {
        if let Item::Node(index) = item {
            *self.uses.entry(index).or_default() += 1;
        }
    }

    fn next_number(&mut self) -> u32 {
        self.numbered.push((Attribute::UNIT, false));
        self.numbered.len() as u32 - 1
    }

    /// The attribute and the size of an item that is resolved, or on its way to that.
    fn known(&mut self, ir: &mut Ir, item: Item) -> Result<(Attribute, u32)> {
        let index = match item {
            Item::Leaf(leaf) => return Ok((leaf, 0)),
            Item::Node(index) => index,
        };
        match self.states.get(index) {
            Some(&State::Done(attribute, size)) => Ok((attribute, size)),
            Some(&State::Open(number)) => {
                let number = number.unwrap_or_else(|| self.next_number());
                self.states[index] = State::Open(Some(number));
                Ok((ir.intern(NodeAttr(number)), 0))
            }
            _ => Err(invalid("metadata refers to a node that is not defined")),
        }
    }

    /// Starts on `item` if it has not been started on.
    fn open(&mut self, item: Item) -> Option<(usize, Node, usize)> {
        let Item::Node(index) = item else { return None };
        let state = self
            .states
            .get_mut(index)
            .filter(|state| matches!(state, State::Read(_)))?;
        match std::mem::replace(state, State::Open(None)) {
            State::Read(node) => Some((index, node, 0)),
            _ => None,
        }
    }

    fn close(&mut self, ir: &mut Ir, index: usize, node: Node) -> Result<()> {
        let operands = node
            .operands
            .iter()
            .map(|&operand| self.known(ir, operand))
            .collect::<Result<Vec<_>>>()?;
        let size = operands
            .iter()
            .fold(0, |total: u32, &(_, size)| total.saturating_add(size + 1));
        let operands = operands.into_iter().map(|(attribute, _)| attribute);
        let content = match node.kind {
            None => ir.intern(ArrayAttr(operands.collect())),
            Some(kind) => {
                let fields = Schema::of(kind)
                    .fields
                    .iter()
                    .zip(operands)
                    .filter(|&(_, value)| value != Attribute::UNIT);
                let fields: Vec<_> = fields
                    .map(|(field, value)| (ir.name(field.name), value))
                    .collect();
                let fields = ir.intern(DictionaryAttr::new(ir, fields));
                ir.intern(DebugAttr { kind, fields })
            }
        };
        let is_shared = self.uses.get(&index).is_some_and(|&uses| uses > 1);
        let is_inline = matches!(
            node.kind,
            None | Some(DebugKind::Location | DebugKind::Expression)
        ) && size
            <= if is_shared {
                SHARED_INLINE_SIZE
            } else {
                INLINE_SIZE
            };
        let number = match self.states[index] {
            State::Open(Some(number)) => Some(number),
            _ => (node.distinct || !is_inline).then(|| self.next_number()),
        };
        self.states[index] = match number {
            Some(number) => {
                self.numbered[number as usize] = (content, node.distinct);
                State::Done(ir.intern(NodeAttr(number)), 0)
            }
            None => State::Done(content, size),
        };
        Ok(())
    }

    /// The attribute for `root`.
    pub(super) fn resolve(&mut self, ir: &mut Ir, root: Item) -> Result<Attribute> {
        let mut path = Vec::from_iter(self.open(root));
        while let Some((index, node, next)) = path.pop() {
            match node.operands.get(next) {
                Some(&operand) => {
                    path.push((index, node, next + 1));
                    path.extend(self.open(operand));
                }
                None => self.close(ir, index, node)?,
            }
        }
        Ok(self.known(ir, root)?.0)
    }

    /// The attribute for `root`, which must be no string, constant or null.
    pub(super) fn resolve_node(&mut self, ir: &mut Ir, root: Item) -> Result<Attribute> {
        let node = Some(self.resolve(ir, root)?).filter(|&node| metadata::is_node(ir, node));
        node.ok_or_else(|| {
            invalid("only a node can be attached or named, not a string or a constant")
        })
    }

    /// Makes the ops of the nodes that got a number.
    pub(super) fn define_numbered(self, builder: &mut Builder) {
        for (number, (content, distinct)) in (0..).zip(self.numbered) {
            Metadata::build(builder, number, content, distinct);
        }
    }
}
