//! What upstream asks of a function's parameters, variables and blocks.

use shale_ir::{Builder, Edge, Holder, InsertionPoint, Ir, Op, Owner, Traits, Type, Value, View};
use shale_spirv::decorations::{self, DecorationAttr, Decorations, NAME};
use shale_spirv::grammar::{Decoration, StorageClass};
use shale_spirv::ops::{Branch, Constant, Loop, Variable};
use shale_spirv::{Opcode, build, opcode, types};

pub fn legalize(ir: &mut Ir, function: Op) {
    hoist_variables(ir, function);
    let blocks: Vec<_> = ir
        .walk(function)
        .flat_map(|op| ir.regions(op))
        .flat_map(|&region| ir.blocks(region))
        .collect();
    for (position, &block) in blocks.iter().enumerate() {
        ir.arguments(block)
            .to_vec()
            .into_iter()
            .for_each(|argument| legalize_argument(ir, argument, position == 0));
        // Upstream takes a region's first block for reachable, whatever is in it.
        let last = ir
            .last_op(block)
            .filter(|&last| opcode(ir, last) == Some(Opcode::Unreachable));
        if let Some(last) = last.filter(|_| ir.previous_block(block).is_none()) {
            let own = ir.add_block_after(block);
            Branch::build(&mut Builder::before(ir, last), (own, &[]));
            ir.move_op(last, InsertionPoint::End(own));
        }
    }
}

/// Upstream insists on being told whether a physical pointer of type `ty`, or one that it points
/// at, aliases. Saying that it may is always right.
fn state_aliasing(ir: &mut Ir, holder: Holder, ty: Type) {
    let is_physical =
        |ty| types::storage_class(ir, ty) == Some(StorageClass::PhysicalStorageBuffer);
    let held = types::pointee(ir, ty).map(|held| types::element(ir, held).unwrap_or(held));
    let [may, never] = match (is_physical(ty), held.is_some_and(is_physical)) {
        (_, true) => [Decoration::AliasedPointer, Decoration::RestrictPointer],
        (true, _) => [Decoration::Aliased, Decoration::Restrict],
        _ => return,
    };
    if !decorations::has(ir, holder, never) {
        decorations::decorate(ir, holder, may, &[]);
    }
}

/// A parameter can have one decoration, in a spelling of its own. Other arguments can have none.
fn legalize_argument(ir: &mut Ir, argument: Value, is_parameter: bool) {
    use Decoration::*;
    const HINTS: [Decoration; 8] = [
        RestrictPointer,
        AliasedPointer,
        Restrict,
        Aliased,
        RelaxedPrecision,
        NonWritable,
        NonReadable,
        Alignment,
    ];
    if is_parameter {
        state_aliasing(ir, argument.into(), ir.type_of(argument));
    }
    let all = Decorations::of(ir, argument);
    let kept = HINTS[..5]
        .iter()
        .find(|&&hint| is_parameter && all.has(hint));
    HINTS
        .into_iter()
        .for_each(|hint| decorations::remove(ir, argument, hint));
    NAME.remove(ir, argument);
    let kept = kept.map(|&kept| ir.intern(DecorationAttr(kept)));
    ir.set_attribute(argument, DecorationAttr::KEY, kept);
}

/// Moves the variables of `function` to its start, since upstream's serializer leaves them in place.
fn hoist_variables(ir: &mut Ir, function: Op) {
    let Some(body) = ir.body(function) else {
        return;
    };
    let variables: Vec<Op> = ir
        .walk(function)
        .filter(|&op| ir.is::<Variable>(op))
        .collect();
    for &variable in &variables {
        state_aliasing(ir, variable.into(), ir.type_of(ir.results(variable)[0]));
    }
    let is_early = |op: Op| ir.is::<Variable>(op) || ir.is::<Constant>(op);
    let Some(first) = ir.ops(body).find(|&op| !is_early(op)) else {
        return;
    };
    let early = ir
        .ops(body)
        .take_while(|&op| op != first)
        .filter(|&op| ir.is::<Variable>(op))
        .count();
    for &variable in &variables[early..] {
        if let (&[value], &[pointer]) = (ir.operands(variable), ir.results(variable)) {
            ir.set_operands(variable, &[]);
            build::store(&mut Builder::after(ir, variable), pointer, value);
        }
        ir.move_op(variable, InsertionPoint::Before(first));
    }
}

/// Upstream's serializer loses a loop's results that are arguments of its merge block, so each of
/// those goes through a variable.
pub fn yield_through_memory(ir: &mut Ir, view: &View<Loop>) {
    let Some(merge) = ir.last_block(view.body) else {
        return;
    };
    let (Some(yielding), edges) = (ir.last_op(merge), ir.incoming(merge).collect::<Vec<_>>())
    else {
        return;
    };
    let arguments = ir.arguments(merge).to_vec();
    if arguments
        .iter()
        .any(|&argument| ir.type_of(argument).is::<types::PointerType>(ir))
    {
        return;
    }
    let mut variables = Vec::new();
    for (position, &argument) in arguments.iter().enumerate() {
        let ty = ir.type_of(argument);
        variables.push(build::variable(&mut Builder::before(ir, view.op), ty).result);
        for &edge in &edges {
            let (branch, value) = (ir.source(edge), ir.edge_arguments(edge)[position]);
            build::store(&mut Builder::before(ir, branch), variables[position], value);
        }
    }
    let mut is_kept = Vec::new();
    for (value, &result) in ir
        .operands(yielding)
        .to_vec()
        .into_iter()
        .zip(&view.results)
    {
        is_kept.push(ir.owner(value) != Owner::Block(merge));
        if ir.owner(value) == Owner::Block(merge) {
            let variable = variables[ir.position(value)];
            let loaded = build::load(&mut Builder::after(ir, view.op), variable);
            ir.replace_all_uses(result, loaded);
        }
    }
    ir.retain_operands(yielding, &is_kept);
    ir.retain_results(view.op, &is_kept);
    ir.retain_arguments(merge, &vec![false; arguments.len()]);
}

/// Upstream's serializer also loses the result of a construct that goes straight back to the loop's
/// header, so a copy goes instead.
pub fn copy_carried_results(ir: &mut Ir, view: &Loop) {
    let Some(blocks) = view.blocks(ir) else {
        return;
    };
    let is_back_edge = |&edge: &Edge| ir.block_of(ir.source(edge)) != Some(blocks.entry);
    for edge in ir
        .incoming(blocks.header)
        .filter(is_back_edge)
        .collect::<Vec<_>>()
    {
        for (position, value) in ir.edge_arguments(edge).to_vec().into_iter().enumerate() {
            let (ty, branch) = (ir.type_of(value), ir.source(edge));
            if ir
                .definition(value)
                .is_some_and(|op| ir.has(op, Traits::INLINE))
                && !ty.is::<types::PointerType>(ir)
            {
                let builder = &mut Builder::before(ir, branch);
                let variable = build::variable(builder, ty).result;
                build::store(builder, variable, value);
                let copy = build::load(builder, variable);
                ir.set_edge_argument(edge, position, copy);
            }
        }
    }
}
