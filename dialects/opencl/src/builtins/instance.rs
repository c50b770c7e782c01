//! A signature as one call fills it in. The front end converts arguments by it, and the verifier
//! holds a call to it.

use super::{Builtin, Domain, Named};
use crate::{ImageAccess, ImageShape, ImageType, Numeric, Scalar};

impl Builtin {
    /// The letters of the result and of the parameters of the signature for `count` arguments.
    pub fn signature(self, count: usize) -> Option<(u8, &'static [u8])> {
        let takes = |(_, letters): &(u8, &[u8])| {
            letters.len() == count || letters.last() == Some(&b'*') && count + 1 >= letters.len()
        };
        let all = self.signatures().split('|').map(str::as_bytes);
        all.map(|signature| (signature[0], &signature[2..]))
            .find(takes)
    }
}

/// What the letters of a signature stand for in one call.
#[derive(Clone, Copy)]
pub struct Instance<'c> {
    /// The function.
    pub named: Named,
    /// `T`
    pub generic: Numeric,
    /// The type of each argument that is a number or a vector.
    pub arguments: &'c [Option<Numeric>],
    /// The type of the first argument, if that is an image.
    pub image: Option<ImageType>,
}

impl Instance<'_> {
    /// The type of a letter that stands for a number or a vector.
    pub fn numeric(self, letter: u8) -> Option<Numeric> {
        let (generic, scalar, last) = (
            self.generic,
            self.generic.scalar,
            self.arguments.last().copied().flatten(),
        );
        Some(match letter {
            b'T' => generic,
            b'S' => scalar.into(),
            b'I' => generic.with(Scalar::Int),
            b'U' => generic.with(scalar.unsigned()),
            b'W' if scalar.size() < 8 => {
                generic.with(Scalar::integer(2 * scalar.size(), scalar.is_signed()))
            }
            b'G' => generic.with(
                [Scalar::Half, Scalar::Float, Scalar::Double]
                    .into_iter()
                    .find(|float| float.size() == scalar.size())?,
            ),
            b'A' => {
                let is_signed = self
                    .arguments
                    .iter()
                    .take(2)
                    .any(|factor| factor.is_some_and(|it| it.scalar.is_signed()));
                Scalar::integer(4, is_signed).into()
            }
            b'R' => generic.truth(),
            b'N' => self.named.numeric.with(scalar),
            b'V' => last.filter(|mask| !mask.scalar.is_float())?.with(scalar),
            b'F' | b'X' => self.named.numeric,
            b'b' => Scalar::Bool.into(),
            b'i' => Scalar::Int.into(),
            b'u' => Scalar::Uint.into(),
            b'f' => Scalar::Float.into(),
            b'B' => Scalar::Uint.times(4),
            b'D' => Scalar::Int.times(if self.image?.shape == ImageShape::Volume {
                4
            } else {
                2
            }),
            _ => return None,
        })
    }

    /// Whether it keeps the rules that a signature cannot say.
    pub fn is_allowed(self) -> bool {
        let (first, target) = (
            self.arguments.first().copied().flatten(),
            self.named.numeric,
        );
        match (
            self.named.function,
            self.named.function.domain(),
            self.image,
        ) {
            (Builtin::Convert | Builtin::ConvertSat, ..) => {
                first.is_some_and(|from| from.lanes == target.lanes)
            }
            (Builtin::As, ..) => first
                .is_some_and(|from| from.size() == target.size() && from.scalar != Scalar::Bool),
            (Builtin::Cross, ..) => self.generic.lanes >= 3,
            (Builtin::Vload | Builtin::Vstore, ..) => self.generic.lanes == 1,
            (function, Domain::Texel(_), Some(image)) => match function
                .signatures()
                .starts_with('v')
            {
                true => image.access != ImageAccess::ReadOnly,
                false if self.arguments.len() == 2 => image.access != ImageAccess::WriteOnly,
                false => image.access == ImageAccess::ReadOnly && image.shape != ImageShape::Buffer,
            },
            (function, ..) if function.keyword().starts_with("atomic_") => {
                self.generic.lanes == 1 && self.generic.size() >= 4
            }
            _ => true,
        }
    }
}
