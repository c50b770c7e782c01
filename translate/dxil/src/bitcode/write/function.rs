//! Writes a function's body.

use shale_dxil::metadata::attachments;
use shale_dxil::*;
use shale_ir::{Attribute, Block, Holder, Ir, Op, Result, Type, Value, View};

use super::constants::debug_fields;
use super::tables::Tables;
use crate::bitcode::codes::{self, block, function, metadata, symbol};
use crate::bitstream::Writer;
use crate::export::{self, Callees, Numbering, Source};

/// The numbers in one function, and the record that is being put together.
struct Encoder<'a> {
    ir: &'a Ir,
    tables: &'a Tables<'a>,
    callees: &'a mut Callees,
    blocks: Numbering<Block>,
    /// Numbered after the module's values.
    locals: Numbering<Value>,
    /// Numbered after the module's metadata.
    local_metadata: Numbering<Value>,
    /// The number that the next result gets.
    next: u64,
    fields: Vec<u64>,
}

pub(super) fn write(
    stream: &mut Writer,
    tables: &Tables,
    callees: &mut Callees,
    function: &View<Function>,
) -> Result<()> {
    let ir = tables.ir;
    let (blocks, locals, local_metadata) = Default::default();
    let mut encoder = Encoder {
        ir,
        tables,
        callees,
        blocks,
        locals,
        local_metadata,
        next: 0,
        fields: Vec::new(),
    };
    let instructions: Vec<_> = export::all_instructions(ir, function).collect();
    encoder.number(function, &instructions);

    stream.record(function::BLOCK_COUNT, &[encoder.blocks.items.len() as u64]);
    if !encoder.local_metadata.items.is_empty() {
        stream.block(block::METADATA, |stream| {
            for &value in &encoder.local_metadata.items {
                stream.record(
                    metadata::VALUE,
                    &[tables.ty(ir.type_of(value)), encoder.absolute(value)],
                );
            }
        });
    }
    let mut last_location = None;
    for &instruction in &instructions {
        encoder.fields.clear();
        let code = match instruction {
            Holder::Argument(phi) => encoder.phi(phi),
            Holder::Op(op) => encoder.instruction(op),
        };
        stream.record(code, &encoder.fields);
        encoder.next += u64::from(export::result_of(ir, instruction).is_some());
        if let Some(location) = ir.attribute(instruction, "dbg") {
            write_location(stream, tables, location, last_location.replace(location))?;
        }
    }
    encoder.write_names(stream);
    write_attachments(stream, tables, function.op, &instructions);
    Ok(())
}

fn write_location(
    stream: &mut Writer,
    tables: &Tables,
    location: Attribute,
    last: Option<Attribute>,
) -> Result<()> {
    let node = tables
        .order
        .content(location)
        .0
        .get::<DebugAttr>(tables.ir)
        .filter(|node| node.kind == DebugKind::Location);
    let node = node.ok_or_else(|| {
        shale_ir::Diagnostic::error("an instruction's `dbg` must be a debug location")
    })?;
    if last == Some(location) {
        stream.record(function::SAME_LOCATION, &[]);
    } else {
        // Here, unlike in a node's record, the scope too is stored as one more than its number.
        let mut fields = debug_fields(tables, *node);
        fields[2] += 1;
        stream.record(function::LOCATION, &fields);
    }
    Ok(())
}

fn write_attachments(stream: &mut Writer, tables: &Tables, function: Op, instructions: &[Holder]) {
    let holders = (0..).map(Some).zip(instructions.iter().copied());
    let records = [(None, function.into())]
        .into_iter()
        .chain(holders)
        .filter_map(|(number, holder)| {
            let others = attachments(tables.ir, holder)
                .filter(|&(kind, _)| number.is_none() || tables.ir.text(kind) != "dbg");
            let mut pairs = others
                .flat_map(|(kind, node)| [tables.kind(kind), tables.optional_metadata(node) - 1])
                .peekable();
            pairs
                .peek()
                .is_some()
                .then(|| number.into_iter().chain(pairs).collect::<Vec<_>>())
        });
    let records: Vec<_> = records.collect();
    if !records.is_empty() {
        stream.block(block::ATTACHMENTS, |stream| {
            records
                .iter()
                .for_each(|record| stream.record(metadata::ATTACHMENT, record))
        });
    }
}

impl Encoder<'_> {
    fn number(&mut self, function: &Function, instructions: &[Holder]) {
        let ir = self.ir;
        ir.blocks(function.body)
            .for_each(|block| _ = self.blocks.add(block));
        ir.arguments(self.blocks.items[0])
            .iter()
            .for_each(|&parameter| _ = self.locals.add(parameter));
        self.next = self.tables.value_count() + self.locals.items.len() as u64;
        for &instruction in instructions {
            export::result_of(ir, instruction).map(|result| self.locals.add(result));
            for input in export::inputs_of(ir, instruction) {
                if let Source::LocalMetadata(value) = Source::of(ir, input) {
                    self.local_metadata.add(value);
                }
            }
        }
    }

    fn write_names(&self, stream: &mut Writer) {
        let ir = self.ir;
        let values = (self.tables.value_count()..).zip(&self.locals.items);
        let values = values
            .filter_map(|(number, &value)| Some((symbol::VALUE, number, value_name(ir, value)?)));
        let blocks = (0..).zip(&self.blocks.items);
        let blocks = blocks.filter_map(|(number, &block)| {
            Some((
                symbol::BLOCK,
                number,
                BLOCK_NAME.get(ir, ir.last_op(block)?)?,
            ))
        });
        let names: Vec<_> = values.chain(blocks).collect();
        if !names.is_empty() {
            stream.block(block::SYMBOLS, |stream| {
                names.iter().for_each(|&(code, number, name)| {
                    stream.text_record(code, Some(number), &ir.bytes(name))
                });
            });
        }
    }

    fn absolute(&self, value: Value) -> u64 {
        let tables = self.tables;
        match Source::of(self.ir, value) {
            Source::Constant(constant) => tables.constant(constant),
            Source::Local(local) => tables.value_count() + self.locals.get(&local).unwrap_or(0),
            Source::Metadata(item) => tables.metadata.get(&item).unwrap_or(0),
            Source::LocalMetadata(local) => {
                tables.metadata.items.len() as u64 + self.local_metadata.get(&local).unwrap_or(0)
            }
        }
    }

    fn relative(&mut self, number: u64) {
        self.fields
            .push((self.next as u32).wrapping_sub(number as u32).into());
    }

    fn value(&mut self, value: Value) {
        self.relative(self.absolute(value));
    }

    /// Writes a value, and its type too if it comes later.
    fn typed_value(&mut self, value: Value) {
        let number = self.absolute(value);
        self.relative(number);
        if number >= self.next {
            self.ty(self.ir.type_of(value));
        }
    }

    /// Writes `operands`, of which those at the positions `implied` need no type.
    fn operands(&mut self, operands: &[Value], implied: &[usize]) {
        for (position, &operand) in operands.iter().enumerate() {
            if implied.contains(&position) {
                self.value(operand)
            } else {
                self.typed_value(operand)
            }
        }
    }

    fn ty(&mut self, ty: Type) {
        self.fields.push(self.tables.ty(ty));
    }

    fn content_type(&mut self, pointer: Type) {
        self.ty(pointee(self.ir, pointer).unwrap_or(pointer));
    }

    fn block(&mut self, block: Block) {
        self.fields.extend(self.blocks.get(&block));
    }

    fn atomic(&mut self, atomic: Atomic) {
        self.fields.extend([
            codes::ordering_code(atomic.ordering),
            (!atomic.singlethread).into(),
        ]);
    }

    /// Writes how a load or a store goes, and picks its code.
    fn access(&mut self, access: Access, [plain, atomic]: [u32; 2]) -> u32 {
        self.fields.extend([
            codes::alignment_code(access.alignment),
            access.volatile.into(),
        ]);
        access
            .atomic
            .into_iter()
            .for_each(|atomic| self.atomic(atomic));
        access.atomic.map_or(plain, |_| atomic)
    }

    fn phi(&mut self, phi: Value) -> u32 {
        self.ty(self.ir.type_of(phi));
        for (value, block) in export::incoming(self.ir, phi) {
            self.fields.push(codes::signed_code(
                self.next as i64 - self.absolute(value) as i64,
            ));
            self.block(block);
        }
        function::PHI
    }

    fn operator(&mut self, operator: Operator, operands: &[Value], result: Type) -> u32 {
        let (code, implied): (_, &[_]) = match operator {
            Operator::Binary(..) | Operator::IntegerCompare(_) | Operator::FloatCompare(..) => {
                self.operands(operands, &[1]);
                self.fields.extend(
                    [codes::operator_code(operator)]
                        .into_iter()
                        .chain(codes::flags_code(operator)),
                );
                return if matches!(operator, Operator::Binary(..)) {
                    function::BINARY
                } else {
                    function::COMPARE
                };
            }
            Operator::Cast(_) => {
                self.operands(operands, &[]);
                self.fields
                    .extend([self.tables.ty(result), codes::operator_code(operator)]);
                return function::CAST;
            }
            Operator::Select => {
                self.operands(&[operands[1], operands[2], operands[0]], &[1]);
                return function::SELECT;
            }
            Operator::GetElementPtr { inbounds } => {
                self.fields.push(inbounds.into());
                self.content_type(self.ir.type_of(operands[0]));
                (function::ELEMENT_POINTER, &[])
            }
            Operator::ExtractElement => (function::EXTRACT_ELEMENT, &[]),
            Operator::InsertElement => (function::INSERT_ELEMENT, &[1]),
            Operator::ShuffleVector => (function::SHUFFLE_VECTOR, &[1]),
        };
        self.operands(operands, implied);
        code
    }

    fn call(&mut self, op: Op, mut arguments: &[Value]) -> u32 {
        let (ir, tables) = (self.ir, self.tables);
        let options = CALL_OPTIONS.get(ir, op).unwrap_or_default();
        let tail = options.tail.map_or(0, |tail| {
            if tail == Tail::Musttail {
                codes::MUST_TAIL | 1
            } else {
                1
            }
        });
        let flags = codes::CALL_HAS_TYPE | u64::from(options.convention.unwrap_or(0)) << 1 | tail;
        self.fields
            .extend([tables.optional_modifiers(options.modifiers.as_ref()), flags]);
        if let Some(name) = self.callees.of(ir, op) {
            let number = tables.symbol(name);
            self.ty(tables.symbol_types[number as usize]);
            self.relative(number);
        } else if let Some(&pointer) = arguments.split_off_first() {
            self.content_type(ir.type_of(pointer));
            self.typed_value(pointer);
        }
        if let Some(opcode) = Opcode::of(ir, op) {
            self.relative(tables.constant(tables.implied.opcodes[&opcode]));
        }
        arguments.iter().for_each(|&argument| self.value(argument));
        function::CALL
    }

    fn alloca(&mut self, count: Option<Value>, result: Type, alignment: Option<u32>) -> u32 {
        self.content_type(result);
        self.ty(count.map_or(Type::I32, |count| self.ir.type_of(count)));
        let count = count.map_or_else(
            || self.tables.constant(self.tables.implied.one),
            |count| self.absolute(count),
        );
        self.fields.extend([
            count,
            codes::alignment_code(alignment) | codes::ALLOCA_HAS_CONTENT_TYPE,
        ]);
        function::ALLOCA
    }

    fn switch(&mut self, op: Op, selector: Value, values: &[Attribute]) -> u32 {
        self.ty(self.ir.type_of(selector));
        self.value(selector);
        for (value, &edge) in [None]
            .into_iter()
            .chain(values.iter().map(Some))
            .zip(self.ir.edges(op))
        {
            self.fields
                .extend(value.map(|&value| self.tables.constant(value)));
            self.block(self.ir.target(edge));
        }
        function::SWITCH
    }

    /// Puts the fields of `op` together, and returns the code of its record.
    fn instruction(&mut self, op: Op) -> u32 {
        let (ir, operands) = (self.ir, self.ir.operands(op));
        let result = ir
            .result(op)
            .map_or(Type::NONE, |result| ir.type_of(result));
        match Instruction::of(ir, op).unwrap_or(Instruction::Unreachable) {
            Instruction::Operator(operator) => self.operator(operator, operands, result),
            Instruction::Call(_) | Instruction::IndirectCall | Instruction::Operation(_) => {
                self.call(op, operands)
            }
            Instruction::ExtractValue(indices) | Instruction::InsertValue(indices) => {
                self.operands(operands, &[]);
                self.fields.extend(indices.into_iter().map(u64::from));
                if operands.len() == 1 {
                    function::EXTRACT_VALUE
                } else {
                    function::INSERT_VALUE
                }
            }
            Instruction::Alloca(alignment) => {
                self.alloca(operands.first().copied(), result, alignment)
            }
            Instruction::Load(access) => {
                self.operands(operands, &[]);
                self.ty(result);
                self.access(access, [function::LOAD, function::ATOMIC_LOAD])
            }
            Instruction::Store(access) => {
                self.operands(operands, &[]);
                self.access(access, [function::STORE, function::ATOMIC_STORE])
            }
            Instruction::AtomicUpdate(update, atomic, volatile) => {
                self.operands(operands, &[1]);
                self.fields.extend([update as u64, volatile.into()]);
                self.atomic(atomic);
                function::ATOMIC_UPDATE
            }
            Instruction::CompareExchange {
                atomic,
                volatile,
                weak,
            } => {
                self.operands(operands, &[2]);
                self.fields.push(volatile.into());
                self.atomic(atomic);
                self.fields.extend([
                    codes::ordering_code(atomic.failure.unwrap_or(Ordering::Monotonic)),
                    weak.into(),
                ]);
                function::COMPARE_EXCHANGE
            }
            Instruction::Fence(atomic) => {
                self.atomic(atomic);
                function::FENCE
            }
            Instruction::Return => {
                self.operands(operands, &[]);
                function::RETURN
            }
            Instruction::Branch => {
                ir.edges(op)
                    .iter()
                    .for_each(|&edge| self.block(ir.target(edge)));
                self.operands(operands, &[0]);
                function::BRANCH
            }
            Instruction::Switch(values) => self.switch(op, operands[0], &values),
            Instruction::Unreachable => function::UNREACHABLE,
        }
    }
}
