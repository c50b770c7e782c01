//! Turns a choice between two resources into a choice between two uses.
//!
//! Vulkan cannot select a resource, but it can branch: `use(c ? a : b)` is `c ? use(a) : use(b)`. This
//! is what makes a run-time index work on resources that are separate variables.

use shale_ir::{Builder, InsertionPoint, Ir, Op, Result, Traits, Type, View};
use shale_spirv::ops::{
    Branch, BranchConditional, CompositeConstruct, CompositeInsert, Select, Selection, Store,
};
use shale_spirv::{build, constants};

use super::inspector::is_null;

/// How many uses one function may gain. Each use with several chosen operands multiplies.
const COPY_LIMIT: usize = 100_000;

/// Copies each use of a selected resource in `function` for both sides. `is_resource` says whether a
/// type is or holds one. Returns whether there was any such use.
pub fn distribute(
    ir: &mut Ir,
    function: Op,
    is_resource: &mut dyn FnMut(&Ir, Type) -> bool,
) -> Result<bool> {
    let (mut pending, mut copies): (Vec<Op>, usize) = (ir.walk(function).collect(), 0);
    while let Some(user) = pending.pop() {
        let is_plain = !ir.is_erased(user)
            && !ir.is::<Select>(user)
            && !ir.has(user, Traits::TERMINATOR | Traits::CALL);
        // What a store writes is not used by it.
        let used = ir
            .operands(user)
            .iter()
            .take(if ir.is::<Store>(user) { 1 } else { usize::MAX });
        if is_plain
            && !ir.is::<CompositeConstruct>(user)
            && !ir.is::<CompositeInsert>(user)
            && used
                .clone()
                .any(|&operand| is_null(ir, operand) && is_resource(ir, ir.type_of(operand)))
        {
            let zero = nothing(ir, user);
            ir.move_op(zero, InsertionPoint::Before(user));
            let results = ir.results(zero)[..ir.results(user).len()].to_vec();
            ir.replace_op(user, &results);
            copies += 1;
            continue;
        }
        let mut choices = used.filter_map(|&operand| ir.defining_op::<Select>(operand));
        let Some(choice) =
            choices.find(|choice| is_plain && is_resource(ir, ir.type_of(choice.result)))
        else {
            continue;
        };
        copies += 2;
        if copies > COPY_LIMIT {
            return Err(ir.error(user, format!("choosing these resources at run time goes past the limit of {COPY_LIMIT} copies")));
        }
        let sides = [choice.true_value, choice.false_value].map(|side| {
            if constants::of(ir, side).is_some() {
                return nothing(ir, user);
            }
            let copy = ir.clone_op(user);
            let operands: Vec<_> = ir
                .operands(user)
                .iter()
                .map(|&operand| {
                    if operand == choice.result {
                        side
                    } else {
                        operand
                    }
                })
                .collect();
            ir.set_operands(copy, &operands);
            copy
        });
        match ir
            .result(user)
            .filter(|&result| is_resource(ir, ir.type_of(result)))
        {
            Some(result) => {
                pending.extend(ir.users(result));
                select_again(ir, user, &choice, sides);
            }
            None => branch(ir, user, &choice, sides),
        }
        pending.extend(sides);
    }
    Ok(copies > 0)
}

/// What stands for `user` when it uses a null resource: it has no effect, and gives zero.
fn nothing(ir: &mut Ir, user: Op) -> Op {
    let ty = ir
        .result(user)
        .map_or(Type::I32, |result| ir.type_of(result));
    let zero = build::zero(&mut Builder::new(ir), ty);
    ir.definition(zero).expect("a constant is an op")
}

/// Replaces `user`, which gives a resource too, by a choice between what its two copies give.
fn select_again(ir: &mut Ir, user: Op, choice: &View<Select>, sides: [Op; 2]) {
    for side in sides {
        ir.move_op(side, InsertionPoint::Before(user));
    }
    let [if_true, if_false] = sides.map(|side| ir.results(side)[0]);
    let ty = ir.type_of(if_true);
    let result = Select::build(
        &mut Builder::before(ir, user),
        choice.condition,
        if_true,
        if_false,
        ty,
    )
    .result;
    ir.replace_op(user, &[result]);
}

/// Replaces `user` by a selection that runs one of its two copies.
fn branch(ir: &mut Ir, user: Op, choice: &View<Select>, sides: [Op; 2]) {
    let types = ir.types_of(ir.results(user));
    let builder = &mut Builder::before(ir, user);
    let (selection, [header, merge]) = Selection::create(builder, &[], &types);
    let [if_true, if_false] = sides.map(|side| {
        let block = builder.add_block_after(header);
        builder.move_op(side, InsertionPoint::End(block));
        let results = builder.results(side)[..types.len()].to_vec();
        Branch::build(
            &mut builder.at(InsertionPoint::End(block)),
            (merge, &results),
        );
        block
    });
    builder.go_to_end(header);
    BranchConditional::build(
        builder,
        choice.condition,
        None,
        (if_true, &[]),
        (if_false, &[]),
    );
    ir.replace_op(user, &selection.results);
}
