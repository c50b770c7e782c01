//! Erases what no path reaches. A pinned block stays, with only its terminator.

use shale_ir::analysis::{Analysis, FlowGraph, Node};
use shale_ir::interfaces::{Branching, Constants};
use shale_ir::pass::PassContext;
use shale_ir::rewrite::ConstantPool;
use shale_ir::{Block, Builder, Entity, EntityMap, Ir, Op, Traits, Value};

pub(super) fn erase(context: &mut PassContext, function: Op, branching: &Branching) -> Option<()> {
    let ir = &*context.ir;
    ir.interface::<Constants>(function)?;
    let graph = FlowGraph::compute(ir, function);
    let dead = unreached(&graph);
    let kept = kept_terminators(ir, &graph, &dead, branching);
    let is_bare = |&node: &Node| {
        let (block, only) = (
            graph.block(node),
            graph
                .first_op(ir, node)
                .filter(|&first| Some(first) == graph.last_op(node)),
        );
        let is_sealed = |last| {
            ir.edges(last).is_empty()
                && ir.operands(last).is_empty()
                && !ir.has(last, Traits::RETURN)
        };
        only.is_some_and(|last| kept[block] || graph.follows(node).is_some() && is_sealed(last))
    };
    (!dead.iter().all(is_bare) && context.may_rewrite("erase unreachable code", function))
        .then_some(())?;

    let ir = &mut *context.ir;
    let (mut orphans, mut blocks) = (Vec::<Value>::new(), Vec::<Block>::new());
    for node in dead {
        let (block, first) = (graph.block(node), graph.first_op(ir, node));
        // One in an op that has been erased, or after one, is gone already.
        let is_gone = graph.follows(node).is_some_and(|op| ir.is_erased(op))
            || ir.op_around(block).is_none_or(|op| ir.is_erased(op));
        if is_gone {
            continue;
        }
        let is_whole = graph.follows(node).is_none() && !kept[block];
        let ops: Vec<Op> = std::iter::successors(first, |&op| ir.next_op(op)).collect();
        for &op in &ops[..ops.len() - usize::from(kept[block])] {
            orphans.extend(ir.results(op));
            ir.erase(op);
        }
        if is_whole {
            orphans.extend(ir.arguments(block));
            blocks.push(block);
        } else if !kept[block] {
            (branching.unreachable)(&mut Builder::at_end(ir, block));
        }
    }
    blocks.iter().for_each(|&block| ir.erase_block(block));
    let mut pool = ConstantPool::new(ir.body(function)?);
    for value in orphans {
        if ir.is_used(value) {
            let undefined = pool.undefined(ir, ir.type_of(value), function)?;
            ir.replace_all_uses(value, undefined);
        }
    }
    context.count("blocks erased", blocks.len());
    Some(())
}

fn unreached(graph: &FlowGraph) -> Vec<Node> {
    let (mut is_reached, mut pending) = (
        vec![false; graph.len()],
        Vec::from_iter(graph.nodes().next()),
    );
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut is_reached[node.index()], true) {
            pending.extend(graph.successors(node));
        }
    }
    graph
        .nodes()
        .filter(|node| !is_reached[node.index()])
        .collect()
}

/// The blocks with `dead` code whose terminators stay: the pinned ones, and where those branch to.
fn kept_terminators(
    ir: &Ir,
    graph: &FlowGraph,
    dead: &[Node],
    branching: &Branching,
) -> EntityMap<Block, bool> {
    let is_fixed = |&block: &Block| {
        let owner = ir.op_around(block);
        (branching.is_pinned)(ir, block)
            || owner.is_none_or(|op| !ir.has(op, Traits::INLINE | Traits::FUNCTION))
            || ir
                .last_op(block)
                .is_some_and(|last| ir.has(last, Traits::YIELD))
    };
    let mut pending: Vec<Block> = dead
        .iter()
        .map(|&node| graph.block(node))
        .filter(is_fixed)
        .collect();
    let mut kept = EntityMap::default();
    while let Some(block) = pending.pop() {
        if let Some(last) = ir
            .last_op(block)
            .filter(|_| !std::mem::replace(&mut kept[block], true))
        {
            let targets = ir.edges(last).iter().map(|&edge| ir.target(edge));
            pending.extend(targets.filter(|&target| {
                graph
                    .entry(target)
                    .is_some_and(|node| dead.binary_search(&node).is_ok())
            }));
        }
    }
    kept
}
