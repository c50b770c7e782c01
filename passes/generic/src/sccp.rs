//! Sparse conditional constant propagation.

use shale_ir::analysis::Dominance;
use shale_ir::analysis::sparse::{Lattice, solve};
use shale_ir::interfaces::{Branching, Folded, Folding};
use shale_ir::pass::{PassContext, PassInfo};
use shale_ir::rewrite::ConstantPool;
use shale_ir::{Attribute, Edge, Ir, Op, Traits, Value};

/// The pass `sccp`.
pub static SCCP: PassInfo = PassInfo {
    name: "sccp",
    doc: "Finds the values that are constant on every path that can be taken, and uses the constants.\n\n\
          `simplify-cfg` then removes the other paths, and `dce` the ops.",
    options: &[],
    run: |context, root| {
        context.preserve::<Dominance>();
        crate::for_each_function(context, root, propagate)
    },
};

/// A value's fact is its constant, or `None` if it varies.
struct Constants;

impl Lattice for Constants {
    type Fact = Option<Attribute>;

    fn outside(&mut self, ir: &Ir, value: Value) -> Self::Fact {
        ir.constant(value)
    }

    fn join(&mut self, one: Self::Fact, other: Self::Fact) -> Self::Fact {
        one.filter(|_| one == other)
    }

    fn transfer(
        &mut self,
        ir: &mut Ir,
        op: Op,
        operands: &[Self::Fact],
        result: Value,
    ) -> Self::Fact {
        if operands.iter().all(Option::is_none) || ir.results(op).len() != 1 {
            return ir.constant(result);
        }
        match (ir.interface::<Folding>(op)?.fold)(ir, op, operands)? {
            Folded::Constant(constant) => Some(constant),
            Folded::Value(value) => {
                operands[ir
                    .operands(op)
                    .iter()
                    .position(|&operand| operand == value)?]
            }
        }
    }

    fn taken(&mut self, ir: &Ir, terminator: Op, operands: &[Self::Fact]) -> Option<Edge> {
        let condition = (*operands.first()?)?;
        (ir.interface::<Branching>(terminator)?.taken)(ir, terminator, condition)
    }
}

fn propagate(context: &mut PassContext, function: Op) {
    let Some(entry) = context.ir.body(function) else {
        return;
    };
    let graph = &context.analysis::<Dominance>(function).graph;
    let facts = solve(context.ir, graph, &mut Constants);
    let ir = &*context.ir;
    let mut found = Vec::new();
    for node in graph.nodes() {
        let owner = graph
            .follows(node)
            .or(ir.op_around(graph.block(node)))
            .unwrap_or(function);
        let computed = graph
            .ops(ir, node)
            .filter(|&op| !ir.has(op, Traits::CONSTANT | Traits::INLINE));
        let results = computed.flat_map(|op| ir.results(op).iter().map(move |&value| (value, op)));
        let values = graph
            .parameters(ir, node)
            .iter()
            .map(|&value| (value, owner))
            .chain(results);
        found.extend(
            values
                .filter(|&(value, _)| ir.is_used(value))
                .filter_map(|(value, op)| Some((value, op, facts[value]??))),
        );
    }
    let mut pool = ConstantPool::new(entry);
    for (value, op, constant) in found {
        if context.may_rewrite("use a constant", op)
            && let Some(known) = pool.constant(context.ir, constant, context.ir.type_of(value), op)
        {
            context.ir.replace_all_uses(value, known);
            context.count("values replaced", 1);
        }
    }
}
