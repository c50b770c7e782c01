//! Barriers, fences, copies by a work-group, atomics and address spaces (OpenCL C 6.15.8 to 6.15.12).

use shale_ir::{Builder, Values};
use shale_opencl::Builtin::*;
use shale_opencl::{self as opencl, AtomicOperation, MemoryOrder, MemoryScope, Scalar, Space};
use shale_spirv::grammar::{BuiltIn, MemorySemantics, Scope};
use shale_spirv::ops::{Branch, BranchConditional, Selection};
use shale_spirv::{Opcode, build};

use super::Call;
use super::work_items::Dispatch;
use crate::convert::locate;
use crate::interface::{Interface, KernelInterface};
use crate::term::{Emitter, Term};

/// The memory that each bit of a `cl_mem_fence_flags` orders.
const FENCES: [MemorySemantics; 3] = [
    MemorySemantics::WORKGROUP_MEMORY,
    MemorySemantics::UNIFORM_MEMORY,
    MemorySemantics::IMAGE_MEMORY,
];

pub fn scope(scope: MemoryScope) -> u32 {
    (match scope {
        MemoryScope::SubGroup => Scope::Subgroup,
        MemoryScope::WorkGroup => Scope::Workgroup,
        MemoryScope::Device => Scope::Device,
    }) as u32
}

/// Vulkan wants an order and a kind of memory together, or neither.
pub fn semantics(order: MemoryOrder, memory: MemorySemantics) -> u32 {
    let order = match order {
        _ if memory.0 == 0 => return 0,
        MemoryOrder::Relaxed => return 0,
        MemoryOrder::Acquire => MemorySemantics::ACQUIRE,
        MemoryOrder::Release => MemorySemantics::RELEASE,
        MemoryOrder::AcquireRelease => MemorySemantics::ACQUIRE_RELEASE,
    };
    order.0 | memory.0
}

/// What flags order. Those that are not constant order everything.
fn fenced(flags: Term) -> MemorySemantics {
    let flags = flags.constant().unwrap_or(u64::MAX);
    MemorySemantics(
        (0..)
            .zip(FENCES)
            .filter(|(bit, _)| flags >> bit & 1 == 1)
            .fold(0, |all, (_, memory)| all | memory.0),
    )
}

/// A `memory_order`. Vulkan has no sequential consistency.
fn order_of(order: Term) -> MemoryOrder {
    match order.constant() {
        Some(0) => MemoryOrder::Relaxed,
        Some(2) => MemoryOrder::Acquire,
        Some(3) => MemoryOrder::Release,
        _ => MemoryOrder::AcquireRelease,
    }
}

/// A `memory_scope`.
fn scope_of(scope: Term, has_sub_groups: bool) -> MemoryScope {
    match scope.constant() {
        Some(4) if has_sub_groups => MemoryScope::SubGroup,
        Some(0 | 1 | 4) => MemoryScope::WorkGroup,
        _ => MemoryScope::Device,
    }
}

fn barrier(emitter: Emitter, among: MemoryScope, visible: MemoryScope, memory: MemorySemantics) {
    let literals = [
        scope(among),
        scope(visible),
        semantics(MemoryOrder::AcquireRelease, memory),
    ];
    emitter.build(|builder| build::effect(builder, Opcode::ControlBarrier, &[], &literals));
}

fn fence(emitter: Emitter, visible: MemoryScope, order: MemoryOrder, flags: Term) {
    match semantics(order, fenced(flags)) {
        0 => {}
        semantics => {
            _ = emitter.build(|builder| {
                build::effect(
                    builder,
                    Opcode::MemoryBarrier,
                    &[],
                    &[scope(visible), semantics],
                )
            })
        }
    }
}

pub fn lower<'a>(
    call: Call<'a, '_>,
    interface: &mut Interface,
    kernel: &KernelInterface,
) -> Option<Term<'a>> {
    let (emitter, has_sub_groups) = (call.emitter, interface.target.spirv_minor >= 3);
    let is_in = |pointer, space: Space| (locate(pointer)[0] & 3).equals(space as u64);
    match (call.function, call.arguments) {
        (Barrier | SubGroupBarrier, &[flags, ref visible @ ..]) => {
            let among = if call.function == Barrier {
                MemoryScope::WorkGroup
            } else {
                MemoryScope::SubGroup
            };
            barrier(
                emitter,
                among,
                visible
                    .first()
                    .map_or(among, |&scope| scope_of(scope, has_sub_groups)),
                fenced(flags),
            );
        }
        (MemFence, &[flags]) => fence(
            emitter,
            MemoryScope::WorkGroup,
            MemoryOrder::AcquireRelease,
            flags,
        ),
        (ReadMemFence, &[flags]) => {
            fence(emitter, MemoryScope::WorkGroup, MemoryOrder::Acquire, flags)
        }
        (WriteMemFence, &[flags]) => {
            fence(emitter, MemoryScope::WorkGroup, MemoryOrder::Release, flags)
        }
        (AtomicWorkItemFence, &[flags, order, visible]) => fence(
            emitter,
            scope_of(visible, has_sub_groups),
            order_of(order),
            flags,
        ),
        (WaitGroupEvents, _) => barrier(
            emitter,
            MemoryScope::WorkGroup,
            MemoryScope::WorkGroup,
            fenced(emitter.uint(3)),
        ),
        (Prefetch, _) => {}
        (
            AsyncWorkGroupStridedCopy,
            &[
                target,
                source,
                count,
                target_stride,
                source_stride,
                sample,
                event,
            ],
        ) => {
            let mut dispatch = Dispatch {
                emitter,
                interface,
                kernel,
            };
            let (items, size) = (
                dispatch.local_size().reduce(|product, next| product * next),
                sample.ty.size(),
            );
            emitter.repeat(
                [dispatch.input(BuiltIn::LocalInvocationIndex, 1)],
                |[index]| index.less(count),
                |[index]| {
                    let element = emitter.load(
                        emitter.offset(source.value, index * source_stride, size),
                        sample.ty,
                        size,
                        false,
                    );
                    emitter.store(
                        emitter.offset(target.value, index * target_stride, size),
                        element,
                        size,
                        false,
                    );
                    [index + items]
                },
            );
            return Some(event);
        }
        (GetFence, &[pointer]) => {
            return Some(emitter.uint(2).unless(is_in(pointer, Space::Local), 1));
        }
        (ToGlobal, &[pointer]) => return Some(or_null(pointer, is_in(pointer, Space::Global))),
        (ToLocal, &[pointer]) => return Some(or_null(pointer, is_in(pointer, Space::Local))),
        (ToPrivate, &[pointer]) => return Some(or_null(pointer, is_in(pointer, Space::Private))),
        _ => return atomic(call, has_sub_groups),
    }
    Some(call.nothing())
}

/// `pointer` if `condition` holds, and else null.
fn or_null<'a>(pointer: Term<'a>, condition: Term<'a>) -> Term<'a> {
    let value = pointer.emitter.build(|builder| {
        let null = opencl::Null::build(builder).result;
        let (selection, [header, merge]) =
            Selection::create(builder, &[], &[builder.type_of(null)]);
        let then = builder.add_block_after(header);
        Branch::build(
            &mut Builder::at_end(builder, then),
            (merge, &[pointer.value]),
        );
        BranchConditional::build(
            &mut Builder::at_end(builder, header),
            condition.value,
            None,
            (then, &[]),
            (merge, &[null]),
        );
        selection.results[0]
    });
    Term { value, ..pointer }
}

fn atomic<'a>(call: Call<'a, '_>, has_sub_groups: bool) -> Option<Term<'a>> {
    use AtomicOperation as To;
    let (emitter, (pointer, rest)) = (call.emitter, call.arguments.split_first()?);
    let is_signed = call.result.scalar.is_signed();
    let perform = |operation, values: &[Term<'a>], explicit: &[Term<'a>]| {
        let scalar = values
            .first()
            .map_or(call.result.scalar, |value| value.ty.scalar);
        let values: Values = values
            .iter()
            .map(|value| value.bitcast(scalar.unsigned()).value)
            .collect();
        let (order, ty) = (
            explicit
                .first()
                .map_or(MemoryOrder::Relaxed, |&order| order_of(order)),
            emitter.ty(scalar.unsigned().into()),
        );
        let scope = explicit.get(1).map_or(MemoryScope::Device, |&scope| {
            scope_of(scope, has_sub_groups)
        });
        let old = emitter.build(|builder| {
            opencl::Atomic::build(builder, operation, order, scope, pointer.value, &values, ty)
                .result
        });
        emitter.term(old, scalar.unsigned()).bitcast(scalar)
    };
    let one = || emitter.bits(call.result, 1);
    let operation = match (call.function, rest) {
        (AtomicAdd, _) => To::Add,
        (AtomicSub, _) => To::Subtract,
        (AtomicAnd, _) => To::And,
        (AtomicOr, _) => To::Or,
        (AtomicXor, _) => To::Xor,
        (AtomicMin, _) => [To::UnsignedMin, To::SignedMin][usize::from(is_signed)],
        (AtomicMax, _) => [To::UnsignedMax, To::SignedMax][usize::from(is_signed)],
        (AtomicXchg, _) => To::Exchange,
        (AtomicStore | AtomicInit, _) => To::Store,
        (AtomicInc, _) => return Some(perform(To::Add, &[one()], &[])),
        (AtomicDec, _) => return Some(perform(To::Subtract, &[one()], &[])),
        (AtomicLoad, explicit) => return Some(perform(To::Load, &[], explicit)),
        (AtomicCmpxchg, &[expected, new]) => {
            return Some(perform(To::CompareExchange, &[new, expected], &[]));
        }
        (AtomicFlagTestAndSet, explicit) => {
            return Some(perform(To::Exchange, &[emitter.uint(1)], explicit).cast(Scalar::Bool));
        }
        (AtomicFlagClear, explicit) => {
            return Some(perform(To::Store, &[emitter.uint(0)], explicit));
        }
        (AtomicCompareExchangeStrong, &[place, new, ref explicit @ ..]) => {
            let expected = emitter.load(place.value, new.ty, new.ty.size(), false);
            // The order of a failure is the loading half of that of a success.
            let explicit: Vec<_> = explicit
                .first()
                .into_iter()
                .chain(explicit.get(2))
                .copied()
                .collect();
            let (old, bits) = (
                perform(To::CompareExchange, &[new, expected], &explicit),
                new.ty.scalar.unsigned(),
            );
            let is_done = old.bitcast(bits).equals(expected.bitcast(bits));
            emitter.branch(is_done, None, |is_done| {
                (!is_done).then(|| emitter.store(place.value, old, new.ty.size(), false));
                None
            });
            return Some(is_done);
        }
        _ => return None,
    };
    let (value, explicit) = rest.split_first()?;
    Some(perform(operation, &[*value], explicit))
}
