//! The graph of ops, blocks, regions and values, and how to read it.
//!
//! An op has operands, results, attributes, edges to blocks and regions; a region is a list of
//! blocks; a block has arguments and a list of ops. All of them are records in the vectors of one
//! [`Ir`], and erasing one leaves a tombstone, so a handle never comes to mean something else.

mod attributes;
mod edit;
mod list;
mod template;
mod uses;
mod walk;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use attributes::{Holder, Key};
pub use edit::InsertionPoint;
pub use template::{Instance, Template};

use self::list::{Link, List};
use crate::element::Elements;
use crate::name::Names;
use crate::{Attribute, EntityVec, Location, OpInfo, Traits, Type, builtin, entity};

entity! {
    /// An operation.
    pub struct Op;
}
entity! {
    /// A list of ops that run in order, with arguments in place of phis.
    pub struct Block;
}
entity! {
    /// A list of blocks inside an op. Control enters at the first.
    pub struct Region;
}
entity! {
    /// The result of an op or the argument of a block.
    pub struct Value;
}
entity! {
    /// A branch from an op to a block, with values for the block's arguments.
    pub struct Edge;
}
entity! {
    /// One place where a value is an operand of an op or an argument on an edge.
    pub struct Use;
}
entity! {
    struct Extra;
}

/// A short list of values.
pub type Values = SmallVec<[Value; 4]>;

/// What defines a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// It is a result of this op.
    Op(Op),
    /// It is an argument of this block.
    Block(Block),
    /// Nothing does: it is a placeholder, or it was removed.
    Nothing,
}

/// A stretch of a pool.
#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    length: u32,
}

impl Span {
    #[inline]
    fn new(start: usize, length: usize) -> Self {
        Self {
            start: start as u32,
            length: length as u32,
        }
    }

    #[inline]
    fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + self.length as usize
    }
}

struct OpData {
    info: &'static OpInfo,
    link: Link<Op, Block>,
    operands: Span,
    results: Span,
    first_slot: u32,
    dictionary: Option<Attribute>,
    extra: Option<Extra>,
}

/// What few ops have.
#[derive(Default)]
struct ExtraData {
    regions: SmallVec<[Region; 2]>,
    edges: SmallVec<[Edge; 2]>,
}

#[derive(Default)]
struct BlockData {
    link: Link<Block, Region>,
    ops: List<Op>,
    incoming: List<Edge>,
    arguments: SmallVec<[Value; 2]>,
}

#[derive(Default)]
struct RegionData {
    parent: Option<Op>,
    blocks: List<Block>,
}

struct ValueData {
    ty: Type,
    owner: Owner,
    position: u32,
    first_use: Option<Use>,
}

struct EdgeData {
    source: Op,
    /// Among the edges into its target.
    link: Link<Edge, Block>,
    arguments: Span,
    capacity: u32,
}

#[derive(Clone, Copy)]
struct UseData {
    user: Op,
    edge: Option<Edge>,
    previous: Option<Use>,
    next: Option<Use>,
}

#[derive(Default)]
struct Graph {
    ops: EntityVec<Op, OpData>,
    locations: EntityVec<Op, Location>,
    extras: EntityVec<Extra, ExtraData>,
    blocks: EntityVec<Block, BlockData>,
    regions: EntityVec<Region, RegionData>,
    values: EntityVec<Value, ValueData>,
    edges: EntityVec<Edge, EdgeData>,
    /// The value of each use. `uses` is parallel to it.
    operands: Vec<Value>,
    uses: EntityVec<Use, UseData>,
    results: Vec<Value>,
    slots: Vec<Option<Attribute>>,
    value_dictionaries: FxHashMap<Value, Attribute>,
}

/// Owns a module: its graph, and its interned names, types and attributes.
pub struct Ir {
    graph: Graph,
    pub(crate) names: Names,
    pub(crate) elements: Elements,
    /// The `{-# ... #-}` sections of the text, which hold the blobs of passed-through attributes.
    pub(crate) file_metadata: Vec<String>,
}

impl Default for Ir {
    fn default() -> Self {
        Self::new()
    }
}

impl Ir {
    /// An empty IR.
    pub fn new() -> Self {
        let mut ir = Self {
            graph: Graph::default(),
            names: Names::default(),
            elements: Elements::default(),
            file_metadata: Vec::new(),
        };
        // Room for a small shader, whose vectors would otherwise be copied as they grow.
        ir.reserve(1024);
        builtin::intern_presets(&mut ir);
        ir
    }

    /// Makes room for about `ops` more ops.
    pub fn reserve(&mut self, ops: usize) {
        let graph = &mut self.graph;
        graph.ops.reserve(ops);
        graph.locations.reserve(ops);
        graph.values.reserve(ops);
        graph.results.reserve(ops);
        graph.slots.reserve(ops);
        graph.operands.reserve(ops + ops / 2);
        graph.uses.reserve(ops + ops / 2);
        graph.extras.reserve(ops / 6);
        graph.blocks.reserve(ops / 6);
        graph.edges.reserve(ops / 6);
    }

    /// How many ops were ever made, erased ones too. Handles count up from 0 to this.
    pub fn op_count(&self) -> usize {
        self.graph.ops.len()
    }

    /// What kind of op `op` is.
    #[inline]
    pub fn info(&self, op: Op) -> &'static OpInfo {
        self.graph.ops[op].info
    }

    /// The name of `op`, with its dialect.
    pub fn op_name(&self, op: Op) -> &str {
        match self.get::<builtin::Unregistered>(op) {
            Some(unregistered) => self.text(unregistered.name),
            None => self.info(op).name,
        }
    }

    /// Whether `op` has any of `traits`.
    #[inline]
    pub fn has(&self, op: Op, traits: Traits) -> bool {
        self.info(op).traits.intersects(traits)
    }

    /// Whether `op` was erased.
    #[inline]
    pub fn is_erased(&self, op: Op) -> bool {
        self.is::<builtin::Erased>(op)
    }

    /// Where `op` came from.
    #[inline]
    pub fn location(&self, op: Op) -> Location {
        self.graph.locations[op]
    }

    /// The operands of `op`, without the arguments on its edges.
    #[inline]
    pub fn operands(&self, op: Op) -> &[Value] {
        &self.graph.operands[self.graph.ops[op].operands.range()]
    }

    /// Every value that `op` uses: its operands, then the arguments on its edges.
    #[inline]
    pub fn inputs(&self, op: Op) -> Values {
        let mut inputs = Values::from_slice(self.operands(op));
        for &edge in self.edges(op) {
            inputs.extend_from_slice(self.edge_arguments(edge));
        }
        inputs
    }

    /// The results of `op`.
    #[inline]
    pub fn results(&self, op: Op) -> &[Value] {
        &self.graph.results[self.graph.ops[op].results.range()]
    }

    /// The first result of `op`, if it has any.
    #[inline]
    pub fn result(&self, op: Op) -> Option<Value> {
        self.results(op).first().copied()
    }

    /// The regions of `op`.
    #[inline]
    pub fn regions(&self, op: Op) -> &[Region] {
        self.graph.ops[op]
            .extra
            .map_or(&[], |extra| &self.graph.extras[extra].regions)
    }

    /// The edges from `op` to its successors.
    #[inline]
    pub fn edges(&self, op: Op) -> &[Edge] {
        self.graph.ops[op]
            .extra
            .map_or(&[], |extra| &self.graph.extras[extra].edges)
    }

    /// The op that `edge` leaves from.
    #[inline]
    pub fn source(&self, edge: Edge) -> Op {
        self.graph.edges[edge].source
    }

    /// The block that `edge` goes to.
    #[inline]
    pub fn target(&self, edge: Edge) -> Block {
        self.graph.edges[edge]
            .link
            .parent
            .expect("only the edge of an erased op has no target")
    }

    /// The values that `edge` gives to its target's arguments.
    #[inline]
    pub fn edge_arguments(&self, edge: Edge) -> &[Value] {
        &self.graph.operands[self.graph.edges[edge].arguments.range()]
    }

    /// The arguments of `block`.
    #[inline]
    pub fn arguments(&self, block: Block) -> &[Value] {
        &self.graph.blocks[block].arguments
    }

    /// The type of `value`.
    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.graph.values[value].ty
    }

    /// The types of `values`.
    pub fn types_of(&self, values: &[Value]) -> SmallVec<[Type; 4]> {
        values.iter().map(|&value| self.type_of(value)).collect()
    }

    /// What defines `value`.
    #[inline]
    pub fn owner(&self, value: Value) -> Owner {
        self.graph.values[value].owner
    }

    /// Which result or argument of its owner `value` is.
    #[inline]
    pub fn position(&self, value: Value) -> usize {
        self.graph.values[value].position as usize
    }

    /// The op whose result `value` is.
    #[inline]
    pub fn definition(&self, value: Value) -> Option<Op> {
        match self.owner(value) {
            Owner::Op(op) => Some(op),
            _ => None,
        }
    }

    /// The block in which `value` is defined.
    #[inline]
    pub fn defining_block(&self, value: Value) -> Option<Block> {
        match self.owner(value) {
            Owner::Op(op) => self.block_of(op),
            Owner::Block(block) => Some(block),
            Owner::Nothing => None,
        }
    }
}
