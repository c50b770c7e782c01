//! What is left out of a module that upstream MLIR will read.

use shale_spirv::Opcode;
use shale_spirv::grammar::Decoration;

use super::globals::Annotations;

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
