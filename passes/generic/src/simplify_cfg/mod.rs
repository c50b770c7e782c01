//! Control-flow simplification that any dialect with [`Branching`] allows.

mod arguments;
mod unreachable;

use shale_ir::interfaces::Branching;
use shale_ir::pass::{PassContext, PassInfo};
use shale_ir::{Block, Builder, Edge, InsertionPoint, Ir, Op, Traits, Values};

/// The pass `simplify-cfg`.
pub static SIMPLIFY_CFG: PassInfo = PassInfo {
    name: "simplify-cfg",
    doc: "Folds branches whose way is known, erases what control cannot reach, and joins blocks.\n\n\
          It also replaces a block argument or a region's result that always gets one value. Blocks that have a \
          role, such as merge and continue blocks, stay.",
    options: &[],
    run: |context, root| {
        crate::for_each_function(context, root, |context, function| {
            _ = simplify(context, function)
        })
    },
};

/// Simplifies the control flow of one function, and returns whether that may let more ops fold.
pub fn simplify(context: &mut PassContext, function: Op) -> bool {
    let Some(branching) = context.ir.interface::<Branching>(function) else {
        return false;
    };
    let (mut is_first_round, mut has_replaced) = (true, false);
    // Replacing an argument by a constant may decide another branch.
    while fold_branches(context, function, branching) | std::mem::take(&mut is_first_round) {
        unreachable::erase(context, function, branching);
        let blocks = blocks(context.ir, function);
        let before = context.rewrites();
        arguments::simplify(context, &blocks);
        has_replaced |= context.rewrites() != before;
        for block in blocks {
            while join_successor(context, block, branching).is_some() {}
            bypass(context, block, branching);
        }
    }
    has_replaced
}

/// The blocks of `function` and of the inline ops in it.
fn blocks(ir: &Ir, function: Op) -> Vec<Block> {
    let mut blocks = Vec::new();
    for op in ir.walk(function) {
        if op == function || ir.has(op, Traits::INLINE) {
            blocks.extend(ir.blocks_of(op));
        }
    }
    blocks
}

/// The edge that `branch` takes whatever happens, if there is one.
pub fn decided_edge(ir: &Ir, branch: Op) -> Option<Edge> {
    let (&first, others) = ir.edges(branch).split_first()?;
    let same = |&other: &Edge| {
        ir.target(other) == ir.target(first) && ir.edge_arguments(other) == ir.edge_arguments(first)
    };
    let by_constant = || {
        let condition = ir.constant(*ir.operands(branch).first()?)?;
        (ir.interface::<Branching>(branch)?.taken)(ir, branch, condition)
    };
    others
        .iter()
        .all(same)
        .then_some(first)
        .or_else(by_constant)
}

/// Replaces the terminator that `edge` is of by a jump along it.
pub fn jump_along(ir: &mut Ir, edge: Edge, branching: &Branching) {
    let (branch, target, arguments) = (
        ir.source(edge),
        ir.target(edge),
        Values::from_slice(ir.edge_arguments(edge)),
    );
    (branching.jump)(&mut Builder::before(ir, branch), target, &arguments);
    ir.erase(branch);
}

fn fold_branches(context: &mut PassContext, function: Op, branching: &Branching) -> bool {
    let ir = &*context.ir;
    let is_own = |op| ir.info(op).dialect.name == ir.info(function).dialect.name;
    let branches = ir
        .walk(function)
        .filter(|&op| ir.has(op, Traits::TERMINATOR) && !ir.has(op, Traits::JUMP));
    let is_free = |&edge: &Edge| {
        is_own(ir.source(edge))
            && ir
                .block_of(ir.source(edge))
                .is_some_and(|block| !(branching.is_pinned)(ir, block))
    };
    let decided: Vec<Edge> = branches
        .filter_map(|branch| decided_edge(ir, branch))
        .filter(is_free)
        .collect();
    let before = context.rewrites();
    for edge in decided {
        if context.may_rewrite("fold a branch", context.ir.source(edge)) {
            jump_along(context.ir, edge, branching);
            context.count("branches folded", 1);
        }
    }
    context.rewrites() != before
}

/// The edge of the jump that ends `block`.
fn jump(ir: &Ir, block: Block) -> Option<Edge> {
    ir.edges(
        ir.last_op(block)
            .filter(|&last| ir.has(last, Traits::JUMP))?,
    )
    .first()
    .copied()
}

/// Moves into `block` the block that it jumps to, if nothing else goes there.
fn join_successor(context: &mut PassContext, block: Block, branching: &Branching) -> Option<()> {
    let ir = &*context.ir;
    let edge = jump(ir, block)?;
    let (jump, next) = (ir.source(edge), ir.target(edge));
    let joins = ir.only_incoming(next) == Some(edge)
        && next != block
        && ir.region_of(next) == ir.region_of(block);
    (joins && !(branching.is_pinned)(ir, next) && context.may_rewrite("join two blocks", jump))
        .then_some(())?;
    let ir = &mut *context.ir;
    for position in 0..ir.arguments(next).len() {
        ir.replace_all_uses(
            ir.arguments(next)[position],
            ir.edge_arguments(edge)[position],
        );
    }
    ir.erase(jump);
    ir.move_ops_from(ir.first_op(next), InsertionPoint::End(block));
    ir.erase_block(next);
    context.count("blocks joined", 1);
    Some(())
}

/// Sends the branches to `block`, if it only jumps on, to where it goes.
fn bypass(context: &mut PassContext, block: Block, branching: &Branching) -> Option<()> {
    let ir = &*context.ir;
    let onward = jump(ir, block)
        .filter(|_| ir.first_op(block) == ir.last_op(block) && ir.arguments(block).is_empty())?;
    let (target, arguments) = (
        ir.target(onward),
        Values::from_slice(ir.edge_arguments(onward)),
    );
    // Two edges between one pair of blocks cannot give a phi different values.
    let would_double = |edge: Edge| {
        ir.edges(ir.source(edge))
            .iter()
            .any(|&other| ir.target(other) == target)
    };
    let allowed = target != block
        && ir.previous_block(block).is_some()
        && ir.dictionary(ir.source(onward)).is_none()
        && (branching.is_unstructured)(ir, ir.op_around(block)?)
        && (arguments.is_empty() || !ir.incoming(block).any(would_double));
    (allowed && context.may_rewrite("bypass an empty block", ir.source(onward))).then_some(())?;
    let ir = &mut *context.ir;
    for edge in ir.incoming(block).collect::<Vec<Edge>>() {
        ir.set_edge_arguments(edge, &arguments);
    }
    ir.redirect(block, target);
    ir.erase_block(block);
    Some(())
}
