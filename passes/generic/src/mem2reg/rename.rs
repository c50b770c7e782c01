//! The walk down the dominator tree that replaces each load by what was last stored.

use shale_ir::analysis::{Dominance, FlowGraph, Node};
use shale_ir::interfaces::Access;
use shale_ir::rewrite::ConstantPool;
use shale_ir::{Builder, Entity, Ir, Op, SmallVec, Traits, Type, Value, Values};

use super::joins::{Content, Join, Joins};
use super::variables::{Accesses, Kind, Role, Variable, Variables};
use crate::dce::yield_of;

struct Renamer<'a> {
    ir: &'a mut Ir,
    graph: &'a FlowGraph,
    variables: &'a Variables,
    joins: Joins,
    /// The joins that have been given a value, in that order.
    read: Vec<Join>,
    current: Vec<Content>,
    /// What to put back in `current` on the way up the tree.
    undo: Vec<(Variable, Content)>,
    pool: ConstantPool,
    /// For each variable, an op of its dialect.
    allocations: Vec<Op>,
}

pub(super) fn rename(
    ir: &mut Ir,
    function: Op,
    dominance: &Dominance,
    variables: &Variables,
    accesses: &Accesses,
    joins: Joins,
) {
    let Dominance { graph, tree } = dominance;
    let mut allocations = vec![function; variables.all.len()];
    let allocating = accesses
        .ops
        .iter()
        .filter(|(_, role)| role.kind == Kind::Allocate);
    allocating.for_each(|&(op, role)| allocations[role.variable.index()] = op);
    let mut renamer = Renamer {
        pool: ConstantPool::new(ir.body(function).expect("the function has a body")),
        current: vec![Content::Undefined; variables.all.len()],
        read: Vec::new(),
        undo: Vec::new(),
        ir,
        graph,
        variables,
        joins,
        allocations,
    };
    let mut path = Vec::<(Node, usize)>::new();
    for (node, range) in &accesses.nodes {
        let is_reached = tree.reaches(*node);
        while let Some((_, length)) =
            path.pop_if(|(above, _)| !is_reached || !tree.dominates(*above, *node))
        {
            for (variable, content) in renamer.undo.drain(length..).rev() {
                renamer.current[variable.index()] = content;
            }
        }
        path.push((*node, renamer.undo.len()));
        renamer.visit(*node, &accesses.ops[range.clone()], is_reached);
    }
    renamer.connect();
    let pointers = accesses
        .ops
        .iter()
        .filter(|(_, role)| matches!(role.kind, Kind::Allocate | Kind::Project));
    pointers.for_each(|&(op, _)| renamer.ir.erase(op));
}

impl Renamer<'_> {
    fn set(&mut self, variable: Variable, content: Content) {
        self.undo.push((
            variable,
            std::mem::replace(&mut self.current[variable.index()], content),
        ));
    }

    fn visit(&mut self, node: Node, accesses: &[(Op, Role)], is_reached: bool) {
        for position in 0..self.joins.at[node.index()].len() {
            let join = self.joins.at[node.index()][position];
            self.set(self.joins.all[join].variable, Content::Join(join));
        }
        for &(op, role) in accesses {
            match (role.kind, self.ir.access(op)) {
                (Kind::Load, _) => {
                    let value = self.load(op, role);
                    self.ir.replace_op(op, &[value]);
                }
                (_, Some(Access::Store(_, value))) => {
                    // Where control never comes, a value need not have been defined before its use.
                    if is_reached {
                        self.store(op, role, value);
                    }
                    self.ir.erase(op);
                }
                (_, Some(Access::Allocate { initial, .. })) => {
                    self.set(
                        role.variable,
                        initial
                            .filter(|_| is_reached)
                            .map_or(Content::Undefined, Content::Value),
                    );
                }
                _ => {}
            }
        }
        self.leave(node);
    }

    fn load(&mut self, op: Op, role: Role) -> Value {
        let whole = self.value(role.variable, self.current[role.variable.index()]);
        match (
            self.variables.path(role),
            self.variables.all[role.variable].aggregates,
        ) {
            (path @ [_, ..], Some(aggregates)) => {
                (aggregates.extract)(&mut Builder::before(self.ir, op), whole, path)
            }
            _ => whole,
        }
    }

    fn store(&mut self, op: Op, role: Role, mut value: Value) {
        if let (path @ [_, ..], Some(aggregates)) = (
            self.variables.path(role),
            self.variables.all[role.variable].aggregates,
        ) {
            let whole = self.value(role.variable, self.current[role.variable.index()]);
            value = (aggregates.insert)(&mut Builder::before(self.ir, op), whole, path, value);
        }
        self.set(role.variable, Content::Value(value));
    }

    /// Notes what `node` gives to the joins that follow it.
    fn leave(&mut self, node: Node) {
        let (ir, graph) = (&*self.ir, self.graph);
        let Some(last) = graph.last_op(node) else {
            return;
        };
        let yielding = ir.has(last, Traits::YIELD).then_some(None);
        let ways = ir.edges(last).iter().copied().map(Some).chain(yielding);
        for (edge, next) in ways.zip(graph.successors(node)) {
            for &join in &self.joins.at[next.index()] {
                let data = &mut self.joins.all[join];
                data.incoming
                    .push((edge, self.current[data.variable.index()]));
            }
        }
    }

    fn value(&mut self, variable: Variable, content: Content) -> Value {
        let ty = self.variables.all[variable].content;
        match content {
            Content::Value(value) => value,
            Content::Undefined => {
                let undefined =
                    self.pool
                        .undefined(self.ir, ty, self.allocations[variable.index()]);
                undefined.expect("only variables of a dialect with constants are promoted")
            }
            Content::Join(join) => {
                let data = &mut self.joins.all[join];
                *data.value.get_or_insert_with(|| {
                    self.read.push(join);
                    match self.graph.follows(data.node) {
                        Some(_) => self.ir.placeholder(ty),
                        None => self.ir.add_argument(self.graph.block(data.node), ty),
                    }
                })
            }
        }
    }

    /// Passes values to each join that was read, which may read more.
    fn connect(&mut self) {
        // An op's results are added all at once, which costs less than one by one.
        let mut results = Vec::<(Op, Value, Value)>::new();
        let mut done = 0;
        while let Some(&join) = self.read.get(done) {
            done += 1;
            let data = &mut self.joins.all[join];
            let (variable, result) = (data.variable, self.graph.follows(data.node).zip(data.value));
            for (edge, content) in std::mem::take(&mut data.incoming) {
                let value = self.value(variable, content);
                match edge {
                    Some(edge) => self.ir.add_edge_argument(edge, value),
                    None => {
                        results.extend(result.map(|(op, placeholder)| (op, placeholder, value)))
                    }
                }
            }
        }
        results.sort_by_key(|&(op, ..)| op);
        let ir = &mut *self.ir;
        for same in results.chunk_by(|one, other| one.0 == other.0) {
            let last = yield_of(ir, same[0].0).expect("a join after an op comes from its yield");
            let operands: Values = ir
                .operands(last)
                .iter()
                .copied()
                .chain(same.iter().map(|&(.., value)| value))
                .collect();
            ir.set_operands(last, &operands);
        }
        for same in results.chunk_by(|one, other| one.0 == other.0) {
            let types: SmallVec<[Type; 4]> =
                same.iter().map(|&(.., value)| ir.type_of(value)).collect();
            let first = ir.add_results(same[0].0, &types);
            for (position, &(op, placeholder, _)) in (first..).zip(same) {
                ir.replace_all_uses(placeholder, ir.results(op)[position]);
            }
        }
    }
}
