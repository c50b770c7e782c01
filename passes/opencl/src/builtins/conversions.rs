//! `convert_` and `as_` (OpenCL C 6.4.3 and 6.4.4), and halves on a device that has none.

use shale_opencl::{Builtin, Rounding, Scalar};
use shale_spirv::Opcode;

use super::Call;
use super::elementary::frexp;
use super::math::step;
use crate::term::{Term, regroup};

pub fn lower<'a>(call: Call<'a, '_>) -> Option<Term<'a>> {
    let (&[x], to) = (call.arguments, call.result) else {
        return None;
    };
    Some(match call.function {
        Builtin::As if x.ty.lanes == to.lanes => x.bitcast(to.scalar),
        Builtin::As => {
            let mut lanes = x.lanes();
            lanes.resize(x.ty.lanes.next_power_of_two() as usize, x.lane(0).like(0));
            call.emitter.vector(
                regroup(&lanes, to.scalar)
                    .into_iter()
                    .take(to.lanes as usize),
            )
        }
        Builtin::Convert if to.scalar.is_float() => {
            to_float(x, to.scalar, call.rounding.unwrap_or(Rounding::NearestEven))
        }
        Builtin::Convert => rounded(x, call.rounding).cast(to.scalar),
        Builtin::ConvertSat => saturate(rounded(x, call.rounding), to.scalar),
        _ => return None,
    })
}

/// A float as a whole number. Without a mode it is left for the conversion to truncate.
fn rounded(x: Term, rounding: Option<Rounding>) -> Term {
    match rounding.filter(|_| x.ty.scalar.is_float()) {
        Some(Rounding::NearestEven) => x.rint(),
        Some(Rounding::Up) => x.apply(Opcode::GlCeil, &[]),
        Some(Rounding::Down) => x.floor(),
        _ => x,
    }
}

/// `x` as the integer type `to`, or the nearest value that that has. A NaN is 0.
pub fn saturate(x: Term, to: Scalar) -> Term {
    let (least, greatest) = to.range();
    if x.ty.scalar.is_float() {
        let x = if x.ty.scalar == Scalar::Half {
            x.cast(Scalar::Float)
        } else {
            x
        };
        let bounded = x
            .cast(to)
            .unless(x.at_most(least as f64), least as u64)
            .unless(x.at_least(greatest as f64), greatest as u64);
        return bounded.unless(x.is_nan(), 0);
    }
    let (own_least, own_greatest) = x.ty.scalar.range();
    let x = if own_least < least {
        x.max(least as u64)
    } else {
        x
    };
    (if own_greatest > greatest {
        x.min(greatest as u64)
    } else {
        x
    })
    .cast(to)
}

/// Converts to the nearest, and takes one step if that went the wrong way.
fn to_float(x: Term, to: Scalar, rounding: Rounding) -> Term {
    let (nearest, from) = (x.cast(to), x.ty.scalar);
    if rounding == Rounding::NearestEven || from.size() < to.size() || from == to {
        return nearest;
    }
    let back = if from.is_float() {
        nearest.cast(from)
    } else {
        saturate(nearest, from)
    };
    let (mut is_above, mut is_below) = (back.greater(x), back.less(x));
    if !from.is_float() {
        is_above = is_above | nearest.at_least((from.range().1 + 1) as f64);
        is_below = is_below | nearest.equals(f64::NEG_INFINITY);
    }
    let is_wrong = match rounding {
        Rounding::Up => is_below,
        Rounding::Down => is_above,
        _ => is_above.unless(x.less(0), is_below),
    };
    nearest.unless(is_wrong, step(nearest, is_below))
}

/// The float that the scalar `bits` are as a half.
pub fn from_half(bits: Term) -> Term {
    bits.emitter
        .instruction(
            Opcode::GlUnpackHalf2x16,
            Scalar::Float.times(2),
            &[bits.cast(Scalar::Uint).value],
            &[],
        )
        .lane(0)
}

/// The bits of the half that `x` rounds to. Vulkan's own conversion may round in any way.
pub fn to_half(x: Term, rounding: Rounding) -> Term {
    const INFINITY: i32 = 0x7C00;
    let x = if x.ty.scalar == Scalar::Half {
        x.cast(Scalar::Float)
    } else {
        x
    };
    let bounded = x.max(-65536.0).min(65536.0);
    // In units of the half's last place, the significand is a whole number that carries into the exponent.
    let exponent = frexp(bounded.abs().max(2_f64.powi(-14))).1;
    let scaled = bounded
        * x.like(1.0)
            .apply(Opcode::GlLdexp, &[exponent.like(11) - exponent]);
    let bits = ((exponent + 13) << 10) + rounded(scaled, Some(rounding)).abs().cast(Scalar::Int);
    let stays_finite = match rounding {
        Rounding::NearestEven => x.differs(x),
        Rounding::TowardZero => x.is_finite(),
        Rounding::Up => x.less(0) & x.is_finite(),
        Rounding::Down => x.greater(0) & x.is_finite(),
    };
    let bits = bits
        .unless(stays_finite, bits.min(INFINITY - 1))
        .unless(x.is_nan(), INFINITY | 0x200);
    bits.unless(x.has_sign(), bits | 0x8000)
        .cast(Scalar::Ushort)
}
