//! One access to one variable, as accesses to its cells.

use shale_ir::{Diagnostic, Result, SmallVec, Value, Values, View};
use shale_opencl::{Atomic, AtomicOperation, MemoryOrder, Scalar, Space};
use shale_spirv::grammar::{MemoryAccess, MemorySemantics, Scope};
use shale_spirv::{Opcode, build};

use super::Access;
use super::storage::Storage;
use crate::builtins::{scope, semantics};
use crate::term::{Term, Terms, regroup};

/// Indices, each with its stride.
pub type Indices<'a> = SmallVec<[(Term<'a>, u32); 2]>;

/// An offset in bytes.
pub struct Address<'a> {
    pub bytes: Term<'a>,
    /// The same as a sum of indices and a constant, if all of it is known.
    /// From that an index can be had with no division.
    pub sum: Option<(Indices<'a>, u32)>,
}

impl<'a> Address<'a> {
    /// The number of the unit of `size` bytes that holds the byte `extra` after it.
    fn index(&self, size: u32, extra: u32) -> Term<'a> {
        let emitter = self.bytes.emitter;
        match &self.sum {
            Some((indices, constant)) if indices.iter().all(|(_, stride)| stride % size == 0) => {
                let constant = constant
                    .wrapping_add(extra)
                    .cast_signed()
                    .div_euclid(size.cast_signed())
                    .cast_unsigned();
                let scaled = indices.iter().map(|&(index, stride)| {
                    if stride == size {
                        index
                    } else {
                        index * u64::from(stride / size)
                    }
                });
                let constant =
                    (constant != 0 || indices.is_empty()).then(|| emitter.uint(constant));
                scaled
                    .chain(constant)
                    .reduce(|sum, next| sum + next)
                    .expect("there is an index or a constant")
            }
            _ => (self.bytes + u64::from(extra)) >> u64::from(size.ilog2()),
        }
    }
}

/// An access to one of the variables that its pointer may point into.
pub struct Cells<'a, 'r> {
    pub storage: Storage,
    pub address: &'r Address<'a>,
    pub(super) access: Access,
}

impl<'a> Cells<'a, '_> {
    fn unit(&self) -> Scalar {
        self.storage.cell.scalar
    }

    /// A pointer to the cell that is just what is accessed, if there is one.
    fn whole(&self) -> Option<Value> {
        let (cell, ty) = (self.storage.cell, self.access.ty);
        let fits = cell.lanes == ty.lanes
            && cell.scalar.size() == ty.scalar.size()
            && self.access.alignment >= cell.size();
        let index = fits.then(|| self.address.index(cell.size(), 0))?;
        Some(
            index
                .emitter
                .build(|builder| self.storage.pointer(builder, &[index.value])),
        )
    }

    /// A pointer to the scalar of a cell that holds the byte at `extra`.
    fn scalar(&self, extra: u32) -> Value {
        let (index, cell) = (
            self.address.index(self.unit().size(), extra),
            self.storage.cell,
        );
        let indices: Values = match cell.lanes {
            1 => [index.value].into_iter().collect(),
            _ => [
                self.address.index(cell.size(), extra).value,
                (index & u64::from(cell.lanes.next_power_of_two() - 1)).value,
            ]
            .into_iter()
            .collect(),
        };
        index
            .emitter
            .build(|builder| self.storage.pointer(builder, &indices))
    }

    /// The pieces that the access falls into, none of which crosses from one unit to the next.
    fn piece(&self) -> Scalar {
        let bytes = self.access.ty.scalar.size() * self.access.ty.lanes;
        let size = self
            .unit()
            .size()
            .min(self.access.alignment)
            .min(1 << bytes.trailing_zeros());
        if size == self.unit().size() {
            self.unit()
        } else {
            Scalar::integer(size, false)
        }
    }

    /// How many bits into its unit the byte at `extra` is.
    fn shift(&self, extra: u32) -> Term<'a> {
        (((self.address.bytes + u64::from(extra)) & u64::from(self.unit().size() - 1)) << 3)
            .cast(self.unit().unsigned())
    }

    fn flags(&self) -> &'static [u32] {
        if self.access.is_volatile && matches!(self.storage.space, Space::Global | Space::Local) {
            &[MemoryAccess::VOLATILE.0]
        } else {
            &[]
        }
    }

    fn read(&self, pointer: Value, lanes: u32) -> Term<'a> {
        self.address.bytes.emitter.instruction(
            Opcode::Load,
            self.unit().times(lanes),
            &[pointer],
            self.flags(),
        )
    }

    fn write(&self, pointer: Value, value: Term) {
        value.emitter.build(|builder| {
            build::effect(
                builder,
                Opcode::Store,
                &[pointer, value.value],
                self.flags(),
            )
        });
    }

    pub fn load(&self) -> Term<'a> {
        let (ty, piece) = (self.access.ty, self.piece());
        if let Some(pointer) = self.whole() {
            return self.read(pointer, ty.lanes).bitcast(ty.scalar);
        }
        let one = |extra| match self.read(self.scalar(extra), 1) {
            unit if piece == self.unit() => unit,
            unit => (unit.bitcast(self.unit().unsigned()) >> self.shift(extra)).cast(piece),
        };
        let pieces: Terms = (0..ty.scalar.size() * ty.lanes)
            .step_by(piece.size() as usize)
            .map(one)
            .collect();
        self.address
            .bytes
            .emitter
            .vector(regroup(&pieces, ty.scalar))
    }

    pub fn store(&self, value: Term<'a>) {
        // Only a choice between variables that is never made at run time can lead here.
        if self.storage.space == Space::Constant {
            return;
        } else if let Some(pointer) = self.whole() {
            return self.write(pointer, value.bitcast(self.unit()));
        }
        for (index, piece) in (0..).zip(regroup(&value.lanes(), self.piece())) {
            let extra = index * piece.ty.size();
            match self.scalar(extra) {
                pointer if piece.ty.scalar == self.unit() => self.write(pointer, piece),
                pointer => self.merge(pointer, piece, self.shift(extra)),
            }
        }
    }

    /// Writes a part of a unit, whose other parts other work-items may be writing.
    fn merge(&self, pointer: Value, piece: Term<'a>, shift: Term<'a>) {
        let kept = !(shift.like(piece.ty.scalar.range().1 as u64) << shift);
        let bits = piece.cast(shift.ty.scalar) << shift;
        if self.storage.space == Space::Private {
            return self.write(
                pointer,
                (self.read(pointer, 1).bitcast(shift.ty.scalar) & kept | bits).bitcast(self.unit()),
            );
        }
        for (opcode, operand) in [(Opcode::AtomicAnd, kept), (Opcode::AtomicOr, bits)] {
            bits.emitter.instruction(
                opcode,
                bits.ty,
                &[pointer, operand.value],
                &[Scope::Device as u32, MemorySemantics::RELAXED.0],
            );
        }
    }

    pub fn atomic(&self, atomic: &View<Atomic>) -> Result<Term<'a>> {
        let memory = match self.storage.space {
            Space::Global => MemorySemantics::UNIFORM_MEMORY,
            Space::Local => MemorySemantics::WORKGROUP_MEMORY,
            _ => {
                return Err(Diagnostic::error(
                    "an atomic must be in 'global' or 'local' memory",
                ));
            }
        };
        let (emitter, opcode) = (self.address.bytes.emitter, atomic_opcode(atomic.operation));
        let operands: Values = [self.scalar(0)]
            .into_iter()
            .chain(atomic.values.iter().copied())
            .collect();
        let loading = if matches!(
            atomic.order,
            MemoryOrder::Acquire | MemoryOrder::AcquireRelease
        ) {
            MemoryOrder::Acquire
        } else {
            MemoryOrder::Relaxed
        };
        let storing = if matches!(
            atomic.order,
            MemoryOrder::Release | MemoryOrder::AcquireRelease
        ) {
            MemoryOrder::Release
        } else {
            MemoryOrder::Relaxed
        };
        let [scope, both, loading, storing] = [
            scope(atomic.scope),
            semantics(atomic.order, memory),
            semantics(loading, memory),
            semantics(storing, memory),
        ];
        Ok(match atomic.operation {
            AtomicOperation::Store => {
                emitter
                    .build(|builder| build::effect(builder, opcode, &operands, &[scope, storing]));
                emitter.undefined(self.access.ty)
            }
            AtomicOperation::Load => {
                emitter.instruction(opcode, self.access.ty, &operands, &[scope, loading])
            }
            AtomicOperation::CompareExchange => {
                emitter.instruction(opcode, self.access.ty, &operands, &[scope, both, loading])
            }
            _ => emitter.instruction(opcode, self.access.ty, &operands, &[scope, both]),
        })
    }
}

fn atomic_opcode(operation: AtomicOperation) -> Opcode {
    match operation {
        AtomicOperation::Load => Opcode::AtomicLoad,
        AtomicOperation::Store => Opcode::AtomicStore,
        AtomicOperation::Exchange => Opcode::AtomicExchange,
        AtomicOperation::CompareExchange => Opcode::AtomicCompareExchange,
        AtomicOperation::Add => Opcode::AtomicIAdd,
        AtomicOperation::Subtract => Opcode::AtomicISub,
        AtomicOperation::And => Opcode::AtomicAnd,
        AtomicOperation::Or => Opcode::AtomicOr,
        AtomicOperation::Xor => Opcode::AtomicXor,
        AtomicOperation::SignedMin => Opcode::AtomicSMin,
        AtomicOperation::UnsignedMin => Opcode::AtomicUMin,
        AtomicOperation::SignedMax => Opcode::AtomicSMax,
        AtomicOperation::UnsignedMax => Opcode::AtomicUMax,
    }
}
