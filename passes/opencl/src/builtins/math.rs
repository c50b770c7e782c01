//! Math and common functions (OpenCL C 6.15.2 and 6.15.4).

use std::f64::consts::{FRAC_1_PI, LN_2, LN_10, LOG2_10, LOG10_2, PI};

use shale_opencl::Builtin::{self, *};
use shale_opencl::Scalar;
use shale_spirv::Opcode;

use super::elementary::{
    atan2, by_width, exp, exp2, expm1, frexp, ldexp, log, log1p, power, sincos, sincospi,
};
use super::{Call, geometry, special};
use crate::term::{Term, Terms};

/// The functions that are one instruction if they need not be accurate, by their `native_` name too.
const NATIVE: &[(Builtin, Option<Builtin>, Opcode)] = &[
    (Cos, Some(NativeCos), Opcode::GlCos),
    (Sin, Some(NativeSin), Opcode::GlSin),
    (Tan, Some(NativeTan), Opcode::GlTan),
    (Exp, Some(NativeExp), Opcode::GlExp),
    (Exp2, Some(NativeExp2), Opcode::GlExp2),
    (Log, Some(NativeLog), Opcode::GlLog),
    (Log2, Some(NativeLog2), Opcode::GlLog2),
    (Powr, Some(NativePowr), Opcode::GlPow),
    (Acos, None, Opcode::GlAcos),
    (Asin, None, Opcode::GlAsin),
    (Atan, None, Opcode::GlAtan),
    (Atan2, None, Opcode::GlAtan2),
    (Cosh, None, Opcode::GlCosh),
    (Sinh, None, Opcode::GlSinh),
    (Acosh, None, Opcode::GlAcosh),
    (Fmod, None, Opcode::FRem),
];

pub fn lower<'a>(call: Call<'a, '_>, is_native: bool) -> Option<Term<'a>> {
    let first = *call
        .arguments
        .first()
        .filter(|first| first.ty.scalar.is_float())?;
    simple(call.function, call.arguments)
        .or_else(|| geometry::lower(call.function, call.arguments, is_native))
        .or_else(|| {
            // Halves are computed as floats.
            let widen = |&argument: &Term<'a>| {
                if argument.ty.scalar == Scalar::Half {
                    argument.cast(Scalar::Float)
                } else {
                    argument
                }
            };
            let narrow = |result: Term<'a>| {
                if result.ty.scalar.is_float() {
                    result.cast(first.ty.scalar)
                } else {
                    result
                }
            };
            let (function, arguments) = (
                call.function,
                call.arguments.iter().map(widen).collect::<Terms>(),
            );
            let function = match NATIVE.iter().find(|&&(precise, native, _)| {
                native == Some(function) || is_native && precise == function
            }) {
                Some(&(precise, ..)) if first.ty.scalar == Scalar::Double => precise,
                Some(&(.., opcode)) => {
                    return Some(narrow(arguments[0].apply(opcode, &arguments[1..])));
                }
                None => function,
            };
            if let Some(result) =
                transcendental(function, &arguments).or_else(|| exponents(function, &arguments))
            {
                return Some(narrow(result));
            }
            let (pointer, arguments) = arguments.split_last()?;
            let (result, second) = with_two_results(function, arguments)?;
            let second = narrow(second);
            call.emitter
                .store(pointer.value, second, second.ty.size(), false);
            Some(narrow(result))
        })
}

/// The functions that are exact, or nearly, in any type.
fn simple<'a>(function: Builtin, arguments: &[Term<'a>]) -> Option<Term<'a>> {
    Some(match (function, arguments) {
        (Fabs, &[x]) => x.abs(),
        (Floor, &[x]) => x.floor(),
        (Ceil, &[x]) => x.apply(Opcode::GlCeil, &[]),
        (Trunc, &[x]) => x.trunc(),
        (Rint, &[x]) => x.rint(),
        (Round, &[x]) => x.trunc().unless(
            (x - x.trunc()).abs().at_least(0.5),
            x.trunc() + x.apply(Opcode::GlFSign, &[]),
        ),
        (Sqrt | NativeSqrt, &[x]) => x.sqrt(),
        (Rsqrt | NativeRsqrt, &[x]) => x.apply(Opcode::GlInverseSqrt, &[]),
        (NativeRecip, &[x]) => 1.0 / x,
        (Degrees, &[x]) => x * (180.0 / PI),
        (Radians, &[x]) => x * (PI / 180.0),
        (Sign, &[x]) => x
            .unless(x.greater(0), 1.0)
            .unless(x.less(0), -1.0)
            .unless(x.is_nan(), 0.0),
        (NativeDivide, &[x, y]) => x / y,
        (Fmax, &[x, y]) => x.max(y),
        (Fmin, &[x, y]) => x.min(y),
        (Maxmag, &[x, y]) => x
            .max(y)
            .unless(x.abs().greater(y.abs()), x)
            .unless(y.abs().greater(x.abs()), y),
        (Minmag, &[x, y]) => x
            .min(y)
            .unless(x.abs().less(y.abs()), x)
            .unless(y.abs().less(x.abs()), y),
        (Fdim, &[x, y]) => (x - y).unless(x.at_most(y), 0.0),
        (Copysign, &[x, y]) => x.with_sign_of(y),
        (Nextafter, &[x, y]) => {
            let stepped = step(x, x.less(y)).unless(x.equals(0), x.like(1_u64).with_sign_of(y));
            stepped
                .unless(x.equals(y) | y.is_nan(), y)
                .unless(x.is_nan(), x)
        }
        (Step, &[edge, x]) => x.like(1.0).unless(x.less(edge), 0.0),
        (Fma, &[x, y, z]) => x.apply(Opcode::GlFma, &[y, z]),
        (Mad, &[x, y, z]) => x * y + z,
        (Mix, &[x, y, weight]) => x + (y - x) * weight,
        (Smoothstep, &[low, high, x]) => low.apply(Opcode::GlSmoothStep, &[high, x]),
        _ => return None,
    })
}

/// The float next to `x`: above it where `is_up` holds, and else below it.
pub fn step<'a>(x: Term<'a>, is_up: Term<'a>) -> Term<'a> {
    let bits = x.bitcast(x.ty.scalar.signed());
    (bits - 1)
        .unless(is_up ^ bits.less(0), bits + 1)
        .bitcast(x.ty.scalar)
}

fn transcendental<'a>(function: Builtin, arguments: &[Term<'a>]) -> Option<Term<'a>> {
    let adjacent = |x: Term<'a>| ((1.0 - x) * (x + 1.0)).sqrt();
    let quotient = |(sine, cosine): (Term<'a>, Term<'a>)| sine / cosine;
    Some(match (function, arguments) {
        (Sin, &[x]) => sincos(x).0,
        (Cos, &[x]) => sincos(x).1,
        (Tan, &[x]) => quotient(sincos(x)),
        (Sinpi, &[x]) => sincospi(x).0,
        (Cospi, &[x]) => sincospi(x).1,
        (Tanpi, &[x]) => {
            let (sine, cosine) = sincospi(x);
            (sine / cosine).unless(cosine.equals(0), sine * f64::INFINITY)
        }
        (Asin, &[x]) => atan2(x, adjacent(x)),
        (Acos, &[x]) => atan2(adjacent(x), x),
        (Atan, &[x]) => atan2(x, x.like(1.0)),
        (Atan2, &[y, x]) => atan2(y, x),
        (Asinpi, _) => transcendental(Asin, arguments)? * FRAC_1_PI,
        (Acospi, _) => transcendental(Acos, arguments)? * FRAC_1_PI,
        (Atanpi, _) => transcendental(Atan, arguments)? * FRAC_1_PI,
        (Atan2pi, _) => transcendental(Atan2, arguments)? * FRAC_1_PI,
        (Exp, &[x]) => exp(x),
        (Exp2, &[x]) => exp2(x),
        (Exp10 | NativeExp10, &[x]) => exp2(x * LOG2_10),
        (Expm1, &[x]) => expm1(x),
        (Log, &[x]) => log(x, 1.0),
        (Log2, &[x]) => log(x, LN_2),
        (NativeLog10, &[x]) if x.ty.scalar == Scalar::Float => {
            x.apply(Opcode::GlLog2, &[]) * LOG10_2
        }
        (Log10 | NativeLog10, &[x]) => log(x, LN_10),
        (Log1p, &[x]) => log1p(x),
        (Erf, &[x]) => special::errors(x).0,
        (Erfc, &[x]) => special::errors(x).1,
        (Lgamma, &[x]) => special::lgamma(x).0,
        (Tgamma, &[x]) => special::tgamma(x),
        (Sinh | Cosh | Tanh | Asinh | Acosh | Atanh, &[x]) => hyperbolic(function, x),
        _ => return None,
    })
}

/// Each avoids the difference of two numbers near 1.
fn hyperbolic(function: Builtin, x: Term) -> Term {
    let size = x.abs();
    let or_huge = |ordinary| log1p(ordinary).unless(size.greater(1e9), log(size, 1.0) + LN_2);
    match function {
        Cosh => (exp(size) + exp(-size)) * 0.5,
        Acosh => or_huge((x - 1.0) + ((x - 1.0) * (x + 1.0)).sqrt()).unless(x.less(1), f64::NAN),
        Sinh => ((expm1(size) - expm1(-size)) * 0.5).with_sign_of(x),
        Tanh => {
            let fallen = expm1(size * -2.0);
            (fallen / (fallen + 2.0)).with_sign_of(x)
        }
        Asinh => or_huge(size + x * x / ((x * x + 1.0).sqrt() + 1.0)).with_sign_of(x),
        _ => (log1p(size * 2.0 / (1.0 - size)) * 0.5).with_sign_of(x),
    }
}

/// Powers, roots, remainders, and the parts of a float.
fn exponents<'a>(function: Builtin, arguments: &[Term<'a>]) -> Option<Term<'a>> {
    Some(match (function, arguments) {
        (Pow, &[x, y]) => pow(
            x,
            y,
            y.equals(y.trunc()),
            (y * 0.5).differs((y * 0.5).trunc()),
        ),
        (Pown, &[x, n]) => pow(x, n.cast(x.ty.scalar), n.equals(n), (n & 1).differs(0)),
        (Powr, &[x, y]) => power(x, y).unless(
            x.less(0) | y.equals(0) & (x.equals(0) | x.is_infinite()),
            f64::NAN,
        ),
        (Rootn, &[x, n]) => pow(
            x,
            1.0 / n.cast(x.ty.scalar),
            (n & 1).differs(0),
            (n & 1).differs(0),
        )
        .unless(n.equals(0) | x.less(0) & (n & 1).equals(0), f64::NAN),
        (Cbrt, &[x]) => {
            let root = power(x.abs(), x.like(1.0 / 3.0)).with_sign_of(x);
            (root - (root - x / (root * root)) / 3.0).unless(x.equals(0) | x.is_infinite(), x)
        }
        (Hypot, &[x, y]) => {
            let large = x.abs().max(y.abs());
            let scale = geometry::scale_for_squares(large);
            let (x, y) = (x * scale, y * scale);
            ((x * x + y * y).sqrt() / scale).unless(large.is_infinite(), large)
        }
        (Ldexp, &[x, n]) => ldexp(x, n),
        (Ilogb, &[x]) => (frexp(x).1 - 1)
            .unless(x.equals(0), i32::MIN)
            .unless(!x.is_finite(), i32::MAX),
        (Logb, &[x]) => (frexp(x).1 - 1)
            .cast(x.ty.scalar)
            .unless(x.equals(0), f64::NEG_INFINITY)
            .unless(!x.is_finite(), x.abs()),
        (Fmod, &[x, y]) => divide(x, y).0.with_sign_of(x),
        (Remainder, &[x, y]) => remquo(x, y).0,
        _ => return None,
    })
}

fn pow<'a>(x: Term<'a>, y: Term<'a>, is_whole: Term<'a>, is_odd: Term<'a>) -> Term<'a> {
    let size = power(x.abs(), y).unless(x.abs().equals(1) & y.is_infinite(), 1.0);
    let signed = size.unless(is_whole & is_odd, size.with_sign_of(x));
    signed
        .unless(x.less(0) & !is_whole & x.is_finite(), f64::NAN)
        .unless(y.equals(0) | x.equals(1), 1.0)
}

/// The remainder of `|x| / |y|` and the low bits of its quotient, by long division, which is exact.
fn divide<'a>(x: Term<'a>, y: Term<'a>) -> (Term<'a>, Term<'a>) {
    let (emitter, mut quotients) = (x.emitter, Terms::new());
    let one = |(x, y): (Term<'a>, Term<'a>)| {
        let (fraction, exponent) = frexp(y);
        let start = [
            x.unless(x.is_infinite() | !y.greater(0), f64::NAN),
            emitter.uint(0),
        ];
        let [rest, quotient] = emitter.repeat(
            start,
            |[rest, _]| rest.at_least(y),
            |[rest, quotient]| {
                let (own_fraction, own_exponent) = frexp(rest);
                let shift =
                    (own_exponent - exponent - own_fraction.less(fraction).cast(Scalar::Int))
                        .max(0);
                // A device that flushes a tiny `y` to zero must not go round for ever.
                let next = rest.exact() - ldexp(y, shift);
                [
                    next.unless(!next.less(rest), 0.0),
                    quotient.unless(
                        shift.less(32),
                        quotient + (quotient.like(1) << shift.cast(Scalar::Uint)),
                    ),
                ]
            },
        );
        quotients.push(quotient);
        rest
    };
    (
        emitter.vector(x.abs().lanes().into_iter().zip(y.abs().lanes()).map(one)),
        emitter.vector(quotients),
    )
}

fn remquo<'a>(x: Term<'a>, y: Term<'a>) -> (Term<'a>, Term<'a>) {
    let (rest, quotient) = divide(x, y);
    let other = y.abs() - rest;
    let rounds_up = rest.greater(other) | rest.equals(other) & (quotient & 1).differs(0);
    let (rest, quotient) = (
        rest.unless(rounds_up, -other),
        (quotient.unless(rounds_up, quotient + 1) & 0x7F).cast(Scalar::Int),
    );
    (
        rest.unless(x.has_sign(), -rest),
        quotient.unless(x.has_sign() ^ y.has_sign(), -quotient),
    )
}

/// The functions that also write through a pointer, which is not among `arguments`.
fn with_two_results<'a>(function: Builtin, arguments: &[Term<'a>]) -> Option<(Term<'a>, Term<'a>)> {
    Some(match (function, arguments) {
        (Fract, &[x]) => {
            let below_one = 1.0 - by_width(x, [f64::from(f32::EPSILON), f64::EPSILON]) / 2.0;
            (
                (x - x.floor())
                    .min(below_one)
                    .unless(x.is_infinite(), 0.0)
                    .unless(x.is_nan(), x),
                x.floor(),
            )
        }
        (Modf, &[x]) => (
            (x - x.trunc()).unless(x.is_infinite(), 0.0).with_sign_of(x),
            x.trunc(),
        ),
        (Sincos, &[x]) => sincos(x),
        (Frexp, &[x]) => frexp(x),
        (Remquo, &[x, y]) => remquo(x, y),
        (LgammaR, &[x]) => {
            let (value, is_negative) = special::lgamma(x);
            (
                value,
                x.emitter
                    .bits(x.ty.with(Scalar::Int), 1)
                    .unless(is_negative, -1),
            )
        }
        _ => return None,
    })
}
