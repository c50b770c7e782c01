//! Checks that each value is in scope where it is used, and is defined on every path to there.

use crate::analysis::{DominatorTree, FlowGraph, Node, is_entered};
use crate::{Diagnostic, EntityMap, Ir, Op, Region, Result, Traits, Value};

/// A point in a graph. Steps count up through all graphs, so an earlier graph's are known by that.
#[derive(Clone, Copy)]
struct Point {
    node: Node,
    step: u32,
}

pub(super) struct Checker<'a> {
    ir: &'a Ir,
    root: Op,
    definitions: EntityMap<Value, Option<Point>>,
    step: u32,
}

impl<'a> Checker<'a> {
    pub fn new(ir: &'a Ir, root: Op) -> Self {
        Self {
            ir,
            root,
            definitions: EntityMap::default(),
            step: 0,
        }
    }

    /// Checks the uses in `region`, but not those in isolated ops there.
    pub fn check(&mut self, region: Region) -> Result<()> {
        let (ir, first_step) = (self.ir, self.step);
        let graph = FlowGraph::new(ir, region);
        let dominators = DominatorTree::new(&graph);
        let is_available = |definition: Point, usage: Point| match definition.node == usage.node {
            true => definition.step < usage.step,
            false => dominators.dominates(definition.node, usage.node),
        };
        // A use of a value that comes later in the text waits until all are known.
        let mut waiting = Vec::new();
        for node in graph.nodes() {
            self.define(graph.parameters(ir, node), node);
            for op in graph.ops(ir, node) {
                let usage = Point {
                    node,
                    step: self.step,
                };
                let is_local = |value| {
                    self.definitions[value]
                        .is_some_and(|point| point.node == node && point.step >= first_step)
                };
                let mut check = |&value: &Value| {
                    let known =
                        self.definitions[value].filter(|definition| definition.step >= first_step);
                    if !known.is_some_and(|point| {
                        graph.is_in_scope(point.node, node) && is_available(point, usage)
                    }) {
                        waiting.push((op, value, usage));
                    }
                };
                // Most operands were made just before, in the same node.
                for &value in ir.operands(op) {
                    if !is_local(value) {
                        check(&value);
                    }
                }
                for &edge in ir.edges(op) {
                    ir.edge_arguments(edge).iter().for_each(&mut check);
                }
                self.define(
                    if is_entered(ir, op) {
                        &[]
                    } else {
                        ir.results(op)
                    },
                    node,
                );
            }
        }
        for (op, value, usage) in waiting {
            let fault = match self.definitions[value]
                .filter(|definition| definition.step >= first_step)
            {
                None if self.is_from_outside(op, value) => continue,
                Some(point) if graph.is_in_scope(point.node, usage.node) => {
                    let unordered = ir
                        .op_around(graph.block(point.node))
                        .is_some_and(|op| ir.has(op, Traits::GRAPH_REGIONS))
                        || ir.has(op, Traits::MENTIONS);
                    if unordered || is_available(point, usage) || !dominators.reaches(usage.node) {
                        continue;
                    }
                    "uses a value that is not defined on every path to it"
                }
                _ => "uses a value that is not in scope",
            };
            let note = ir
                .definition(value)
                .map(|op| Diagnostic::note("the value is defined here").at(ir.place(op)));
            return Err(note
                .into_iter()
                .fold(ir.op_error(op, fault), Diagnostic::with_note));
        }
        Ok(())
    }

    #[inline]
    fn define(&mut self, values: &[Value], node: Node) {
        for &value in values.iter() {
            self.definitions[value] = Some(Point {
                node,
                step: self.step,
            });
        }
        self.step += 1;
    }

    /// Whether `value` rightly comes from outside the op that is being verified.
    fn is_from_outside(&self, user: Op, value: Value) -> bool {
        let ir = self.ir;
        let isolated = ir
            .ancestors(user)
            .skip(1)
            .find(|&op| op == self.root || ir.has(op, Traits::ISOLATED_FROM_ABOVE));
        isolated.is_some_and(|op| !ir.has(op, Traits::ISOLATED_FROM_ABOVE))
            && ir
                .block_of(self.root)
                .is_some_and(|block| ir.is_in_scope(value, block))
    }
}
