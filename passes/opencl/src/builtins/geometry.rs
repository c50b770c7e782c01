//! Geometric functions (OpenCL C 6.15.5).

use shale_ir::Values;
use shale_opencl::Builtin::{self, *};
use shale_opencl::Scalar;
use shale_spirv::Opcode;

use super::elementary::by_width;
use crate::term::Term;

/// The device's own functions square their argument, so only the `fast_` ones, or all if `is_native`,
/// are just those.
pub fn lower<'a>(function: Builtin, arguments: &[Term<'a>], is_native: bool) -> Option<Term<'a>> {
    let is_fast = is_native || matches!(function, FastLength | FastDistance | FastNormalize);
    Some(match (function, arguments) {
        (Dot, &[x, y]) if x.ty.lanes == 1 => x * y,
        (Dot, [_, _]) => to_scalar(Opcode::Dot, arguments),
        (Length | FastLength, [_]) if is_fast => to_scalar(Opcode::GlLength, arguments),
        (Distance | FastDistance, [_, _]) if is_fast => to_scalar(Opcode::GlDistance, arguments),
        (Normalize | FastNormalize, &[x]) if is_fast => direction(x),
        (Length, &[x]) => length(x),
        (Distance, &[x, y]) => length(x - y),
        (Normalize, &[x]) => direction(scaled(x).0).cast(x.ty.scalar),
        (Cross, &[x, y]) if x.ty.lanes == 3 => x.apply(Opcode::GlCross, &[y]),
        (Cross, &[x, y]) if x.ty.lanes == 4 => x.emitter.join(&[
            x.pick(0..3).apply(Opcode::GlCross, &[y.pick(0..3)]),
            x.lane(0).like(0.0),
        ]),
        _ => return None,
    })
}

fn to_scalar<'a>(opcode: Opcode, arguments: &[Term<'a>]) -> Term<'a> {
    let (first, values): (_, Values) =
        (arguments[0], arguments.iter().map(|it| it.value).collect());
    first
        .emitter
        .instruction(opcode, first.ty.scalar.into(), &values, &[])
}

fn length(x: Term) -> Term {
    let (vector, scale) = scaled(x);
    (to_scalar(Opcode::GlLength, &[vector]) / scale).cast(x.ty.scalar)
}

fn direction(x: Term) -> Term {
    let is_zero = x.equals(0).reduce(|all, next| all & next);
    x.apply(Opcode::GlNormalize, &[]).unless(is_zero, x)
}

/// `x` where its squares are in range, and the factor that took it there. Halves become floats.
fn scaled(x: Term) -> (Term, Term) {
    let x = x.cast(x.ty.scalar.max(Scalar::Float));
    let scale = scale_for_squares(x.abs().reduce(|largest, next| largest.max(next)));
    (x * scale, scale)
}

/// A power of two, whose product with `largest` can be squared.
pub fn scale_for_squares(largest: Term) -> Term {
    let limit = by_width(largest, [60, 500]);
    largest
        .like(1.0)
        .unless(largest.greater(2_f64.powi(limit)), 2_f64.powi(-limit - 20))
        .unless(largest.less(2_f64.powi(-limit)), 2_f64.powi(limit + 20))
}
