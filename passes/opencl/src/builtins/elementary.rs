//! Exponentials, logarithms and trigonometry, on floats and doubles.
//!
//! Vulkan has none of them for doubles, and its sines and arc tangents of floats may be off in the
//! fourth digit. So these reduce their argument to a small range and sum a Taylor series there.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_PI, FRAC_PI_2, FRAC_PI_4, LN_2, LOG2_E, PI, SQRT_2};

use shale_opencl::Scalar;
use shale_spirv::Opcode;

use super::integers::high_product;
use crate::term::{Term, Terms};

fn is_double(x: Term) -> bool {
    x.ty.scalar == Scalar::Double
}

/// The first of `choices` for a float, and the second for a double.
pub fn by_width<T: Copy>(x: Term, choices: [T; 2]) -> T {
    choices[usize::from(is_double(x))]
}

/// The sum of `coefficient(n) xⁿ`, with as many `terms` as a float and a double need.
pub fn series<'a>(x: Term<'a>, terms: [u32; 2], coefficient: impl Fn(u32) -> f64) -> Term<'a> {
    let last = by_width(x, terms) - 1;
    (0..last)
        .rev()
        .fold(x.like(coefficient(last)), |sum, n| sum * x + coefficient(n))
}

pub fn factorial(n: u32) -> f64 {
    (1..=n).map(f64::from).product()
}

/// `x 2ⁿ`. Vulkan's own is undefined if `2ⁿ` alone is out of range, so this takes three steps.
pub fn ldexp<'a>(x: Term<'a>, n: Term<'a>) -> Term<'a> {
    let most = by_width(x, [300, 2200]);
    let n = n.max(-most).min(most);
    let third = n / 3;
    let power = |n| x.like(1.0).apply(Opcode::GlLdexp, &[n]);
    let step = power(third);
    x.exact() * step * step * power(n - third - third)
}

/// The fraction in [0.5, 1) and the exponent of `x`, or `x` and 0 if it is not finite.
pub fn frexp(x: Term) -> (Term, Term) {
    let ((fraction, exponent), is_special) = (
        x.pair(Opcode::GlFrexpStruct, Scalar::Int, &[]),
        !x.is_finite(),
    );
    (
        fraction.unless(is_special, x),
        exponent.unless(is_special, 0),
    )
}

/// `eˣ - 1`, for `|x|` up to `ln 2 / 2`.
fn near_one(x: Term) -> Term {
    x * series(x, [7, 13], |n| 1.0 / factorial(n + 1))
}

/// `x`, held between `-limit` and `limit` unless it is a NaN.
fn bounded(x: Term, limit: f64) -> Term {
    x.unless(x.greater(limit), limit)
        .unless(x.less(-limit), -limit)
}

/// The first `bits` bits of `value`, whose product with a small integer is exact.
fn head(value: f64, bits: u32) -> f64 {
    f64::from_bits(value.to_bits() >> (53 - bits) << (53 - bits))
}

pub fn exp(x: Term) -> Term {
    /// `ln 2 - LN_2`
    const TAIL: f64 = 2.319_046_813_846_299_6e-17;
    if !is_double(x) {
        return x.apply(Opcode::GlExp, &[]);
    }
    let x = bounded(x, 800.0).exact();
    let (n, high) = ((x * LOG2_E).rint(), head(LN_2, 32));
    ldexp(
        near_one(x - n * high - n * (LN_2 - high + TAIL)) + 1.0,
        n.cast(Scalar::Int),
    )
}

pub fn exp2(x: Term) -> Term {
    if !is_double(x) {
        return x.apply(Opcode::GlExp2, &[]);
    }
    let x = bounded(x, 1100.0);
    ldexp(
        near_one((x - x.rint()) * LN_2) + 1.0,
        x.rint().cast(Scalar::Int),
    )
}

pub fn expm1(x: Term) -> Term {
    (exp(x) - 1.0).unless(x.abs().less(LN_2 / 2.0), near_one(x))
}

/// `ln(1 + x)`, for `1 + x` between `√½` and `√2`.
fn near_zero(x: Term) -> Term {
    let ratio = x / (x + 2.0);
    ratio * series(ratio * ratio, [5, 11], |n| 2.0 / f64::from(2 * n + 1))
}

/// The logarithm of `x` in the base whose natural logarithm is `base`.
pub fn log(x: Term, base: f64) -> Term {
    let (fraction, exponent) = frexp(x);
    let is_low = fraction.less(FRAC_1_SQRT_2);
    let exponent = exponent.unless(is_low, exponent - 1).cast(x.ty.scalar);
    let finite = exponent * (LN_2 / base)
        + near_zero(fraction.unless(is_low, fraction * 2.0) - 1.0) * base.recip();
    finite
        .unless(x.is_infinite(), x)
        .unless(x.equals(0), f64::NEG_INFINITY)
        .unless(x.less(0), f64::NAN)
}

pub fn log1p(x: Term) -> Term {
    log(x + 1.0, 1.0).unless(
        x.greater(FRAC_1_SQRT_2 - 1.0) & x.less(SQRT_2 - 1.0),
        near_zero(x),
    )
}

/// `xʸ`, for an `x` that is not negative.
pub fn power<'a>(x: Term<'a>, y: Term<'a>) -> Term<'a> {
    let edge = x
        .like(0.0)
        .unless(x.equals(0) ^ y.greater(0), f64::INFINITY)
        .unless(y.is_nan(), y);
    exp2(y * log(x, LN_2)).unless(x.equals(0) | x.is_infinite(), edge)
}

/// The sine and the cosine of `rest` plus so many `quarters` of a turn.
fn turned<'a>(rest: Term<'a>, quarters: Term<'a>) -> (Term<'a>, Term<'a>) {
    let (square, sign) = (
        rest * rest,
        |n: u32| if n.is_multiple_of(2) { 1.0 } else { -1.0 },
    );
    let sine = rest * series(square, [5, 9], |n| sign(n) / factorial(2 * n + 1));
    let cosine = series(square, [6, 9], |n| sign(n) / factorial(2 * n));
    let quarter = (quarters - (quarters * 0.25).floor() * 4.0).cast(Scalar::Int);
    let pick = |quarter: Term<'a>| {
        let value = sine.unless((quarter & 1).differs(0), cosine);
        value.unless((quarter & 2).differs(0), -value)
    };
    (pick(quarter), pick(quarter + 1))
}

/// Takes `π/2` off in four parts (Cody and Waite), which is exact up to about 10⁵ for a float, and 10¹⁰
/// for a double.
pub fn sincos(x: Term) -> (Term, Term) {
    /// `π/2 - FRAC_PI_2`
    const TAIL: f64 = 6.123_233_995_736_766e-17;
    let (mut rest, mut left) = (x.exact(), FRAC_PI_2);
    let quarters = (rest * FRAC_2_PI).rint();
    for _ in 0..3 {
        let part = head(left, by_width(x, [8, 20]));
        (rest, left) = (rest - quarters * part, left - part);
    }
    let (emitter, rest) = (x.emitter, rest - quarters * (left + TAIL));
    if is_double(x) {
        // Far beyond its range, what is left is no longer small, and the series would leave [-1, 1].
        return turned(emitter.term(bounded(rest, 1.0).value, x.ty), quarters);
    }
    let is_far = x.abs().at_least(65536.0) & !x.is_infinite();
    let reduce = |lane| {
        let near = emitter.vector([rest.lane(lane), quarters.lane(lane)]);
        let choose = |is_far| {
            Some(if is_far {
                reduce_far(x.lane(lane))
            } else {
                near
            })
        };
        let both = emitter
            .branch(is_far.lane(lane), Some(near.ty), choose)
            .unwrap_or(near);
        (both.lane(0), both.lane(1))
    };
    let (rests, quarters): (Terms, Terms) = (0..x.ty.lanes).map(reduce).unzip();
    turned(emitter.vector(rests), emitter.vector(quarters))
}

/// What is left of the large float `x`, and its quarters of a turn (Payne and Hanek). Only 96 bits of
/// `2/π` matter: those before them add whole turns.
fn reduce_far(x: Term) -> Term {
    const BITS: [u32; 8] = [
        0,
        0xA2F9_836E,
        0x4E44_1529,
        0xFC27_57D1,
        0xF534_DDC0,
        0xDB62_9599,
        0x3C43_9041,
        0xFE51_63AB,
    ];
    const ONE_WORD: f64 = 1.0 / (1_u64 << 32) as f64;
    let bits = x.abs().bitcast(Scalar::Uint);
    let (significand, start) = (bits & 0x7F_FFFF | 0x80_0000, (bits >> 23) - 120);
    let (first, shift) = (start >> 5, start & 31);
    let words = [0, 1, 2, 3].map(|next| {
        (1..5).fold(x.emitter.uint(BITS[next]), |other, at| {
            other.unless(first.equals(at as u64), u64::from(BITS[next + at]))
        })
    });
    let window = [0, 1, 2].map(|at| words[at] << shift | words[at + 1] >> 1 >> (shift ^ 31));
    let carried = high_product(significand, window[2]);
    let low = significand * window[1] + carried;
    let high = significand * window[0]
        + high_product(significand, window[1])
        + low.less(carried).cast(Scalar::Uint);
    let fraction = (high << 2 | low >> 30)
        .cast(Scalar::Int)
        .cast(Scalar::Float)
        + (low << 2).cast(Scalar::Float) * ONE_WORD;
    let quarters = ((high + (1 << 29)) >> 30).cast(Scalar::Float);
    let both = x
        .emitter
        .vector([fraction * (ONE_WORD * FRAC_PI_2), quarters]);
    both.unless(x.less(0), -both)
}

/// The sine and the cosine of `πx`.
pub fn sincospi(x: Term) -> (Term, Term) {
    // So large a number is even, and twice it may be infinite.
    let x = x.unless(x.abs().greater(1e30) & !x.is_infinite(), 0.0);
    let quarters = (x * 2.0).rint();
    turned((x - quarters * 0.5) * PI, quarters)
}

pub fn atan2<'a>(y: Term<'a>, x: Term<'a>) -> Term<'a> {
    let (run, rise) = (x.abs(), y.abs());
    let is_steep = rise.greater(run);
    let slope = (rise.unless(is_steep, run) / run.unless(is_steep, rise))
        .unless(run.equals(rise), 1.0)
        .unless(rise.equals(0) & !x.is_nan(), 0.0);
    let is_high = slope.greater(SQRT_2 - 1.0);
    let small = slope.unless(is_high, (slope - 1.0) / (slope + 1.0));
    let angle = small * series(-(small * small), [9, 21], |n| 1.0 / f64::from(2 * n + 1));
    let angle = angle.unless(is_high, angle + FRAC_PI_4);
    let angle = angle.unless(is_steep, FRAC_PI_2 - angle);
    angle.unless(x.has_sign(), PI - angle).with_sign_of(y)
}
