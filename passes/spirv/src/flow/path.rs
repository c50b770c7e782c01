//! One way through the blocks of a construct, which can be laid out as straight code.

use rustc_hash::FxHashSet;
use shale_ir::{Block, Edge, InsertionPoint, Ir, Op, SmallVec, Values};

/// Blocks of one region that run one after another.
pub(super) struct Path {
    pub first: Block,
    /// The edge into each later block.
    pub edges: SmallVec<[Edge; 4]>,
}

impl Path {
    /// Follows from `first` the edges that `choose` picks, until it picks none, or one that leaves the
    /// region or goes to a block of the path.
    pub fn follow(ir: &Ir, first: Block, mut choose: impl FnMut(Op) -> Option<Edge>) -> Self {
        let (mut path, mut seen) = (
            Self {
                first,
                edges: SmallVec::new(),
            },
            FxHashSet::default(),
        );
        while let Some(edge) = ir.last_op(path.last(ir)).and_then(&mut choose) {
            let next = ir.target(edge);
            if ir.region_of(next) != ir.region_of(first) || next == first || !seen.insert(next) {
                break;
            }
            path.edges.push(edge);
        }
        path
    }

    pub fn blocks(&self, ir: &Ir) -> impl Iterator<Item = Block> {
        [self.first]
            .into_iter()
            .chain(self.edges.iter().map(|&edge| ir.target(edge)))
    }

    pub fn last(&self, ir: &Ir) -> Block {
        self.edges
            .last()
            .map_or(self.first, |&edge| ir.target(edge))
    }

    /// Whether a construct nested in a block of the path breaks or continues to a block of its region.
    pub fn has_side_exit(&self, ir: &Ir) -> bool {
        let Some(region) = ir.region_of(self.first) else {
            return false;
        };
        let is_own = |block: &Block| ir.region_of(*block) == Some(region);
        let sources = ir
            .blocks(region)
            .flat_map(|block| ir.incoming(block))
            .map(|edge| ir.source(edge));
        let mut nested = sources
            .filter(|&source| !ir.block_of(source).as_ref().is_some_and(is_own))
            .peekable();
        let on_path: FxHashSet<Block> = nested
            .peek()
            .map(|_| self.blocks(ir).collect())
            .unwrap_or_default();
        nested.any(|source| {
            ir.ancestors(source)
                .filter_map(|op| ir.block_of(op))
                .find(is_own)
                .is_some_and(|block| on_path.contains(&block))
        })
    }

    /// Moves the ops of the path, but for its terminators, to just before `next`. The first block has
    /// `arguments`.
    pub fn lay_out(&self, ir: &mut Ir, arguments: &[shale_ir::Value], next: Op) {
        move_body(ir, self.first, arguments, next);
        for &edge in &self.edges {
            move_body(
                ir,
                ir.target(edge),
                &Values::from_slice(ir.edge_arguments(edge)),
                next,
            );
        }
    }
}

/// Moves the ops of `block`, but for its terminator, to just before `next`, with `arguments` for its own.
pub(super) fn move_body(ir: &mut Ir, block: Block, arguments: &[shale_ir::Value], next: Op) {
    for (position, &argument) in arguments.iter().enumerate() {
        ir.replace_all_uses(ir.arguments(block)[position], argument);
    }
    while let Some(op) = ir.first_op(block).filter(|&op| ir.next_op(op).is_some()) {
        ir.move_op(op, InsertionPoint::Before(next));
    }
}
