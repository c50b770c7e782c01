//! What one instruction needs of the device, the shader model and the stage.

use shale_ir::{Op, Type};

use super::{Flags, Needs, handle_source};
use crate::model::{Program, ResourceProperties};
use crate::*;

/// The bits of the `barrierMode` of `Barrier`.
pub mod barrier_mode {

    /// Fence UAVs for the whole device.
    pub const UAV_GLOBAL: u64 = 2;
    /// Fence UAVs for the group.
    pub const UAV_GROUP: u64 = 4;
    /// Fence group-shared memory.
    pub const GROUP_SHARED: u64 = 8;
}

/// The memory types of `BarrierByMemoryType`.
pub mod memory_type {
    /// Group-shared memory.
    pub const GROUP_SHARED: u64 = 2;
    /// A node's input and output records.
    pub const NODE: u64 = 12;
    /// Whatever memory the stage has.
    pub const ALL: u64 = 15;
}

/// The semantics of a barrier from shader model 6.8 on.
pub mod barrier_semantics {
    /// Wait for the group, or fence for it.
    pub const GROUP: u64 = 3;
    /// Fence for the device.
    pub const DEVICE: u64 = 4;
    /// Fence across the reordering of threads.
    pub const REORDER: u64 = 8;
}

/// The stages that have a thread group, or may be linked into one that has.
const GROUP_STAGES: Stages = Stages::of(&[
    ShaderKind::Library,
    ShaderKind::Compute,
    ShaderKind::Mesh,
    ShaderKind::Amplification,
    ShaderKind::Node,
]);

/// The offsets of a texture access.
pub const OFFSETS: [Param; 3] = [Param::Offset0, Param::Offset1, Param::Offset2];

impl Invocation<'_> {
    /// The memory types that a barrier names one by one.
    fn named_memory(self) -> u64 {
        self.integer(Param::MemoryTypeFlags)
            .filter(|&types| types != memory_type::ALL)
            .unwrap_or(0)
    }

    /// Whether it is a barrier that needs a thread group.
    pub fn needs_group(self) -> bool {
        self.integer(Param::BarrierMode)
            .is_some_and(|mode| mode != barrier_mode::UAV_GLOBAL)
            || self.named_memory() & memory_type::GROUP_SHARED != 0
            || self
                .integer(Param::SemanticFlags)
                .is_some_and(|flags| flags & barrier_semantics::GROUP != 0)
    }

    /// Whether it is a barrier on a node's records.
    pub fn needs_node(self) -> bool {
        self.opcode == Opcode::BarrierByNodeRecordHandle
            || self.named_memory() & memory_type::NODE != 0
    }

    /// Whether it is a sampling operation, and no gather.
    pub fn is_sample(self) -> bool {
        use Opcode::*;
        (Sample..=SampleCmpLevelZero).contains(&self.opcode)
            || matches!(self.opcode, SampleCmpLevel | SampleCmpGrad | SampleCmpBias)
    }
}

impl Program<'_> {
    /// The first minor shader model and the stages that have `call`.
    pub(super) fn availability(&self, call: Invocation) -> (u32, Stages) {
        let (ir, operation) = (self.ir, call.opcode.operation());
        let model = u32::from(if self.is_library() {
            operation.model_if_linked
        } else {
            operation.model
        });
        let compares = || {
            let sampler = call
                .get(Param::Sampler)
                .and_then(|sampler| self.properties_of(sampler));
            sampler.is_some_and(|sampler| sampler.detail == ResourceProperties::COMPARISON)
        };
        let is_wide = || call.overload().bit_width(ir) == Some(64);
        let is_recent = self.validator_is_at_least(8);
        let reorders = || {
            call.integer(Param::SemanticFlags)
                .is_some_and(|flags| flags & barrier_semantics::REORDER != 0)
        };
        let linked_or = |kind| Stages::of(&[ShaderKind::Library, kind]);
        match call.opcode {
            _ if !is_recent && operation.takes_derivatives() => {
                (model, linked_or(ShaderKind::Pixel))
            }
            _ if !self.validator_is_at_least(5) => (
                model,
                if operation.is_wave() {
                    Stages::ALL
                } else {
                    operation.stages
                },
            ),
            Opcode::RawBufferLoad | Opcode::RawBufferStore if !self.is_library() && is_wide() => {
                (3, operation.stages)
            }
            Opcode::AtomicBinOp | Opcode::AtomicCompareExchange if is_wide() => {
                (6, operation.stages)
            }
            Opcode::AnnotateHandle if !self.validator_is_at_least(7) => (6, operation.stages),
            Opcode::CalculateLOD if compares() => (8, operation.stages),
            _ if !operation.is_barrier() => (model, operation.stages),
            _ if reorders() => (9, linked_or(ShaderKind::RayGeneration)),
            _ if call.needs_node() => (8, linked_or(ShaderKind::Node)),
            _ if call.needs_group() => (model, GROUP_STAGES),
            _ => (model, operation.stages),
        }
    }

    fn texture_flags(&self, call: Invocation) -> u64 {
        let ir = self.ir;
        let is_computed = |offset: &shale_ir::Value| ir.constant(*offset).is_none();
        let has_computed_offset = || call.all(&OFFSETS).iter().any(is_computed);
        let is_zero = |clamp| {
            ir.constant(clamp)
                .is_some_and(|clamp| clamp.bits(ir) == Some(&[0]))
        };
        let clamps = call.is_given(Param::Clamp)
            && !call.get(Param::Clamp).is_some_and(is_zero)
            && call.is_sample()
            && self.validator_is_at_least(8);
        when(clamps, Flags::TILED_RESOURCES)
            | match call.opcode {
                Opcode::SampleCmpLevel | Opcode::TextureGatherRaw => Flags::ADVANCED_TEXTURES,
                Opcode::SampleCmpGrad | Opcode::SampleCmpBias => {
                    Flags::COMPARE_GRADIENT | when(has_computed_offset(), Flags::ADVANCED_TEXTURES)
                }
                _ if call.is_sample() || call.opcode == Opcode::TextureLoad => {
                    when(has_computed_offset(), Flags::ADVANCED_TEXTURES)
                }
                _ => 0,
            }
    }

    fn resource_flags(&self, call: Invocation) -> u64 {
        let Some(handle) = call.handle() else {
            return 0;
        };
        // DXC does not look into a library's arrays of resources.
        let ir = self.ir;
        let load = Invocation::defining(ir, handle)
            .and_then(|source| ir.defining_op::<Load>(source.get(Param::Resource)?));
        let is_whole = load.is_none_or(|load| {
            ir.constant(load.pointer)
                .is_some_and(|pointer| pointer.is::<AddressAttr>(ir))
        });
        let has = |test: fn(ResourceProperties) -> bool| {
            is_whole && self.properties_of(handle).is_some_and(test)
        };
        match call.opcode {
            Opcode::BufferLoad | Opcode::TextureLoad if !self.validator_is_at_least(1) => when(
                has(|view| view.class == ResourceClass::Uav),
                Flags::UAV_FORMATS,
            ),
            Opcode::BufferLoad | Opcode::TextureLoad => when(
                has(|view| {
                    view.class == ResourceClass::Uav
                        && view.kind.is_typed()
                        && view.component_count > 1
                }),
                Flags::UAV_FORMATS,
            ),
            Opcode::AtomicBinOp | Opcode::AtomicCompareExchange
                if call.result_type() == Type::I64 =>
            {
                let source = handle_source(self.ir, handle).map(|source| source.opcode);
                when(has(|view| view.kind.is_typed()), Flags::ATOMIC64_TYPED)
                    | when(
                        source == Some(Opcode::CreateHandleFromHeap),
                        Flags::ATOMIC64_HEAP,
                    )
            }
            _ => 0,
        }
    }

    fn operation_flags(&self, call: Invocation) -> u64 {
        let operation = call.opcode.operation();
        let own = match call.opcode {
            Opcode::CheckAccessFullyMapped => Flags::TILED_RESOURCES,
            Opcode::Msad => Flags::MSAD,
            Opcode::Fma if call.result_type() == Type::F64 => Flags::DOUBLE_EXTENSIONS,
            Opcode::InnerCoverage => Flags::INNER_COVERAGE,
            Opcode::ViewID => Flags::VIEW_ID,
            Opcode::AttributeAtVertex => Flags::BARYCENTRICS,
            Opcode::AllocateRayQuery | Opcode::AllocateRayQuery2 | Opcode::GeometryIndex => {
                Flags::RAYTRACING_1_1
            }
            Opcode::TextureStoreSample => Flags::WRITABLE_MSAA | Flags::ADVANCED_TEXTURES,
            Opcode::StartVertexLocation | Opcode::StartInstanceLocation => Flags::COMMAND_INFO,
            Opcode::CreateHandleFromHeap if call.integer(Param::SamplerHeap) == Some(1) => {
                Flags::SAMPLER_HEAP
            }
            Opcode::CreateHandleFromHeap => Flags::RESOURCE_HEAP,
            _ if operation.is_barrier() => when(call.needs_group(), Flags::GROUP),
            _ => self.texture_flags(call) | self.resource_flags(call),
        };
        let made = self
            .ir
            .result(call.op)
            .filter(|_| operation.result == Slot::Handle);
        let view = made
            .and_then(|handle| self.properties_of(handle))
            .filter(|view| view.class == ResourceClass::Uav);
        own | when(operation.is_wave(), Flags::WAVES)
            | when(
                operation.is_feedback() && self.validator_is_at_least(9),
                Flags::SAMPLER_FEEDBACK,
            )
            | when(operation.takes_derivatives(), Flags::DERIVATIVES)
            | when(view.is_some(), Flags::NO_ALIAS)
            | when(
                view.is_some_and(|view| view.kind.is_multisampled()),
                Flags::WRITABLE_MSAA,
            )
    }

    /// The flags for holding a value of `ty`. DXC counts only scalars.
    pub(super) fn type_flags(&self, ty: Type) -> u64 {
        match ty {
            Type::F32 | Type::I32 | Type::I1 => 0,
            _ => match Shape::of(self.ir, ty) {
                Shape::Float(64) => Flags::DOUBLES,
                Shape::Integer(64) => Flags::INT64,
                Shape::Float(16) | Shape::Integer(16) => Flags::LOW_PRECISION,
                _ => 0,
            },
        }
    }

    /// What the instruction `op` needs.
    pub(crate) fn needs_of(&self, op: Op) -> Needs {
        let ir = self.ir;
        // DXC passes over these, and so over the 64-bit sizes and indices that they take.
        if ir.is::<Call>(op) || ir.is::<ExtractElement>(op) || ir.is::<InsertElement>(op) {
            return Needs::NOTHING;
        }
        let values = ir.operands(op).iter().chain(ir.results(op));
        let flags = values.fold(0, |flags, &value| {
            flags | self.type_flags(ir.type_of(value))
        });
        if let Some(call) = Invocation::of(ir, op) {
            let (model, stages) = self.availability(call);
            return Needs {
                flags: flags | self.operation_flags(call),
                model,
                stages,
            };
        }
        let is_shared = || {
            address_space_of(ir, ir.type_of(ir.operands(op)[0]))
                == Some(address_space::GROUP_SHARED)
        };
        let extra = match (flags & (Flags::DOUBLES | Flags::INT64) != 0)
            .then(|| Instruction::of(ir, op))
            .flatten()
        {
            Some(Instruction::Operator(
                Operator::Binary(BinaryKind::FDiv, _)
                | Operator::Cast(
                    CastKind::UiToFp | CastKind::SiToFp | CastKind::FpToUi | CastKind::FpToSi,
                ),
            )) => when(flags & Flags::DOUBLES != 0, Flags::DOUBLE_EXTENSIONS),
            Some(Instruction::AtomicUpdate(..) | Instruction::CompareExchange { .. }) => {
                when(is_shared(), Flags::ATOMIC64_GROUP_SHARED)
            }
            _ => 0,
        };
        Needs {
            flags: flags | extra,
            ..Needs::NOTHING
        }
    }
}

pub(super) fn when(condition: bool, flags: u64) -> u64 {
    if condition { flags } else { 0 }
}
