//! Dominators and post-dominators, by the iteration of Cooper, Harvey and Kennedy.

use super::{FlowGraph, Node};
use crate::Entity;

/// Which way paths are followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// From the entry, which gives dominators.
    Forward,
    /// From the nodes that have no successor, which gives post-dominators.
    Backward,
}

/// The rank of the root, which stands before the entry or after every exit.
const ROOT: u32 = 0;
const UNREACHED: u32 = u32::MAX;

/// For each node, the nodes that every path to it passes through.
pub struct DominatorTree {
    /// The nodes that a path reaches, in reverse postorder. The rank of the first is 1.
    order: Vec<Node>,
    ranks: Vec<u32>,
    /// By rank: the rank of the immediate dominator.
    parents: Vec<u32>,
    /// By rank: where the subtree starts in a preorder of the tree, and its size.
    subtrees: Vec<(u32, u32)>,
}

impl DominatorTree {
    /// The dominators of `graph`.
    pub fn new(graph: &FlowGraph) -> Self {
        Self::in_direction(graph, Direction::Forward)
    }

    /// The dominators or the post-dominators of `graph`.
    pub fn in_direction(graph: &FlowGraph, direction: Direction) -> Self {
        let forward = direction == Direction::Forward;
        let onward = |node| {
            if forward {
                graph.successors(node)
            } else {
                graph.predecessors(node)
            }
        };
        let back = |node| {
            if forward {
                graph.predecessors(node)
            } else {
                graph.successors(node)
            }
        };
        let is_start = |node: Node| {
            if forward {
                node.index() == 0
            } else {
                back(node).is_empty()
            }
        };
        let order = reverse_postorder(
            graph.len(),
            graph.nodes().filter(|&node| is_start(node)),
            onward,
        );
        let mut tree = Self {
            ranks: vec![UNREACHED; graph.len()],
            parents: vec![UNREACHED; order.len() + 1],
            order,
            subtrees: Vec::new(),
        };
        for (node, rank) in tree.order.iter().zip(1..) {
            tree.ranks[node.index()] = rank;
        }
        tree.parents[ROOT as usize] = ROOT;
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (position, &node) in tree.order.iter().enumerate() {
                // The deepest come first, so that each meeting is a short walk.
                let ranks = back(node)
                    .iter()
                    .rev()
                    .map(|other| tree.ranks[other.index()]);
                let known = ranks
                    .filter(|&rank| rank != UNREACHED && tree.parents[rank as usize] != UNREACHED);
                let parent = known
                    .chain(is_start(node).then_some(ROOT))
                    .reduce(|a, b| tree.meet(a, b));
                let parent = parent.expect("reverse postorder puts a predecessor first");
                changed |= std::mem::replace(&mut tree.parents[position + 1], parent) != parent;
            }
        }
        tree.number_subtrees();
        tree
    }

    /// The dominators whose values are also in scope: a node in a nested region is not one for what
    /// follows that region. A value may be used exactly where its node dominates in this tree.
    pub fn in_scope(graph: &FlowGraph) -> Self {
        let mut tree = Self::new(graph);
        for (position, &node) in tree.order.iter().enumerate() {
            let mut parent = tree.parents[position + 1];
            while parent != ROOT && !graph.is_in_scope(tree.order[parent as usize - 1], node) {
                parent = tree.parents[parent as usize];
            }
            tree.parents[position + 1] = parent;
        }
        tree.number_subtrees();
        tree
    }

    /// The nodes that a path reaches, each followed by all that it dominates.
    pub fn preorder(&self) -> Vec<Node> {
        let mut nodes = self.order.clone();
        for (&node, &(start, _)) in self.order.iter().zip(&self.subtrees[1..]) {
            nodes[start as usize - 1] = node;
        }
        nodes
    }

    /// The nearest node that dominates both, if a path reaches them.
    pub fn common(&self, a: Node, b: Node) -> Option<Node> {
        std::iter::successors(Some(a), |&node| self.parent(node))
            .find(|&node| self.dominates(node, b))
    }

    fn meet(&self, mut a: u32, mut b: u32) -> u32 {
        while a != b {
            let deeper = if a > b { &mut a } else { &mut b };
            *deeper = self.parents[*deeper as usize];
        }
        a
    }

    fn number_subtrees(&mut self) {
        self.subtrees = vec![(0, 1); self.parents.len()];
        for rank in (1..self.parents.len()).rev() {
            self.subtrees[self.parents[rank] as usize].1 += self.subtrees[rank].1;
        }
        let mut free = vec![1; self.parents.len()];
        for rank in 1..self.parents.len() {
            let start = free[self.parents[rank] as usize];
            free[self.parents[rank] as usize] += self.subtrees[rank].1;
            (self.subtrees[rank].0, free[rank]) = (start, start + 1);
        }
    }

    /// The nodes that a path reaches, each after its dominators and, but for back edges, after its
    /// predecessors.
    pub fn reverse_postorder(&self) -> &[Node] {
        &self.order
    }

    /// Where `node` is in [`reverse_postorder`](Self::reverse_postorder), if a path reaches it.
    #[inline]
    pub fn rank(&self, node: Node) -> Option<usize> {
        Some(self.ranks[node.index()])
            .filter(|&rank| rank != UNREACHED)
            .map(|rank| rank as usize - 1)
    }

    /// Whether any path reaches `node`.
    #[inline]
    pub fn reaches(&self, node: Node) -> bool {
        self.rank(node).is_some()
    }

    /// The nearest node before `node` that dominates it.
    #[inline]
    pub fn parent(&self, node: Node) -> Option<Node> {
        let parent = self.parents[self.rank(node)? + 1];
        Some(self.order[parent.checked_sub(1)? as usize])
    }

    /// Whether every path to `node` passes through `dominator`. That holds where there is no path.
    #[inline]
    pub fn dominates(&self, dominator: Node, node: Node) -> bool {
        match (self.rank(dominator), self.rank(node)) {
            (Some(outer), Some(inner)) => {
                let (start, size) = self.subtrees[outer + 1];
                (start..start + size).contains(&self.subtrees[inner + 1].0)
            }
            (_, inner) => inner.is_none(),
        }
    }
}

/// Later successors are searched first, so that the order follows the text where it can.
fn reverse_postorder<'a>(
    count: usize,
    starts: impl Iterator<Item = Node>,
    onward: impl Fn(Node) -> &'a [Node],
) -> Vec<Node> {
    let (mut seen, mut order, mut path) =
        (vec![false; count], Vec::with_capacity(count), Vec::new());
    for start in starts {
        seen[start.index()] = true;
        path.push((start, onward(start).iter()));
        while let Some((node, untried)) = path.last_mut() {
            match untried.rfind(|next| !seen[next.index()]) {
                Some(&next) => {
                    seen[next.index()] = true;
                    path.push((next, onward(next).iter()));
                }
                None => {
                    order.push(*node);
                    path.pop();
                }
            }
        }
    }
    order.reverse();
    order
}
