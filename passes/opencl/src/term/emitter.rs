//! Where terms are built: constants, vectors, accesses to memory, and control flow.

use std::cell::RefCell;

use shale_ir::builtin::IntegerType;
use shale_ir::{Attribute, Block, Builder, Ir, SmallVec, Type, Value, Values};
use shale_opencl::{self as opencl, Numeric, Scalar, Target, alignment_at};
use shale_spirv::ops::{Branch, BranchConditional, Loop, Selection, Undef};
use shale_spirv::{Opcode, build, constants, types};

use super::{CHUNK, Term, Terms};

/// The SPIR-V type of `numeric`. Its integers have no sign.
pub fn spirv_type(ir: &mut Ir, numeric: Numeric, has_int8: bool) -> Type {
    let component = match numeric.scalar.format() {
        Some(format) => ir.intern(format),
        None if numeric.scalar == Scalar::Bool => Type::I1,
        None if numeric.scalar.size() == 4 || numeric.scalar.size() == 1 && !has_int8 => Type::I32,
        None => ir.intern(IntegerType::signless(numeric.scalar.bits())),
    };
    let chunk = ir.vector_or_scalar(component, numeric.lanes.min(CHUNK));
    if numeric.lanes > CHUNK {
        types::array(ir, chunk, numeric.lanes / CHUNK, None)
    } else {
        chunk
    }
}

/// A builder that many terms share.
#[derive(Clone, Copy)]
pub struct Emitter<'a> {
    builder: &'a RefCell<Builder<'a>>,
    has_int8: bool,
    is_exact: bool,
}

impl<'a> Emitter<'a> {
    /// Runs `body` with an emitter that builds where `builder` stands.
    pub fn run<T>(
        builder: &mut Builder,
        target: &Target,
        body: impl for<'e> FnOnce(Emitter<'e>) -> T,
    ) -> T {
        let builder = RefCell::new(builder.at(builder.point));
        body(Emitter {
            builder: &builder,
            has_int8: target.int8,
            is_exact: !target.contraction,
        })
    }

    /// Lends the builder to `body`, which must not use a term or an emitter.
    pub fn build<T>(self, body: impl FnOnce(&mut Builder) -> T) -> T {
        body(&mut self.builder.borrow_mut())
    }

    pub(super) fn exact(self) -> Self {
        Self {
            is_exact: true,
            ..self
        }
    }

    pub(super) fn is_exact(self) -> bool {
        self.is_exact
    }

    /// The scalar that one of type `scalar` is held in.
    pub fn held(self, scalar: Scalar) -> Scalar {
        if scalar.bits() == 8 && !self.has_int8 {
            Scalar::integer(4, scalar.is_signed())
        } else {
            scalar
        }
    }

    pub fn ty(self, numeric: Numeric) -> Type {
        self.build(|ir| spirv_type(ir, numeric, self.has_int8))
    }

    pub fn term(self, value: Value, ty: impl Into<Numeric>) -> Term<'a> {
        Term {
            emitter: self,
            value,
            ty: ty.into(),
        }
    }

    /// The constant that has these bits in its `lanes`, which repeat.
    pub fn attribute(self, ty: Numeric, lanes: &[u64]) -> Attribute {
        let [whole, chunk, scalar] =
            [ty.lanes, ty.lanes.min(CHUNK), 1].map(|lanes| self.ty(ty.scalar.times(lanes)));
        let extended = |bits: u64| match ty.scalar {
            Scalar::Char => bits as i8 as u64,
            Scalar::Uchar => bits & 0xFF,
            _ => bits,
        };
        self.build(|ir| {
            let numbers = lanes
                .iter()
                .cycle()
                .take(ty.lanes as usize)
                .map(|&bits| ir.number(scalar, extended(bits)));
            let mut parts: SmallVec<[Attribute; 4]> = numbers.collect();
            if ty.lanes > CHUNK {
                parts = parts
                    .chunks(CHUNK as usize)
                    .map(|four| constants::composite(ir, chunk, four))
                    .collect();
            }
            if ty.lanes == 1 {
                parts[0]
            } else {
                constants::composite(ir, whole, &parts)
            }
        })
    }

    pub fn constant(self, ty: Numeric, lanes: &[u64]) -> Term<'a> {
        let constant = self.attribute(ty, lanes);
        self.term(self.build(|builder| build::constant(builder, constant)), ty)
    }

    /// The constant that has `bits` in each lane.
    pub fn bits(self, ty: Numeric, bits: u64) -> Term<'a> {
        self.constant(ty, &[bits])
    }

    pub fn uint(self, value: u32) -> Term<'a> {
        self.term(
            self.build(|builder| build::index(builder, value)),
            Scalar::Uint,
        )
    }

    pub fn undefined(self, ty: Numeric) -> Term<'a> {
        let spirv = self.ty(ty);
        self.term(
            self.build(|builder| Undef::build(builder, spirv).result),
            ty,
        )
    }

    pub fn instruction(
        self,
        opcode: Opcode,
        ty: Numeric,
        operands: &[Value],
        literals: &[u32],
    ) -> Term<'a> {
        let spirv = self.ty(ty);
        self.term(
            self.build(|builder| build::value_with(builder, opcode, spirv, operands, literals)),
            ty,
        )
    }

    /// The vector of one or more scalars.
    pub fn vector(self, lanes: impl IntoIterator<Item = Term<'a>>) -> Term<'a> {
        let lanes: Terms = lanes.into_iter().collect();
        self.join(
            &lanes
                .chunks(CHUNK as usize)
                .map(|chunk| self.join(chunk))
                .collect::<Terms>(),
        )
    }

    /// The vector of up to four lanes in all, or of whole chunks.
    pub fn join(self, parts: &[Term<'a>]) -> Term<'a> {
        if let &[only] = parts {
            return only;
        }
        let ty = parts[0]
            .ty
            .scalar
            .times(parts.iter().map(|part| part.ty.lanes).sum());
        self.instruction(
            Opcode::CompositeConstruct,
            ty,
            &parts.iter().map(|part| part.value).collect::<Values>(),
            &[],
        )
    }

    /// The pointer `index` times `stride` bytes after `pointer`.
    pub fn offset(self, pointer: Value, index: Term, stride: u32) -> Value {
        self.build(|builder| opencl::Offset::build(builder, pointer, index.value, stride).result)
    }

    /// The pointer so many `bytes` after `pointer`.
    pub fn after(self, pointer: Value, bytes: u32) -> Value {
        if bytes == 0 {
            pointer
        } else {
            self.offset(pointer, self.uint(bytes), 1)
        }
    }

    /// `value` as a `ty`. They differ only for a `char`, which memory holds in 8 bits on any device.
    fn refitted(self, value: Value, ty: Type) -> Value {
        self.build(|builder| {
            if builder.type_of(value) == ty {
                value
            } else {
                opencl::Cast::build(builder, value, ty).result
            }
        })
    }

    pub fn load(self, pointer: Value, ty: Numeric, alignment: u32, is_volatile: bool) -> Term<'a> {
        let chunk = ty.scalar.times(ty.lanes.min(CHUNK));
        let stored = self.build(|ir| spirv_type(ir, chunk, true));
        let load = |index: u32| {
            let (pointer, alignment) = (
                self.after(pointer, index * chunk.size()),
                alignment_at(alignment, chunk.size()),
            );
            let value = self.build(|builder| {
                opencl::Load::build(builder, pointer, alignment, is_volatile, stored).result
            });
            self.term(
                self.refitted(value, self.ty(chunk)),
                chunk.with(without_sign(ty.scalar)),
            )
            .bitcast(ty.scalar)
        };
        self.join(&(0..ty.lanes / chunk.lanes).map(load).collect::<Terms>())
    }

    pub fn store(self, pointer: Value, value: Term<'a>, alignment: u32, is_volatile: bool) {
        for (index, chunk) in (0..).zip(value.bitcast(without_sign(value.ty.scalar)).chunks()) {
            let (pointer, alignment) = (
                self.after(pointer, index * chunk.ty.size()),
                alignment_at(alignment, chunk.ty.size()),
            );
            let value = self.refitted(chunk.value, self.build(|ir| spirv_type(ir, chunk.ty, true)));
            self.build(|builder| {
                opencl::Store::build(builder, pointer, value, alignment, is_volatile)
            });
        }
    }

    /// Runs `fill` at the end of `block`.
    fn within<T>(self, block: Block, fill: impl FnOnce() -> T) -> T {
        let outer = self.build(|builder| {
            std::mem::replace(&mut builder.point, shale_ir::InsertionPoint::End(block))
        });
        let result = fill();
        self.build(|builder| builder.point = outer);
        result
    }

    /// An `if` that gives a `result`. `side` builds what runs for each truth of `condition`.
    pub fn branch(
        self,
        condition: Term,
        result: Option<Numeric>,
        mut side: impl FnMut(bool) -> Option<Term<'a>>,
    ) -> Option<Term<'a>> {
        let ty = result.map(|result| self.ty(result));
        let (selection, [header, merge]) =
            self.build(|builder| Selection::create(builder, &[], ty.as_slice()));
        let [otherwise, then] = [(); 2].map(|()| self.build(|ir| ir.add_block_after(header)));
        self.within(header, || {
            self.build(|builder| {
                BranchConditional::build(
                    builder,
                    condition.value,
                    None,
                    (then, &[]),
                    (otherwise, &[]),
                )
            })
        });
        for (block, truth) in [(then, true), (otherwise, false)] {
            self.within(block, || {
                let value = side(truth).map(|term| term.value);
                self.build(|builder| Branch::build(builder, (merge, value.as_slice())))
            });
        }
        Some(self.term(*selection.results.first()?, result?))
    }

    /// A `while` over `state`, which gives the last state.
    pub fn repeat<const N: usize>(
        self,
        state: [Term<'a>; N],
        goes_on: impl FnOnce([Term<'a>; N]) -> Term<'a>,
        step: impl FnOnce([Term<'a>; N]) -> [Term<'a>; N],
    ) -> [Term<'a>; N] {
        let terms = |values: &[Value]| {
            std::array::from_fn(|index| Term {
                value: values[index],
                ..state[index]
            })
        };
        let types = state.map(|term| self.ty(term.ty));
        let (repeated, blocks) =
            self.build(|builder| Loop::create(builder, &[], &state.map(|term| term.value), &types));
        let (current, body) = self.build(|ir| {
            (
                Values::from_slice(ir.arguments(blocks.header)),
                ir.add_block_after(blocks.header),
            )
        });
        self.within(blocks.header, || {
            let condition = goes_on(terms(&current)).value;
            self.build(|builder| {
                BranchConditional::build(
                    builder,
                    condition,
                    None,
                    (body, &[]),
                    (blocks.merge, &current),
                )
            })
        });
        let next = self.within(body, || {
            let next = step(terms(&current)).map(|term| term.value);
            self.build(|builder| Branch::build(builder, (blocks.continuing, &[])));
            next
        });
        self.within(blocks.continuing, || {
            self.build(|builder| Branch::build(builder, (blocks.header, &next)))
        });
        terms(&repeated.results)
    }
}

fn without_sign(scalar: Scalar) -> Scalar {
    if scalar.is_signed() {
        scalar.unsigned()
    } else {
        scalar
    }
}
