//! Folding: what an instruction gives, where that is a constant or a value that already exists.
//!
//! Integers are folded at the exact width of their type, and floats are rounded as theirs is. What
//! the specification leaves undefined, such as a division by zero, is left to the device.

mod composites;
mod identities;
mod numbers;

use shale_ir::interfaces::{Folded, Folding, KnownOperands};
use shale_ir::{Attribute, Ir, Op};

use crate::constants::NullAttr;
use crate::grammar::{Capability, Decoration};
use crate::ops::Module;
use crate::{decorations, opcode};

pub(crate) static FOLDING: Folding = Folding { fold };

fn fold(ir: &mut Ir, op: Op, known: KnownOperands) -> Option<Folded> {
    let (opcode, ty) = (opcode(ir, op)?, ir.type_of(ir.result(op)?));
    let constant = (!known.is_empty() && known.iter().all(Option::is_some)).then(|| {
        numbers::fold(ir, op, opcode, known).or_else(|| composites::fold(ir, op, opcode, known))
    });
    let folded = constant
        .flatten()
        .map(Folded::Constant)
        .or_else(|| identities::fold(ir, op, opcode, known));
    // An instruction may take integers of either signedness, whatever its result has.
    folded.filter(|&folded| !matches!(folded, Folded::Value(value) if ir.type_of(value) != ty))
}

/// The bits of each component of a scalar or vector `constant`.
#[inline]
pub(crate) fn lanes(ir: &Ir, constant: Attribute) -> Option<&[u64]> {
    constant.bits(ir).or_else(|| {
        let &NullAttr(ty) = constant.get(ir)?;
        ty.scalar(ir).bit_width(ir)?;
        [0; 16].get(..ty.vector_length(ir).unwrap_or(1) as usize)
    })
}

/// The bits that all components of `constant` have.
#[inline]
pub(crate) fn splat(ir: &Ir, constant: Option<Attribute>) -> Option<u64> {
    let (first, others) = lanes(ir, constant?)?.split_first()?;
    others.iter().all(|other| other == first).then_some(*first)
}

/// Whether `op` rounds to the nearest float, and the module asks nothing special of denormals.
fn rounds_as_usual(ir: &Ir, op: Op) -> bool {
    !decorations::has(ir, op, Decoration::FPRoundingMode)
        && !decorations::has(ir, op, Decoration::SaturatedConversion)
        && !Module::declares(
            ir,
            op,
            &[Capability::RoundingModeRTZ, Capability::DenormFlushToZero],
        )
}

/// Whether the sign of a zero may be lost at `op`, as Vulkan allows unless a module asks otherwise.
fn ignores_signed_zero(ir: &Ir, op: Op) -> bool {
    let strict = [
        Capability::Kernel,
        Capability::SignedZeroInfNanPreserve,
        Capability::FloatControls2,
    ];
    !decorations::has(ir, op, Decoration::NoContraction) && !Module::declares(ir, op, &strict)
}
