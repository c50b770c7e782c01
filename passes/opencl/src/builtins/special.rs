//! The error and gamma functions.

use std::f64::consts::{FRAC_2_SQRT_PI, PI, TAU};

use super::elementary::{by_width, exp, factorial, log, series, sincospi};
use crate::term::Term;

/// `erf(x)` and `erfc(x)`: by a series near zero, and else by Laplace's continued fraction.
pub fn errors(x: Term) -> (Term, Term) {
    let near = x * series(-(x * x), [15, 25], |n| {
        FRAC_2_SQRT_PI / (factorial(n) * f64::from(2 * n + 1))
    });
    let far = x.abs().unless(x.abs().greater(30.0), 30.0);
    let (base, depth) = (far * far * 2.0 + 1.0, by_width(x, [12, 50]));
    let level = |below, n: i32| base + 4 * (n - 1) - f64::from((2 * n - 1) * 2 * n) / below;
    let tail =
        far * FRAC_2_SQRT_PI * exp(-(far * far)) / (1..=depth).rev().fold(base + 4 * depth, level);
    let is_near = x.abs().less(1.5);
    (
        (1.0 - tail).with_sign_of(x).unless(is_near, near),
        tail.unless(x.less(0), 2.0 - tail)
            .unless(is_near, 1.0 - near),
    )
}

/// Below this, Stirling's series is not good enough, and the argument is raised by it.
const SHIFT: i32 = 8;

/// The coefficients of that series: `B₂ₙ / (2n (2n - 1))`.
const STIRLING: [f64; 7] = [
    1.0 / 12.0,
    -1.0 / 360.0,
    1.0 / 1260.0,
    -1.0 / 1680.0,
    1.0 / 1188.0,
    -691.0 / 360_360.0,
    1.0 / 156.0,
];

/// For a positive `x`: `ln(Γ(x) d)`, and that divisor `d`.
fn raised(x: Term) -> (Term, Term) {
    let is_small = x.less(SHIFT);
    let (z, divisor) = (
        x.unless(is_small, x + SHIFT),
        (1..SHIFT).fold(x, |product, n| product * (x + n)),
    );
    let correction = series(1.0 / (z * z), [3, 7], |n| STIRLING[n as usize]) / z;
    (
        ((z - 0.5) * log(z, 1.0) - z + TAU.ln() / 2.0 + correction).unless(z.is_infinite(), z),
        x.like(1.0).unless(is_small, divisor),
    )
}

/// What `Γ(x) Γ(-x)` is.
fn reflection(x: Term) -> Term {
    -PI / (x * sincospi(x).0)
}

/// `ln |Γ(x)|`, and whether `Γ(x)` is negative.
pub fn lgamma(x: Term) -> (Term, Term) {
    let ((logarithm, divisor), product) = (raised(x.abs()), reflection(x));
    let positive = (logarithm - log(divisor, 1.0)).unless(x.equals(1) | x.equals(2), 0.0);
    let value = positive.unless(x.less(0), log(product.abs(), 1.0) - positive);
    (
        value.unless(x.is_infinite(), f64::INFINITY),
        x.less(0) & product.less(0),
    )
}

pub fn tgamma(x: Term) -> Term {
    let (logarithm, divisor) = raised(x.abs());
    let positive = exp(logarithm) / divisor;
    // A factorial is a whole number.
    let positive = positive.unless(x.equals(x.rint()), positive.rint());
    positive.with_sign_of(x).unless(
        x.less(0),
        (reflection(x) / positive).unless(x.equals(x.rint()), f64::NAN),
    )
}
