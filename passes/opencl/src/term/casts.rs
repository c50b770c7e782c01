//! A term as another type: with the same value, or with the same bits.

use shale_opencl::Scalar;
use shale_spirv::Opcode;

use super::{CHUNK, Term, Terms};

impl Term<'_> {
    fn relabelled(self, scalar: Scalar) -> Self {
        Self {
            ty: self.ty.with(scalar),
            ..self
        }
    }

    /// Cuts a `char` that is held in 32 bits back to its range.
    pub(super) fn wrapped(self) -> Self {
        let wide = self.relabelled(self.emitter.held(self.ty.scalar));
        match self.ty.scalar {
            scalar if scalar == wide.ty.scalar => self,
            Scalar::Char => (wide << 24 >> 24).relabelled(Scalar::Char),
            scalar => (wide & 0xFF).relabelled(scalar),
        }
    }

    /// Converts each lane as C does. `true` is 1 in a scalar and -1 in a vector.
    pub fn cast(self, to: Scalar) -> Self {
        let from = self.ty.scalar;
        let opcode = match (from.is_float(), to.is_float()) {
            _ if from == to => return self,
            _ if to == Scalar::Bool => return self.differs(0),
            _ if from == Scalar::Bool => {
                return self
                    .emitter
                    .bits(self.ty.with(to), 0)
                    .unless(self, if self.ty.lanes == 1 { 1 } else { -1 });
            }
            (true, true) => Opcode::FConvert,
            (true, false) if to.is_signed() => Opcode::ConvertFToS,
            (true, false) => Opcode::ConvertFToU,
            (false, true) if from.is_signed() => Opcode::ConvertSToF,
            (false, true) => Opcode::ConvertUToF,
            _ if self.emitter.held(from).size() == self.emitter.held(to).size() => {
                return self.relabelled(to).wrapped();
            }
            _ if from.is_signed() && from.size() < to.size() => Opcode::SConvert,
            _ => Opcode::UConvert,
        };
        // A driver may take a conversion there and back for none, although the first one rounds.
        let source = if self.may_be_converted() {
            self.exact()
        } else {
            self
        };
        Self {
            emitter: self.emitter,
            ..source.instruction(opcode, to, &[])
        }
    }

    /// Whether it is a float that a conversion gives, or a long vector, which hides that.
    fn may_be_converted(self) -> bool {
        let made_by = self
            .emitter
            .build(|ir| shale_spirv::opcode(ir, ir.definition(self.value)?));
        self.ty.lanes > CHUNK
            || matches!(
                made_by,
                Some(Opcode::FConvert | Opcode::ConvertSToF | Opcode::ConvertUToF)
            )
    }

    /// The bits of each lane, as a scalar of the same size.
    pub fn bitcast(self, to: Scalar) -> Self {
        let is_same = self.ty.scalar == to || !self.ty.scalar.is_float() && !to.is_float();
        if is_same {
            self.cast(to)
        } else {
            self.instruction(Opcode::Bitcast, to, &[])
        }
    }
}

/// The bits of the scalars `parts`, the lowest first, as scalars of type `to`.
pub fn regroup<'a>(parts: &[Term<'a>], to: Scalar) -> Terms<'a> {
    let (emitter, from) = (parts[0].emitter, parts[0].ty.scalar);
    // A vector of bytes may be too long for SPIR-V, and may be held in wider lanes.
    let is_by_shifts = from.size().min(to.size()) == 1;
    let shift = |index: u32, narrow: Scalar| u64::from(index * 8 * narrow.size());
    if from.size() == to.size() {
        parts.iter().map(|part| part.bitcast(to)).collect()
    } else if from.size() > to.size() {
        let count = from.size() / to.size();
        let split = |whole: &Term<'a>| match is_by_shifts {
            true => (0..count)
                .map(|index| {
                    (whole.bitcast(from.unsigned()) >> shift(index, to))
                        .cast(Scalar::Uchar)
                        .bitcast(to)
                })
                .collect(),
            false => emitter
                .instruction(Opcode::Bitcast, to.times(count), &[whole.value], &[])
                .lanes(),
        };
        parts.iter().flat_map(split).collect()
    } else {
        let merge = |group: &[Term<'a>]| match is_by_shifts {
            true => {
                let wide = |part: &Term<'a>| part.bitcast(Scalar::Uchar).cast(to.unsigned());
                (1..)
                    .zip(&group[1..])
                    .fold(wide(&group[0]), |low, (index, part)| {
                        low | wide(part) << shift(index, from)
                    })
                    .bitcast(to)
            }
            false => emitter.instruction(
                Opcode::Bitcast,
                to.into(),
                &[emitter.join(group).value],
                &[],
            ),
        };
        parts
            .chunks((to.size() / from.size()) as usize)
            .map(merge)
            .collect()
    }
}
