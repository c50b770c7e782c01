//! Block arguments and results of inline ops that always get the same value, or the same as another.

use rustc_hash::FxHashMap;
use shale_ir::pass::PassContext;
use shale_ir::{Block, EntityMap, Ir, SmallVec, Traits, Value, Values};

use crate::dce::retain_inline_results;

/// Replaces such values of `blocks`, and of the inline ops that they yield from.
pub(super) fn simplify(context: &mut PassContext, blocks: &[Block]) {
    let mut work = Worklist {
        pending: blocks.iter().rev().copied().collect(),
        is_done: EntityMap::default(),
    };
    while let Some(block) = work.pending.pop() {
        work.is_done[block] = true;
        simplify_arguments(context, block, &mut work);
        simplify_results(context, block, &mut work);
    }
}

struct Worklist {
    pending: Vec<Block>,
    is_done: EntityMap<Block, bool>,
}

impl Worklist {
    /// Replaces `old`, and queues the blocks that it was passed to or yielded from.
    fn replace(&mut self, ir: &mut Ir, old: Value, new: Value) {
        for usage in ir.uses(old) {
            let yielding = || {
                ir.block_of(ir.user(usage))
                    .filter(|_| ir.has(ir.user(usage), Traits::YIELD))
            };
            let block = ir
                .edge_of(usage)
                .map(|edge| ir.target(edge))
                .or_else(yielding);
            self.pending
                .extend(block.filter(|&block| std::mem::take(&mut self.is_done[block])));
        }
        ir.replace_all_uses(old, new);
    }
}

fn simplify_arguments(context: &mut PassContext, block: Block, work: &mut Worklist) -> Option<()> {
    let arguments = Values::from_slice(context.ir.arguments(block));
    let first = context
        .ir
        .incoming(block)
        .next()
        .filter(|_| !arguments.is_empty())?;
    let (mut keep, mut seen) = (
        SmallVec::<[bool; 16]>::new(),
        FxHashMap::<Values, Value>::default(),
    );
    for (position, &argument) in arguments.iter().enumerate() {
        let ir = &*context.ir;
        let incoming: Option<Values> = ir
            .incoming(block)
            .map(|edge| ir.edge_arguments(edge).get(position).copied())
            .collect();
        let incoming = incoming?;
        let mut others = incoming.iter().copied().filter(|&value| value != argument);
        let only = others
            .next()
            .filter(|&one| others.all(|other| other == one) && ir.is_in_scope(one, block));
        let twin = || {
            (arguments.len() > 1)
                .then(|| *seen.entry(incoming.clone()).or_insert(argument))
                .filter(|&twin| twin != argument)
        };
        let same = only
            .or_else(twin)
            .filter(|_| context.may_rewrite("replace a block argument", context.ir.source(first)));
        if let Some(same) = same {
            work.replace(context.ir, argument, same);
        }
        keep.push(same.is_none());
    }
    keep.contains(&false)
        .then(|| context.ir.retain_arguments(block, &keep))
}

fn simplify_results(context: &mut PassContext, block: Block, work: &mut Worklist) -> Option<()> {
    let ir = &*context.ir;
    let last = ir
        .last_op(block)
        .filter(|&last| ir.has(last, Traits::YIELD) && !ir.operands(last).is_empty())?;
    let op = ir.parent(last).filter(|&op| ir.has(op, Traits::INLINE))?;
    let (mut keep, mut seen) = (
        SmallVec::<[bool; 16]>::new(),
        FxHashMap::<Value, Value>::default(),
    );
    for position in 0..ir.operands(last).len() {
        let ir = &*context.ir;
        let (yielded, result) = (ir.operands(last)[position], ir.results(op)[position]);
        let is_inside = ir
            .defining_block(yielded)
            .and_then(|home| ir.op_around(home))
            == Some(op);
        let same = if is_inside {
            *seen.entry(yielded).or_insert(result)
        } else {
            yielded
        };
        let replaced = same != result && context.may_rewrite("replace a region's result", op);
        if replaced {
            work.replace(context.ir, result, same);
        }
        keep.push(!replaced);
    }
    keep.contains(&false)
        .then(|| retain_inline_results(context.ir, op, &keep))
}
