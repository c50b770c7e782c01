//! What is left out of a module that upstream MLIR will read.

use shale_ir::{Ir, Result};
use shale_spirv::Opcode;
use shale_spirv::grammar::{BuiltIn, Decoration, ExecutionMode};

use super::Audience;
use super::globals::{Annotations, Globals};
use crate::binary::Instruction;

/// Whether `opcode` is left out. Upstream writes an `OpSpecConstantOp` at each use instead.
pub fn leaves_out(opcode: Opcode) -> bool {
    let set = opcode.info().set;
    set.is_non_semantic() || set.is_debug_info() || opcode == Opcode::SpecConstantOp
}

/// Drops the name, and the decorations that only serve reflection.
pub fn trim(annotations: &mut Annotations) {
    use Decoration::*;
    annotations.name = None;
    annotations.decorations.0.retain(|each| {
        !matches!(
            each.decoration,
            UserSemantic | UserTypeGOOGLE | CounterBuffer
        )
    });
}

/// `name` as an identifier that only the struct `id` has.
pub fn identifier(name: &str, is_unique: bool, id: u32) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "_.".contains(letter);
    if is_unique
        && name.chars().all(is_plain)
        && name.starts_with(|first: char| first.is_ascii_alphabetic())
    {
        return name.to_owned();
    }
    format!("_{}${id}", name.replace(|letter| !is_plain(letter), "_"))
}

/// Upstream has no decorated constants. The one whose loss would matter is a `WorkgroupSize` that
/// overrides what the entry points say.
pub fn check_constant(globals: &mut Globals, ir: &mut Ir, constant: &Instruction) -> Result<()> {
    if globals.audience != Audience::Upstream
        || globals
            .annotations(ir, constant.result, None)?
            .decorations
            .word(Decoration::BuiltIn)
            != Some(BuiltIn::WorkgroupSize as u32)
    {
        return Ok(());
    }
    let size = globals.constant(ir, *constant)?;
    let size: Vec<u32> = size
        .bits(ir)
        .into_iter()
        .flatten()
        .map(|&bits| bits as u32)
        .collect();
    let instructions = globals
        .index
        .globals
        .iter()
        .filter_map(|&offset| globals.binary.instruction(offset as usize).ok());
    let modes = instructions.filter(|each| each.opcode == Opcode::ExecutionMode);
    let stated: Vec<_> = modes
        .filter_map(|mode| {
            mode.rest
                .get(1..)?
                .strip_prefix(&[ExecutionMode::LocalSize as u32])
        })
        .collect();
    if stated.is_empty() || stated.iter().any(|&stated| stated != size) {
        return Err(
            constant.error("overrides the workgroup size, which upstream MLIR 22 cannot say")
        );
    }
    Ok(())
}
