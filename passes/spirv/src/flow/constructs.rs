//! Selections and loops whose way is known: what `simplify-cfg` must leave, since it takes changing
//! the construct as a whole.

use shale_ir::interfaces::Branching;
use shale_ir::pass::{PassContext, PassInfo};
use shale_ir::{Builder, Edge, InsertionPoint, Ir, Op, Result, Traits, Values};
use shale_passes::simplify_cfg::{decided_edge, jump_along, simplify};
use shale_passes::{CANONICALIZE, MEM2REG, SCCP, SROA};
use shale_spirv::ops::{Loop, Switch, Undef};
use shale_spirv::{Opcode, opcode};

use super::path::Path;

pub static PASS: PassInfo = PassInfo {
    name: "spirv-fold-constructs",
    doc: "Replaces a selection that always goes one way, or a loop that never repeats, by the code that runs.\n\n\
          It runs `simplify-cfg` first. After each round that changes something, it propagates and folds the \
          constants that this brings out.",
    options: &[],
    run: |context, root| {
        context
            .ir
            .functions(root)
            .into_iter()
            .try_for_each(|function| fold(context, function))
    },
};

/// `sccp` finds whole chains of known branches at once, so real code needs two or three rounds.
const MOST_ROUNDS: usize = 12;

fn fold(context: &mut PassContext, function: Op) -> Result<()> {
    for _ in 0..MOST_ROUNDS {
        let has_replaced = simplify(context, function);
        let before = context.rewrites();
        for construct in super::constructs(context.ir, function) {
            if !context.ir.is_erased(construct) {
                dissolve(context, construct).or_else(|| narrow(context, construct));
            }
        }
        if context.rewrites() == before && !has_replaced {
            break;
        }
        crate::run_all(context, &[&SCCP, &CANONICALIZE, &SROA, &MEM2REG], function)?;
    }
    Ok(())
}

/// The edge that `branch` takes: by a constant, or because all others lead to `OpUnreachable`.
fn known_edge(ir: &Ir, branch: Op) -> Option<Edge> {
    let is_possible = |edge: &&Edge| {
        ir.first_op(ir.target(**edge))
            .and_then(|first| opcode(ir, first))
            != Some(Opcode::Unreachable)
    };
    let mut possible = ir.edges(branch).iter().filter(is_possible);
    decided_edge(ir, branch).or_else(|| {
        possible
            .next()
            .filter(|_| possible.next().is_none())
            .copied()
    })
}

/// Replaces `construct` by the one path through it, if there is just one.
fn dissolve(context: &mut PassContext, construct: Op) -> Option<()> {
    let ir = &*context.ir;
    let path = Path::follow(ir, ir.body(construct)?, |branch| known_edge(ir, branch));
    let (last, block) = (ir.last_op(path.last(ir))?, ir.block_of(construct)?);
    let stays_inside = ir
        .edges(last)
        .iter()
        .any(|&edge| ir.op_around(ir.target(edge)) == Some(construct));
    // A path that does not come to the merge block ends the block around it, which must be free to end so.
    let is_header = ir
        .op_around(block)
        .and_then(|outer| ir.get::<Loop>(outer)?.blocks(ir))
        .is_some_and(|fixed| fixed.header == block);
    let may_leave = is_header || !(ir.interface::<Branching>(construct)?.is_pinned)(ir, block);
    let can = !stays_inside
        && (ir.has(last, Traits::YIELD) || may_leave && ir.edges(last).len() <= 1)
        && !path.has_side_exit(ir);
    (can && context.may_rewrite("dissolve a construct", construct)).then_some(())?;

    let ir = &mut *context.ir;
    path.lay_out(ir, &[], construct);
    let mut results = Values::from_slice(ir.operands(last));
    if !ir.has(last, Traits::YIELD) {
        let unreached = ir.add_block_after(block);
        ir.move_ops_from(Some(construct), InsertionPoint::End(unreached));
        ir.move_op(last, InsertionPoint::End(block));
        let builder = &mut Builder::before(ir, construct);
        results = builder
            .types_of(builder.results(construct))
            .iter()
            .map(|&ty| Undef::build(builder, ty).result)
            .collect();
    }
    ir.replace_op(construct, &results);
    context.count("constructs dissolved", 1);
    Some(())
}

/// Drops the ways that the header of `construct` never goes, where the construct must stay.
fn narrow(context: &mut PassContext, construct: Op) -> Option<()> {
    let ir = &*context.ir;
    let fixed = ir.get::<Loop>(construct).and_then(|view| view.blocks(ir));
    let branch = ir.last_op(fixed.map_or(ir.body(construct)?, |fixed| fixed.header))?;
    let edge = decided_edge(ir, branch).filter(|_| ir.edges(branch).len() > 1)?;
    let (switch, branching) = (ir.get::<Switch>(branch), ir.interface::<Branching>(branch)?);
    ((fixed.is_some() || switch.is_some()) && context.may_rewrite("narrow a construct", construct))
        .then_some(())?;
    let ir = &mut *context.ir;
    match switch {
        Some(switch) => {
            let (target, arguments) =
                (ir.target(edge), Values::from_slice(ir.edge_arguments(edge)));
            Switch::build(
                &mut Builder::before(ir, branch),
                switch.selector,
                Vec::new(),
                (target, &arguments),
                &[],
            );
            ir.erase(branch);
        }
        None => jump_along(ir, edge, branching),
    }
    Some(())
}
