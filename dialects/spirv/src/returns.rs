//! Gives a function one return, at the end of its one block, so that it can be inlined anywhere.
//!
//! The body goes into a switch with only a default, and a return becomes a `break` out of that. One
//! in a loop or another switch can only break out of that, so it sets a flag that is tested after it.

use rustc_hash::FxHashSet;
use shale_ir::{Block, Builder, InsertionPoint, Ir, Op, Traits, Type, Value, Values};

use crate::build;
use crate::grammar::Capability;
use crate::ops::{
    Branch, BranchConditional, Func, Loop, Module, Return, ReturnValue, Selection, Switch, Undef,
};

/// Merges the returns of `function`, if its control flow must be structured.
pub(crate) fn merge(ir: &mut Ir, function: Op) {
    let (Some(view), Some(entry)) = (ir.get::<Func>(function), ir.body(function)) else {
        return;
    };
    let mut returns: Vec<Op> = ir
        .walk(function)
        .filter(|&op| ir.has(op, Traits::RETURN))
        .collect();
    let is_merged = ir.next_block(entry).is_none() && returns == ir.last_op(entry).as_slice();
    if is_merged || !Module::declares(ir, function, &[Capability::Shader]) {
        return;
    }
    let mut merger = Merger::wrap(ir, entry, view.result_type(ir));
    while let Some(op) = returns.pop() {
        returns.extend(merger.replace(ir, op));
    }
}

struct Merger {
    wrapper: Op,
    result: Option<Type>,
    /// Whether the function is returning, and with what, once a return has needed them.
    variables: Option<(Value, Option<Value>)>,
    /// The constructs that the flag is tested after.
    tested: FxHashSet<Op>,
}

fn build_return(builder: &mut Builder, value: Option<Value>) -> Op {
    match value {
        Some(value) => ReturnValue::build(builder, value).op,
        None => Return::build(builder).op,
    }
}

impl Merger {
    fn wrap(ir: &mut Ir, entry: Block, result: Option<Type>) -> Self {
        let (first, location) = (
            ir.first_op(entry),
            ir.op_around(entry).map(|function| ir.location(function)),
        );
        let builder = &mut Builder {
            location: location.unwrap_or_default(),
            ..Builder::new(ir)
        };
        let (wrapper, [header, merge]) = Selection::create(builder, &[], result.as_slice());
        let body = builder.add_block_after(header);
        builder.move_ops_from(first, InsertionPoint::End(body));
        while let Some(block) = builder.next_block(entry) {
            builder.move_block(block, wrapper.body, Some(merge));
        }
        builder.go_to_end(entry);
        let zero = build::index(builder, 0);
        builder.move_op(wrapper.op, InsertionPoint::End(entry));
        build_return(builder, wrapper.results.first().copied());
        builder.go_to_end(header);
        Switch::build(builder, zero, Vec::new(), (body, &[]), &[]);
        Self {
            wrapper: wrapper.op,
            result,
            variables: None,
            tested: FxHashSet::default(),
        }
    }

    /// Replaces a return by a break, and gives the return that it makes further out, if it makes one.
    fn replace(&mut self, ir: &mut Ir, op: Op) -> Option<Op> {
        let is_switch = |&outer: &Op| {
            ir.get::<Selection>(outer)
                .and_then(|view| view.branch(ir))
                .is_some_and(|branch| ir.is::<Switch>(branch))
        };
        let left = ir
            .ancestors(op)
            .find(|&outer| ir.is::<Loop>(outer))
            .or_else(|| ir.ancestors(op).find(is_switch))?;
        let (merge, value) = (
            ir.last_block(ir.regions(left)[0])?,
            ir.operands(op).first().copied(),
        );
        let builder = &mut Builder::before(ir, op);
        if left == self.wrapper {
            Branch::build(builder, (merge, value.as_slice()));
            builder.erase(op);
            return None;
        }
        let (flag, returned) = self.variables(builder);
        let yes = build::splat(builder, Type::I1, 1);
        build::store(builder, flag, yes);
        returned
            .zip(value)
            .map(|(variable, value)| build::store(builder, variable, value));
        pass_results_as_arguments(builder, left);
        let undefined: Values = builder
            .types_of(builder.arguments(merge))
            .iter()
            .map(|&ty| Undef::build(builder, ty).result)
            .collect();
        Branch::build(builder, (merge, &undefined));
        builder.erase(op);
        self.tested
            .insert(left)
            .then(|| return_if(&mut Builder::after(ir, left), flag, returned))
    }

    fn variables(&mut self, builder: &mut Builder) -> (Value, Option<Value>) {
        *self.variables.get_or_insert_with(|| {
            let builder = &mut builder.at(InsertionPoint::Before(self.wrapper));
            let (flag, no) = (
                build::variable(builder, Type::I1).result,
                build::splat(builder, Type::I1, 0),
            );
            build::store(builder, flag, no);
            (
                flag,
                self.result.map(|ty| build::variable(builder, ty).result),
            )
        })
    }
}

/// Makes `if (flag) return returned;`, and gives the return.
fn return_if(builder: &mut Builder, flag: Value, returned: Option<Value>) -> Op {
    let is_returning = build::load(builder, flag);
    let (_, [header, merge]) = Selection::create(builder, &[], &[]);
    let then = builder.add_block_after(header);
    builder.go_to_end(header);
    BranchConditional::build(builder, is_returning, None, (then, &[]), (merge, &[]));
    builder.go_to_end(then);
    let value = returned.map(|variable| build::load(builder, variable));
    build_return(builder, value)
}

/// Makes each value that escapes `construct` an argument of its merge block, so that a new edge to
/// that block need not come after the value.
fn pass_results_as_arguments(ir: &mut Ir, construct: Op) -> Option<()> {
    let merge = ir.last_block(ir.regions(construct)[0])?;
    let last = ir.last_op(merge)?;
    for position in 0..ir.operands(last).len() {
        let value = ir.operands(last)[position];
        let home = ir.defining_block(value)?;
        if home != merge && ir.op_around(home) == Some(construct) {
            let argument = ir.add_argument(merge, ir.type_of(value));
            for edge in ir.incoming(merge).collect::<Vec<_>>() {
                ir.add_edge_argument(edge, value);
            }
            ir.set_operand(last, position, argument);
        }
    }
    Some(())
}
