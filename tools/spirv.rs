//! SPIR-V: its dialect, its binaries and its assembly.

pub use shale_spirv::*;
pub use shale_translate_spirv::{assemble, deserialize, disassemble, serialize, to_bytes};

use shale_ir::{Ir, Op, Result};
use shale_translate_spirv as spirv;

use crate::registry::has_extension;
use crate::{Reader, Writer};

pub(crate) static READER: Reader = Reader {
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

fn read(ir: &mut Ir, name: &str, content: &[u8]) -> Result<Op> {
    if spirv::is_binary(content) || has_extension(name, &["spv"]) {
        spirv::deserialize(ir, name, content)
    } else {
        spirv::parse_assembly(ir, name, &encoding_rs::UTF_8.decode(content).0)
    }
}
