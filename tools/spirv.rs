//! SPIR-V: its dialect, its binaries and its assembly.

pub use shale_spirv::*;
pub use shale_translate_spirv::{assemble, deserialize, disassemble, reflect, serialize, to_bytes};

use shale_ir::pass::PassState;
use shale_ir::text::{self, PrintOptions};
use shale_ir::{Ir, Op, Result};
use shale_translate_spirv as spirv;

use crate::registry::has_extension;
use crate::{Reader, Writer};

pub(crate) static READER: Reader = Reader {
    verifies: true,
    flag: "deserialize-spirv",
    summary: "Read a SPIR-V binary or SPIR-V assembly",
    extensions: &["spv", "spvasm"],
    signatures: &[b"\x03\x02\x23\x07", b"\x07\x23\x02\x03"],
    read,
};

pub(crate) static WRITER: Writer = Writer {
    flag: "serialize-spirv",
    summary: "Write a SPIR-V binary",
    extensions: &["spv"],
    write: |ir, module| spirv::serialize(ir, module).map(|words| spirv::to_bytes(&words)),
};

pub(crate) static ASSEMBLY_WRITER: Writer = Writer {
    flag: "export-spirv-text",
    summary: "Write SPIR-V assembly",
    extensions: &["spvasm"],
    write: |ir, module| Ok(disassemble("<module>", &(WRITER.write)(ir, module)?)?.into_bytes()),
};

pub(crate) static EXPORTER: Writer = Writer {
    flag: "export-mlir",
    summary: "Write SPIR-V as text that upstream MLIR 22 accepts",
    extensions: &[],
    write: |ir, module| export_mlir(ir, module).map(String::into_bytes),
};

/// The text of the `spirv.module` that is `root` or is in it, as upstream MLIR 22 accepts it. Debug
/// information is left out. What upstream cannot say is an error.
pub fn export_mlir(ir: &Ir, root: Op) -> Result<String> {
    // A binary has none of the freedoms that only shale's dialect has, so the way leads through one.
    let (words, exported) = (spirv::serialize(ir, root)?, &mut Ir::new());
    let file = ir.place(root).map(|place| place.file).unwrap_or_default();
    let legalized = spirv::deserialize_for_upstream(exported, &file, &words).and_then(|module| {
        PassState::default().run(exported, &shale_passes_upstream::LEGALIZE, &[], module)?;
        shale_passes_upstream::check(exported, module).map(|()| module)
    });
    let module = legalized.map_err(|error| error.at(ir.place(root)))?;
    Ok(text::print(exported, module, PrintOptions::default()))
}

fn read(ir: &mut Ir, name: &str, content: &[u8]) -> Result<Op> {
    if spirv::is_binary(content) || has_extension(name, &["spv"]) {
        spirv::deserialize(ir, name, content)
    } else {
        spirv::parse_assembly(ir, name, &encoding_rs::UTF_8.decode(content).0)
    }
}
