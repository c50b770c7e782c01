//! Copying. An op is first captured as a [`Template`], whose values and blocks are numbered from 0.
//! Each copy then takes a stretch of fresh handles and adds its start to those numbers, so inlining
//! a function or unrolling a loop many times looks nothing up.

use super::list::Linked;
use super::{Block, Graph, Ir, Op, Owner, Span, Value};
use crate::{Attribute, Entity, EntityMap, Location, OpInfo, Type};

/// A value or block of the original: the one with this number in it, or one outside.
#[derive(Clone, Copy)]
enum Reference<T> {
    Inside(u32),
    Outside(T),
}

impl<T: Entity> Reference<T> {
    fn new(numbers: &EntityMap<T, Option<u32>>, original: T) -> Self {
        numbers[original].map_or(Self::Outside(original), Self::Inside)
    }

    #[inline]
    fn resolve(self, first: usize) -> T {
        match self {
            Self::Inside(number) => T::from_index(first + number as usize),
            Self::Outside(original) => original,
        }
    }
}

struct OpRecord {
    info: &'static OpInfo,
    location: Location,
    dictionary: Option<Attribute>,
    block: Option<u32>,
    operands: Span,
    results: Span,
    slots: Span,
    edges: Span,
    regions: u32,
}

struct BlockRecord {
    op: u32,
    region: u32,
    arguments: Span,
}

/// An op and all that is in it, ready to be copied. Later changes to the original do not affect it.
#[derive(Default)]
pub struct Template {
    ops: Vec<OpRecord>,
    blocks: Vec<BlockRecord>,
    types: Vec<Type>,
    argument_dictionaries: Vec<(u32, Attribute)>,
    operands: Vec<Reference<Value>>,
    slots: Vec<Option<Attribute>>,
    edges: Vec<(Reference<Block>, Span)>,
    value_numbers: EntityMap<Value, Option<u32>>,
    block_numbers: EntityMap<Block, Option<u32>>,
}

/// One copy of a [`Template`].
#[derive(Clone, Copy)]
pub struct Instance<'a> {
    /// The copy of the captured op. It is in no block.
    pub op: Op,
    template: &'a Template,
    first_value: usize,
    first_block: usize,
}

impl Instance<'_> {
    /// The copy of `original`, or `original` if it was defined outside the captured op.
    pub fn value(&self, original: Value) -> Value {
        Reference::new(&self.template.value_numbers, original).resolve(self.first_value)
    }

    /// The copy of `original`, or `original` if it was outside the captured op.
    pub fn block(&self, original: Block) -> Block {
        Reference::new(&self.template.block_numbers, original).resolve(self.first_block)
    }
}

impl Template {
    /// Captures `root`.
    pub fn new(ir: &Ir, root: Op) -> Self {
        let mut template = Self::default();
        let ops: Vec<Op> = ir.walk(root).collect();
        let results: Vec<Span> = ops
            .iter()
            .enumerate()
            .map(|(number, &op)| template.number(ir, op, number))
            .collect();
        template.ops.reserve(ops.len());
        for (&op, results) in ops.iter().zip(results) {
            template.record(ir, op, results);
        }
        template
    }

    /// How many ops a copy has.
    pub fn op_count(&self) -> usize {
        self.ops.len()
    }

    /// Numbers what `op` defines, and returns the numbers of its results.
    fn number(&mut self, ir: &Ir, op: Op, number: usize) -> Span {
        for (position, &region) in ir.regions(op).iter().enumerate() {
            for block in ir.blocks(region) {
                self.block_numbers[block] = Some(self.blocks.len() as u32);
                let arguments = self.number_values(ir, ir.arguments(block));
                let dictionaries = ir
                    .arguments(block)
                    .iter()
                    .map(|&value| ir.dictionary(value));
                let numbered = (arguments.start..).zip(dictionaries);
                self.argument_dictionaries
                    .extend(numbered.filter_map(|(n, found)| Some((n, found?))));
                self.blocks.push(BlockRecord {
                    op: number as u32,
                    region: position as u32,
                    arguments,
                });
            }
        }
        self.number_values(ir, ir.results(op))
    }

    fn number_values(&mut self, ir: &Ir, values: &[Value]) -> Span {
        let span = Span::new(self.types.len(), values.len());
        for &value in values {
            self.value_numbers[value] = Some(self.types.len() as u32);
            self.types.push(ir.type_of(value));
        }
        span
    }

    fn record(&mut self, ir: &Ir, op: Op, results: Span) {
        let slots = Span::new(self.slots.len(), ir.slots(op).len());
        self.slots.extend(ir.slots(op));
        let edges = Span::new(self.edges.len(), ir.edges(op).len());
        for &edge in ir.edges(op) {
            let arguments = self.record_uses(ir.edge_arguments(edge));
            self.edges.push((
                Reference::new(&self.block_numbers, ir.target(edge)),
                arguments,
            ));
        }
        let operands = self.record_uses(ir.operands(op));
        self.ops.push(OpRecord {
            info: ir.info(op),
            location: ir.location(op),
            dictionary: ir.dictionary(op),
            block: ir.block_of(op).and_then(|block| self.block_numbers[block]),
            operands,
            results,
            slots,
            edges,
            regions: ir.regions(op).len() as u32,
        });
    }

    fn record_uses(&mut self, values: &[Value]) -> Span {
        let span = Span::new(self.operands.len(), values.len());
        self.operands.extend(
            values
                .iter()
                .map(|&value| Reference::new(&self.value_numbers, value)),
        );
        span
    }

    /// Makes a copy, which uses the same outside values and blocks as the original.
    pub fn instantiate(&self, ir: &mut Ir) -> Instance<'_> {
        let graph = &mut ir.graph;
        let (first_value, first_block) = (graph.values.len(), graph.blocks.len());
        let instance = Instance {
            op: graph.ops.next_key(),
            template: self,
            first_value,
            first_block,
        };
        for &ty in &self.types {
            graph.push_value(ty, Owner::Nothing, 0);
        }
        for &(number, dictionary) in &self.argument_dictionaries {
            graph
                .value_dictionaries
                .insert(Reference::Inside(number).resolve(first_value), dictionary);
        }
        for record in &self.blocks {
            let block = ir.create_block();
            let arguments = instance.claim(&mut ir.graph, record.arguments, Owner::Block(block));
            ir.graph.blocks[block].arguments = arguments.collect();
        }
        for record in &self.ops {
            instance.copy_op(ir, record);
        }
        for (number, record) in self.blocks.iter().enumerate() {
            let op = Op::from_index(instance.op.index() + record.op as usize);
            let region = ir.regions(op)[record.region as usize];
            Block::from_index(first_block + number).link_into(&mut ir.graph, region, None);
        }
        instance
    }
}

impl Instance<'_> {
    /// Gives the values numbered `numbers` to `owner`.
    fn claim(
        &self,
        graph: &mut Graph,
        numbers: Span,
        owner: Owner,
    ) -> impl Iterator<Item = Value> + use<> {
        let first = self.first_value;
        let values = numbers
            .range()
            .map(move |number| Value::from_index(first + number));
        for (position, value) in values.clone().enumerate() {
            (graph.values[value].owner, graph.values[value].position) = (owner, position as u32);
        }
        values
    }

    fn copy_op(&self, ir: &mut Ir, record: &OpRecord) {
        let (template, graph) = (self.template, &mut ir.graph);
        let uses = |span: Span| {
            template.operands[span.range()]
                .iter()
                .map(|used| used.resolve(self.first_value))
        };
        let results = Span::new(graph.results.len(), record.results.length as usize);
        let values = self.claim(graph, record.results, Owner::Op(graph.ops.next_key()));
        graph.results.extend(values);
        let slots = &template.slots[record.slots.range()];
        let op = graph.push_op(
            record.info,
            record.location,
            uses(record.operands),
            results,
            slots,
        );
        graph.ops[op].dictionary = record.dictionary;
        if let Some(block) = record.block {
            op.link_into(
                graph,
                Reference::Inside(block).resolve(self.first_block),
                None,
            );
        }
        for &(target, arguments) in &template.edges[record.edges.range()] {
            graph.push_edge(op, target.resolve(self.first_block), uses(arguments));
        }
        for _ in 0..record.regions {
            ir.add_region(op);
        }
    }
}

impl Ir {
    /// A copy of `op` and all that is in it, in no block.
    pub fn clone_op(&mut self, op: Op) -> Op {
        Template::new(self, op).instantiate(self).op
    }

    /// Frees everything but `root`, which uses nothing outside itself, and returns its new handle.
    /// All other handles of ops, blocks, regions, edges and values become meaningless.
    pub fn compact(&mut self, root: Op) -> Op {
        let template = Template::new(self, root);
        self.graph = Graph::default();
        template.instantiate(self).op
    }
}
