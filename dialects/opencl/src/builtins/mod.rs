//! The built-in functions (OpenCL C 6.15): their names and their signatures.
//!
//! A signature is a letter for the result, a colon, and a letter for each parameter. `|` parts
//! signatures that differ in length. The generic type `T` is the same throughout one call, and its
//! row's [`Domain`] says what it may be.
//!
//! | Letter | Type |
//! |---|---|
//! | `T`, `S` | the generic type, and its scalar |
//! | `I`, `U`, `W` | as many `int`s, unsigned integers of its size, and integers of twice its size |
//! | `R`, `M` | a comparison of `T`s, and any integers of its size and length |
//! | `G`, `A` | as many floats of its size, and the sum of a dot product of integers |
//! | `N`, `V` | as many of its scalar as the name says, and as the last argument has |
//! | `F`, `X` | as many `float`s as the name says, and the type that the name gives |
//! | `P`, `Q`, `H` | a pointer to `T`, to `I`, and to `half` |
//! | `v`, `b`, `i`, `u`, `f`, `B` | `void`, `bool`, `int`, `uint`, `float`, `uint4` |
//! | `g`, `s`, `c`, `D` | an image, a sampler, coordinates, and the sizes of the image |
//! | `p`, `n`, `*` | any pointer, any number or vector, and any further arguments |
//! | `=` | the type of the first argument |

mod instance;
mod table;

pub use instance::Instance;
pub use table::Builtin;

use crate::numeric::split_lanes;
use crate::{Numeric, Rounding, Scalar};

/// What the generic type of a function may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    /// Any number or vector.
    Any,
    /// Integers.
    Integer,
    /// `int` and `uint`, to which a narrower scalar is promoted.
    Word,
    /// Signed integers, to which a narrow unsigned scalar is promoted.
    Signed,
    /// `half`, `float` or `double`.
    Float,
    /// Up to four lanes of those.
    Geometric,
    /// Four lanes of this scalar.
    Texel(Scalar),
}

/// A function, with what its name says beyond which one it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Named {
    /// Which it is.
    pub function: Builtin,
    /// The type in a name such as `convert_int4`, or as many `float`s as one such as `vload4` says.
    pub numeric: Numeric,
    /// The suffix of a conversion.
    pub rounding: Option<Rounding>,
}

/// Prefixes that give another name of a function, and what they stand for.
const SYNONYMS: &[(&str, &str)] = &[
    ("atom_", "atomic_"),
    ("atomic_fetch_", "atomic_"),
    ("atomic_exchange", "atomic_xchg"),
    (
        "atomic_compare_exchange_weak",
        "atomic_compare_exchange_strong",
    ),
    ("half_", "native_"),
    ("work_group_barrier", "barrier"),
    ("sub_group_non_uniform_", "sub_group_"),
];

impl Builtin {
    /// The function that the source calls `name`.
    pub fn named(name: &str) -> Option<Named> {
        let plain = |function| Named {
            function,
            numeric: Scalar::Float.into(),
            rounding: None,
        };
        if let Some(named) = Self::in_family(name) {
            return Some(named);
        }
        let name = name
            .strip_suffix("_explicit")
            .filter(|_| name.starts_with("atomic_"))
            .unwrap_or(name);
        let synonym = SYNONYMS
            .iter()
            .find_map(|(prefix, meaning)| Some([meaning, name.strip_prefix(prefix)?].concat()));
        let function = Self::from_keyword(synonym.as_deref().unwrap_or(name))?;
        (function != Self::IntegerDot && !function.signatures().contains(['N', 'F', 'X']))
            .then(|| plain(function))
    }

    /// A function whose name holds a type, a length or a rounding mode.
    fn in_family(name: &str) -> Option<Named> {
        let rounded = name
            .rsplit_once('_')
            .and_then(|(stem, suffix)| Some((stem, Some(Rounding::from_keyword(suffix)?))));
        let (stem, rounding) = rounded.unwrap_or((name, None));
        let (function, numeric) = if let Some(target) = stem.strip_prefix("convert_") {
            match target.strip_suffix("_sat") {
                Some(target) => (
                    Self::ConvertSat,
                    Numeric::named(target).filter(|to| !to.scalar.is_float())?,
                ),
                None => (Self::Convert, Numeric::named(target)?),
            }
        } else if let Some(target) = name.strip_prefix("as_") {
            (Self::As, Numeric::named(target)?)
        } else {
            let (stem, lanes) = split_lanes(stem).filter(|_| stem.starts_with('v'))?;
            (Self::from_keyword(stem)?, Scalar::Float.times(lanes))
        };
        Some(Named {
            function,
            numeric,
            rounding,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_a_name_says() {
        let named = |name| {
            Builtin::named(name).map(|it| (it.function, it.numeric.to_string(), it.rounding))
        };
        assert_eq!(
            named("convert_uchar4_sat_rtp"),
            Some((Builtin::ConvertSat, "uchar4".into(), Some(Rounding::Up)))
        );
        assert_eq!(
            named("vstorea_half3_rtz"),
            Some((
                Builtin::VstoreaHalf,
                "float3".into(),
                Some(Rounding::TowardZero)
            ))
        );
        assert_eq!(
            named("atomic_fetch_add_explicit").map(|it| it.0),
            Some(Builtin::AtomicAdd)
        );
        assert_eq!(
            ["convert", "convert_float_sat", "vload5", "as"].map(named),
            [None, None, None, None]
        );
    }
}
