//! What the verifier checks of SPIR-V ops, beyond their fields.
//!
//! It checks what passes and the serializer rely on: that operands follow the grammar, that the
//! types of common instructions agree, that symbols resolve, and that control flow is structured.
//! Rules that depend on capabilities or on a client API are left to `spirv-val`.

mod control_flow;
mod instructions;
mod module;

pub(crate) use control_flow::*;
pub(crate) use instructions::*;
pub(crate) use module::*;

use shale_ir::{Ir, Op, Result};

/// Fails with `rule`, which finishes the sentence "'spirv.Name' op ...", unless it `holds`.
#[inline]
fn require(ir: &Ir, op: Op, holds: bool, rule: &str) -> Result<()> {
    if holds {
        Ok(())
    } else {
        Err(ir.op_error(op, rule))
    }
}
