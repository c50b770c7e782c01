//! The shape of control flow, within a function and between functions.

use rustc_hash::FxHashMap;
use shale_ir::Op;
use shale_ir::analysis::{Direction, DominatorTree, FlowGraph};

use crate::Context;
use crate::Rule::*;

/// The blocks of a function, and which dominate which.
pub(super) struct Flow {
    pub(super) graph: FlowGraph,
    pub(super) dominators: DominatorTree,
}

pub(super) fn check(cx: &mut Context, function: Op) -> Flow {
    let graph = FlowGraph::new(cx.ir, cx.ir.regions(function)[0]);
    let dominators = DominatorTree::new(&graph);
    let reached = dominators.reverse_postorder();
    let edges = reached
        .iter()
        .flat_map(|&from| graph.successors(from).iter().map(move |&to| (from, to)));
    let mut back_edges = edges
        .filter(|&(from, to)| dominators.rank(to) <= dominators.rank(from))
        .peekable();
    // A graph is reducible if each edge that goes back goes to a block that dominates its source.
    if back_edges.peek().is_some()
        && cx.require(
            back_edges.all(|(from, to)| dominators.dominates(to, from)),
            FlowReducible,
        )
    {
        let exits = DominatorTree::in_direction(&graph, Direction::Backward);
        cx.require(
            reached.iter().all(|&node| exits.reaches(node)),
            FlowDeadLoop,
        );
    }
    Flow { graph, dominators }
}

/// Reports each function that is found to be called, through any others, by itself.
pub(super) fn check_recursion(cx: &mut Context) {
    let usage = cx.usage;
    // A function is open while those that it calls are being searched.
    let mut is_open = FxHashMap::default();
    let roots = usage
        .functions
        .iter()
        .filter(|function| function.entry.is_some() || cx.program.is_library());
    let patch_functions = cx
        .program
        .entries
        .iter()
        .filter_map(|entry| entry.tessellation.patch_function);
    let mut pending: Vec<_> = roots
        .map(|function| function.name)
        .chain(patch_functions)
        .map(|name| (name, false))
        .collect();
    while let Some((name, is_leaving)) = pending.pop() {
        match (is_open.get(&name), usage.function(name)) {
            _ if is_leaving => _ = is_open.insert(name, false),
            (Some(true), _) => {
                cx.enter(Some(name));
                cx.report(FlowNoRecursion, "");
            }
            (None, Some(function)) => {
                is_open.insert(name, true);
                pending.push((name, true));
                pending.extend(function.callees.iter().map(|&callee| (callee, false)));
            }
            _ => {}
        }
    }
}
