//! Constants, conversions and operators.

mod casts;
mod constants;
mod operators;

use shale_ir::{Diagnostic, Result};
use shale_spirv::{Opcode, build};

pub use self::casts::{Components, cast, construct};
pub use self::constants::constant;
pub use self::operators::{binary, conditional, unary};
use crate::context::Context;

/// How many parts an array may have that is built or taken apart one by one. An instruction has at
/// most 65,535 words.
const PART_LIMIT: u32 = 65_532;

/// `length`, unless it is too many parts for one instruction.
pub fn part_count(length: u32) -> Result<usize> {
    let message = || {
        format!(
            "an array of {length} elements cannot be built or converted whole; the limit is {PART_LIMIT}"
        )
    };
    if length <= PART_LIMIT {
        Ok(length as usize)
    } else {
        Err(Diagnostic::error(message()))
    }
}

/// Discards the pixel, and says whether that has ended the block.
pub fn discard(cx: &mut Context) -> bool {
    let demotes = cx.target.has_spirv(6) || cx.target.allows("SPV_EXT_demote_to_helper_invocation");
    build::effect(
        cx,
        if demotes {
            Opcode::DemoteToHelperInvocation
        } else {
            Opcode::Kill
        },
        &[],
        &[],
    );
    !demotes
}
