//! Inlining, from the top down: a call is replaced by a copy of its function, and then the calls in
//! that copy are. Each op of the result is so copied once, however deep the calls went.

use rustc_hash::{FxHashMap, FxHashSet};
use shale_ir::analysis::{Analysis, CallGraph};
use shale_ir::interfaces::{Branching, Inlining};
use shale_ir::pass::{PassContext, PassInfo, PassOption};
use shale_ir::{
    Builder, Diagnostic, Entity, InsertionPoint, Ir, Op, Region, Result, SymbolTable, Template,
    Traits, Values,
};

use crate::symbol_dce::is_discardable;

/// The pass `inline`.
pub static INLINE: PassInfo = PassInfo {
    name: "inline",
    doc: "Replaces calls by the bodies of their functions.\n\n\
          Recursive functions stay. `symbol-dce` removes the functions that are then unused.",
    options: &[PassOption {
        name: "max-ops",
        doc: "A function that is called more than once stays if, with its own calls inlined, its copies would have \
              more ops than this in all.",
        default: "200000",
    }],
    run: |context, root| {
        let most = context.option("max-ops")?;
        crate::symbol_tables(context.ir, root)
            .into_iter()
            .try_for_each(|table| {
                let calls = CallGraph::compute(context.ir, table);
                let affordable = affordable(context.ir, &calls, most);
                inline_calls(context, table, &calls, &|callee| {
                    affordable.contains(&callee)
                })
            })
    },
};

/// How many ops inlining may add to a module. Only calls that multiply at each level come near it.
const GROWTH_LIMIT: usize = 8_000_000;

/// The functions whose copies together stay under `most` ops.
fn affordable(ir: &Ir, calls: &CallGraph, most: usize) -> FxHashSet<Op> {
    let mut sizes = FxHashMap::<Op, usize>::default();
    for &function in calls.bottom_up() {
        let inlined: usize = calls
            .calls(function)
            .iter()
            .filter_map(|(_, callee)| sizes.get(callee))
            .sum();
        let (size, copies) = (
            ir.walk(function).count() + inlined,
            calls.times_called(function),
        );
        if copies == 1 || size.saturating_mul(copies) <= most {
            sizes.insert(function, size);
        }
    }
    sizes.into_keys().collect()
}

/// A function whose copies alone would pass [`GROWTH_LIMIT`], so that none need be made to see that.
fn overgrown(ir: &Ir, calls: &CallGraph, is_inlined: &dyn Fn(Op, Op) -> bool) -> Option<Op> {
    /// With fewer copies than this, a function is not worth measuring.
    const MANY: usize = 1024;
    let mut copies = FxHashMap::<Op, usize>::default();
    calls.bottom_up().iter().rev().copied().find(|&function| {
        let own = copies.get(&function).copied().unwrap_or(1);
        for &(call, callee) in calls.calls(function) {
            if is_inlined(call, callee) && !calls.is_recursive(callee) {
                let sum = copies.entry(callee).or_default();
                *sum = sum.saturating_add(own);
            }
        }
        own >= MANY && own.saturating_mul(ir.walk(function).count()) > GROWTH_LIMIT
    })
}

fn is_allowed(ir: &Ir, call: Op, callee: Op) -> bool {
    ir.interface::<Inlining>(callee)
        .is_none_or(|hooks| (hooks.is_allowed)(ir, call, callee))
}

fn too_much_growth(ir: &Ir, function: Op) -> Diagnostic {
    ir.error(
        function,
        format!("inlining here goes past the limit of {GROWTH_LIMIT} ops"),
    )
}

/// Inlines the calls in `table` whose function `wanted` picks, where their dialect allows it.
pub fn inline_calls(
    context: &mut PassContext,
    table: Op,
    calls: &CallGraph,
    wanted: &dyn Fn(Op) -> bool,
) -> Result<()> {
    let ir = &*context.ir;
    // Asking the dialect about each call is the dearer test.
    if overgrown(ir, calls, &|_, callee| wanted(callee)).is_some()
        && let Some(function) = overgrown(ir, calls, &|call, callee| {
            wanted(callee) && is_allowed(ir, call, callee)
        })
    {
        return Err(too_much_growth(ir, function));
    }
    let (mut done, first_new) = (FxHashSet::default(), ir.op_count());
    let mut inliner = Inliner {
        symbols: SymbolTable::new(ir, table),
        calls,
        templates: FxHashMap::default(),
        pending: Vec::new(),
    };
    // A function that only calls reach is worked on only if one of those calls stays.
    let mut staying: Vec<Op> = calls
        .bottom_up()
        .iter()
        .copied()
        .filter(|&function| {
            calls.times_called(function) == 0 || !inliner.is_only_called(ir, function)
        })
        .collect();
    while let Some(function) = staying.pop() {
        let own = calls.calls(function).iter().map(|&(call, _)| call);
        inliner
            .pending
            .extend(done.insert(function).then_some(own).into_iter().flatten());
        while let Some(call) = inliner.pending.pop() {
            let Some(callee) = context
                .ir
                .callee(call)
                .and_then(|name| inliner.symbols.get(name))
            else {
                continue;
            };
            let is_never_copied = calls.times_called(function) == 0 && call.index() < first_new;
            if !(wanted(callee) && inliner.inline(context, call, callee, is_never_copied)) {
                staying.push(callee);
            } else if context.ir.op_count() - first_new > GROWTH_LIMIT {
                return Err(too_much_growth(context.ir, function));
            }
        }
    }
    Ok(())
}

struct Inliner<'a> {
    symbols: SymbolTable,
    calls: &'a CallGraph,
    /// Each function, once it has been prepared, if it can be copied.
    templates: FxHashMap<Op, Option<Template>>,
    /// The calls that are yet to be looked at.
    pending: Vec<Op>,
}

impl Inliner<'_> {
    fn is_only_called(&self, ir: &Ir, function: Op) -> bool {
        !self.calls.is_referenced(function) && is_discardable(ir, function)
    }

    /// Inlines `call` if it can. The only call of a function takes the function itself.
    fn inline(
        &mut self,
        context: &mut PassContext,
        call: Op,
        callee: Op,
        is_never_copied: bool,
    ) -> bool {
        let ir = &mut *context.ir;
        let fits = ir.body(callee).is_some_and(|entry| {
            ir.types_of(ir.arguments(entry)) == ir.types_of(ir.operands(call))
        });
        let inlining = ir.interface::<Inlining>(callee);
        if !fits || self.calls.is_recursive(callee) || !is_allowed(ir, call, callee) {
            return false;
        }
        let prepare = |ir: &mut Ir| {
            if let Some(hooks) = inlining {
                (hooks.prepare)(ir, callee);
            }
            can_be_copied(ir, callee, call)
        };
        let body = if is_never_copied
            && self.calls.times_called(callee) == 1
            && self.is_only_called(ir, callee)
        {
            let is_taken = prepare(ir) && context.may_rewrite("inline a call", call);
            is_taken
                .then(|| {
                    self.pending
                        .extend(self.calls.calls(callee).iter().map(|&(call, _)| call))
                })
                .map(|()| callee)
        } else {
            let template = self
                .templates
                .entry(callee)
                .or_insert_with(|| prepare(ir).then(|| Template::new(ir, callee)));
            let copy = template
                .as_ref()
                .filter(|_| context.may_rewrite("inline a call", call))
                .map(|template| template.instantiate(context.ir).op);
            let ir = &*context.ir;
            let with_calls = copy.filter(|_| !self.calls.calls(callee).is_empty());
            self.pending.extend(
                with_calls
                    .into_iter()
                    .flat_map(|copy| ir.walk(copy))
                    .filter(|&op| ir.has(op, Traits::CALL)),
            );
            copy
        };
        let Some(body) = body else { return false };
        splice(context.ir, call, context.ir.regions(body)[0]);
        context.ir.erase(body);
        context.count("calls inlined", 1);
        true
    }
}

/// The return that ends `body`, if it is one block.
fn only_return(ir: &Ir, body: Region) -> Option<Op> {
    let only = ir
        .first_block(body)
        .filter(|&first| ir.next_block(first).is_none())?;
    ir.last_op(only)
        .filter(|&last| ir.has(last, Traits::RETURN))
}

/// Whether each return of `callee` is directly in its body, and gives what `call` expects.
fn can_be_copied(ir: &Ir, callee: Op, call: Op) -> bool {
    let results = ir.types_of(ir.results(call));
    let mut returns = ir.walk(callee).filter(|&op| ir.has(op, Traits::RETURN));
    returns.all(|op| ir.parent(op) == Some(callee) && ir.types_of(ir.operands(op)) == results)
        && (only_return(ir, ir.regions(callee)[0]).is_some()
            || ir.interface::<Branching>(callee).is_some())
}

/// Puts `body`, which is a function's, in the place of `call`.
fn splice(ir: &mut Ir, call: Op, body: Region) {
    let entry = ir.first_block(body).expect("the function has a body");
    for position in 0..ir.operands(call).len() {
        ir.replace_all_uses(ir.arguments(entry)[position], ir.operands(call)[position]);
    }
    if let Some(last) = only_return(ir, body) {
        let results = Values::from_slice(ir.operands(last));
        ir.erase(last);
        ir.move_ops_from(ir.first_op(entry), InsertionPoint::Before(call));
        return ir.replace_op(call, &results);
    }
    let branching = ir
        .op_of(body)
        .and_then(|copy| ir.interface::<Branching>(copy))
        .expect("the dialect can branch");
    let block = ir.block_of(call).expect("the call is in a function");
    let rest = ir.add_block_after(block);
    ir.move_ops_from(ir.next_op(call), InsertionPoint::End(rest));
    let results: Values = ir
        .types_of(ir.results(call))
        .iter()
        .map(|&ty| ir.add_argument(rest, ty))
        .collect();
    let returns = ir
        .blocks(body)
        .filter_map(|block| ir.last_op(block))
        .filter(|&op| ir.has(op, Traits::RETURN));
    for last in returns.collect::<Vec<Op>>() {
        let values = Values::from_slice(ir.operands(last));
        (branching.jump)(&mut Builder::before(ir, last), rest, &values);
        ir.erase(last);
    }
    ir.replace_op(call, &results);
    ir.move_ops_from(ir.first_op(entry), InsertionPoint::End(block));
    ir.erase_block(entry);
    ir.move_blocks(
        body,
        ir.region_of(rest).expect("the call is in a function"),
        Some(rest),
    );
}
