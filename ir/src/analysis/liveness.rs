//! Which values may still be used, at each point of a function.

use super::{Analysis, FlowGraph, Node, is_entered};
use crate::{Entity, EntityMap, Ir, Op, Value};

/// The live values in the first region of an op.
pub struct Liveness {
    /// The graph that the nodes are of.
    pub graph: FlowGraph,
    live_in: Vec<Vec<Value>>,
}

impl Analysis for Liveness {
    fn compute(ir: &Ir, op: Op) -> Self {
        let graph = FlowGraph::compute(ir, op);
        let (mut homes, mut uses) = (EntityMap::<Value, Option<Node>>::default(), Vec::new());
        for node in graph.nodes() {
            let results = graph
                .ops(ir, node)
                .filter(|&op| !is_entered(ir, op))
                .flat_map(|op| ir.results(op));
            for &value in graph.parameters(ir, node).iter().chain(results) {
                homes[value] = Some(node);
            }
            uses.extend(
                graph
                    .ops(ir, node)
                    .flat_map(|op| ir.inputs(op))
                    .map(|value| (value, node)),
            );
        }
        // Each use is followed back to its definition. One value at a time keeps each list sorted.
        uses.sort_unstable();
        let (mut live_in, mut pending) = (vec![Vec::new(); graph.len()], Vec::new());
        for (value, node) in uses {
            pending.push(node);
            while let Some(node) = pending.pop() {
                if homes[value] != Some(node) && live_in[node.index()].last() != Some(&value) {
                    live_in[node.index()].push(value);
                    pending.extend(graph.predecessors(node));
                }
            }
        }
        Self { graph, live_in }
    }
}

impl Liveness {
    /// The values from before `node` that it, or what follows it, may use.
    pub fn live_in(&self, node: Node) -> &[Value] {
        &self.live_in[node.index()]
    }

    /// Whether what follows `node` may use `value`.
    pub fn is_live_out(&self, node: Node, value: Value) -> bool {
        self.graph
            .successors(node)
            .iter()
            .any(|&next| self.live_in(next).binary_search(&value).is_ok())
    }
}
