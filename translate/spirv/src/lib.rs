//! SPIR-V binaries and assembly, to the `spirv` dialect and back.
//!
//! ```
//! use shale_ir::Ir;
//! use shale_translate_spirv::{deserialize, parse_assembly, serialize, to_bytes};
//!
//! # fn main() -> shale_ir::Result<()> {
//! let mut ir = Ir::new();
//! let source = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450";
//! let module = parse_assembly(&mut ir, "empty.spvasm", source)?;
//! let words = serialize(&ir, module)?;
//! let again = deserialize(&mut ir, "empty.spv", &to_bytes(&words))?;
//! assert_eq!(serialize(&ir, again)?, words);
//! # Ok(())
//! # }
//! ```

mod assembly;
mod binary;
mod deserialize;
mod disassemble;
pub mod reflect;
mod serialize;

use shale_ir::{Ir, Key, Op, Result};

pub use binary::is_binary;
pub use disassemble::disassemble;
pub use serialize::serialize;

use self::binary::Binary;
use self::deserialize::Audience;

/// On a terminator: a `DebugNoScope` comes after it, as DXC writes at the end of a function.
const ENDS_SCOPE: Key<bool> = Key::new("ends_scope");

fn read(ir: &mut Ir, binary: Binary, audience: Audience) -> Result<Op> {
    let module = deserialize::deserialize(ir, &binary, audience)?;
    drop(binary);
    shale_ir::verify(ir, module).map(|()| module)
}

/// Reads `bytes`, the content of `file` in either byte order, as a verified `spirv.module`.
pub fn deserialize(ir: &mut Ir, file: &str, bytes: &[u8]) -> Result<Op> {
    read(ir, Binary::read(file, bytes)?, Audience::Shale)
}

/// Reads `source`, the content of `file` in the syntax of `spirv-as`, as a verified `spirv.module`.
pub fn parse_assembly(ir: &mut Ir, file: &str, source: &str) -> Result<Op> {
    read(ir, assembly::assemble(file, source)?, Audience::Shale)
}

/// The words of `source`, the content of `file` in the syntax of `spirv-as`, with nothing checked but
/// the grammar.
pub fn assemble(file: &str, source: &str) -> Result<Vec<u32>> {
    assembly::assemble(file, source).map(|binary| binary.words.into_owned())
}

/// Reads `words` as a verified `spirv.module` without what upstream MLIR has no syntax for and a
/// module can do without: debug information, and the names of members and local values.
pub fn deserialize_for_upstream(ir: &mut Ir, file: &str, words: &[u32]) -> Result<Op> {
    read(
        ir,
        Binary::read(file, &to_bytes(words))?,
        Audience::Upstream,
    )
}

/// The content of a `.spv` file that holds `words`.
pub fn to_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
