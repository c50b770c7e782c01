//! From a binary to a `spirv.module`.
//!
//! [`index`] finds the instructions, [`globals`] gives ids their meaning on demand, and this file
//! makes the module's ops in the binary's order. A function's blocks are put in order by [`flow`]
//! and read by [`function`], which nests them in the regions that [`constructs`] keeps track of.

mod constructs;
mod flow;
mod function;
mod globals;
mod index;
mod types;
mod upstream;
mod values;

use shale_ir::builtin::SymbolRef;
use shale_ir::{Builder, Ir, Name, Op, Result};
use shale_spirv::decorations::{NAME, is_unnamed};
use shale_spirv::grammar::{self, Class, Walker};
use shale_spirv::ops::*;
use shale_spirv::{Argument, Form, Opcode, build};

use self::globals::{Annotations, Globals, Meaning};
use self::index::Index;
use self::values::Locals;
use crate::binary::{Binary, HEADER_WORDS, Instruction};

/// Who reads the text of the module.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    /// Nothing is lost.
    Shale,
    /// What only helps a debugger is left out, since upstream MLIR has no syntax for it.
    Upstream,
}

/// Makes the `spirv.module` of `binary`, in no block.
pub fn deserialize(ir: &mut Ir, binary: &Binary, audience: Audience) -> Result<Op> {
    let index = Index::new(binary)?;
    ir.reserve(index.count + index.count / 8);
    let instructions = || {
        index
            .globals
            .iter()
            .map(|&offset| binary.instruction(offset as usize))
    };
    let mut reader = Reader {
        globals: Globals::new(binary, &index, audience),
        locals: Locals::new(index.definitions.len()),
        file: ir.name(binary.file),
    };
    let builder = &mut Builder::new(ir);
    builder.location = binary.location(reader.file, 0);
    let module = reader.header(builder, instructions())?;
    let mut last = Vec::new();
    for instruction in instructions() {
        let instruction = instruction?;
        match instruction.opcode {
            Opcode::EntryPoint
            | Opcode::ExecutionMode
            | Opcode::ExecutionModeId
            | Opcode::String => last.push(instruction),
            _ => reader.global(builder, instruction)?,
        }
    }
    last.into_iter()
        .try_for_each(|instruction| reader.global(builder, instruction))?;
    for &(target, name) in reader
        .globals
        .other_names
        .iter()
        .filter(|_| audience == Audience::Shale)
    {
        build::directive(
            builder,
            Opcode::Name,
            &[Argument::Id(target), Argument::Text(name)],
        );
    }
    Ok(module)
}

struct Reader<'a> {
    globals: Globals<'a>,
    locals: Locals,
    file: Name,
}

impl<'a> Reader<'a> {
    /// Makes the empty module, and moves `builder` into it.
    fn header(
        &mut self,
        builder: &mut Builder,
        instructions: impl Iterator<Item = Result<Instruction<'a>>>,
    ) -> Result<Op> {
        let version = self.globals.binary.version();
        let (mut vce, mut models) = (
            Vce {
                version,
                capabilities: Vec::new(),
                extensions: Vec::new(),
            },
            None,
        );
        for instruction in instructions {
            let at = &mut instruction?;
            match at.opcode {
                Opcode::Capability => vce.capabilities.push(at.enumerant()?),
                Opcode::Extension => vce.extensions.push(at.string(builder)?),
                Opcode::MemoryModel => models = Some((at.enumerant()?, at.enumerant()?)),
                Opcode::EntryPoint => {
                    let (_, function, name) = (at.word()?, at.word()?, at.string(builder)?);
                    self.globals.entry_names.entry(function).or_insert(name);
                }
                _ => {}
            }
        }
        let missing = || {
            self.globals
                .binary
                .error(HEADER_WORDS, "the module has no OpMemoryModel")
        };
        let (addressing, memory) = models.ok_or_else(missing)?;
        let (module, body) = Module::create(builder, addressing, memory, vce);
        builder.go_to_end(body);
        Ok(module)
    }

    fn global(&mut self, builder: &mut Builder, mut instruction: Instruction<'a>) -> Result<()> {
        let (at, globals) = (&mut instruction, &mut self.globals);
        builder.location = globals.binary.location(self.file, at.offset);
        match at.opcode {
            Opcode::Capability | Opcode::Extension | Opcode::MemoryModel | Opcode::Nop => Ok(()),
            opcode if opcode.info().class == Class::TypeDeclaration => Ok(()),
            _ if globals.is_plain_constant(at) => upstream::check_constant(globals, builder, at),
            Opcode::String if globals.meanings.contains_key(&at.result) => Ok(()),
            Opcode::ExtInstImport => {
                // A set is imported where it is used. Only an unusual revision needs saying.
                if let Meaning::Import(name, Some(set)) = globals.meaning(builder, at, at.result)?
                    && builder.text(name) != set.import_name()
                {
                    return directive(globals, builder, at);
                }
                Ok(())
            }
            Opcode::EntryPoint => self.entry_point(builder, at),
            Opcode::ExecutionMode | Opcode::ExecutionModeId => {
                let (function, mode) = (at.word()?, at.enumerant::<grammar::ExecutionMode>()?);
                let function = SymbolRef(globals.symbol(builder, at, function)?);
                let arguments =
                    globals.arguments(builder, at, Walker::new(mode.info().parameters()))?;
                ExecutionMode::build(builder, function, mode, arguments);
                Ok(())
            }
            opcode if opcode.form() == Form::Directive => directive(globals, builder, at),
            opcode if opcode.info().has_result && opcode.info().class != Class::Graph => {
                self.symbol(builder, at)
            }
            _ => Err(at.error("is not supported outside of a function")),
        }
    }

    fn entry_point(&mut self, builder: &mut Builder, at: &mut Instruction) -> Result<()> {
        let globals = &mut self.globals;
        let (model, id, name) = (at.enumerant()?, at.word()?, at.string(builder)?);
        let function = globals.symbol(builder, at, id)?;
        let interface = at
            .rest
            .iter()
            .map(|&id| globals.symbol(builder, at, id).map(SymbolRef));
        let interface = interface.collect::<Result<_>>()?;
        let anonymous = globals.audience == Audience::Shale
            && globals.name(builder, id)?.is_none()
            && !is_unnamed(builder.text(function));
        EntryPoint::build(
            builder,
            model,
            SymbolRef(function),
            name,
            interface,
            anonymous,
        );
        Ok(())
    }

    fn symbol(&mut self, builder: &mut Builder, at: &mut Instruction<'a>) -> Result<()> {
        let globals = &mut self.globals;
        let Meaning::Symbol(symbol, ty) = globals.meaning(builder, at, at.result)? else {
            return Ok(());
        };
        let op = match globals.take_opcode(builder, at)? {
            opcode if globals.audience == Audience::Upstream && upstream::leaves_out(opcode) => {
                return Ok(());
            }
            Opcode::Function => function::read(globals, &mut self.locals, builder, symbol, *at)?,
            Opcode::Variable => {
                at.word()?;
                let initializer = (!at.rest.is_empty())
                    .then(|| globals.take_attribute(builder, at))
                    .transpose()?;
                GlobalVariable::build(builder, symbol, ty, initializer).op
            }
            Opcode::SpecConstant | Opcode::SpecConstantTrue | Opcode::SpecConstantFalse => {
                let default = globals.constant(builder, *at)?;
                SpecConstant::build(builder, symbol, default).op
            }
            Opcode::SpecConstantComposite => {
                let constituents = globals.attributes(builder, at)?.into_vec();
                SpecConstantComposite::build(builder, symbol, ty, constituents).op
            }
            opcode => {
                let arguments = globals.arguments(builder, at, opcode.walker())?;
                Declare::build(builder, symbol, opcode, arguments, ty).op
            }
        };
        let Annotations { name, decorations } = globals.annotations(builder, at.result, None)?;
        let dictionary = decorations.to_dictionary(builder, None);
        builder.set_dictionary(op, dictionary);
        if let Some(name) = name.filter(|&name| name != symbol) {
            NAME.set(builder, op, name);
        }
        Ok(())
    }
}

/// Makes the op of an instruction whose form is [`Form::Directive`].
fn directive(globals: &mut Globals, builder: &mut Builder, at: &mut Instruction) -> Result<()> {
    if globals.audience == Audience::Shale {
        let arguments = globals.arguments(builder, at, at.opcode.walker())?;
        build::directive(builder, at.opcode, &arguments);
    }
    Ok(())
}
