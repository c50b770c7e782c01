//! Makes a selection leave only through its merge block.
//!
//! A branch to a block outside goes to the merge block instead, with a flag that says so and the
//! arguments that it had. After the selection, that flag decides whether to go on to the block.

use shale_ir::{
    Attribute, Block, Builder, Edge, InsertionPoint, Ir, Op, Result, Type, Value, Values,
};
use shale_spirv::ops::{Branch, BranchConditional, Undef};
use shale_spirv::types::PointerType;
use shale_spirv::{Opcode, build};

/// Rewrites the branches that leave `selection`, whose own selections have none left.
pub fn remove(ir: &mut Ir, selection: Op) -> Result<()> {
    let region = ir.regions(selection)[0];
    let edges = ir
        .blocks(region)
        .filter_map(|block| ir.last_op(block))
        .flat_map(|last| ir.edges(last));
    let exits: Vec<(Edge, Block)> = edges
        .map(|&edge| (edge, ir.target(edge)))
        .filter(|&(_, target)| ir.region_of(target) != Some(region))
        .collect();
    let (Some(merge), false) = (ir.last_block(region), exits.is_empty()) else {
        return Ok(());
    };
    let Some(yielding) = ir.last_op(merge) else {
        return Ok(());
    };
    yield_through_arguments(ir, selection, merge, yielding);
    let (staying, kept): (Vec<Edge>, usize) =
        (ir.incoming(merge).collect(), ir.arguments(merge).len());
    let mut targets = Vec::new();
    for &(_, target) in &exits {
        if targets.iter().all(|&(known, _)| known != target) {
            targets.push((target, ir.arguments(merge).len()));
            let types = ir.types_of(ir.arguments(target));
            [Type::I1]
                .iter()
                .chain(&types)
                .for_each(|&ty| _ = ir.add_argument(merge, ty));
        }
    }
    let types = ir.types_of(ir.arguments(merge));
    if types.iter().any(|ty| ty.is::<PointerType>(ir)) {
        return Err(ir.error(
            selection,
            "upstream MLIR cannot take a pointer out of a selection that has an early exit",
        ));
    }
    let filler = fillers(&mut Builder::before(ir, selection), &types, &targets);
    let taken = build::constant(&mut Builder::before(ir, selection), Attribute::TRUE);
    for edge in staying {
        filler[kept..]
            .iter()
            .for_each(|&value| ir.add_edge_argument(edge, value));
    }
    for (edge, target) in exits {
        let mut arguments = filler.clone();
        let flag = targets
            .iter()
            .find(|(known, _)| *known == target)
            .map_or(0, |&(_, flag)| flag);
        let passed = [taken]
            .into_iter()
            .chain(ir.edge_arguments(edge).iter().copied());
        arguments[flag..]
            .iter_mut()
            .zip(passed)
            .for_each(|(slot, value)| *slot = value);
        ir.set_target(edge, merge);
        ir.set_edge_arguments(edge, &arguments);
    }
    ir.blocks(region)
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|block| separate_edges(ir, block, merge));
    let yielded = [ir.operands(yielding), &ir.arguments(merge)[kept..]].concat();
    ir.set_operands(yielding, &yielded);
    let first = ir.add_results(selection, &types[kept..]);
    for (target, flag) in targets {
        leave_if(ir, selection, first + flag - kept, target);
    }
    Ok(())
}

/// Passes each value that the selection yields from inside as an argument of its merge block, since
/// it will no longer dominate that block.
fn yield_through_arguments(ir: &mut Ir, selection: Op, merge: Block, yielding: Op) {
    for (position, value) in Values::from(ir.operands(yielding)).into_iter().enumerate() {
        let home = ir.defining_block(value).filter(|&home| home != merge);
        if home.and_then(|home| ir.op_around(home)) == Some(selection) {
            let argument = ir.add_argument(merge, ir.type_of(value));
            ir.incoming(merge)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|edge| ir.add_edge_argument(edge, value));
            ir.set_operand(yielding, position, argument);
        }
    }
}

/// What each argument of the merge block is on an edge that has no value for it.
fn fillers(builder: &mut Builder, types: &[Type], targets: &[(Block, usize)]) -> Values {
    let filler = |(position, &ty)| match targets.iter().any(|&(_, flag)| flag == position) {
        true => build::constant(builder, Attribute::FALSE),
        false => Undef::build(builder, ty).result,
    };
    types.iter().enumerate().map(filler).collect()
}

/// Branches to `target` just after `selection` if its result at `flag` holds. The results that follow
/// that one are the arguments.
fn leave_if(ir: &mut Ir, selection: Op, flag: usize, target: Block) {
    let Some(block) = ir.block_of(selection) else {
        return;
    };
    let results: Vec<Value> =
        ir.results(selection)[flag..=flag + ir.arguments(target).len()].into();
    let rest = ir.add_block_after(block);
    let test = ir.add_block_after(block);
    ir.move_ops_from(ir.next_op(selection), InsertionPoint::End(rest));
    // Upstream's serializer loses track of a phi's source if that block holds a region.
    let builder = &mut Builder::after(ir, selection);
    Branch::build(builder, (test, &[]));
    builder.go_to_end(test);
    BranchConditional::build(
        builder,
        results[0],
        None,
        (target, &results[1..]),
        (rest, &[]),
    );
}

/// Leaves `block` with at most one edge to `merge`, since upstream's serializer writes a phi's value
/// once for each edge.
fn separate_edges(ir: &mut Ir, block: Block, merge: Block) {
    let Some(last) = ir.last_op(block) else {
        return;
    };
    let edges: Vec<Edge> = ir
        .edges(last)
        .iter()
        .copied()
        .filter(|&edge| ir.target(edge) == merge)
        .collect();
    let branch = ir
        .get::<BranchConditional>(last)
        .filter(|_| ir.previous_block(block).is_some());
    let builder = &mut Builder::before(ir, last);
    if let (Some(branch), &[yes, no]) = (branch, &edges[..]) {
        let pairs: Vec<_> = builder
            .edge_arguments(yes)
            .iter()
            .copied()
            .zip(builder.edge_arguments(no).iter().copied())
            .collect();
        let choose = |(yes, no)| match yes == no {
            true => yes,
            false => build::value(
                builder,
                Opcode::Select,
                builder.type_of(yes),
                &[branch.condition, yes, no],
            ),
        };
        let arguments: Values = pairs.into_iter().map(choose).collect();
        Branch::build(builder, (merge, &arguments));
        return builder.erase(last);
    }
    for &edge in edges.iter().skip(1) {
        let (own, arguments) = (
            builder.add_block_after(block),
            Values::from(builder.edge_arguments(edge)),
        );
        builder.go_to_end(own);
        Branch::build(builder, (merge, &arguments));
        builder.set_target(edge, own);
        builder.set_edge_arguments(edge, &[]);
    }
}
