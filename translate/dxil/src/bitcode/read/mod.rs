//! Reads a module. Constants name the symbols that they point at, and those names come late in the
//! stream, so the blocks that hold values are read last.

mod constants;
mod function;
mod instructions;
mod metadata;
mod record;
mod types;

use record::{Record, unknown};
use rustc_hash::FxHashMap;
use shale_dxil::{Function, Global, Modifiers, Module, PointerType};
use shale_ir::builtin::FunctionType;
use shale_ir::{Attribute, Ir, Location, Name, Op, Result, Type};

use super::codes::{self, block, module, symbol};
use crate::bitstream::{Bookmark, Entry, Reader};
use crate::container::Extent;
use crate::error_at;
use crate::import::{ModuleBuilder, invalid};

/// About how much bitcode an op takes, where there is little but code.
const BYTES_PER_OP: usize = 5;

/// What records refer to by number.
#[derive(Default)]
struct Tables {
    types: Vec<Type>,
    modifiers: Vec<Modifiers>,
    sections: Vec<Name>,
    /// The addresses of the symbols, then the module's constants.
    values: Vec<Attribute>,
    kinds: FxHashMap<u64, Name>,
    metadata_count: usize,
}

struct ModuleReader<'a> {
    stream: Reader<'a>,
    module: ModuleBuilder<'a>,
    /// Where the bitcode is in its file.
    start: usize,
    tables: Tables,
    /// Each variable and function, with the type of its address.
    symbols: Vec<(Op, Type)>,
    initializers: Vec<(Op, u64)>,
    /// The functions whose bodies are to come, with their types.
    definitions: Vec<(Op, Type)>,
    postponed: Vec<(u32, Bookmark)>,
}

/// Reads bitcode, and returns its `dxil.module`.
pub(crate) fn read(ir: &mut Ir, bitcode: Extent) -> Result<Op> {
    let location = Location::offset(ir.name(bitcode.file), bitcode.offset as u32);
    let mut reader = ModuleReader {
        stream: Reader::new(bitcode.bytes)
            .map_err(|error| error_at(bitcode.file, bitcode.offset, error))?,
        module: ModuleBuilder::new(ir, location),
        start: bitcode.offset,
        tables: Tables::default(),
        symbols: Vec::new(),
        initializers: Vec::new(),
        definitions: Vec::new(),
        postponed: Vec::new(),
    };
    reader.module.ir.reserve(bitcode.bytes.len() / BYTES_PER_OP);
    let outcome = reader.read();
    let offset = bitcode.offset + reader.stream.offset();
    outcome
        .and_then(|()| reader.module.finish())
        .map_err(|error| error_at(bitcode.file, offset, error))
}

/// Refuses the fields that have a meaning only in object files.
fn require_zero(fields: impl IntoIterator<Item = Option<u64>>) -> Result<()> {
    match fields.into_iter().flatten().all(|field| field == 0) {
        true => Ok(()),
        false => Err(invalid(
            "DXIL has no visibilities, comdats, thread-local storage or the like",
        )),
    }
}

impl ModuleReader<'_> {
    fn read(&mut self) -> Result<()> {
        if self.stream.next(&mut Vec::new())? != Entry::Block(block::MODULE) {
            return Err(invalid(
                "the bitcode does not start with a module, as that of LLVM 3.7 does",
            ));
        }
        self.read_declarations()?;
        self.name_symbols();
        let mut definitions = std::mem::take(&mut self.definitions).into_iter();
        let mut postponed = std::mem::take(&mut self.postponed);
        postponed.sort_by_key(|&(id, _)| id == block::FUNCTION);
        for (id, bookmark) in postponed {
            self.stream.resume(bookmark);
            let Self {
                stream,
                module,
                tables,
                ..
            } = self;
            match id {
                block::METADATA => metadata::read_metadata(stream, module, tables)?,
                block::CONSTANTS => {
                    let earlier = |number| tables.values.get(number).copied();
                    let more = constants::read_constants(
                        stream,
                        module,
                        &tables.types,
                        tables.values.len(),
                        &earlier,
                    )?;
                    tables.values.extend(more);
                }
                _ => {
                    let function = definitions
                        .next()
                        .ok_or_else(|| invalid("a body belongs to no function"))?;
                    function::read_function(stream, module, tables, function, self.start)?;
                }
            }
        }
        for &(global, number) in &self.initializers {
            let initializer = Record(&[number]).pick("initializer", &self.tables.values)?;
            Global::set_initializer(self.module.ir, global, Some(initializer));
        }
        definitions
            .next()
            .map_or(Ok(()), |_| Err(invalid("a function's body is missing")))
    }

    fn read_declarations(&mut self) -> Result<()> {
        let (mut fields, mut groups) = (Vec::new(), types::Groups::default());
        loop {
            self.module.location.column = (self.start + self.stream.offset()) as u32;
            match self.stream.next(&mut fields)? {
                Entry::End => return Ok(()),
                Entry::Record(code) => self.read_record(code, Record(&fields))?,
                Entry::Block(block::TYPES) => {
                    self.tables.types = types::read_types(&mut self.stream, &mut self.module)?
                }
                Entry::Block(block::ATTRIBUTE_GROUPS) => {
                    groups = types::read_groups(&mut self.stream, self.module.ir)?
                }
                Entry::Block(block::ATTRIBUTE_LISTS) => {
                    self.tables.modifiers = types::read_lists(&mut self.stream, &groups)?
                }
                Entry::Block(block::SYMBOLS) => self.read_names()?,
                Entry::Block(id @ (block::CONSTANTS | block::METADATA | block::FUNCTION)) => {
                    self.postponed.push((id, self.stream.postpone_block()?));
                }
                Entry::Block(_) => self.stream.skip_block()?,
            }
        }
    }

    fn read_record(&mut self, code: u32, mut record: Record) -> Result<()> {
        let (ir, op) = (&mut *self.module.ir, self.module.module);
        match code {
            module::VERSION if record.next()? == codes::VERSION => {}
            module::VERSION => return Err(invalid("the module's version is not that of LLVM 3.7")),
            module::TRIPLE | module::DATA_LAYOUT => {
                let (text, set) = (
                    record.text(ir),
                    if code == module::TRIPLE {
                        Module::set_triple
                    } else {
                        Module::set_data_layout
                    },
                );
                set(ir, op, Some(text));
            }
            module::SECTION => self.tables.sections.push(record.text(ir)),
            module::GLOBAL => self.read_global(record)?,
            module::FUNCTION => self.read_function(record)?,
            _ => return Err(unknown("kind of declaration, such as an alias or a comdat")),
        }
        Ok(())
    }

    fn read_global(&mut self, mut record: Record) -> Result<()> {
        let (mut ty, flags, initializer) = (
            record.ty(&self.tables.types)?,
            record.next()?,
            record.next()?,
        );
        if flags & codes::GLOBAL_HAS_CONTENT_TYPE != 0 {
            ty = self
                .module
                .intern(PointerType::new(ty, (flags >> 2) as u32))?;
        }
        let (linkage, alignment) = (
            record.decode("linkage", codes::linkage)?,
            record.alignment()?,
        );
        let section = record
            .pick_optional("section", &self.tables.sections)?
            .copied();
        let [visibility, thread_local, unnamed, external, storage, comdat] =
            std::array::from_fn(|_| record.optional());
        require_zero([visibility, thread_local, external, storage, comdat])?;
        let (name, constant, unnamed) =
            (self.module.ir.name(""), flags & 1 != 0, unnamed > Some(0));
        let global = Global::build(
            &mut self.module.builder(),
            name,
            ty,
            None,
            linkage,
            constant,
            unnamed,
            alignment,
            section,
        );
        self.symbols.push((global.op, ty));
        self.initializers
            .extend(initializer.checked_sub(1).map(|number| (global.op, number)));
        Ok(())
    }

    fn read_function(&mut self, mut record: Record) -> Result<()> {
        let ty = record.ty(&self.tables.types)?;
        let ty = shale_dxil::pointee(self.module.ir, ty).unwrap_or(ty);
        if !ty.is::<FunctionType>(self.module.ir) {
            return Err(invalid("a function must have a function type"));
        }
        let (convention, is_declaration) = (
            Some(record.small()?).filter(|&number| number != 0),
            record.flag()?,
        );
        let linkage = record.decode("linkage", codes::linkage)?;
        let modifiers = record
            .pick_optional("list of attributes", &self.tables.modifiers)?
            .cloned();
        let (alignment, section) = (
            record.alignment()?,
            record
                .pick_optional("section", &self.tables.sections)?
                .copied(),
        );
        let [visibility, collector, unnamed] = std::array::from_fn(|_| record.optional());
        require_zero(
            [visibility, collector]
                .into_iter()
                .chain(record.0.iter().copied().map(Some)),
        )?;
        let (name, address) = (
            self.module.ir.name(""),
            self.module.intern(PointerType::new(ty, 0))?,
        );
        let mut builder = self.module.builder();
        let function = Function::build(
            &mut builder,
            name,
            ty,
            linkage,
            modifiers,
            convention,
            unnamed > Some(0),
            alignment,
            section,
        );
        self.symbols.push((function.op, address));
        self.definitions
            .extend((!is_declaration).then_some((function.op, ty)));
        Ok(())
    }

    fn read_names(&mut self) -> Result<()> {
        let mut fields = Vec::new();
        while let Some(code) = self.stream.next_record(&mut fields)? {
            if code == symbol::VALUE {
                let mut record = Record(&fields);
                let ((op, _), name) = (
                    record.pick("symbol", &self.symbols)?,
                    record.text(self.module.ir),
                );
                self.module.ir.set_symbol_name(op, name);
            }
        }
        Ok(())
    }

    /// Numbers the symbols that have no name, and makes the address of each.
    fn name_symbols(&mut self) {
        let (ir, mut unnamed) = (&mut *self.module.ir, 0);
        for &(op, ty) in &self.symbols {
            let name = ir
                .symbol_name(op)
                .filter(|&name| !ir.text(name).is_empty())
                .unwrap_or_else(|| {
                    unnamed += 1;
                    ir.name(&(unnamed - 1).to_string())
                });
            ir.set_symbol_name(op, name);
            self.tables
                .values
                .push(shale_dxil::constants::address(ir, name, ty));
        }
    }
}
