//! The control flow of a region as one flat graph, through the regions nested in it.
//!
//! A node is a stretch of a block. An op that has regions ends one, since control goes into them, and
//! the next starts after it. Isolated ops are not looked into.

use std::ops::Range;

use crate::{Block, Entity, EntityMap, EntityVec, Ir, Op, Region, Traits, Value};

crate::entity! {
    /// A stretch of a block that control passes straight through. Nodes are in the order of the text.
    pub struct Node;
}

#[derive(Clone, Copy)]
struct Stretch {
    block: Block,
    /// The op with regions that it follows, or none at the start of the block.
    after: Option<Op>,
    last: Option<Op>,
    /// Which of the graph's scopes it is directly in.
    scope: u32,
}

/// The neighbours of every node, in one vector.
#[derive(Default)]
struct Adjacency {
    starts: Vec<u32>,
    nodes: Vec<Node>,
}

impl Adjacency {
    fn new(count: usize, pairs: impl DoubleEndedIterator<Item = (Node, Node)> + Clone) -> Self {
        let mut starts = vec![0; count + 1];
        for (from, _) in pairs.clone() {
            starts[from.index()] += 1;
        }
        (0..count).for_each(|index| starts[index + 1] += starts[index]);
        let mut nodes = vec![Node::from_index(0); starts[count] as usize];
        for (from, to) in pairs.rev() {
            starts[from.index()] -= 1;
            nodes[starts[from.index()] as usize] = to;
        }
        Self { starts, nodes }
    }

    #[inline]
    fn of(&self, node: Node) -> &[Node] {
        &self.nodes[self.starts[node.index()] as usize..self.starts[node.index() + 1] as usize]
    }
}

/// The control flow of a region. The first node is its entry.
#[derive(Default)]
pub struct FlowGraph {
    stretches: EntityVec<Node, Stretch>,
    /// The nodes of each region, with those of the regions in it.
    scopes: Vec<Range<u32>>,
    entries: EntityMap<Block, Option<Node>>,
    /// The node that follows each op with regions, by its first region.
    continuations: EntityMap<Region, Option<Node>>,
    successors: Adjacency,
    predecessors: Adjacency,
}

enum Work {
    Region(Region),
    /// The rest of a block: after an op, or else from its start.
    Rest(Block, Option<Op>, u32),
}

impl FlowGraph {
    /// The control flow of `region`.
    pub fn new(ir: &Ir, region: Region) -> Self {
        let mut graph = Self::default();
        let mut pending = vec![Work::Region(region)];
        while let Some(work) = pending.pop() {
            match work {
                Work::Region(region) => {
                    let (first, scope) = (graph.stretches.len() as u32, graph.scopes.len() as u32);
                    graph.scopes.push(first..first);
                    pending.extend(
                        ir.first_block(region)
                            .map(|entry| Work::Rest(entry, None, scope)),
                    );
                }
                Work::Rest(block, after, scope) => {
                    graph.add_stretch(ir, block, after, scope, &mut pending)
                }
            }
        }
        let mut edges = Vec::with_capacity(2 * graph.len());
        for node in graph.nodes() {
            graph.find_successors(ir, node, |to| edges.push((node, to)));
        }
        graph.successors = Adjacency::new(graph.len(), edges.iter().copied());
        graph.predecessors =
            Adjacency::new(graph.len(), edges.iter().map(|&(from, to)| (to, from)));
        graph
    }

    fn add_stretch(
        &mut self,
        ir: &Ir,
        block: Block,
        after: Option<Op>,
        scope: u32,
        pending: &mut Vec<Work>,
    ) {
        let node = self.stretches.next_key();
        match after {
            Some(op) => self.continuations[ir.regions(op)[0]] = Some(node),
            None => self.entries[block] = Some(node),
        }
        let first = after.map_or(ir.first_op(block), |op| ir.next_op(op));
        let end = std::iter::successors(first, |&op| ir.next_op(op)).find(|&op| is_entered(ir, op));
        self.stretches.push(Stretch {
            block,
            after,
            last: end.or(first.and(ir.last_op(block))),
            scope,
        });
        self.scopes[scope as usize].end = self.stretches.len() as u32;
        match end {
            Some(op) => {
                pending.push(Work::Rest(block, Some(op), scope));
                pending.extend(ir.regions(op).iter().rev().copied().map(Work::Region));
            }
            None => pending.extend(
                ir.next_block(block)
                    .map(|next| Work::Rest(next, None, scope)),
            ),
        }
    }

    fn find_successors(&self, ir: &Ir, node: Node, mut each: impl FnMut(Node)) {
        let Some(last) = self.stretches[node].last else {
            return;
        };
        let targets = ir.edges(last).iter().map(|&edge| ir.target(edge));
        if is_entered(ir, last) {
            let entries = ir
                .regions(last)
                .iter()
                .filter_map(|&region| ir.first_block(region));
            entries
                .chain(targets)
                .filter_map(|block| self.entry(block))
                .for_each(&mut each);
            // What the regions of any other op do is unknown, so they may not run at all.
            self.after(ir, last)
                .filter(|_| !ir.has(last, Traits::INLINE))
                .into_iter()
                .for_each(each);
        } else if ir.has(last, Traits::YIELD) {
            ir.parent(last)
                .and_then(|parent| self.after(ir, parent))
                .into_iter()
                .for_each(each);
        } else {
            targets.filter_map(|block| self.entry(block)).for_each(each);
        }
    }

    /// How many nodes there are.
    pub fn len(&self) -> usize {
        self.stretches.len()
    }

    /// Whether the region has no block.
    pub fn is_empty(&self) -> bool {
        self.stretches.is_empty()
    }

    /// Every node, in the order of the text.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node> + ExactSizeIterator + use<> {
        self.stretches.keys()
    }

    /// Where control may go from `node`.
    #[inline]
    pub fn successors(&self, node: Node) -> &[Node] {
        self.successors.of(node)
    }

    /// Where control may come to `node` from.
    #[inline]
    pub fn predecessors(&self, node: Node) -> &[Node] {
        self.predecessors.of(node)
    }

    /// The node at the start of `block`.
    #[inline]
    pub fn entry(&self, block: Block) -> Option<Node> {
        self.entries[block]
    }

    /// The node that follows `op`, which has regions.
    pub fn after(&self, ir: &Ir, op: Op) -> Option<Node> {
        self.continuations[*ir.regions(op).first()?]
    }

    /// The node that `op` is in, found by going back along its block.
    pub fn node_of(&self, ir: &Ir, op: Op) -> Option<Node> {
        let mut earlier = std::iter::successors(ir.previous_op(op), |&op| ir.previous_op(op));
        match earlier.find(|&op| is_entered(ir, op)) {
            Some(before) => self.after(ir, before),
            None => self.entry(ir.block_of(op)?),
        }
    }

    /// The block that `node` is a stretch of.
    #[inline]
    pub fn block(&self, node: Node) -> Block {
        self.stretches[node].block
    }

    /// The op with regions that `node` follows, unless it starts its block.
    #[inline]
    pub fn follows(&self, node: Node) -> Option<Op> {
        self.stretches[node].after
    }

    /// The values that are defined as control comes to `node`: the arguments of its block, or the
    /// results of the op that it follows.
    pub fn parameters<'a>(&self, ir: &'a Ir, node: Node) -> &'a [Value] {
        self.follows(node)
            .map_or(ir.arguments(self.block(node)), |op| ir.results(op))
    }

    /// The first op of `node`.
    #[inline]
    pub fn first_op(&self, ir: &Ir, node: Node) -> Option<Op> {
        self.follows(node)
            .map_or(ir.first_op(self.block(node)), |op| ir.next_op(op))
    }

    /// The last op of `node`: a terminator, or an op with regions.
    #[inline]
    pub fn last_op(&self, node: Node) -> Option<Op> {
        self.stretches[node].last
    }

    /// The ops of `node`, in order.
    #[inline]
    pub fn ops<'a>(&self, ir: &'a Ir, node: Node) -> impl Iterator<Item = Op> + use<'a> {
        let last = self.last_op(node);
        std::iter::successors(self.first_op(ir, node), move |&op| {
            ir.next_op(op).filter(|_| Some(op) != last)
        })
    }

    /// Whether a value of `definition` is in scope in `usage`: in the same region or one inside it.
    #[inline]
    pub fn is_in_scope(&self, definition: Node, usage: Node) -> bool {
        self.scopes[self.stretches[definition].scope as usize].contains(&(usage.index() as u32))
    }
}

/// Whether control goes into the regions of `op`.
#[inline]
pub(crate) fn is_entered(ir: &Ir, op: Op) -> bool {
    !ir.regions(op).is_empty() && !ir.has(op, Traits::ISOLATED_FROM_ABOVE)
}
