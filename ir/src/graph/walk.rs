//! Moving about the graph: up to parents, along lists and down into regions, without recursion.

use std::iter::successors;

use super::{Block, Edge, Ir, Op, Region, Value};
use crate::{OpDefinition, Traits, View};

impl Ir {
    /// The block that holds `op`.
    #[inline]
    pub fn block_of(&self, op: Op) -> Option<Block> {
        self.graph.ops[op].link.parent
    }

    /// The region that holds `block`.
    #[inline]
    pub fn region_of(&self, block: Block) -> Option<Region> {
        self.graph.blocks[block].link.parent
    }

    /// The op that holds `region`.
    #[inline]
    pub fn op_of(&self, region: Region) -> Option<Op> {
        self.graph.regions[region].parent
    }

    /// The op whose region holds `block`.
    #[inline]
    pub fn op_around(&self, block: Block) -> Option<Op> {
        self.op_of(self.region_of(block)?)
    }

    /// The op whose region holds `op`.
    #[inline]
    pub fn parent(&self, op: Op) -> Option<Op> {
        self.op_around(self.block_of(op)?)
    }

    /// `op`, then each op around it, going outwards.
    pub fn ancestors(&self, op: Op) -> impl Iterator<Item = Op> {
        successors(Some(op), |&op| self.parent(op))
    }

    /// Whether `inner` is `outer` or is inside it.
    pub fn contains(&self, outer: Op, inner: Op) -> bool {
        self.ancestors(inner).any(|op| op == outer)
    }

    /// Whether `value` is defined in the region of `block` or in one around it.
    pub fn is_in_scope(&self, value: Value, block: Block) -> bool {
        let home = self
            .defining_block(value)
            .and_then(|block| self.region_of(block));
        successors(Some(block), |&block| self.block_of(self.op_around(block)?))
            .any(|block| self.region_of(block) == home)
    }

    /// The op after `op` in its block.
    #[inline]
    pub fn next_op(&self, op: Op) -> Option<Op> {
        self.graph.ops[op].link.next
    }

    /// The op before `op` in its block.
    #[inline]
    pub fn previous_op(&self, op: Op) -> Option<Op> {
        self.graph.ops[op].link.previous
    }

    /// The first op of `block`.
    #[inline]
    pub fn first_op(&self, block: Block) -> Option<Op> {
        self.graph.blocks[block].ops.first
    }

    /// The last op of `block`.
    #[inline]
    pub fn last_op(&self, block: Block) -> Option<Op> {
        self.graph.blocks[block].ops.last
    }

    /// The last op of `block`, if it is a terminator.
    #[inline]
    pub fn terminator(&self, block: Block) -> Option<Op> {
        self.last_op(block)
            .filter(|&op| self.has(op, Traits::TERMINATOR))
    }

    /// The ops of `block`, in order.
    #[inline]
    pub fn ops(&self, block: Block) -> impl Iterator<Item = Op> {
        successors(self.first_op(block), |&op| self.next_op(op))
    }

    /// The block after `block` in its region.
    #[inline]
    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.graph.blocks[block].link.next
    }

    /// The block before `block` in its region.
    #[inline]
    pub fn previous_block(&self, block: Block) -> Option<Block> {
        self.graph.blocks[block].link.previous
    }

    /// The entry block of `region`.
    #[inline]
    pub fn first_block(&self, region: Region) -> Option<Block> {
        self.graph.regions[region].blocks.first
    }

    /// The last block of `region`.
    #[inline]
    pub fn last_block(&self, region: Region) -> Option<Block> {
        self.graph.regions[region].blocks.last
    }

    /// The blocks of `region`, in order.
    #[inline]
    pub fn blocks(&self, region: Region) -> impl Iterator<Item = Block> {
        successors(self.first_block(region), |&block| self.next_block(block))
    }

    /// The entry block of the first region of `op`, such as the body of a module.
    #[inline]
    pub fn body(&self, op: Op) -> Option<Block> {
        self.first_block(*self.regions(op).first()?)
    }

    /// The blocks of all regions of `op`.
    #[inline]
    pub fn blocks_of(&self, op: Op) -> impl Iterator<Item = Block> {
        let regions = self.regions(op).iter();
        regions.flat_map(|&region| self.blocks(region))
    }

    /// The ops directly in the regions of `op`.
    pub fn children(&self, op: Op) -> impl Iterator<Item = Op> {
        self.blocks_of(op).flat_map(|block| self.ops(block))
    }

    /// The ops directly in the regions of `op` that are a `T`.
    pub fn children_of<T: OpDefinition>(&self, op: Op) -> impl Iterator<Item = View<T>> {
        self.children(op).filter_map(|child| self.get(child))
    }

    /// The edges that go to `block`, oldest first.
    #[inline]
    pub fn incoming(&self, block: Block) -> impl Iterator<Item = Edge> {
        successors(self.graph.blocks[block].incoming.first, |&edge| {
            self.graph.edges[edge].link.next
        })
    }

    /// The edge that goes to `block`, if there is exactly one.
    #[inline]
    pub fn only_incoming(&self, block: Block) -> Option<Edge> {
        let incoming = &self.graph.blocks[block].incoming;
        incoming.first.filter(|_| incoming.first == incoming.last)
    }

    /// `root` and every op in it, in the order of the text. Collect them first to change them.
    #[inline]
    pub fn walk(&self, root: Op) -> impl Iterator<Item = Op> {
        successors(Some(root), move |&op| self.step(op, root))
    }

    /// The op that follows `op` in a walk of `root`.
    #[inline]
    pub fn step(&self, op: Op, root: Op) -> Option<Op> {
        let data = &self.graph.ops[op];
        match (data.extra, data.link.next) {
            (None, Some(next)) if op != root => Some(next),
            _ => self.step_aside(op, root),
        }
    }

    /// As [`step`](Self::step), for the few ops that have regions or end their block.
    #[inline(never)]
    fn step_aside(&self, op: Op, root: Op) -> Option<Op> {
        self.first_op_in(self.regions(op))
            .or_else(|| self.step_out(op, root))
    }

    /// The op that follows `op` and all that is in it, in a walk of `root`.
    #[inline]
    pub fn step_over(&self, op: Op, root: Op) -> Option<Op> {
        self.next_op(op)
            .filter(|_| op != root)
            .or_else(|| self.step_out(op, root))
    }

    #[inline(never)]
    fn step_out(&self, mut op: Op, root: Op) -> Option<Op> {
        while op != root {
            if let Some(next) = self.next_op(op) {
                return Some(next);
            }
            let block = self.block_of(op)?;
            let mut later = successors(self.next_block(block), |&block| self.next_block(block));
            if let Some(next) = later.find_map(|block| self.first_op(block)) {
                return Some(next);
            }
            let region = self.region_of(block)?;
            op = self.op_of(region)?;
            let regions = self.regions(op);
            let position = regions.iter().position(|&other| other == region)?;
            if let Some(next) = self.first_op_in(&regions[position + 1..]) {
                return Some(next);
            }
        }
        None
    }

    #[inline]
    fn first_op_in(&self, regions: &[Region]) -> Option<Op> {
        let first_of = |&region| self.blocks(region).find_map(|block| self.first_op(block));
        regions.iter().find_map(first_of)
    }
}
