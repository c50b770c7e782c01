//! Formulas that build SPIR-V as they are evaluated, so that a lowering reads like its mathematics.
//!
//! A [`Term`] is a SPIR-V value with the OpenCL type that it stands for, which picks the signed,
//! unsigned or floating form of each instruction. It hides the two ways in which the types differ:
//! a vector of 8 or 16 lanes is an array of vectors of 4, and on a device without 8-bit integers a
//! `char` is held in 32 bits, extended as its sign says.

mod casts;
mod emitter;
mod operators;

use shale_ir::{SmallVec, Value, Values};
use shale_opencl::{Numeric, Scalar};
use shale_spirv::grammar::Decoration;
use shale_spirv::{Opcode, build, decorations, types};

pub use casts::regroup;
pub use emitter::{Emitter, spirv_type};

/// The most lanes that a SPIR-V vector has.
pub const CHUNK: u32 = 4;

/// The instructions that a driver may merge with another, unless they are `NoContraction`.
const FUSABLE: [Opcode; 6] = [
    Opcode::FAdd,
    Opcode::FSub,
    Opcode::FMul,
    Opcode::FConvert,
    Opcode::ConvertFToS,
    Opcode::ConvertFToU,
];

pub type Terms<'a> = SmallVec<[Term<'a>; 4]>;

/// A number or a vector that has been computed.
#[derive(Clone, Copy)]
pub struct Term<'a> {
    pub emitter: Emitter<'a>,
    pub value: Value,
    pub ty: Numeric,
}

/// What can stand beside a term. A number, or a scalar beside a vector, takes that term's type.
pub trait Operand<'a>: Copy {
    fn beside(self, other: Term<'a>) -> Term<'a>;
}

impl<'a> Operand<'a> for Term<'a> {
    fn beside(self, other: Term<'a>) -> Term<'a> {
        self.spread(other.ty.lanes)
    }
}

impl<'a> Operand<'a> for f64 {
    fn beside(self, other: Term<'a>) -> Term<'a> {
        other.emitter.bits(
            other.ty,
            other
                .ty
                .scalar
                .format()
                .map_or(self as i64 as u64, |format| format.encode(self)),
        )
    }
}

impl<'a> Operand<'a> for i32 {
    fn beside(self, other: Term<'a>) -> Term<'a> {
        f64::from(self).beside(other)
    }
}

/// The bits of each lane.
impl<'a> Operand<'a> for u64 {
    fn beside(self, other: Term<'a>) -> Term<'a> {
        other.emitter.bits(other.ty, self)
    }
}

impl<'a> Term<'a> {
    /// `operand`, with the type of this term.
    pub fn like(self, operand: impl Operand<'a>) -> Self {
        operand.beside(self)
    }

    /// Its bits, if it is a constant integer.
    pub fn constant(self) -> Option<u64> {
        self.emitter.build(|ir| ir.constant_integer(self.value))
    }

    /// This term, in formulas whose every rounding matters, so that a driver may fuse none.
    pub fn exact(self) -> Self {
        Self {
            emitter: self.emitter.exact(),
            ..self
        }
    }

    /// The SPIR-V scalars or vectors that it is made of.
    pub fn chunks(self) -> Terms<'a> {
        if self.ty.lanes <= CHUNK {
            return [self].into_iter().collect();
        }
        (0..self.ty.lanes / CHUNK)
            .map(|index| self.part(&[index], self.ty.scalar.times(CHUNK)))
            .collect()
    }

    fn part(self, path: &[u32], ty: Numeric) -> Self {
        self.emitter.term(
            self.emitter
                .build(|builder| build::extract(builder, self.value, path)),
            ty,
        )
    }

    pub fn lane(self, index: u32) -> Self {
        match self.ty.lanes {
            1 => self,
            ..=CHUNK => self.part(&[index], self.ty.scalar.into()),
            _ => self.part(&[index / CHUNK, index % CHUNK], self.ty.scalar.into()),
        }
    }

    pub fn lanes(self) -> Terms<'a> {
        (0..self.ty.lanes).map(|index| self.lane(index)).collect()
    }

    /// The vector of these `lanes` of it.
    pub fn pick(self, lanes: impl IntoIterator<Item = u32>) -> Self {
        self.emitter
            .vector(lanes.into_iter().map(|index| self.lane(index)))
    }

    /// A scalar in each of `lanes`. A vector stays as it is.
    pub fn spread(self, lanes: u32) -> Self {
        if self.ty.lanes == 1 {
            self.emitter.vector((0..lanes).map(|_| self))
        } else {
            self
        }
    }

    /// Combines its lanes from left to right.
    pub fn reduce(self, combine: impl Fn(Self, Self) -> Self) -> Self {
        (1..self.ty.lanes).fold(self.lane(0), |so_far, index| {
            combine(so_far, self.lane(index))
        })
    }

    /// What `each` makes of the matching chunks of this term and of `others`.
    pub fn by_chunks(self, others: &[Self], mut each: impl FnMut(&[Value], u32) -> Self) -> Self {
        let operands = [self].into_iter().chain(others.iter().copied());
        if self.ty.lanes <= CHUNK {
            return each(
                &operands.map(|operand| operand.value).collect::<Values>(),
                self.ty.lanes,
            );
        }
        let chunks: SmallVec<[Terms; 3]> = operands
            .map(|operand| operand.spread(self.ty.lanes).chunks())
            .collect();
        let results = (0..chunks[0].len()).map(|index| {
            each(
                &chunks
                    .iter()
                    .map(|all| all[index].value)
                    .collect::<Values>(),
                CHUNK,
            )
        });
        self.emitter.join(&results.collect::<Terms>())
    }

    /// An instruction on each lane of this term and of `others`, that gives `scalar`s.
    pub fn instruction(self, opcode: Opcode, scalar: Scalar, others: &[Self]) -> Self {
        let is_exact = self.emitter.is_exact() && FUSABLE.contains(&opcode);
        let result = self.by_chunks(others, |operands, lanes| {
            let result = self
                .emitter
                .instruction(opcode, scalar.times(lanes), operands, &[]);
            if is_exact {
                self.emitter.build(|ir| {
                    ir.definition(result.value)
                        .map(|op| decorations::decorate(ir, op, Decoration::NoContraction, &[]))
                });
            }
            result
        });
        if opcode == Opcode::Select {
            result
        } else {
            result.wrapped()
        }
    }

    /// An instruction whose result has the type of this term, its first operand.
    pub fn apply(self, opcode: Opcode, others: &[Self]) -> Self {
        self.instruction(opcode, self.ty.scalar, others)
    }

    /// An instruction that gives a struct of this term's type and as many of `second`.
    pub fn pair(self, opcode: Opcode, second: Scalar, others: &[Self]) -> (Self, Self) {
        let (emitter, mut seconds) = (self.emitter, Terms::new());
        let firsts = self.by_chunks(others, |operands, lanes| {
            let parts = [self.ty.scalar, second].map(|scalar| scalar.times(lanes));
            let types = parts.map(|part| emitter.ty(part));
            let value = emitter.build(|builder| {
                let ty = types::tuple(builder, &types);
                build::value(builder, opcode, ty, operands)
            });
            seconds.push(Self { value, ..self }.part(&[1], parts[1]));
            Self { value, ..self }.part(&[0], parts[0])
        });
        (firsts, emitter.join(&seconds))
    }
}
