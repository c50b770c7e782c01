//! Making, moving and erasing ops, blocks, regions and values.

use smallvec::SmallVec;

use super::list::{Link, Linked};
use super::{
    Block, BlockData, Edge, ExtraData, Graph, Ir, Op, OpData, Owner, Region, RegionData, Span,
    Value, ValueData, Values,
};
use crate::{Attribute, Location, OpDefinition, OpInfo, Type, builtin};

/// Where in a block an op goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InsertionPoint {
    /// Just before this op.
    Before(Op),
    /// At the end of this block.
    End(Block),
    /// In no block.
    Detached,
}

impl InsertionPoint {
    /// Just after `op`, as its block is now.
    pub fn after(ir: &Ir, op: Op) -> Self {
        match (ir.next_op(op), ir.block_of(op)) {
            (Some(next), _) => Self::Before(next),
            (None, Some(block)) => Self::End(block),
            (None, None) => Self::Detached,
        }
    }

    /// At the start of `block`, as it is now.
    pub fn start(ir: &Ir, block: Block) -> Self {
        ir.first_op(block).map_or(Self::End(block), Self::Before)
    }

    /// The block that the point is in.
    #[inline]
    pub fn block(self, ir: &Ir) -> Option<Block> {
        match self {
            Self::Before(op) => ir.block_of(op),
            Self::End(block) => Some(block),
            Self::Detached => None,
        }
    }
}

impl Graph {
    pub(super) fn extra(&mut self, op: Op) -> &mut ExtraData {
        let extra = self.ops[op]
            .extra
            .get_or_insert_with(|| self.extras.push(ExtraData::default()));
        &mut self.extras[*extra]
    }

    #[inline]
    pub(super) fn push_value(&mut self, ty: Type, owner: Owner, position: usize) -> Value {
        self.values.push(ValueData {
            ty,
            owner,
            position: position as u32,
            first_use: None,
        })
    }

    /// Adds an op whose results are already at `results` in the pool.
    #[inline]
    pub(super) fn push_op(
        &mut self,
        info: &'static OpInfo,
        location: Location,
        operands: impl Iterator<Item = Value>,
        results: Span,
        slots: &[Option<Attribute>],
    ) -> Op {
        let operands = self.push_uses(self.ops.next_key(), None, operands);
        let first_slot = self.slots.len() as u32;
        let count = info.schema.attributes.len();
        debug_assert!(
            slots.len() <= count,
            "{} has only {count} attribute slots",
            info.name
        );
        self.slots
            .extend((0..count).map(|slot| slots.get(slot).copied().flatten()));
        self.locations.push(location);
        let link = Link::default();
        self.ops.push(OpData {
            info,
            link,
            operands,
            results,
            first_slot,
            dictionary: None,
            extra: None,
        })
    }

    /// Keeps the `values` that `keep` marks, and tells each its new position.
    fn retain_values(&mut self, values: &[Value], keep: &[bool]) -> Values {
        let mut kept = Values::new();
        for (&value, &keep) in values.iter().zip(keep) {
            if keep {
                self.values[value].position = kept.len() as u32;
                kept.push(value);
            } else {
                self.values[value].owner = Owner::Nothing;
            }
        }
        kept
    }
}

impl Ir {
    /// Makes an op that is in no block. Slots past the end of `slots` are empty.
    #[inline]
    pub fn create_op(
        &mut self,
        info: &'static OpInfo,
        location: Location,
        operands: &[Value],
        result_types: &[Type],
        slots: &[Option<Attribute>],
    ) -> Op {
        let graph = &mut self.graph;
        let owner = Owner::Op(graph.ops.next_key());
        let results = Span::new(graph.results.len(), result_types.len());
        for (position, &ty) in result_types.iter().enumerate() {
            let value = graph.push_value(ty, owner, position);
            graph.results.push(value);
        }
        graph.push_op(info, location, operands.iter().copied(), results, slots)
    }

    /// Makes `op` another kind of op, with the same operands and results and these `slots`.
    pub fn set_info(&mut self, op: Op, info: &'static OpInfo, slots: &[Option<Attribute>]) {
        let graph = &mut self.graph;
        (graph.ops[op].info, graph.ops[op].first_slot) = (info, graph.slots.len() as u32);
        let count = info.schema.attributes.len();
        graph
            .slots
            .extend((0..count).map(|slot| slots.get(slot).copied().flatten()));
    }

    /// Changes where `op` came from.
    pub fn set_location(&mut self, op: Op, location: Location) {
        self.graph.locations[op] = location;
    }

    /// Moves `op` to `point`, from wherever it is.
    #[inline]
    pub fn move_op(&mut self, op: Op, point: InsertionPoint) {
        let next = match point {
            InsertionPoint::Before(next) if next == op => return,
            InsertionPoint::Before(next) => Some(next),
            _ => None,
        };
        op.unlink(&mut self.graph);
        if let Some(block) = point.block(self) {
            op.link_into(&mut self.graph, block, next);
        }
    }

    /// Moves `first` and the ops after it in its block to `point`, which is in another block.
    pub fn move_ops_from(&mut self, first: Option<Op>, point: InsertionPoint) {
        let mut next = first;
        while let Some(op) = next {
            next = self.next_op(op);
            self.move_op(op, point);
        }
    }

    /// Erases `op` and all that is in it. Whatever still uses its results must be erased too.
    pub fn erase(&mut self, op: impl Into<Op>) {
        let root = op.into();
        let mut next = Some(root);
        while let Some(op) = next {
            let is_alone = op == root && self.regions(op).is_empty();
            next = if is_alone { None } else { self.step(op, root) };
            let graph = &mut self.graph;
            let operands = std::mem::take(&mut graph.ops[op].operands);
            graph.drop_uses(operands);
            if let Some(extra) = graph.ops[op].extra {
                let edges = std::mem::take(&mut graph.extras[extra].edges);
                edges.into_iter().for_each(|edge| graph.drop_edge(edge));
            }
            graph.ops[op].info = builtin::Erased::INFO;
        }
        root.unlink(&mut self.graph);
    }

    /// Makes what uses the results of `op` use `values`, and erases it.
    pub fn replace_op(&mut self, op: impl Into<Op>, values: &[Value]) {
        let op = op.into();
        debug_assert_eq!(self.results(op).len(), values.len());
        for (position, &value) in values.iter().enumerate() {
            self.replace_all_uses(self.results(op)[position], value);
        }
        self.erase(op);
    }

    /// A value that nothing defines, to stand for one that is made later and then replaces it.
    pub fn placeholder(&mut self, ty: Type) -> Value {
        self.graph.push_value(ty, Owner::Nothing, 0)
    }

    /// Changes the type of `value`.
    pub fn set_type(&mut self, value: Value, ty: Type) {
        self.graph.values[value].ty = ty;
    }

    /// Gives `op` more results, and returns the position of the first.
    pub fn add_results(&mut self, op: Op, types: &[Type]) -> usize {
        let graph = &mut self.graph;
        let old = graph.ops[op].results.range();
        let mut start = old.start;
        if old.end != graph.results.len() {
            start = graph.results.len();
            graph.results.extend_from_within(old.clone());
        }
        for (offset, &ty) in types.iter().enumerate() {
            let value = graph.push_value(ty, Owner::Op(op), old.len() + offset);
            graph.results.push(value);
        }
        graph.ops[op].results = Span::new(start, old.len() + types.len());
        old.len()
    }

    /// Gives `op` one more result.
    pub fn add_result(&mut self, op: Op, ty: Type) -> Value {
        let position = self.add_results(op, &[ty]);
        self.results(op)[position]
    }

    /// Removes each result of `op` whose entry in `keep` is false.
    pub fn retain_results(&mut self, op: Op, keep: &[bool]) {
        let results = Values::from_slice(self.results(op));
        let kept = self.graph.retain_values(&results, keep);
        let span = &mut self.graph.ops[op].results;
        span.length = kept.len() as u32;
        self.graph.results[span.range()].copy_from_slice(&kept);
    }

    /// Makes an empty block that is in no region.
    #[inline]
    pub fn create_block(&mut self) -> Block {
        self.graph.blocks.push(BlockData::default())
    }

    /// Makes an empty block at the end of `region`.
    pub fn add_block(&mut self, region: Region) -> Block {
        let block = self.create_block();
        self.move_block(block, region, None);
        block
    }

    /// Moves `block` into `region`: before `next`, or else at the end.
    pub fn move_block(&mut self, block: Block, region: Region, next: Option<Block>) {
        if next != Some(block) {
            block.unlink(&mut self.graph);
            block.link_into(&mut self.graph, region, next);
        }
    }

    /// Moves all blocks of `from` into another region: before `next`, or else at the end.
    pub fn move_blocks(&mut self, from: Region, to: Region, next: Option<Block>) {
        while let Some(block) = self.first_block(from) {
            self.move_block(block, to, next);
        }
    }

    /// Makes an empty block just after `block`.
    pub fn add_block_after(&mut self, block: Block) -> Block {
        let new = self.create_block();
        if let Some(region) = self.region_of(block) {
            self.move_block(new, region, self.next_block(block));
        }
        new
    }

    /// Erases `block` and its ops. Whatever still branches to it must be erased too.
    pub fn erase_block(&mut self, block: Block) {
        while let Some(op) = self.last_op(block) {
            self.erase(op);
        }
        block.unlink(&mut self.graph);
    }

    /// Gives `block` one more argument. The edges into it need one more too.
    pub fn add_argument(&mut self, block: Block, ty: Type) -> Value {
        let value = self
            .graph
            .push_value(ty, Owner::Block(block), self.arguments(block).len());
        self.graph.blocks[block].arguments.push(value);
        value
    }

    /// Removes each argument of `block` whose entry in `keep` is false, from its incoming edges too.
    pub fn retain_arguments(&mut self, block: Block, keep: &[bool]) {
        let arguments = std::mem::take(&mut self.graph.blocks[block].arguments);
        let kept = self.graph.retain_values(&arguments, keep);
        self.graph.blocks[block].arguments = SmallVec::from_slice(&kept);
        for edge in self.incoming(block).collect::<SmallVec<[Edge; 4]>>() {
            let kept = retained(self.edge_arguments(edge), keep);
            self.set_edge_arguments(edge, &kept);
        }
    }

    /// Removes each operand of `op` whose entry in `keep` is false.
    pub fn retain_operands(&mut self, op: Op, keep: &[bool]) {
        let kept = retained(self.operands(op), keep);
        self.set_operands(op, &kept);
    }

    /// Makes an empty region that is in no op.
    pub fn create_region(&mut self) -> Region {
        self.graph.regions.push(RegionData::default())
    }

    /// Makes `region`, which is in no op, the last region of `op`.
    pub fn attach_region(&mut self, op: Op, region: Region) {
        self.graph.regions[region].parent = Some(op);
        self.graph.extra(op).regions.push(region);
    }

    /// Gives `op` one more region, which is empty.
    pub fn add_region(&mut self, op: Op) -> Region {
        let region = self.create_region();
        self.attach_region(op, region);
        region
    }
}

fn retained(values: &[Value], keep: &[bool]) -> Values {
    values
        .iter()
        .zip(keep)
        .filter(|(_, keep)| **keep)
        .map(|(&value, _)| value)
        .collect()
}
