//! Work-item functions (OpenCL C 6.15.1).

use shale_opencl::{Builtin, Scalar};
use shale_spirv::Opcode;
use shale_spirv::grammar::BuiltIn;

use super::Call;
use crate::interface::{Interface, KernelInterface, Pushed, Range};
use crate::term::{Emitter, Term};

/// The sizes and positions of a dispatch, each as three `uint`s.
pub struct Dispatch<'a, 'd, 't> {
    pub emitter: Emitter<'a>,
    pub interface: &'d mut Interface<'t>,
    pub kernel: &'d KernelInterface,
}

impl<'a> Dispatch<'a, '_, '_> {
    pub fn input(&mut self, input: BuiltIn, lanes: u32) -> Term<'a> {
        self.emitter.term(
            self.emitter
                .build(|builder| self.interface.input(builder, input, lanes)),
            Scalar::Uint.times(lanes),
        )
    }

    pub fn specialized(&mut self, opcode: Opcode, name: &str, defaults: &[u32]) -> Term<'a> {
        let value = self
            .emitter
            .build(|builder| self.interface.specialized(builder, opcode, name, defaults));
        self.emitter
            .term(value, Scalar::Uint.times(defaults.len() as u32))
    }

    fn pushed(&self, range: Range) -> Option<Term<'a>> {
        Some(
            self.emitter.term(
                self.emitter
                    .build(|builder| self.kernel.pushed(builder, Pushed::Range(range)))?,
                Scalar::Uint.times(3),
            ),
        )
    }

    pub fn local_size(&mut self) -> Term<'a> {
        self.emitter.term(
            self.emitter
                .build(|builder| self.interface.local_size(builder, self.kernel)),
            Scalar::Uint.times(3),
        )
    }

    pub fn enqueued_local_size(&mut self) -> Term<'a> {
        self.pushed(Range::EnqueuedLocalSize)
            .unwrap_or_else(|| self.local_size())
    }

    fn global_offset(&mut self) -> Option<Term<'a>> {
        let is_specialized = self.interface.target.global_offset;
        self.pushed(Range::GlobalOffset).or_else(|| {
            is_specialized.then(|| {
                self.specialized(
                    Opcode::ClspvSpecConstantGlobalOffset,
                    "global_offset",
                    &[0; 3],
                )
            })
        })
    }

    fn global_id(&mut self) -> Term<'a> {
        let id = self.input(BuiltIn::GlobalInvocationId, 3);
        self.pushed(Range::RegionOffset)
            .or_else(|| self.global_offset())
            .map_or(id, |offset| id + offset)
    }

    fn global_size(&mut self) -> Term<'a> {
        self.pushed(Range::GlobalSize)
            .unwrap_or_else(|| self.local_size() * self.input(BuiltIn::NumWorkgroups, 3))
    }
}

fn linear<'a>(id: Term<'a>, size: Term<'a>) -> Term<'a> {
    (id.lane(2) * size.lane(1) + id.lane(1)) * size.lane(0) + id.lane(0)
}

pub fn lower<'a>(
    call: Call<'a, '_>,
    interface: &mut Interface,
    kernel: &KernelInterface,
) -> Option<Term<'a>> {
    let (emitter, counts_dimensions) = (call.emitter, interface.target.work_dimensions);
    let mut dispatch = Dispatch {
        emitter,
        interface,
        kernel,
    };
    // Each with what it is in a dimension past the third.
    let (all, beyond) = match call.function {
        Builtin::GetGlobalId => (dispatch.global_id(), 0),
        Builtin::GetGlobalSize => (dispatch.global_size(), 1),
        Builtin::GetGlobalOffset => (
            dispatch
                .global_offset()
                .unwrap_or_else(|| emitter.bits(Scalar::Uint.times(3), 0)),
            0,
        ),
        Builtin::GetLocalId => (dispatch.input(BuiltIn::LocalInvocationId, 3), 0),
        Builtin::GetLocalSize => (dispatch.local_size(), 1),
        Builtin::GetEnqueuedLocalSize => (dispatch.enqueued_local_size(), 1),
        Builtin::GetNumGroups => (
            dispatch
                .pushed(Range::GroupCount)
                .unwrap_or_else(|| dispatch.input(BuiltIn::NumWorkgroups, 3)),
            1,
        ),
        Builtin::GetGroupId => {
            let id = dispatch.input(BuiltIn::WorkgroupId, 3);
            (
                dispatch
                    .pushed(Range::RegionGroupOffset)
                    .map_or(id, |offset| id + offset),
                0,
            )
        }
        Builtin::GetWorkDim if counts_dimensions => {
            return Some(dispatch.specialized(Opcode::ClspvSpecConstantWorkDim, "work_dim", &[3]));
        }
        Builtin::GetWorkDim => return Some(emitter.uint(3)),
        Builtin::GetLocalLinearId => return Some(dispatch.input(BuiltIn::LocalInvocationIndex, 1)),
        Builtin::GetGlobalLinearId => {
            let id = dispatch.global_id();
            return Some(linear(
                dispatch.global_offset().map_or(id, |offset| id - offset),
                dispatch.global_size(),
            ));
        }
        _ => return None,
    };
    let dimension = *call.arguments.first()?;
    Some(match dimension.constant() {
        Some(known @ ..3) => all.lane(known as u32),
        Some(_) => emitter.uint(beyond),
        None => (0..3).fold(emitter.uint(beyond), |other, lane| {
            other.unless(dimension.equals(u64::from(lane)), all.lane(lane))
        }),
    })
}
