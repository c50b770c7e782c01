//! Sparse forward data flow: a fact for each value, carried along uses and along the edges that can
//! be taken. It is optimistic, so a loop that keeps a fact true is seen to.

use smallvec::SmallVec;

use super::{FlowGraph, Node, is_entered};
use crate::{Edge, Entity, EntityMap, Ir, Op, Traits, Value};

/// What an analysis knows of values, and how ops carry that on.
pub trait Lattice {
    /// What is known of one value. Joining must reach a fact that stays in a few steps.
    type Fact: Copy + Eq;

    /// The fact of a value that comes from outside, such as a parameter.
    fn outside(&mut self, ir: &Ir, value: Value) -> Self::Fact;

    /// What holds of a value that is one of two.
    fn join(&mut self, one: Self::Fact, other: Self::Fact) -> Self::Fact;

    /// The fact of `result`, from those of the operands of its op. It may intern, but change no op.
    fn transfer(
        &mut self,
        ir: &mut Ir,
        op: Op,
        operands: &[Self::Fact],
        result: Value,
    ) -> Self::Fact;

    /// The one edge that a terminator takes, if the facts of its operands decide it.
    fn taken(&mut self, _ir: &Ir, _terminator: Op, _operands: &[Self::Fact]) -> Option<Edge> {
        None
    }
}

/// The fact of each value of `graph`. A value that is never computed has none.
pub fn solve<L: Lattice>(
    ir: &mut Ir,
    graph: &FlowGraph,
    lattice: &mut L,
) -> EntityMap<Value, Option<L::Fact>> {
    let mut solver = Solver {
        graph,
        lattice,
        facts: EntityMap::default(),
        has_run: EntityMap::default(),
        reached: vec![false; graph.len()],
        nodes: Vec::new(),
        ops: Vec::new(),
    };
    solver.enter_from_outside(ir, graph.nodes().next());
    // Settling what has changed first keeps a wrong guess from spreading over later nodes.
    loop {
        if let Some(op) = solver.ops.pop() {
            solver.run(ir, op);
        } else if let Some(node) = solver.nodes.pop() {
            for op in graph.ops(ir, node).collect::<SmallVec<[Op; 16]>>() {
                solver.run(ir, op);
            }
        } else {
            return solver.facts;
        }
    }
}

struct Solver<'a, L: Lattice> {
    graph: &'a FlowGraph,
    lattice: &'a mut L,
    facts: EntityMap<Value, Option<L::Fact>>,
    /// Which ops have run and are not waiting in `ops`.
    has_run: EntityMap<Op, bool>,
    reached: Vec<bool>,
    nodes: Vec<Node>,
    ops: Vec<Op>,
}

impl<L: Lattice> Solver<'_, L> {
    fn fact(&mut self, ir: &Ir, value: Value) -> L::Fact {
        self.facts[value].unwrap_or_else(|| self.lattice.outside(ir, value))
    }

    fn learn(&mut self, ir: &Ir, value: Value, fact: L::Fact) {
        let joined = Some(self.facts[value].map_or(fact, |old| self.lattice.join(old, fact)));
        if std::mem::replace(&mut self.facts[value], joined) != joined {
            self.ops.extend(
                ir.users(value)
                    .filter(|&user| std::mem::take(&mut self.has_run[user])),
            );
        }
    }

    /// Goes to `node`. Its parameters past the end of `arguments` come from outside.
    fn enter(&mut self, ir: &Ir, node: Option<Node>, arguments: &[Value]) {
        let Some(node) = node else { return };
        for (position, &parameter) in self.graph.parameters(ir, node).iter().enumerate() {
            let fact = match arguments.get(position) {
                Some(&argument) => self.fact(ir, argument),
                None => self.lattice.outside(ir, parameter),
            };
            self.learn(ir, parameter, fact);
        }
        if !std::mem::replace(&mut self.reached[node.index()], true) {
            self.nodes.push(node);
        }
    }

    fn enter_from_outside(&mut self, ir: &Ir, node: Option<Node>) {
        self.enter(ir, node, &[]);
    }

    fn run(&mut self, ir: &mut Ir, op: Op) {
        self.has_run[op] = true;
        let graph = self.graph;
        let operands: SmallVec<[L::Fact; 4]> = ir
            .operands(op)
            .iter()
            .map(|&value| self.fact(ir, value))
            .collect();
        if is_entered(ir, op) {
            for entry in ir
                .regions(op)
                .iter()
                .filter_map(|&region| ir.first_block(region))
            {
                self.enter_from_outside(ir, graph.entry(entry));
            }
            self.enter_from_outside(
                ir,
                graph.after(ir, op).filter(|_| !ir.has(op, Traits::INLINE)),
            );
        } else {
            for position in 0..ir.results(op).len() {
                let result = ir.results(op)[position];
                let fact = self.lattice.transfer(ir, op, &operands, result);
                self.learn(ir, result, fact);
            }
        }
        let left = ir.has(op, Traits::YIELD).then(|| ir.parent(op)).flatten();
        if let Some(parent) = left.filter(|&parent| ir.has(parent, Traits::INLINE)) {
            self.enter(ir, graph.after(ir, parent), ir.operands(op));
        } else if !ir.edges(op).is_empty() {
            let taken = self.lattice.taken(ir, op, &operands);
            for &edge in if taken.is_some() {
                taken.as_slice()
            } else {
                ir.edges(op)
            } {
                self.enter(ir, graph.entry(ir.target(edge)), ir.edge_arguments(edge));
            }
        }
    }
}
