//! The greedy driver. It sweeps the ops once in order, so an op's operands are already simplified
//! when it is reached, and goes back only to ops that a change has affected.

use smallvec::SmallVec;

use super::rewriter::Worklist;
use super::{ConstantPool, Pattern, PatternSet, Rewriter};
use crate::interfaces::{Canonicalization, Folded, Folding};
use crate::pass::PassContext;
use crate::{
    Attribute, Builder, Entity, EntityMap, InterfaceCache, Op, OpInfo, Region, Result, Traits,
};

/// How many rewrites each op may lead to before the patterns are taken to go round in a circle.
const REWRITES_PER_OP: usize = 1000;

/// Erases dead ops, folds ops, gathers constants and applies `patterns` in all that is in `root`,
/// until none of that changes anything.
pub fn apply_greedily(context: &mut PassContext, root: Op, patterns: &PatternSet) -> Result<()> {
    drive(context, root, Source::Given(patterns))
}

/// As [`apply_greedily`], with the [`Canonicalization`] patterns of each op's dialect.
pub fn canonicalize(context: &mut PassContext, root: Op) -> Result<()> {
    drive(context, root, Source::Dialects(InterfaceCache::default()))
}

/// Where the patterns for an op come from.
enum Source<'a> {
    Given(&'a PatternSet),
    Dialects(InterfaceCache<Canonicalization>),
}

impl<'a> Source<'a> {
    #[inline]
    fn patterns(&mut self, info: &'static OpInfo) -> &'a [Pattern] {
        match self {
            Self::Given(patterns) => patterns.get(info),
            Self::Dialects(cache) => cache
                .of_dialect(info.dialect)
                .map_or(&[], |own| own.patterns().get(info)),
        }
    }
}

fn drive(context: &mut PassContext, root: Op, mut patterns: Source) -> Result<()> {
    let mut pending = vec![root];
    while let Some(outer) = pending.pop() {
        for region in SmallVec::<[Region; 1]>::from_slice(context.ir.regions(outer)) {
            let Some(entry) = context.ir.first_block(region) else {
                continue;
            };
            let (ir, mut ops) = (&*context.ir, Vec::new());
            for top in ir.blocks(region).flat_map(|block| ir.ops(block)) {
                let mut next = Some(top);
                while let Some(op) = next {
                    ops.push(op);
                    let isolated = ir.has(op, Traits::ISOLATED_FROM_ABOVE);
                    pending.extend(isolated.then_some(op));
                    next = if isolated {
                        ir.step_over(op, top)
                    } else {
                        ir.step(op, top)
                    };
                }
            }
            let work = Worklist {
                again: Vec::new(),
                settled: EntityMap::default(),
                constants: ConstantPool::new(entry),
            };
            Driver {
                patterns: &mut patterns,
                work,
                budget: REWRITES_PER_OP * ops.len(),
            }
            .sweep(context, &ops)?;
        }
    }
    Ok(())
}

struct Driver<'a, 'p> {
    patterns: &'a mut Source<'p>,
    work: Worklist,
    budget: usize,
}

impl Driver<'_, '_> {
    fn sweep(&mut self, context: &mut PassContext, ops: &[Op]) -> Result<()> {
        let budget = self.budget;
        for &op in ops {
            self.visit(context, op)?;
            while let Some(op) = self.work.again.pop() {
                self.visit(context, op)?;
            }
        }
        context.count("rewrites", budget - self.budget);
        Ok(())
    }

    #[inline]
    fn visit(&mut self, context: &mut PassContext, op: Op) -> Result<()> {
        if context.ir.is_erased(op) || context.is_exhausted() {
            return Ok(());
        }
        self.work.settled[op] = true;
        let first_new = context.ir.op_count();
        let mut rewriter = Rewriter {
            builder: Builder::before(context.ir, op),
            root: op,
            work: &mut self.work,
        };
        let Some(name) = simplify(&mut rewriter, op, self.patterns) else {
            return Ok(());
        };
        self.work
            .again
            .extend((first_new..context.ir.op_count()).rev().map(Op::from_index));
        self.budget = self.budget.checked_sub(1).ok_or_else(|| {
            context.ir.error(
                op,
                format!("`{name}` and other patterns undo one another, past the limit on rewrites"),
            )
        })?;
        _ = context.may_rewrite(name, op);
        Ok(())
    }
}

/// Makes one change to `op`, if there is any to make, and returns its name.
#[inline]
fn simplify(rewriter: &mut Rewriter, op: Op, patterns: &mut Source) -> Option<&'static str> {
    if rewriter.is_dead(op) {
        rewriter.erase(op);
        return Some("erase a dead op");
    }
    if rewriter.has(op, Traits::CONSTANT) {
        let known = rewriter.work.constants.adopt(rewriter.builder.ir, op)?;
        rewriter.replace(op, &[known]);
        return Some("merge constants");
    }
    if fold(rewriter, op).is_some() {
        return Some("fold");
    }
    let mut candidates = patterns.patterns(rewriter.info(op)).iter();
    candidates
        .find(|pattern| (pattern.apply)(op, rewriter).is_some())
        .map(|pattern| pattern.name)
}

#[inline]
fn fold(rewriter: &mut Rewriter, op: Op) -> Option<()> {
    let &[result] = rewriter.results(op) else {
        return None;
    };
    let folding = rewriter.interface::<Folding>(op)?;
    let known: SmallVec<[Option<Attribute>; 4]> = rewriter
        .operands(op)
        .iter()
        .map(|&value| rewriter.constant(value))
        .collect();
    let value = match (folding.fold)(rewriter, op, &known)? {
        Folded::Value(value) => Some(value).filter(|&value| value != result)?,
        Folded::Constant(attribute) => {
            rewriter.build_constant(attribute, rewriter.type_of(result))?
        }
    };
    rewriter.replace(op, &[value]);
    Some(())
}
