//! The container that holds a module's bitcode and the other parts.

mod debug;
mod digest;
mod layout;

pub(crate) use layout::{Extent, MAGIC};
use md5::{Digest, Md5};
use shale_dxil::model::{Malformed, Program};
use shale_dxil::parts::{self, Bytes, FourCc, ProgramVersion};
use shale_dxil::usage::Usage;
use shale_dxil::{Part, parts::read_subobjects};
use shale_ir::{Builder, Diagnostic, Ir, Location, Op, Result};

use crate::{bitcode, error_at};

/// A `HASH` part: no flags, which says that the source is not hashed too, and MD5 of the bitcode.
fn hash_part(bitcode: &[u8]) -> Vec<u8> {
    [&[0; 4], &Md5::digest(bitcode)[..]].concat()
}

/// Reads a container, and returns its `dxil.module`, which lists the parts.
pub(crate) fn read(ir: &mut Ir, file: Extent) -> Result<Op> {
    let parts = layout::split(file)?;
    let program = parts.iter().position(|&(name, _)| name == FourCc::PROGRAM);
    let program = program.ok_or_else(|| {
        error_at(
            file.file,
            0,
            Diagnostic::error("the container has no DXIL part"),
        )
    })?;
    let (version, bitcode) = layout::split_program(parts[program].1)?;
    let module = bitcode::read(ir, bitcode)?;

    let (body, file_name) = (
        ir.body(module).expect("a module has a block"),
        ir.name(file.file),
    );
    for (position, (name, part)) in parts.into_iter().enumerate() {
        // The hash of the bitcode alone is taken anew whenever that is written.
        let is_plain_hash =
            matches!(part.bytes, [0, 0, 0, 0, hash @ ..] if hash.len() == Md5::output_size());
        let is_derived = position == program || (name == FourCc::HASH && is_plain_hash);
        let content = (!is_derived).then(|| Bytes(part.bytes.to_vec()));
        let subobjects = (name == FourCc::RUNTIME_DATA)
            .then(|| read_subobjects(ir, part.bytes))
            .flatten();
        let (name, location) = (
            ir.name_from_bytes(&name.0),
            Location::offset(file_name, part.offset as u32),
        );
        let builder = &mut Builder {
            location,
            ..Builder::at_end(ir, body)
        };
        Part::build(
            builder,
            name,
            content,
            (position == program).then_some(version),
            subobjects.unwrap_or_default(),
        );
    }
    Ok(module)
}

/// What the parts that have no content of their own are made from.
struct Sources<'a> {
    ir: &'a Ir,
    module: Op,
    bitcode: &'a [u8],
    analysis: Result<(Usage, Program<'a>), Malformed>,
}

impl Sources<'_> {
    fn analysis(&self) -> Result<&(Usage, Program<'_>)> {
        self.analysis.as_ref().map_err(|fault| {
            let message = format!("cannot derive the container's parts: {fault}");
            self.ir.error(self.module, message)
        })
    }

    fn version(&self) -> Result<ProgramVersion> {
        Ok(ProgramVersion::of(&self.analysis()?.1))
    }

    /// The content of the part `name`, which the module lists as `part` or not at all.
    fn content(&self, name: FourCc, part: Option<&Part>) -> Result<Vec<u8>> {
        if let Some(Bytes(content)) = part.and_then(|part| part.content.clone()) {
            return Ok(content);
        }
        match name {
            FourCc::HASH => Ok(hash_part(self.bitcode)),
            FourCc::PROGRAM => {
                let own = part.and_then(|part| part.version);
                let version = own.map_or_else(|| self.version(), Ok)?;
                Ok(layout::join_program(version, self.bitcode))
            }
            _ => {
                let (usage, program) = self.analysis()?;
                let subobjects = part.map_or(&[][..], |part| &part.subobjects);
                parts::derive(program, usage, name, subobjects).ok_or_else(|| {
                    let problem = "does not follow from this module, and has no content";
                    self.ir
                        .error(self.module, format!("the part {name} {problem}"))
                })
            }
        }
    }
}

/// The container for a `dxil.module` that has been restored.
pub(crate) fn write(ir: &mut Ir, module: Op) -> Result<Vec<u8>> {
    let lists_parts = parts::listed(ir, module).next().is_some();
    let (mut bitcode, mut with_debug_information) = (bitcode::write(ir, module)?, None);
    if !lists_parts && let Some(stripped) = debug::stripped_copy(ir, module) {
        let without = bitcode::write(ir, stripped);
        ir.erase(stripped);
        with_debug_information = Some(std::mem::replace(&mut bitcode, without?));
    }
    let sources = Sources {
        ir,
        module,
        bitcode: &bitcode,
        analysis: Program::new(ir, module).map(|program| (Usage::new(&program), program)),
    };
    let mut contents = Vec::new();
    for part in parts::listed(ir, module) {
        let name = FourCc::from_name(ir, part.name)
            .ok_or_else(|| ir.op_error(part.op, "must have a name of four bytes"))?;
        contents.push((name, sources.content(name, Some(&part))?));
    }
    if !lists_parts {
        let required = parts::required(&sources.analysis()?.1);
        for name in required.into_iter().chain([FourCc::HASH]) {
            contents.push((name, sources.content(name, None)?));
        }
    }
    if let Some(bitcode) = with_debug_information {
        contents.push((
            FourCc::DEBUG_PROGRAM,
            layout::join_program(sources.version()?, &bitcode),
        ));
    }
    if !contents.iter().any(|&(name, _)| name == FourCc::PROGRAM) {
        contents.push((FourCc::PROGRAM, sources.content(FourCc::PROGRAM, None)?));
    }
    layout::join(&contents)
}
