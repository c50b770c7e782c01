//! Full unrolling of the loops that ask for it.
//!
//! A loop qualifies if its blocks run in one line, with one way out. How often it repeats is found by
//! running its exit test on constants, so any counter and any step will do.

use rustc_hash::FxHashMap;
use shale_ir::interfaces::{Folded, Folding};
use shale_ir::pass::{PassContext, PassInfo, PassOption};
use shale_ir::{
    Attribute, Edge, Instance, Ir, Op, Owner, Result, SmallVec, Template, Value, Values,
};
use shale_passes::{CANONICALIZE, MEM2REG, SROA};
use shale_spirv::grammar::LoopControl;
use shale_spirv::literals;
use shale_spirv::ops::{BranchConditional, Loop, LoopBlocks};

use super::path::{Path, move_body};

pub static PASS: PassInfo = PassInfo {
    name: "spirv-unroll",
    doc: "Unrolls each loop that is marked `Unroll`, has one exit and runs a known number of times.\n\n\
          It then promotes and folds what that makes constant.",
    options: &[PassOption {
        name: "max-ops",
        doc: "How many ops unrolling may add to a function.",
        default: "400000",
    }],
    run: |context, root| {
        let most = context.option("max-ops")?;
        context
            .ir
            .functions(root)
            .into_iter()
            .try_for_each(|function| unroll_all(context, function, most))
    },
};

fn unroll_all(context: &mut PassContext, function: Op, mut budget: usize) -> Result<()> {
    // An inner loop's count may be known only once the loop around it has been unrolled.
    loop {
        let before = context.rewrites();
        for op in super::constructs(context.ir, function) {
            let Some(line) = Line::new(context.ir, op) else {
                continue;
            };
            let size = context.ir.walk(op).count();
            if let Some(repeats) = line.count_repeats(context.ir, budget / size)
                && context.may_rewrite("unroll a loop", op)
            {
                line.unroll(context.ir, repeats);
                budget -= repeats * size;
                context.count("loops unrolled", 1);
            }
        }
        if context.rewrites() == before {
            return Ok(());
        }
        context.run(&CANONICALIZE, function)?;
        if crate::run_all(context, &[&SROA, &MEM2REG], function)? {
            context.run(&CANONICALIZE, function)?;
        }
        context.run(&super::constructs::PASS, function)?;
    }
}

/// A loop whose blocks run in one line.
struct Line {
    op: Op,
    blocks: LoopBlocks,
    /// From the header to the block that branches back.
    path: Path,
    entry: Edge,
    back: Edge,
    exit: Edge,
    /// What the exit depends on, and the value with which it is taken.
    test: (Value, bool),
}

impl Line {
    fn new(ir: &Ir, op: Op) -> Option<Self> {
        let view = ir.get::<Loop>(op).filter(|_| {
            LoopControl(literals(ir, op).first().copied().unwrap_or(0))
                .contains(LoopControl::UNROLL)
        })?;
        let blocks = view.blocks(ir)?;
        let exit = ir.only_incoming(blocks.merge)?;
        let branch = ir.get::<BranchConditional>(ir.source(exit))?;
        let onward = |last| match *ir.edges(last) {
            [only] => Some(only),
            [one, other] if last == branch.op => Some(if one == exit { other } else { one }),
            _ => None,
        };
        let path = Path::follow(ir, blocks.header, onward);
        let back =
            onward(ir.last_op(path.last(ir))?).filter(|&back| ir.target(back) == blocks.header)?;
        let entry = *ir.edges(ir.last_op(blocks.entry)?).first()?;
        let is_line = path
            .blocks(ir)
            .any(|block| ir.block_of(branch.op) == Some(block))
            && !path.has_side_exit(ir);
        is_line.then_some(Self {
            op,
            blocks,
            path,
            entry,
            back,
            exit,
            test: (branch.condition, branch.true_target == exit),
        })
    }

    /// How often the back edge is taken, if that is known and is at most `most`.
    fn count_repeats(&self, ir: &mut Ir, most: usize) -> Option<usize> {
        let arguments = Values::from_slice(ir.arguments(self.blocks.header));
        let mut state: Vec<Option<Attribute>> = ir
            .edge_arguments(self.entry)
            .iter()
            .map(|&value| ir.constant(value))
            .collect();
        let mut known = FxHashMap::default();
        for repeats in 0..most {
            known.clear();
            known.extend(arguments.iter().copied().zip(state.iter().copied()));
            if (evaluate(ir, self.test.0, &mut known, 0)? == Attribute::TRUE) == self.test.1 {
                return Some(repeats);
            }
            for (position, constant) in state
                .iter_mut()
                .enumerate()
                .filter(|(_, constant)| constant.is_some())
            {
                *constant = evaluate(ir, ir.edge_arguments(self.back)[position], &mut known, 0);
            }
        }
        None
    }

    fn unroll(&self, ir: &mut Ir, repeats: usize) {
        move_body(ir, self.blocks.entry, &[], self.op);
        let template = Template::new(ir, self.op);
        let mut arguments = Values::from_slice(ir.edge_arguments(self.entry));
        for _ in 0..repeats {
            let copy = template.instantiate(ir);
            let path = Path {
                first: copy.block(self.path.first),
                edges: self
                    .path
                    .edges
                    .iter()
                    .map(|&edge| copied(ir, &copy, edge))
                    .collect(),
            };
            path.lay_out(ir, &arguments, self.op);
            arguments = Values::from_slice(ir.edge_arguments(copied(ir, &copy, self.back)));
            ir.erase(copy.op);
        }
        let before_exit = self
            .path
            .edges
            .iter()
            .copied()
            .take_while(|&edge| ir.source(edge) != ir.source(self.exit));
        let last = Path {
            first: self.path.first,
            edges: before_exit.chain([self.exit]).collect(),
        };
        last.lay_out(ir, &arguments, self.op);
        let results = ir
            .last_op(self.blocks.merge)
            .map_or(Values::new(), |merge| ir.operands(merge).into());
        ir.replace_op(self.op, &results);
    }
}

/// The copy of `edge`, which leaves a block of the loop's own region.
fn copied(ir: &Ir, copy: &Instance, edge: Edge) -> Edge {
    let source = ir.source(edge);
    let position = ir.edges(source).iter().position(|&other| other == edge);
    let branch = ir
        .block_of(source)
        .and_then(|block| ir.last_op(copy.block(block)));
    branch
        .zip(position)
        .map(|(branch, position)| ir.edges(branch)[position])
        .expect("a copy has the edges of its original")
}

/// The constant that `value` is, given those that are `known`.
fn evaluate(
    ir: &mut Ir,
    value: Value,
    known: &mut FxHashMap<Value, Option<Attribute>>,
    depth: usize,
) -> Option<Attribute> {
    const DEEPEST: usize = 16;
    if let Some(constant) = known.get(&value).copied().or(ir.constant(value).map(Some)) {
        return constant;
    }
    let (Owner::Op(op), true) = (ir.owner(value), depth < DEEPEST) else {
        return None;
    };
    let operands = Values::from_slice(ir.operands(op));
    let constants: Option<SmallVec<[_; 4]>> = operands
        .iter()
        .map(|&operand| evaluate(ir, operand, known, depth + 1).map(Some))
        .collect();
    let constant = constants.and_then(|constants| {
        match (ir.interface::<Folding>(op)?.fold)(ir, op, &constants)? {
            Folded::Constant(constant) => Some(constant),
            Folded::Value(_) => None,
        }
    });
    known.insert(value, constant);
    constant
}
