//! Writing ops, blocks and regions.

use super::Printer;
use crate::builtin::{DenseArrayAttr, Module, Unregistered};
use crate::{
    Arity, Attribute, Block, Edge, Groups, Location, Op, Region, SEGMENT_SIZES, Syntax, Traits,
    Value, nesting, parallel,
};

impl Printer<'_> {
    /// Writes `op`, without a newline after it.
    pub fn op(&mut self, op: Op) {
        let (ir, info) = (self.ir, self.ir.info(op));
        if !ir.results(op).is_empty() {
            self.values(ir.results(op));
            self.text(" = ");
        }
        // Nothing outside an isolated op sees the names in it, so the next may use them again.
        let counters = self.counters;
        match info.schema.syntax {
            _ if self.options.generic || ir.is::<Unregistered>(op) => self.generic(op),
            Syntax::Generic => self.generic(op),
            Syntax::Format(directives) => {
                self.text(if ir.is::<Module>(op) {
                    "module"
                } else {
                    info.name
                });
                self.format(directives, op);
            }
            Syntax::Custom { print, .. } => {
                self.text(info.name);
                print(self, op);
            }
        }
        if info.traits.intersects(Traits::ISOLATED_FROM_ABOVE) {
            self.counters = counters;
        }
        if self.options.locations {
            self.text(" ");
            self.location(ir.location(op));
        }
    }

    pub(crate) fn location(&mut self, Location { file, line, column }: Location) {
        self.text("loc(");
        match file {
            Some(file) => {
                self.string(self.ir.text(file));
                self.formatted(format_args!(":{line}:{column})"));
            }
            None => self.text("unknown)"),
        }
    }

    fn generic(&mut self, op: Op) {
        let ir = self.ir;
        let inputs = ir.inputs(op);
        self.string(ir.op_name(op));
        self.list("(", inputs.iter().copied(), ")", Self::value);
        if !ir.edges(op).is_empty() {
            self.list("[", ir.edges(op), "]", |printer, &edge| {
                printer.block(ir.target(edge))
            });
        }
        self.properties(op);
        if !ir.regions(op).is_empty() {
            self.list(" (", ir.regions(op).iter().copied(), ")", Self::region);
        }
        self.dictionary(op, u64::MAX);
        self.text(" : ");
        self.functional_type(&ir.types_of(&inputs), &ir.types_of(ir.results(op)));
    }

    /// Writes `<{...}>`: the slots, and how the operands divide among fields and edges.
    fn properties(&mut self, op: Op) {
        let (ir, schema) = (self.ir, self.ir.info(op).schema);
        if let Some(unregistered) = ir.get::<Unregistered>(op) {
            return unregistered
                .properties
                .into_iter()
                .for_each(|all| self.list(" <", [all], ">", Self::attribute));
        }
        let varying = schema
            .operands
            .iter()
            .any(|field| field.arity != Arity::One);
        let sized = ir.edges(op).len() > 1 || !ir.edges(op).is_empty() && varying;
        let elided = if sized && schema.is_segmented() {
            1 << (schema.attributes.len() - 1)
        } else {
            0
        };
        let mut slots = named_slots(self, op, elided).peekable();
        let any = slots.peek().is_some();
        if !any && !sized {
            return;
        }
        self.list(" <{", slots, "", Self::entry);
        if sized {
            let groups = Groups::operands(ir, op);
            let fields =
                (0..schema.operands.len()).filter_map(|field| Some(groups.as_ref()?.get(field)));
            let all = fields.chain(ir.edges(op).iter().map(|&edge| ir.edge_arguments(edge)));
            let sizes = DenseArrayAttr {
                element: crate::Type::I32,
                bits: all.map(|values| values.len() as u64).collect(),
            };
            self.formatted(format_args!(
                "{}{} = ",
                if any { ", " } else { "" },
                SEGMENT_SIZES.name
            ));
            super::builtin::print_dense_array(&sizes, self);
        }
        self.text("}>");
    }

    /// Writes `name = attribute`, or only the name for `unit`.
    pub fn entry(&mut self, (name, attribute): (&str, Attribute)) {
        self.word_or_string(name);
        if attribute != Attribute::UNIT {
            self.text(" = ");
            self.attribute(attribute);
        }
    }

    /// Writes ` {...}`, unless it is empty: the slots of `op` whose bit in `elided` is clear, and its
    /// dictionary.
    #[inline]
    pub fn dictionary(&mut self, op: Op, elided: u64) {
        self.dictionary_after(" {", op, elided);
    }

    /// As [`dictionary`](Self::dictionary), after the word `attributes`.
    pub fn dictionary_with_keyword(&mut self, op: Op, elided: u64) {
        self.dictionary_after(" attributes {", op, elided);
    }

    #[inline]
    fn dictionary_after(&mut self, opening: &str, op: Op, elided: u64) {
        let ir = self.ir;
        if ir.dictionary(op).is_some() || named_slots(self, op, elided).next().is_some() {
            let others = ir
                .attributes(op)
                .iter()
                .map(|&(name, attribute)| (ir.text(name), attribute));
            self.list(
                opening,
                named_slots(self, op, elided).chain(others),
                "}",
                Self::entry,
            );
        }
    }

    /// Writes `%a, %b : i32, f32`.
    pub fn typed_values(&mut self, values: &[Value]) {
        self.values(values);
        self.text(" : ");
        self.types_of(values);
    }

    /// Writes `^name` or `^name(%a : i32)`.
    pub fn successor(&mut self, edge: Edge) {
        self.block(self.ir.target(edge));
        if let arguments @ [_, ..] = self.ir.edge_arguments(edge) {
            self.text("(");
            self.typed_values(arguments);
            self.text(")");
        }
    }

    /// Writes `%name: type`, and its dictionary if it has one.
    pub fn argument(&mut self, argument: Value) {
        self.value(argument);
        self.text(": ");
        self.ty(self.ir.type_of(argument));
        if let Some(dictionary) = self.ir.dictionary(argument) {
            self.text(" ");
            self.attribute(dictionary);
        }
    }

    /// Writes `{ ... }`.
    pub fn region(&mut self, region: Region) {
        let ir = self.ir;
        let implied = ir
            .op_of(region)
            .is_some_and(|op| ir.info(op).schema.single_block)
            && !self.options.generic;
        let labelled = ir.first_block(region).is_some_and(|entry| {
            !ir.arguments(entry).is_empty()
                || ir.incoming(entry).next().is_some()
                || ir.first_op(entry).is_none() && !implied
        });
        self.blocks(region, labelled);
    }

    /// Writes `{ ... }` without the header of the entry block, whose arguments have been written.
    pub fn region_body(&mut self, region: Region) {
        self.blocks(region, false);
    }

    fn blocks(&mut self, region: Region, label_entry: bool) {
        let (ir, unlabelled) = (self.ir, usize::from(!label_entry));
        for block in ir.blocks(region).skip(unlabelled) {
            _ = self.name_block(block);
        }
        self.text("{");
        for (position, block) in ir.blocks(region).enumerate() {
            if position >= unlabelled {
                self.block_header(block);
            }
            self.depth += 1;
            nesting::descend(self.depth, || self.ops(block));
            self.depth -= 1;
        }
        self.newline();
        self.text("}");
    }

    fn lines(&mut self, ops: impl IntoIterator<Item = Op>) {
        for op in ops {
            self.newline();
            self.op(op);
        }
    }

    fn ops(&mut self, block: Block) {
        let ir = self.ir;
        if !ir
            .op_around(block)
            .is_some_and(|outer| ir.has(outer, Traits::SYMBOL_TABLE))
        {
            return self.lines(ir.ops(block));
        }
        let stands_alone = |&op: &Op| {
            ir.has(op, Traits::FUNCTION)
                && ir.has(op, Traits::ISOLATED_FROM_ABOVE)
                && ir.inputs(op).is_empty()
                && ir.results(op).is_empty()
        };
        let all: Vec<Op> = ir.ops(block).collect();
        for run in all.chunk_by(|one, other| stands_alone(one) && stands_alone(other)) {
            if parallel::is_worthwhile(ir, run.len()) {
                // In waves, so that little of the text is held twice.
                let wave = run.len().div_ceil(4).max(parallel::PIECES);
                run.chunks(wave).for_each(|wave| self.functions(wave))
            } else {
                self.lines(run.iter().copied())
            }
        }
    }

    /// Writes functions side by side. A piece that needs a new alias is written again in its turn,
    /// so the text is the same as from one thread.
    fn functions(&mut self, functions: &[Op]) {
        let pieces = parallel::map_pieces(self.ir, functions, |piece| {
            let mut fork = self.fork();
            fork.lines(piece.iter().copied());
            fork.join().ok_or_else(|| piece.to_vec())
        });
        for piece in pieces {
            match piece {
                Ok(text) => self.text(&text),
                Err(piece) => self.lines(piece),
            }
        }
    }

    fn block_header(&mut self, block: Block) {
        self.newline();
        self.block(block);
        if let arguments @ [_, ..] = self.ir.arguments(block) {
            self.list("(", arguments.iter().copied(), ")", Self::argument);
        }
        self.text(":");
    }
}

#[inline]
fn named_slots<'a>(
    printer: &Printer<'a>,
    op: Op,
    elided: u64,
) -> impl Iterator<Item = (&'a str, Attribute)> + use<'a> {
    let slots = printer
        .ir
        .info(op)
        .schema
        .attributes
        .iter()
        .zip(printer.ir.slots(op))
        .enumerate();
    slots
        .filter(move |(slot, _)| elided >> slot & 1 == 0)
        .filter_map(|(_, (field, &slot))| Some((field.name, slot?)))
}
