//! The container that holds a module's bitcode and the other parts.

mod digest;
mod layout;

pub(crate) use layout::{Extent, MAGIC};
use md5::{Digest, Md5};
use shale_dxil::model::Program;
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
        let is_derived =
            position == program || (name == FourCc::HASH && part.bytes.starts_with(&[0; 4]));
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

/// The container for a `dxil.module` that has been restored.
pub(crate) fn write(ir: &mut Ir, module: Op) -> Result<Vec<u8>> {
    let bitcode = bitcode::write(ir, module)?;
    let ir = &*ir;
    let analysis = Program::new(ir, module).map(|program| (Usage::new(&program), program));
    let analysis = || {
        analysis.as_ref().map_err(|fault| {
            ir.error(
                module,
                format!("cannot derive the container's parts: {fault}"),
            )
        })
    };
    let derive = |name, part: Option<&Part>| match name {
        FourCc::HASH => Ok(hash_part(&bitcode)),
        FourCc::PROGRAM => {
            let own = part.and_then(|part| part.version);
            Ok(layout::join_program(
                own.map_or_else(
                    || analysis().map(|(_, program)| ProgramVersion::of(program)),
                    Ok,
                )?,
                &bitcode,
            ))
        }
        _ => {
            let ((usage, program), subobjects) =
                (analysis()?, part.map_or(&[][..], |part| &part.subobjects));
            let content = parts::derive(program, usage, name, subobjects);
            content.ok_or_else(|| {
                ir.error(
                    module,
                    format!("the part {name} does not follow from this module, and has no content"),
                )
            })
        }
    };
    let listed = parts::listed(ir, module).map(|part| {
        let name = FourCc::from_name(ir, part.name)
            .ok_or_else(|| ir.op_error(part.op, "must have a name of four bytes"))?;
        Ok((
            name,
            part.content
                .clone()
                .map_or_else(|| derive(name, Some(&part)), |content| Ok(content.0))?,
        ))
    });
    let mut contents = listed.collect::<Result<Vec<_>>>()?;
    if contents.is_empty() {
        for name in parts::required(&analysis()?.1)
            .into_iter()
            .chain([FourCc::HASH])
        {
            contents.push((name, derive(name, None)?));
        }
    }
    if !contents.iter().any(|&(name, _)| name == FourCc::PROGRAM) {
        contents.push((FourCc::PROGRAM, derive(FourCc::PROGRAM, None)?));
    }
    layout::join(&contents)
}
