//! Integer functions (OpenCL C 6.15.3), and dot products of bytes.

use shale_opencl::Builtin::{self, *};
use shale_opencl::Scalar;
use shale_spirv::Opcode;

use super::Call;
use super::conversions::saturate;
use crate::term::{Term, regroup};

/// The functions on four bytes in a word, with the bytes of each factor.
const PACKED: &[([Builtin; 2], [Scalar; 2])] = &[
    (
        [DotPackedUu, DotAccSatPackedUu],
        [Scalar::Uchar, Scalar::Uchar],
    ),
    (
        [DotPackedSs, DotAccSatPackedSs],
        [Scalar::Char, Scalar::Char],
    ),
    (
        [DotPackedUs, DotAccSatPackedUs],
        [Scalar::Uchar, Scalar::Char],
    ),
    (
        [DotPackedSu, DotAccSatPackedSu],
        [Scalar::Char, Scalar::Uchar],
    ),
];

pub fn lower<'a>(call: Call<'a, '_>) -> Option<Term<'a>> {
    let result = call.result.scalar;
    let dot = |x: Term<'a>, y: Term<'a>, rest: &[Term<'a>]| {
        let sum = (x.cast(result) * y.cast(result)).reduce(|sum, next| sum + next);
        rest.first().map_or(sum, |&start| add_saturated(sum, start))
    };
    Some(match (call.function, call.arguments) {
        (Min, &[x, y]) => x.min(y),
        (Max, &[x, y]) => x.max(y),
        (Clamp, &[x, low, high]) => x.max(low).min(high),
        (Abs, &[x]) => x.abs().cast(result),
        (AbsDiff, &[x, y]) => (x.max(y) - x.min(y)).cast(result),
        (Clz, &[x]) => {
            count(
                x,
                |word| word.like(31) - word.apply(Opcode::GlFindUMsb, &[]),
                |low, high| high.unless(high.equals(32), low + 32),
            ) - unused_bits(x)
        }
        (Ctz, &[x]) => count(
            x,
            |word| word.apply(Opcode::GlFindILsb, &[]).min(32),
            |low, high| low.unless(low.equals(32), high + 32),
        )
        .min(u64::from(result.bits())),
        (Popcount, &[x]) => count(
            x,
            |word| word.apply(Opcode::BitCount, &[]),
            |low, high| low + high,
        ),
        (AddSat, &[x, y]) => add_saturated(x, y),
        (SubSat, &[x, y]) if result.is_signed() => {
            (x - y).unless(((x ^ y) & (x ^ (x - y))).less(0), extreme(x))
        }
        (SubSat, &[x, y]) => x.max(y) - y,
        (Hadd, &[x, y]) => (x & y) + ((x ^ y) >> 1),
        (Rhadd, &[x, y]) => (x | y) - ((x ^ y) >> 1),
        (Rotate, &[x, y]) => {
            let (x, y, mask) = (
                x.cast(result.unsigned()),
                y.cast(result.unsigned()),
                u64::from(result.bits() - 1),
            );
            (x << (y & mask) | x >> (-y & mask)).cast(result)
        }
        (Mul24, &[x, y]) => x * y,
        (Mad24, &[x, y, z]) => x * y + z,
        (MulHi, &[x, y]) => high_product(x, y),
        (MadHi, &[x, y, z]) => high_product(x, y) + z,
        (MadSat, &[x, y, z]) => mad_saturated(x, y, z),
        (Upsample, &[high, low]) => {
            high.cast(result) << u64::from(high.ty.scalar.bits()) | low.cast(result)
        }
        (Nan, &[code]) => (code | result.format()?.encode(f64::NAN)).bitcast(result),
        (IntegerDot | DotAccSat, &[x, y, ref rest @ ..]) => dot(x, y, rest),
        (function, &[x, y, ref rest @ ..]) => {
            let &(_, [left, right]) = PACKED
                .iter()
                .find(|(functions, _)| functions.contains(&function))?;
            dot(
                call.emitter.vector(regroup(&[x], left)),
                call.emitter.vector(regroup(&[y], right)),
                rest,
            )
        }
        _ => return None,
    })
}

/// How many more bits than `x` a word has.
fn unused_bits(x: Term) -> u64 {
    32_u32.saturating_sub(x.ty.scalar.bits()).into()
}

/// Counts bits of `x`, which Vulkan does only in words. `both` joins the counts of two.
fn count<'a>(
    x: Term<'a>,
    in_word: impl Fn(Term<'a>) -> Term<'a>,
    both: impl Fn(Term<'a>, Term<'a>) -> Term<'a>,
) -> Term<'a> {
    let bits = x.cast(x.ty.scalar.unsigned());
    let low = in_word(bits.cast(Scalar::Uint));
    (if x.ty.scalar.size() == 8 {
        both(low, in_word((bits >> 32).cast(Scalar::Uint)))
    } else {
        low
    })
    .cast(x.ty.scalar)
}

/// The least value of its type where the signed `x` is negative, and else the greatest.
fn extreme(x: Term) -> Term {
    (x >> u64::from(x.ty.scalar.bits() - 1)) ^ x.ty.scalar.range().1 as u64
}

fn add_saturated<'a>(x: Term<'a>, y: Term<'a>) -> Term<'a> {
    let sum = x + y;
    if x.ty.scalar.is_signed() {
        sum.unless(((x ^ sum) & (y ^ sum)).less(0), extreme(x))
    } else {
        sum.unless(sum.less(x), u64::MAX)
    }
}

pub fn high_product<'a>(x: Term<'a>, y: Term<'a>) -> Term<'a> {
    let scalar = x.ty.scalar;
    let wide = Scalar::integer(4, scalar.is_signed());
    match scalar.size() {
        ..4 => ((x.cast(wide) * y.cast(wide)) >> u64::from(scalar.bits())).cast(scalar),
        4 => {
            x.pair(
                if scalar.is_signed() {
                    Opcode::SMulExtended
                } else {
                    Opcode::UMulExtended
                },
                scalar,
                &[y],
            )
            .1
        }
        _ => {
            let halves = |term: Term<'a>| {
                (
                    term.cast(Scalar::Ulong) & 0xFFFF_FFFF_u64,
                    term.cast(Scalar::Ulong) >> 32,
                )
            };
            let ((a, b), (c, d)) = (halves(x), halves(y));
            let (middle, carry) = halves(b * c + ((a * c) >> 32));
            let high = (b * d + carry + ((a * d + middle) >> 32)).cast(scalar);
            if scalar.is_signed() {
                high - (x >> 63 & y) - (y >> 63 & x)
            } else {
                high
            }
        }
    }
}

fn mad_saturated<'a>(x: Term<'a>, y: Term<'a>, z: Term<'a>) -> Term<'a> {
    let scalar = x.ty.scalar;
    if scalar.size() < 4 {
        let [x, y, z] = [x, y, z].map(|term| term.cast(Scalar::integer(4, scalar.is_signed())));
        return saturate(x * y + z, scalar);
    }
    let (low, sign) = (x * y + z, u64::from(scalar.bits() - 1));
    let high = high_product(x, y);
    let high = high.unless(
        low.cast(scalar.unsigned()).less(z.cast(scalar.unsigned())),
        high + 1,
    );
    if scalar.is_signed() {
        let high = high + (z >> sign);
        low.unless(high.differs(low >> sign), extreme(high))
    } else {
        low.unless(high.differs(0), u64::MAX)
    }
}
