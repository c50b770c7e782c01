//! The struct that holds arguments which are passed by value.
//!
//! Its members are the scalars and short vectors of the arguments, so that it is valid in any kind
//! of memory. Where even those are misaligned, or too narrow for the device, it is made of words.

use shale_ir::builtin::UnrealizedConversionCast;
use shale_ir::{Ir, Type, Value};
use shale_opencl::{self as opencl, Argument, Numeric, Placement, Scalar, Target};
use shale_spirv::build;
use shale_spirv::types::{Member, StructType};

use crate::term::{CHUNK, Emitter, Term, Terms, regroup, spirv_type};

/// A scalar or a short vector of an argument.
struct Piece {
    ty: Numeric,
    /// In its argument.
    offset: u32,
    /// The indices that lead to it, unless the block is made of words.
    path: Vec<u32>,
}

struct Slot {
    ty: Type,
    offset: u32,
    pieces: Vec<Piece>,
}

pub struct Block {
    pub ty: Type,
    slots: Vec<Slot>,
}

fn pieces(ir: &Ir, ty: Type) -> Vec<Piece> {
    let leaves = opencl::leaves(ir, ty, usize::MAX).unwrap_or_default();
    let chunks = leaves
        .iter()
        .filter_map(|leaf| Some((Numeric::of(ir, leaf.ty)?, leaf.offset)))
        .flat_map(|(whole, offset)| {
            let ty = if whole.scalar == Scalar::Bool {
                Scalar::Uchar.into()
            } else {
                whole.scalar.times(whole.lanes.min(CHUNK))
            };
            (0..whole.lanes / ty.lanes).map(move |index| Piece {
                ty,
                offset: offset + index * ty.size(),
                path: Vec::new(),
            })
        });
    chunks.collect()
}

pub fn member(ty: Type, offset: u32) -> Member {
    Member {
        offset: Some(offset),
        ..Member::new(ty)
    }
}

fn record(ir: &mut Ir, members: Vec<Member>) -> Type {
    ir.intern(StructType {
        members,
        ..StructType::default()
    })
}

impl Block {
    /// The block of `size` bytes for `arguments`, each with its offset.
    pub fn new(
        ir: &mut Ir,
        target: &Target,
        placement: Placement,
        arguments: &[(&Argument, u32)],
        size: u32,
    ) -> Self {
        let mut slots: Vec<_> = arguments
            .iter()
            .map(|&(argument, offset)| Slot {
                ty: argument.ty,
                offset,
                pieces: pieces(ir, argument.ty),
            })
            .collect();
        let fits = |slot: &Slot, piece: &Piece| {
            let bytes = piece.ty.scalar.size();
            (slot.offset + piece.offset).is_multiple_of(piece.ty.size())
                && target.stores(bytes, placement)
                && (bytes > 1 || target.int8)
        };
        let (mut members, mut end) = (Vec::new(), 0_u32);
        if !slots.iter().all(|slot| {
            !slot.pieces.is_empty() && slot.pieces.iter().all(|piece| fits(slot, piece))
        }) {
            members.extend(
                (0..size.max(1))
                    .step_by(4)
                    .map(|offset| member(Type::I32, offset)),
            );
            return Self {
                ty: record(ir, members),
                slots,
            };
        }
        for (slot, (argument, _)) in slots.iter_mut().zip(arguments) {
            let size = opencl::size_of(ir, slot.ty);
            let is_nested =
                slot.ty.is::<opencl::StructType>(ir) && (slot.offset | size).is_multiple_of(16);
            let (mut inner, start) = (Vec::new(), if is_nested { 0 } else { slot.offset });
            if is_nested {
                // As in clspv's blocks, words fill the gap before a struct.
                members.extend(
                    (end.next_multiple_of(4)..slot.offset)
                        .step_by(4)
                        .map(|offset| member(Type::I32, offset)),
                );
            }
            for (index, piece) in (0..).zip(&mut slot.pieces) {
                piece.path = if is_nested {
                    vec![members.len() as u32, index]
                } else {
                    vec![members.len() as u32 + index]
                };
                inner.push(member(spirv_type(ir, piece.ty, true), start + piece.offset));
            }
            if is_nested {
                inner = vec![member(record(ir, inner), slot.offset)];
            }
            inner[0].name = Some(argument.name);
            members.append(&mut inner);
            end = slot.offset + size;
        }
        Self {
            ty: record(ir, members),
            slots,
        }
    }

    /// Each argument as the kernel's function takes it, from the `whole` block.
    pub fn unpack(&self, emitter: Emitter, whole: Value) -> Vec<Value> {
        let argument = |slot: &Slot| {
            let terms: Terms = slot
                .pieces
                .iter()
                .map(|piece| read(emitter, whole, slot.offset, piece))
                .collect();
            if emitter.build(|ir| Numeric::of(ir, slot.ty)).is_some() {
                let value = emitter.join(&terms).value;
                return emitter.build(|builder| {
                    UnrealizedConversionCast::build(builder, &[value], &[slot.ty]).outputs[0]
                });
            }
            let (copy, alignment) = emitter.build(|builder| {
                (
                    opencl::Variable::build(builder, None, slot.ty).result,
                    opencl::alignment_of(builder, slot.ty),
                )
            });
            for (piece, term) in slot.pieces.iter().zip(terms) {
                let pointer = emitter.after(copy, piece.offset);
                emitter.build(|builder| {
                    let ty = piece.ty.ty(builder);
                    let value =
                        UnrealizedConversionCast::build(builder, &[term.value], &[ty]).outputs[0];
                    opencl::Store::build(
                        builder,
                        pointer,
                        value,
                        opencl::alignment_at(alignment, piece.offset),
                        false,
                    );
                });
            }
            copy
        };
        self.slots.iter().map(argument).collect()
    }
}

fn read<'a>(emitter: Emitter<'a>, whole: Value, start: u32, piece: &Piece) -> Term<'a> {
    let part = |path: &[u32], ty: Numeric| {
        emitter.term(
            emitter.build(|builder| build::extract(builder, whole, path)),
            ty,
        )
    };
    if !piece.path.is_empty() {
        return part(&piece.path, piece.ty);
    }
    let (start, scalar) = (start + piece.offset, piece.ty.scalar);
    let grain = Scalar::integer(opencl::alignment_at(scalar.size().min(4), start), false);
    let one = |offset: u32| {
        (part(&[offset / 4], Scalar::Uint.into()) >> u64::from(offset % 4 * 8)).cast(grain)
    };
    let grains: Terms = (start..start + scalar.size() * piece.ty.lanes)
        .step_by(grain.size() as usize)
        .map(one)
        .collect();
    emitter.vector(regroup(&grains, scalar))
}
