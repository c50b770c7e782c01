//! Loop-invariant code motion.

use shale_ir::analysis::{Dominance, Loop, Loops, Node};
use shale_ir::pass::{PassContext, PassInfo};
use shale_ir::{EntityMap, InsertionPoint, Ir, Op, Traits, Value};

/// The pass `licm`.
pub static LICM: PassInfo = PassInfo {
    name: "licm",
    doc: "Moves ops that give the same result in each iteration to before their loop.\n\n\
          It moves only those that are safe to run even if the loop would not have run them, and never a \
          convergent one.",
    options: &[],
    run: |context, root| {
        context.preserve::<Loops>();
        context.preserve::<Dominance>();
        crate::for_each_function(context, root, hoist)
    },
};

fn hoist(context: &mut PassContext, function: Op) {
    let loops = context.analysis::<Loops>(function);
    let Dominance { graph, tree } = &loops.dominance;
    let mut homes = EntityMap::<Value, Option<Node>>::default();
    for &node in tree.reverse_postorder() {
        for &value in graph.parameters(context.ir, node).iter() {
            homes[value] = Some(node);
        }
        for op in graph.ops(context.ir, node).collect::<Vec<Op>>() {
            let ir = &*context.ir;
            let is_outside =
                |of: Loop, value: Value| homes[value].is_none_or(|home| !loops.contains(of, home));
            let left = loops
                .around(node)
                .take_while(|&of| ir.operands(op).iter().all(|&value| is_outside(of, value)));
            let destination = left
                .last()
                .filter(|_| may_move(ir, op))
                .and_then(|of| before(ir, &loops, of));
            let available = |&(to, _): &(Node, Op)| {
                ir.operands(op)
                    .iter()
                    .filter_map(|&value| homes[value])
                    .all(|home| tree.dominates(home, to))
            };
            let home = match destination.filter(available) {
                Some((to, last)) if context.may_rewrite("hoist out of a loop", op) => {
                    context.ir.move_op(op, InsertionPoint::Before(last));
                    context.count("ops hoisted", 1);
                    to
                }
                _ => node,
            };
            for &value in context.ir.results(op).iter() {
                homes[value] = Some(home);
            }
        }
    }
}

fn may_move(ir: &Ir, op: Op) -> bool {
    let traits = ir.traits(op);
    traits.intersects(Traits::PURE | Traits::CONSTANT)
        && !traits.intersects(Traits::CONVERGENT | Traits::UNSPECULATABLE | Traits::TERMINATOR)
        && ir.regions(op).is_empty()
}

/// The node that runs before a loop, and its last op. A loop that is a region is left whole.
fn before(ir: &Ir, loops: &Loops, of: Loop) -> Option<(Node, Op)> {
    let Dominance { graph, tree } = &loops.dominance;
    let mut node = tree.parent(loops.header(of))?;
    let block = graph.block(node);
    if ir.previous_block(block).is_none() && ir.first_op(block) == ir.last_op(block) {
        node = tree.parent(node).unwrap_or(node);
    }
    Some((node, graph.last_op(node)?))
}
