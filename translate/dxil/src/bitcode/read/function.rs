//! Reads a function's block: its values, its blocks, and what is attached to its instructions.

use shale_dxil::{BLOCK_NAME, Constant, DebugKind, VALUE_NAME};
use shale_ir::{Attribute, Block, Holder, Op, Result, Type, Value};

use super::Tables;
use super::constants::read_constants;
use super::metadata::optional_item;
use super::record::{Record, unknown};
use crate::bitcode::codes::{block, function, metadata, symbol};
use crate::bitstream::{Entry, Reader};
use crate::import::{FunctionBuilder, Item, ModuleBuilder, Node, Operand, invalid};
use crate::llvm::debug;

/// The fewest bits that an instruction takes, and so a block.
const SHORTEST_INSTRUCTION: usize = 2;

pub(super) struct FunctionReader<'r, 'a> {
    pub(super) module: &'r mut ModuleBuilder<'a>,
    pub(super) tables: &'r Tables,
    pub(super) body: FunctionBuilder,
    pub(super) blocks: Vec<Block>,
    /// One item for each value that is numbered after the module's, with the constants filled in.
    /// Its position here is a local's number.
    values: Vec<Option<Attribute>>,
    /// The values that metadata arguments name, numbered after the module's metadata.
    local_metadata: Vec<(usize, Type)>,
    instructions: Vec<Holder>,
    started_blocks: usize,
    last_location: Option<Item>,
}

/// Reads the body of `function`, from bitcode that starts at `start` in its file.
pub(super) fn read_function(
    stream: &mut Reader,
    module: &mut ModuleBuilder,
    tables: &Tables,
    (function, ty): (Op, Type),
    start: usize,
) -> Result<()> {
    let body = FunctionBuilder::new(module, function, ty);
    let mut reader = FunctionReader {
        module,
        tables,
        blocks: vec![body.entry()],
        body,
        values: Vec::new(),
        local_metadata: Vec::new(),
        instructions: Vec::new(),
        started_blocks: 1,
        last_location: None,
    };
    for parameter in reader.module.ir.arguments(reader.blocks[0]).to_vec() {
        reader.define(parameter)?;
    }
    let mut fields = Vec::new();
    loop {
        reader.module.location.column = (start + stream.offset()) as u32;
        match stream.next(&mut fields)? {
            Entry::Record(code) => reader.read_record(code, Record(&fields), stream.bits_left())?,
            Entry::Block(id) => reader.read_block(stream, id, function)?,
            Entry::End if reader.started_blocks < reader.blocks.len() => {
                return Err(invalid("a function lacks a block"));
            }
            Entry::End => return reader.body.finish(reader.module),
        }
    }
}

impl FunctionReader<'_, '_> {
    /// The number that the next value gets.
    pub(super) fn next_number(&self) -> usize {
        self.tables.values.len() + self.values.len()
    }

    fn define(&mut self, value: Value) -> Result<()> {
        self.values.push(None);
        self.body.define(self.module, self.values.len() - 1, value)
    }

    pub(super) fn constant(&self, number: usize) -> Option<Attribute> {
        match number.checked_sub(self.tables.values.len()) {
            Some(local) => *self.values.get(local)?,
            None => Some(self.tables.values[number]),
        }
    }

    fn local(&self, number: usize) -> Option<Value> {
        self.body
            .local(number.checked_sub(self.tables.values.len())?)
    }

    /// The type of the value `number`, unless that comes later.
    pub(super) fn type_of(&self, number: usize) -> Option<Type> {
        match self.local(number) {
            Some(local) => Some(self.module.ir.type_of(local)),
            None => Constant::of(self.module.ir, self.constant(number)?).map(|(_, ty)| ty),
        }
    }

    /// The value `number`, which is of the type `ty` if it is no constant.
    pub(super) fn operand(&self, number: usize, ty: Type) -> Operand {
        self.constant(number).map_or_else(
            || Operand::Local(number - self.tables.values.len(), ty),
            Operand::Constant,
        )
    }

    /// The argument for the metadata `number`.
    pub(super) fn metadata_argument(&mut self, number: usize) -> Result<Operand> {
        let Some(local) = number.checked_sub(self.tables.metadata_count) else {
            return self.body.metadata_argument(self.module, Item::Node(number));
        };
        let &(value, ty) = self
            .local_metadata
            .get(local)
            .ok_or_else(|| unknown("metadata"))?;
        self.body
            .value_as_metadata(self.module, self.operand(value, ty))
    }

    fn read_record(&mut self, code: u32, mut record: Record, bits_left: usize) -> Result<()> {
        match code {
            function::BLOCK_COUNT => {
                let fits = |count: u64| {
                    (count <= (bits_left / SHORTEST_INSTRUCTION) as u64).then_some(count as usize)
                };
                let count = record.decode("number of blocks", fits)?;
                self.blocks.resize_with(count.max(self.blocks.len()), || {
                    self.module.ir.create_block()
                });
                return Ok(());
            }
            function::LOCATION => {
                let numbers = [record.next()?, record.next()?]
                    .map(|number| Item::Leaf(debug::number(self.module.ir, number)));
                let operands =
                    [numbers, [record.next()?, record.next()?].map(optional_item)].concat();
                self.last_location = Some(self.module.graph.add(Node {
                    kind: Some(DebugKind::Location),
                    distinct: false,
                    operands,
                }));
                return self.attach_location();
            }
            function::SAME_LOCATION => return self.attach_location(),
            _ => {}
        }
        if self.body.is_between_blocks() {
            let next = *self
                .blocks
                .get(self.started_blocks)
                .ok_or_else(|| invalid("an instruction is in no block"))?;
            self.body.start_block(self.module, next)?;
            self.started_blocks += 1;
        }
        let holder = self.read_instruction(code, &mut record)?;
        self.instructions.push(holder);
        match holder {
            Holder::Argument(phi) => self.define(phi),
            Holder::Op(op) => self
                .module
                .ir
                .result(op)
                .map_or(Ok(()), |result| self.define(result)),
        }
    }

    fn attach_location(&mut self) -> Result<()> {
        let (&holder, location) = (self.instructions.last().zip(self.last_location))
            .ok_or_else(|| invalid("a debug location belongs to no instruction"))?;
        let kind = self.module.ir.name("dbg");
        self.module.attach(holder, kind, location);
        Ok(())
    }

    fn read_block(&mut self, stream: &mut Reader, id: u32, function: Op) -> Result<()> {
        if id == block::CONSTANTS {
            let (shared, own, first) = (&self.tables.values, &self.values, self.next_number());
            let earlier = |number: usize| {
                shared
                    .get(number)
                    .copied()
                    .or_else(|| own[number - shared.len()])
            };
            let constants =
                read_constants(stream, self.module, &self.tables.types, first, &earlier)?;
            self.values.extend(constants.into_iter().map(Some));
            return Ok(());
        }
        let mut fields = Vec::new();
        while let Some(code) = stream.next_record(&mut fields)? {
            let mut record = Record(&fields);
            match (id, code) {
                (block::METADATA, metadata::VALUE) => {
                    let ty = record.ty(&self.tables.types)?;
                    self.local_metadata.push((record.small()? as usize, ty));
                }
                (block::METADATA, _) => return Err(unknown("kind of metadata for a function")),
                (block::ATTACHMENTS, metadata::ATTACHMENT) => {
                    self.read_attachments(record, function)?
                }
                (block::SYMBOLS, symbol::VALUE | symbol::BLOCK) => self.read_name(code, record)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn read_attachments(&mut self, mut record: Record, function: Op) -> Result<()> {
        let is_on_function = record.0.len().is_multiple_of(2);
        let holder = if is_on_function {
            function.into()
        } else {
            record.pick("instruction", &self.instructions)?
        };
        record.rest(|record| {
            let kind = record.decode("kind of attachment", |kind| {
                self.tables.kinds.get(&kind).copied()
            })?;
            record
                .next()
                .map(|node| self.module.attach(holder, kind, Item::Node(node as usize)))
        })
    }

    fn read_name(&mut self, code: u32, mut record: Record) -> Result<()> {
        let (key, holder): (_, Holder) = if code == symbol::BLOCK {
            let terminator = self
                .module
                .ir
                .terminator(record.pick("block", &self.blocks)?);
            (
                BLOCK_NAME,
                terminator.ok_or_else(|| unknown("block"))?.into(),
            )
        } else {
            let value = record.decode("value", |number| self.local(number as usize))?;
            (
                VALUE_NAME,
                self.module
                    .ir
                    .definition(value)
                    .map_or(value.into(), Holder::from),
            )
        };
        let name = record.text(self.module.ir);
        key.set(self.module.ir, holder, name);
        Ok(())
    }
}
