//! The rules of structured control flow (section 2.11 of the specification).

use rustc_hash::FxHashSet;
use shale_ir::builtin::IntegerType;
use shale_ir::{Block, Ir, Op, Region, Result, Type, View};

use super::require;
use crate::ops::{Branch, BranchConditional, Loop, Merge, Selection, Switch};
use crate::syntax::control_flow::control_walker;
use crate::{Arguments, Literals};

pub(crate) fn conditional(ir: &Ir, branch: View<BranchConditional>) -> Result<()> {
    require(
        ir,
        branch.op,
        ir.type_of(branch.condition) == Type::I1,
        "needs an 'i1' as its condition",
    )?;
    let weights_fit = branch
        .weights
        .as_ref()
        .is_none_or(|weights| weights.len() == 2);
    require(ir, branch.op, weights_fit, "must have two weights or none")?;
    exits(ir, branch.op)
}

pub(crate) fn switch(ir: &Ir, switch: View<Switch>) -> Result<()> {
    let Switch {
        literals,
        targets,
        selector,
        ..
    } = &switch.fields;
    require(
        ir,
        switch.op,
        literals.len() == targets.len(),
        "needs one literal for each case",
    )?;
    let ty = ir
        .type_of(*selector)
        .get::<IntegerType>(ir)
        .filter(|ty| ty.width > 1);
    let fits = ty.is_some_and(|ty| literals.iter().all(|&bits| ty.truncate(bits) == bits));
    require(
        ir,
        switch.op,
        fits,
        "needs an integer selector that can hold each case",
    )?;
    let distinct: FxHashSet<_> = literals.iter().collect();
    require(
        ir,
        switch.op,
        distinct.len() == literals.len(),
        "has the same case twice",
    )?;
    exits(ir, switch.op)
}

/// Checks the edges of `branch` that leave its region.
pub(crate) fn exits(ir: &Ir, branch: Op) -> Result<()> {
    let own = ir.parent(branch);
    let targets = ir.edges(branch).iter().map(|&edge| ir.target(edge));
    let mut outer = targets.filter(|&target| ir.op_around(target) != own);
    let rule = "may leave its region only for the merge or continue block of the innermost loop, \
                or the merge block of the innermost switch";
    require(
        ir,
        branch,
        outer.all(|target| may_exit(ir, branch, target)),
        rule,
    )
}

fn may_exit(ir: &Ir, branch: Op, target: Block) -> bool {
    let mut is_in_switch = false;
    for outer in ir.ancestors(branch).skip(1) {
        if let Some(blocks) = ir.get::<Loop>(outer).and_then(|outer| outer.blocks(ir)) {
            return target == blocks.merge || target == blocks.continuing;
        }
        // Another dialect's region answers for itself until it is lowered.
        let Some(selection) = ir.get::<Selection>(outer) else {
            return true;
        };
        let is_switch = selection
            .branch(ir)
            .is_some_and(|header| ir.is::<Switch>(header));
        if ir.op_around(target) == Some(outer) {
            return is_switch && !is_in_switch && ir.last_block(selection.body) == Some(target);
        }
        is_in_switch |= is_switch;
    }
    false
}

fn construct(ir: &Ir, op: Op, body: Region, control: Option<&Literals>) -> Result<()> {
    let is_merge_block = |block| {
        ir.first_op(block)
            .is_some_and(|first| ir.is::<Merge>(first))
    };
    let merges = ir.last_block(body).is_some_and(is_merge_block);
    require(
        ir,
        op,
        merges,
        "must end in a block that holds only 'spirv.mlir.merge'",
    )?;
    let yields = |block: &Block| ir.last_op(*block).is_some_and(|last| ir.is::<Merge>(last));
    require(
        ir,
        op,
        ir.blocks(body).filter(yields).count() == 1,
        "may have only one 'spirv.mlir.merge'",
    )?;
    let is_bare = |entry| ir.arguments(entry).is_empty() && ir.incoming(entry).next().is_none();
    let rule = "must start with a block that has no arguments and that nothing branches to";
    require(ir, op, ir.first_block(body).is_some_and(is_bare), rule)?;
    let fits = control.is_none_or(|words| Arguments::words(words).fit(control_walker(ir.info(op))));
    require(
        ir,
        op,
        fits,
        "has a control mask that lacks its parameters or has unknown bits",
    )
}

pub(crate) fn selection(ir: &Ir, selection: View<Selection>) -> Result<()> {
    construct(ir, selection.op, selection.body, selection.control.as_ref())?;
    let selects = |branch| ir.is::<BranchConditional>(branch) || ir.is::<Switch>(branch);
    let rule = "must start with a block that ends in 'spirv.BranchConditional' or 'spirv.Switch'";
    require(
        ir,
        selection.op,
        selection.branch(ir).is_some_and(selects),
        rule,
    )
}

pub(crate) fn structured_loop(ir: &Ir, view: View<Loop>) -> Result<()> {
    construct(ir, view.op, view.body, view.control.as_ref())?;
    let Some(blocks) = view.blocks(ir) else {
        return Err(ir.op_error(
            view.op,
            "needs an entry, a header, a continue and a merge block",
        ));
    };
    let entering = ir
        .terminator(blocks.entry)
        .and_then(|last| ir.get::<Branch>(last));
    let enters = entering.is_some_and(|branch| ir.target(branch.target) == blocks.header);
    require(
        ir,
        view.op,
        enters,
        "must start with a block that branches to the second",
    )?;
    let sources = ir.incoming(blocks.header).map(|edge| ir.source(edge));
    let mut latches = sources.filter(|&source| ir.block_of(source) != Some(blocks.entry));
    let has_one = latches
        .next()
        .is_some_and(|latch| latches.all(|other| other == latch));
    require(
        ir,
        view.op,
        has_one,
        "must have exactly one branch back to its header",
    )
}
