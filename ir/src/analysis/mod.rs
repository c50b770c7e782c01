//! Facts worked out from the IR. Each holds until what it looked at is changed.
//!
//! A pass gets an [`Analysis`] from [`PassContext::analysis`](crate::pass::PassContext::analysis),
//! which caches it.

mod call_graph;
mod dominance;
mod flow_graph;
mod liveness;
mod loops;
pub mod sparse;

pub use call_graph::CallGraph;
pub use dominance::{Direction, DominatorTree};
pub(crate) use flow_graph::is_entered;
pub use flow_graph::{FlowGraph, Node};
pub use liveness::Liveness;
pub use loops::{Loop, Loops};

use crate::{Ir, Op};

/// Something that is worked out from one op, and can be cached.
pub trait Analysis: std::any::Any + Send + Sync {
    /// Works it out for `op`.
    fn compute(ir: &Ir, op: Op) -> Self;
}

/// The control flow of the first region of an op, and which values are available where. It holds
/// while no block, branch, terminator or op with regions is added, moved or erased.
pub struct Dominance {
    /// The control flow.
    pub graph: FlowGraph,
    /// Its dominators, as [`DominatorTree::in_scope`] has them.
    pub tree: DominatorTree,
}

impl Analysis for Dominance {
    fn compute(ir: &Ir, op: Op) -> Self {
        let graph = FlowGraph::compute(ir, op);
        Self {
            tree: DominatorTree::in_scope(&graph),
            graph,
        }
    }
}

/// The control flow of the first region of an op, and its post-dominators.
pub struct PostDominance {
    /// The control flow.
    pub graph: FlowGraph,
    /// Its post-dominators.
    pub tree: DominatorTree,
}

impl Analysis for PostDominance {
    fn compute(ir: &Ir, op: Op) -> Self {
        let graph = FlowGraph::compute(ir, op);
        Self {
            tree: DominatorTree::in_direction(&graph, Direction::Backward),
            graph,
        }
    }
}

impl Analysis for FlowGraph {
    fn compute(ir: &Ir, op: Op) -> Self {
        ir.regions(op)
            .first()
            .map_or_else(Self::default, |&region| Self::new(ir, region))
    }
}
