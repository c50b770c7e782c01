//! Which values of a function may differ between the invocations of a workgroup or a draw.
//!
//! A value varies if it comes from a source that does, if an operand does, or if a divergent branch
//! chooses it. The answer is safe rather than exact, and best after inlining and `mem2reg`.

use std::collections::{HashMap, HashSet};

use shale::spirv::grammar::{BuiltIn, Decoration, StorageClass};
use shale::spirv::types::PointerType;
use shale::spirv::{decorations, ops};
use shale_ir::analysis::{Analysis, Node, PostDominance};
use shale_ir::interfaces::Access;
use shale_ir::{Ir, Op, SymbolTable, Traits, Value};

#[derive(Default)]
pub struct Uniformity {
    varying: HashSet<Value>,
    /// For each op that only some invocations may reach, a branch that is the cause.
    guards: HashMap<Op, Op>,
}

impl Uniformity {
    /// Whether invocations may take different edges of `branch`.
    pub fn diverges(&self, ir: &Ir, branch: Op) -> bool {
        ir.edges(branch).len() > 1 && self.any_varies(ir.operands(branch))
    }

    /// A divergent branch that decides whether `op` runs.
    pub fn guard(&self, op: Op) -> Option<Op> {
        self.guards.get(&op).copied()
    }

    fn any_varies(&self, values: &[Value]) -> bool {
        values.iter().any(|value| self.varying.contains(value))
    }

    /// Passes on what `op` makes vary.
    fn propagate(&mut self, ir: &Ir, op: Op) {
        if self.any_varies(ir.operands(op)) {
            let yielded_to = ir.parent(op).filter(|_| ir.has(op, Traits::YIELD));
            self.varying.extend(ir.results(yielded_to.unwrap_or(op)));
        }
        for &edge in ir.edges(op) {
            for (given, &taken) in ir
                .edge_arguments(edge)
                .iter()
                .zip(ir.arguments(ir.target(edge)))
            {
                if self.varying.contains(given) {
                    self.varying.insert(taken);
                }
            }
        }
    }

    /// Marks all that lies between `branch`, which ends `start`, and the node where its paths meet.
    fn diverge(&mut self, ir: &Ir, flow: &PostDominance, start: Node, branch: Op) {
        let meeting = flow.tree.parent(start);
        let (mut pending, mut seen) = (flow.graph.successors(start).to_vec(), HashSet::new());
        while let Some(node) = pending.pop() {
            self.varying.extend(flow.graph.parameters(ir, node));
            if Some(node) != meeting && seen.insert(node) {
                for op in flow.graph.ops(ir, node) {
                    self.guards.entry(op).or_insert(branch);
                }
                pending.extend(flow.graph.successors(node));
            }
        }
    }
}

impl Analysis for Uniformity {
    fn compute(ir: &Ir, function: Op) -> Self {
        let flow = PostDominance::compute(ir, function);
        let symbols = ir
            .symbol_table_of(function)
            .map(|table| SymbolTable::new(ir, table))
            .unwrap_or_default();
        let mut result = Self::default();
        result.varying.extend(
            ir.body(function)
                .map_or(&[][..], |entry| ir.arguments(entry)),
        );
        let sources = ir.walk(function).filter(|&op| is_source(ir, &symbols, op));
        result.varying.extend(sources.flat_map(|op| ir.results(op)));
        let mut divergent = HashSet::new();
        loop {
            let known = result.varying.len();
            for node in flow.graph.nodes() {
                for op in flow.graph.ops(ir, node) {
                    result.propagate(ir, op);
                    if result.diverges(ir, op) && divergent.insert(op) {
                        result.diverge(ir, &flow, node, op);
                    }
                }
            }
            if result.varying.len() == known {
                return result;
            }
        }
    }
}

/// Whether `op` may give each invocation its own result from the same operands.
fn is_source(ir: &Ir, symbols: &SymbolTable, op: Op) -> bool {
    let Some(Access::Load(mut pointer)) = ir.access(op) else {
        let is_plain = ir.has(op, Traits::PURE | Traits::CONSTANT | Traits::INLINE);
        return !is_plain || ir.has(op, Traits::CONVERGENT);
    };
    match ir
        .type_of(pointer)
        .get::<PointerType>(ir)
        .map(|pointer| pointer.storage)
    {
        Some(
            StorageClass::Uniform | StorageClass::UniformConstant | StorageClass::PushConstant,
        ) => false,
        Some(StorageClass::Input) => {
            while let Some(Access::Project(base, _)) =
                ir.definition(pointer).and_then(|op| ir.access(op))
            {
                pointer = base;
            }
            let variable = ir
                .defining_op::<ops::AddressOf>(pointer)
                .and_then(|address| symbols.get(address.variable.0));
            let built_in =
                variable.and_then(|variable| decorations::word(ir, variable, Decoration::BuiltIn));
            let uniform = [
                BuiltIn::WorkgroupId,
                BuiltIn::NumWorkgroups,
                BuiltIn::DrawIndex,
            ];
            !uniform.iter().any(|&known| built_in == Some(known as u32))
        }
        _ => true,
    }
}
