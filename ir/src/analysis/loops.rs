//! The natural loops of a function, and how they nest.

use super::{Analysis, Dominance, Node};
use crate::{Entity, EntityVec, Ir, Op};

crate::entity! {
    /// A header, and the nodes that it dominates and that lead back to it. A loop comes before the
    /// loops around it.
    pub struct Loop;
}

/// The loops in the first region of an op.
pub struct Loops {
    /// The graph that the nodes are of.
    pub dominance: Dominance,
    /// The header of each loop, and the loop around it.
    loops: EntityVec<Loop, (Node, Option<Loop>)>,
    innermost: Vec<Option<Loop>>,
}

impl Analysis for Loops {
    fn compute(ir: &Ir, op: Op) -> Self {
        let dominance = Dominance::compute(ir, op);
        let Dominance { graph, tree } = &dominance;
        let (mut loops, mut innermost) = (
            EntityVec::<Loop, (Node, Option<Loop>)>::default(),
            vec![None; graph.len()],
        );
        for &header in tree.reverse_postorder().iter().rev() {
            let inside = |node: &Node| tree.reaches(*node) && tree.dominates(header, *node);
            let mut pending: Vec<Node> = graph
                .predecessors(header)
                .iter()
                .copied()
                .filter(inside)
                .collect();
            if pending.is_empty() {
                continue;
            }
            let new = loops.push((header, None));
            innermost[header.index()] = Some(new);
            while let Some(node) = pending.pop() {
                let outermost =
                    std::iter::successors(innermost[node.index()], |&inner| loops[inner].1).last();
                let entered_at = match outermost {
                    Some(known) if known == new => continue,
                    Some(inner) => {
                        loops[inner].1 = Some(new);
                        loops[inner].0
                    }
                    None => {
                        innermost[node.index()] = Some(new);
                        node
                    }
                };
                pending.extend(
                    graph
                        .predecessors(entered_at)
                        .iter()
                        .copied()
                        .filter(inside),
                );
            }
        }
        Self {
            dominance,
            loops,
            innermost,
        }
    }
}

impl Loops {
    /// Every loop, each before those around it.
    pub fn all(&self) -> impl Iterator<Item = Loop> + use<> {
        self.loops.keys()
    }

    /// The node that each iteration starts at.
    pub fn header(&self, of: Loop) -> Node {
        self.loops[of].0
    }

    /// The loops that `node` is in, from the innermost outwards.
    pub fn around(&self, node: Node) -> impl Iterator<Item = Loop> {
        std::iter::successors(self.innermost[node.index()], |&inner| self.loops[inner].1)
    }

    /// Whether `node` is in the loop.
    pub fn contains(&self, outer: Loop, node: Node) -> bool {
        self.around(node).any(|each| each == outer)
    }
}
