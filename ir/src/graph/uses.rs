//! Use lists, and the edits that change what an op or an edge uses.

use std::iter::successors;

use super::list::{Link, Linked};
use super::{Block, Edge, EdgeData, Graph, Ir, Op, Span, Use, UseData, Value, Values};
use crate::Entity;

impl Graph {
    #[inline]
    fn attach(&mut self, usage: Use, value: Value) {
        let next = self.values[value].first_use.replace(usage);
        if let Some(next) = next {
            self.uses[next].previous = Some(usage);
        }
        let data = &mut self.uses[usage];
        (data.previous, data.next) = (None, next);
        self.operands[usage.index()] = value;
    }

    #[inline]
    fn detach(&mut self, usage: Use) {
        let UseData { previous, next, .. } = self.uses[usage];
        match previous {
            Some(previous) => self.uses[previous].next = next,
            None => self.values[self.operands[usage.index()]].first_use = next,
        }
        if let Some(next) = next {
            self.uses[next].previous = previous;
        }
    }

    /// Adds a use of each of `values` at the end of the pool.
    #[inline]
    pub(super) fn push_uses(
        &mut self,
        user: Op,
        edge: Option<Edge>,
        values: impl Iterator<Item = Value>,
    ) -> Span {
        let start = self.operands.len();
        for value in values {
            let usage = self.uses.next_key();
            let next = self.values[value].first_use.replace(usage);
            if let Some(next) = next {
                self.uses[next].previous = Some(usage);
            }
            self.uses.push(UseData {
                user,
                edge,
                previous: None,
                next,
            });
            self.operands.push(value);
        }
        Span::new(start, self.operands.len() - start)
    }

    pub(super) fn drop_uses(&mut self, span: Span) {
        for index in span.range() {
            self.detach(Use::from_index(index));
        }
    }

    /// Puts `values` in place of the uses in `old`, which has room for `capacity`.
    fn refill(&mut self, old: Span, capacity: usize, values: &[Value]) -> Option<Span> {
        self.drop_uses(old);
        (values.len() <= capacity).then(|| {
            let span = Span::new(old.start as usize, values.len());
            for (index, &value) in span.range().zip(values) {
                self.attach(Use::from_index(index), value);
            }
            span
        })
    }

    pub(super) fn push_edge(
        &mut self,
        source: Op,
        target: Block,
        arguments: impl Iterator<Item = Value>,
    ) -> Edge {
        let edge = self.edges.next_key();
        let arguments = self.push_uses(source, Some(edge), arguments);
        let capacity = arguments.length;
        self.edges.push(EdgeData {
            source,
            link: Link::default(),
            arguments,
            capacity,
        });
        edge.link_into(self, target, None);
        self.extra(source).edges.push(edge);
        edge
    }

    pub(super) fn drop_edge(&mut self, edge: Edge) {
        let arguments = std::mem::take(&mut self.edges[edge].arguments);
        self.drop_uses(arguments);
        edge.unlink(self);
    }
}

impl Ir {
    /// The uses of `value`, in no particular order.
    #[inline]
    pub fn uses(&self, value: Value) -> impl Iterator<Item = Use> {
        successors(self.graph.values[value].first_use, |&usage| {
            self.graph.uses[usage].next
        })
    }

    /// The op of each use of `value`.
    #[inline]
    pub fn users(&self, value: Value) -> impl Iterator<Item = Op> {
        self.uses(value).map(|usage| self.user(usage))
    }

    /// Whether anything uses `value`.
    #[inline]
    pub fn is_used(&self, value: Value) -> bool {
        self.graph.values[value].first_use.is_some()
    }

    /// The use of `value`, if there is exactly one.
    #[inline]
    pub fn only_use(&self, value: Value) -> Option<Use> {
        self.graph.values[value]
            .first_use
            .filter(|&usage| self.graph.uses[usage].next.is_none())
    }

    /// The op that `usage` belongs to.
    #[inline]
    pub fn user(&self, usage: Use) -> Op {
        self.graph.uses[usage].user
    }

    /// The edge that `usage` is an argument on, if it is not an operand.
    #[inline]
    pub fn edge_of(&self, usage: Use) -> Option<Edge> {
        self.graph.uses[usage].edge
    }

    /// Which operand of its op, or which argument on its edge, `usage` is.
    #[inline]
    pub fn use_position(&self, usage: Use) -> usize {
        let span = match self.graph.uses[usage] {
            UseData {
                edge: Some(edge), ..
            } => self.graph.edges[edge].arguments,
            UseData { user, .. } => self.graph.ops[user].operands,
        };
        usage.index() - span.start as usize
    }

    /// Makes `usage` use `value`.
    #[inline]
    pub fn set_use(&mut self, usage: Use, value: Value) {
        self.graph.detach(usage);
        self.graph.attach(usage, value);
    }

    /// Makes everything that uses `old` use `new`.
    pub fn replace_all_uses(&mut self, old: Value, new: Value) {
        if old != new {
            let mut next = self.graph.values[old].first_use.take();
            while let Some(usage) = next {
                next = self.graph.uses[usage].next;
                self.graph.attach(usage, new);
            }
        }
    }

    /// Makes the uses of `old` that `select` picks use `new`.
    pub fn replace_uses_if(
        &mut self,
        old: Value,
        new: Value,
        mut select: impl FnMut(&Ir, Use) -> bool,
    ) {
        let mut next = self.graph.values[old].first_use.filter(|_| old != new);
        while let Some(usage) = next {
            next = self.graph.uses[usage].next;
            if select(self, usage) {
                self.set_use(usage, new);
            }
        }
    }

    /// Changes one operand of `op`.
    #[inline]
    pub fn set_operand(&mut self, op: Op, position: usize, value: Value) {
        let index = self.graph.ops[op].operands.range().nth(position);
        self.set_use(
            Use::from_index(index.expect("the op has such an operand")),
            value,
        );
    }

    /// Changes all operands of `op`.
    pub fn set_operands(&mut self, op: Op, values: &[Value]) {
        let graph = &mut self.graph;
        let old = graph.ops[op].operands;
        graph.ops[op].operands = graph
            .refill(old, old.length as usize, values)
            .unwrap_or_else(|| graph.push_uses(op, None, values.iter().copied()));
    }

    /// Gives `op` one more successor.
    pub fn add_edge(&mut self, op: Op, target: Block, arguments: &[Value]) -> Edge {
        self.graph.push_edge(op, target, arguments.iter().copied())
    }

    /// Makes `edge` go to `target`, with the arguments that it has.
    pub fn set_target(&mut self, edge: Edge, target: Block) {
        edge.unlink(&mut self.graph);
        edge.link_into(&mut self.graph, target, None);
    }

    /// Makes every edge that goes to `old` go to `new`.
    pub fn redirect(&mut self, old: Block, new: Block) {
        while let Some(edge) = self.graph.blocks[old].incoming.first.filter(|_| old != new) {
            self.set_target(edge, new);
        }
    }

    /// Changes all arguments on `edge`.
    pub fn set_edge_arguments(&mut self, edge: Edge, values: &[Value]) {
        let graph = &mut self.graph;
        let EdgeData {
            source,
            arguments: old,
            capacity,
            ..
        } = graph.edges[edge];
        graph.edges[edge].arguments =
            graph
                .refill(old, capacity as usize, values)
                .unwrap_or_else(|| {
                    graph.edges[edge].capacity = values.len() as u32;
                    graph.push_uses(source, Some(edge), values.iter().copied())
                });
    }

    /// Changes one argument on `edge`.
    pub fn set_edge_argument(&mut self, edge: Edge, position: usize, value: Value) {
        let index = self.graph.edges[edge].arguments.range().nth(position);
        self.set_use(
            Use::from_index(index.expect("the edge has such an argument")),
            value,
        );
    }

    /// Appends an argument to `edge`, in constant time on average.
    pub fn add_edge_argument(&mut self, edge: Edge, value: Value) {
        let EdgeData {
            arguments,
            capacity,
            ..
        } = self.graph.edges[edge];
        if arguments.length == capacity {
            let mut values = Values::from_slice(self.edge_arguments(edge));
            values.resize(2 * values.len() + 1, value);
            self.set_edge_arguments(edge, &values);
            self.set_edge_arguments(edge, &values[..=arguments.length as usize]);
        } else {
            self.graph
                .attach(Use::from_index(arguments.range().end), value);
            self.graph.edges[edge].arguments.length += 1;
        }
    }
}
