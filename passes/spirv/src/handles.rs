//! Images and samplers must be loaded and combined in the block that uses them (section 2.16.1),
//! and inlining and promotion part the two.

use rustc_hash::FxHashMap;
use shale_ir::analysis::{Dominance, Node};
use shale_ir::nesting::descend;
use shale_ir::pass::{PassContext, PassInfo};
use shale_ir::{InsertionPoint, Ir, Op, Traits, Value};
use shale_spirv::{Opcode, memory, opcode};

pub static PASS: PassInfo = PassInfo {
    name: "spirv-sink-handles",
    doc: "Loads each image and sampler, and combines the two, again in each block that uses them.",
    options: &[],
    run: |context, root| {
        context.preserve::<Dominance>();
        shale_passes::for_each_function(context, root, sink)
    },
};

/// Whether `op` makes an image or a sampler, and would make the same anywhere.
fn is_repeatable(ir: &Ir, op: Op) -> bool {
    matches!(
        opcode(ir, op),
        Some(Opcode::Load | Opcode::SampledImage | Opcode::Image | Opcode::CopyObject)
    ) && ir
        .result(op)
        .is_some_and(|result| memory::is_handle(ir, ir.type_of(result)))
        && ir.traits(op).intersects(Traits::PURE)
}

fn sink(context: &mut PassContext, function: Op) {
    if !context
        .ir
        .walk(function)
        .any(|op| is_repeatable(context.ir, op))
    {
        return;
    }
    let graph = &context.analysis::<Dominance>(function).graph;
    let ir = &mut *context.ir;
    // For each handle, its latest copy and the node of that.
    let (mut copies, mut made) = (FxHashMap::<Value, (Node, Value)>::default(), Vec::new());
    for node in graph.nodes() {
        for op in graph.ops(ir, node).collect::<Vec<Op>>() {
            if !ir.has(op, Traits::TERMINATOR) {
                localize_operands(ir, op, node, &mut copies, 0);
            }
            if let Some(handle) = ir.result(op).filter(|_| is_repeatable(ir, op)) {
                copies.insert(handle, (node, handle));
                made.push(op);
            }
        }
    }
    for op in made.into_iter().rev() {
        if ir.is_dead(op) {
            ir.erase(op);
        }
    }
}

/// Gives `user` copies, in its own `node`, of the handles that it takes from other nodes.
fn localize_operands(
    ir: &mut Ir,
    user: Op,
    node: Node,
    copies: &mut FxHashMap<Value, (Node, Value)>,
    depth: usize,
) {
    for position in 0..ir.operands(user).len() {
        let handle = ir.operands(user)[position];
        let (Some(&(home, mut copy)), Some(original)) =
            (copies.get(&handle), ir.definition(handle))
        else {
            continue;
        };
        if home != node {
            let new = ir.clone_op(original);
            ir.move_op(new, InsertionPoint::Before(user));
            descend(depth, || {
                localize_operands(ir, new, node, copies, depth + 1)
            });
            copy = ir.results(new)[0];
            copies.extend([(handle, (node, copy)), (copy, (node, copy))]);
        }
        ir.set_operand(user, position, copy);
    }
}
