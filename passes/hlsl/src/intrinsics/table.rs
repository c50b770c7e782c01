//! How each intrinsic is lowered.

use shale_hlsl::Intrinsic::{self, *};
use shale_spirv::Opcode as Op;
use shale_spirv::grammar::BuiltIn as Variable;
use shale_spirv::grammar::GroupOperation::{ExclusiveScan, PartitionedExclusiveScanEXT, Reduce};

use super::Rule::{
    self, Atomic, BuiltIn, Derivative, Formula, Instruction, Overloaded, Query, RawAtomic,
};
use super::Rule::{Refused, Sample, Value, Values, Wave};
use super::system::Barrier as Fence;
use super::waves::Operation::{Arithmetic, Ballot, CountBits, Plain, Swap};
use super::{ByClass, addresses, bits, inline, math, matrices, rays, system, tessellation, waves};
use crate::methods::queries::Query::{Candidate, Committed, Initialize, NonOpaque, Whole};
use crate::methods::textures::Sampling::{Filtered, Gathered, LevelZero};
use crate::methods::{dimensions, raw, structured, textures};

/// One instruction for every class of number.
const fn any(opcode: Op) -> ByClass {
    ByClass(opcode, opcode, opcode)
}

const ATOMIC_MAX: ByClass = ByClass(Op::AtomicSMax, Op::AtomicUMax, Op::AtomicFMaxEXT);
const ATOMIC_MIN: ByClass = ByClass(Op::AtomicSMin, Op::AtomicUMin, Op::AtomicFMinEXT);
const WAVE_MAX: ByClass = ByClass(
    Op::GroupNonUniformSMax,
    Op::GroupNonUniformUMax,
    Op::GroupNonUniformFMax,
);
const WAVE_MIN: ByClass = ByClass(
    Op::GroupNonUniformSMin,
    Op::GroupNonUniformUMin,
    Op::GroupNonUniformFMin,
);
const WAVE_SUM: ByClass = ByClass(
    Op::GroupNonUniformIAdd,
    Op::GroupNonUniformIAdd,
    Op::GroupNonUniformFAdd,
);
const WAVE_PRODUCT: ByClass = ByClass(
    Op::GroupNonUniformIMul,
    Op::GroupNonUniformIMul,
    Op::GroupNonUniformFMul,
);
const WAVE_AND: ByClass = any(Op::GroupNonUniformBitwiseAnd);
const WAVE_OR: ByClass = any(Op::GroupNonUniformBitwiseOr);
const WAVE_XOR: ByClass = any(Op::GroupNonUniformBitwiseXor);

/// The rule of `intrinsic`.
#[rustfmt::skip]
pub(super) fn rule(intrinsic: Intrinsic) -> Rule {
    match intrinsic {
        // Mathematics.
        Acos => Instruction(Op::GlAcos),
        Asin => Instruction(Op::GlAsin),
        Atan => Instruction(Op::GlAtan),
        Atan2 => Instruction(Op::GlAtan2),
        Ceil => Instruction(Op::GlCeil),
        Cos => Instruction(Op::GlCos),
        Cosh => Instruction(Op::GlCosh),
        Cross => Instruction(Op::GlCross),
        Degrees => Instruction(Op::GlDegrees),
        Distance => Instruction(Op::GlDistance),
        Exp => Instruction(Op::GlExp),
        Exp2 => Instruction(Op::GlExp2),
        Faceforward => Instruction(Op::GlFaceForward),
        Floor => Instruction(Op::GlFloor),
        Fma => Instruction(Op::GlFma),
        Fmod => Instruction(Op::FRem),
        Frac => Instruction(Op::GlFract),
        Isinf => Instruction(Op::IsInf),
        Isnan => Instruction(Op::IsNan),
        Length => Instruction(Op::GlLength),
        Lerp => Instruction(Op::GlFMix),
        Log => Instruction(Op::GlLog),
        Log2 => Instruction(Op::GlLog2),
        Normalize => Instruction(Op::GlNormalize),
        Pow => Instruction(Op::GlPow),
        Radians => Instruction(Op::GlRadians),
        Reflect => Instruction(Op::GlReflect),
        Round => Instruction(Op::GlRoundEven),
        Rsqrt => Instruction(Op::GlInverseSqrt),
        Sin => Instruction(Op::GlSin),
        Sinh => Instruction(Op::GlSinh),
        Smoothstep => Instruction(Op::GlSmoothStep),
        Sqrt => Instruction(Op::GlSqrt),
        Step => Instruction(Op::GlStep),
        Tan => Instruction(Op::GlTan),
        Tanh => Instruction(Op::GlTanh),
        Trunc => Instruction(Op::GlTrunc),
        Clamp => Overloaded(ByClass(Op::GlSClamp, Op::GlUClamp, Op::GlFClamp)),
        Max => Overloaded(ByClass(Op::GlSMax, Op::GlUMax, Op::GlNMax)),
        Min => Overloaded(ByClass(Op::GlSMin, Op::GlUMin, Op::GlNMin)),
        Abs => Formula(math::absolute),
        Dst => Formula(math::distance_vector),
        Isfinite => Formula(math::is_finite),
        Isnormal => Formula(math::is_normal),
        Ldexp => Formula(math::scale_by_power),
        Lit => Formula(math::lighting),
        Log10 => Formula(math::decimal_logarithm),
        Mad => Formula(math::multiply_add),
        Rcp => Formula(math::reciprocal),
        Refract => Formula(math::refract),
        Saturate => Formula(math::saturate),
        Sign => Formula(math::sign),
        Frexp => Values(math::mantissa_and_exponent),
        Modf => Values(math::fraction_and_whole),
        Sincos => Values(math::sine_and_cosine),

        // Logic.
        And => Instruction(Op::LogicalAnd),
        Or => Instruction(Op::LogicalOr),
        All => Value(math::all),
        Any => Value(math::any),
        Select => Value(math::select),

        // Products and matrices.
        Dot => Formula(matrices::dot),
        Dot2add => Formula(matrices::dot_of_halves),
        Determinant => Value(matrices::determinant),
        Mul => Value(matrices::multiply),
        Transpose => Value(matrices::transpose),

        // Bits.
        Asfloat | Asfloat16 | Asint | Asint16 | Asuint16 => Formula(bits::reinterpret),
        Asuint => Values(bits::as_uint),
        Asdouble => Formula(bits::as_double),
        AddUint64 => Formula(bits::add_pairs),
        Countbits => Formula(bits::count),
        Firstbithigh => Formula(bits::highest),
        Firstbitlow => Formula(bits::lowest),
        Reversebits => Formula(bits::reverse),
        F16tof32 => Formula(bits::from_half),
        F32tof16 => Formula(bits::to_half),
        D3dColorToUbyte4 => Formula(bits::color_to_bytes),
        Msad4 => Formula(bits::masked_differences),
        Dot4addI8packed | Dot4addU8packed => Value(bits::dot_of_bytes),
        PackS8 | PackU8 => Formula(bits::pack),
        PackClampS8 => Formula(|emitter, row| bits::pack_clamped(emitter, row, -128)),
        PackClampU8 => Formula(|emitter, row| bits::pack_clamped(emitter, row, 0)),
        UnpackS8s16 | UnpackS8s32 | UnpackU8u16 | UnpackU8u32 => Formula(bits::unpack),

        // Pixels.
        Ddx => Derivative(Op::DPdx),
        DdxCoarse => Derivative(Op::DPdxCoarse),
        DdxFine => Derivative(Op::DPdxFine),
        Ddy => Derivative(Op::DPdy),
        DdyCoarse => Derivative(Op::DPdyCoarse),
        DdyFine => Derivative(Op::DPdyFine),
        Fwidth => Derivative(Op::Fwidth),
        Clip => Values(system::clip),
        IsHelperLane => Value(system::is_helper),
        EvaluateAttributeAtSample => Value(|cx, call| system::interpolate(cx, call, Op::GlInterpolateAtSample)),
        EvaluateAttributeCentroid => Value(|cx, call| system::interpolate(cx, call, Op::GlInterpolateAtCentroid)),
        EvaluateAttributeSnapped => Value(|cx, call| system::interpolate(cx, call, Op::GlInterpolateAtOffset)),
        GetAttributeAtVertex => Value(|cx, call| system::interpolate(cx, call, Op::InterpolateAtVertexAMD)),
        GetRenderTargetSampleCount | GetRenderTargetSamplePosition => {
            Refused("a shader cannot ask about its render target; pass the answer as a constant")
        }

        // Barriers and atomics.
        AllMemoryBarrier => Rule::Barrier(Fence::ALL),
        AllMemoryBarrierWithGroupSync => Rule::Barrier(Fence::ALL.waiting()),
        DeviceMemoryBarrier => Rule::Barrier(Fence::DEVICE),
        DeviceMemoryBarrierWithGroupSync => Rule::Barrier(Fence::DEVICE.waiting()),
        GroupMemoryBarrier => Rule::Barrier(Fence::GROUP),
        GroupMemoryBarrierWithGroupSync => Rule::Barrier(Fence::GROUP.waiting()),
        Barrier => Values(system::barrier),
        InterlockedAdd => Atomic(any(Op::AtomicIAdd)),
        InterlockedAnd => Atomic(any(Op::AtomicAnd)),
        InterlockedOr => Atomic(any(Op::AtomicOr)),
        InterlockedXor => Atomic(any(Op::AtomicXor)),
        InterlockedMax => Atomic(ATOMIC_MAX),
        InterlockedMin => Atomic(ATOMIC_MIN),
        InterlockedExchange => Atomic(any(Op::AtomicExchange)),
        InterlockedCompareExchange | InterlockedCompareStore => Atomic(any(Op::AtomicCompareExchange)),
        InterlockedCompareExchangeFloatBitwise | InterlockedCompareStoreFloatBitwise => {
            Refused("only integers can be compared and exchanged; declare a 'uint' or use a byte-address buffer")
        }

        // Waves.
        WaveGetLaneCount => BuiltIn(Variable::SubgroupSize),
        WaveGetLaneIndex => BuiltIn(Variable::SubgroupLocalInvocationId),
        GetGroupWaveCount => BuiltIn(Variable::NumSubgroups),
        GetGroupWaveIndex => BuiltIn(Variable::SubgroupId),
        WaveIsFirstLane => Wave(Plain(Op::GroupNonUniformElect)),
        WaveActiveAllTrue => Wave(Plain(Op::GroupNonUniformAll)),
        WaveActiveAnyTrue => Wave(Plain(Op::GroupNonUniformAny)),
        WaveReadLaneAt => Wave(Plain(Op::GroupNonUniformShuffle)),
        WaveReadLaneFirst => Wave(Plain(Op::GroupNonUniformBroadcastFirst)),
        WaveActiveBallot => Wave(Ballot),
        WaveActiveCountBits => Wave(CountBits(Reduce)),
        WavePrefixCountBits | WaveMultiPrefixCountBits => Wave(CountBits(ExclusiveScan)),
        WaveActiveBitAnd => Wave(Arithmetic(WAVE_AND, Reduce)),
        WaveActiveBitOr => Wave(Arithmetic(WAVE_OR, Reduce)),
        WaveActiveBitXor => Wave(Arithmetic(WAVE_XOR, Reduce)),
        WaveActiveMax => Wave(Arithmetic(WAVE_MAX, Reduce)),
        WaveActiveMin => Wave(Arithmetic(WAVE_MIN, Reduce)),
        WaveActiveProduct => Wave(Arithmetic(WAVE_PRODUCT, Reduce)),
        WaveActiveSum => Wave(Arithmetic(WAVE_SUM, Reduce)),
        WavePrefixProduct => Wave(Arithmetic(WAVE_PRODUCT, ExclusiveScan)),
        WavePrefixSum => Wave(Arithmetic(WAVE_SUM, ExclusiveScan)),
        WaveMultiPrefixBitAnd => Wave(Arithmetic(WAVE_AND, PartitionedExclusiveScanEXT)),
        WaveMultiPrefixBitOr => Wave(Arithmetic(WAVE_OR, PartitionedExclusiveScanEXT)),
        WaveMultiPrefixBitXor => Wave(Arithmetic(WAVE_XOR, PartitionedExclusiveScanEXT)),
        WaveMultiPrefixProduct => Wave(Arithmetic(WAVE_PRODUCT, PartitionedExclusiveScanEXT)),
        WaveMultiPrefixSum => Wave(Arithmetic(WAVE_SUM, PartitionedExclusiveScanEXT)),
        WaveActiveAllEqual => Wave(waves::Operation::AllEqual),
        WaveMatch => Wave(waves::Operation::Match),
        QuadReadAcrossX => Wave(Swap(0)),
        QuadReadAcrossY => Wave(Swap(1)),
        QuadReadAcrossDiagonal => Wave(Swap(2)),
        QuadReadLaneAt => Wave(waves::Operation::QuadLane),
        QuadAll => Wave(waves::Operation::QuadVote(Op::GroupNonUniformQuadAllKHR, Op::LogicalAnd)),
        QuadAny => Wave(waves::Operation::QuadVote(Op::GroupNonUniformQuadAnyKHR, Op::LogicalOr)),

        // Ray tracing.
        TraceRay => Values(rays::trace),
        CallShader => Values(rays::call_shader),
        ReportHit => Value(rays::report_hit),
        AcceptHitAndEndSearch => Values(|cx, _| rays::end_shader(cx, Op::TerminateRayKHR, Op::TerminateRayNV)),
        IgnoreHit => Values(|cx, _| rays::end_shader(cx, Op::IgnoreIntersectionKHR, Op::IgnoreIntersectionNV)),
        ClusterId => BuiltIn(Variable::ClusterIDNV),
        DispatchRaysDimensions => BuiltIn(Variable::LaunchSizeKHR),
        DispatchRaysIndex => BuiltIn(Variable::LaunchIdKHR),
        GeometryIndex => BuiltIn(Variable::RayGeometryIndexKHR),
        HitKind => BuiltIn(Variable::HitKindKHR),
        InstanceId => BuiltIn(Variable::InstanceCustomIndexKHR),
        InstanceIndex => BuiltIn(Variable::InstanceId),
        ObjectRayDirection => BuiltIn(Variable::ObjectRayDirectionKHR),
        ObjectRayOrigin => BuiltIn(Variable::ObjectRayOriginKHR),
        ObjectToWorld | ObjectToWorld3x4 | ObjectToWorld4x3 => BuiltIn(Variable::ObjectToWorldKHR),
        PrimitiveIndex => BuiltIn(Variable::PrimitiveId),
        RayFlags => BuiltIn(Variable::IncomingRayFlagsKHR),
        RayTCurrent => BuiltIn(Variable::RayTmaxKHR),
        RayTMin => BuiltIn(Variable::RayTminKHR),
        WorldRayDirection => BuiltIn(Variable::WorldRayDirectionKHR),
        WorldRayOrigin => BuiltIn(Variable::WorldRayOriginKHR),
        WorldToObject | WorldToObject3x4 | WorldToObject4x3 => BuiltIn(Variable::WorldToObjectKHR),
        GetRemainingRecursionLevels => Refused("it belongs to work graphs"),

        // Ray queries.
        QueryTraceRayInline => Query(Initialize),
        QueryAbort => Query(Whole(Op::RayQueryTerminateKHR)),
        QueryCommitNonOpaqueTriangleHit => Query(Whole(Op::RayQueryConfirmIntersectionKHR)),
        QueryCommitProceduralPrimitiveHit => Query(Whole(Op::RayQueryGenerateIntersectionKHR)),
        QueryProceed => Query(Whole(Op::RayQueryProceedKHR)),
        QueryRayFlags => Query(Whole(Op::RayQueryGetRayFlagsKHR)),
        QueryRayTMin => Query(Whole(Op::RayQueryGetRayTMinKHR)),
        QueryWorldRayDirection => Query(Whole(Op::RayQueryGetWorldRayDirectionKHR)),
        QueryWorldRayOrigin => Query(Whole(Op::RayQueryGetWorldRayOriginKHR)),
        QueryCandidateProceduralPrimitiveNonOpaque => Query(NonOpaque),
        QueryCandidateClusterId => Query(Candidate(Op::RayQueryGetIntersectionClusterIdNV)),
        QueryCommittedClusterId => Query(Committed(Op::RayQueryGetIntersectionClusterIdNV)),
        QueryCandidateGeometryIndex => Query(Candidate(Op::RayQueryGetIntersectionGeometryIndexKHR)),
        QueryCommittedGeometryIndex => Query(Committed(Op::RayQueryGetIntersectionGeometryIndexKHR)),
        QueryCandidateInstanceContributionToHitGroupIndex => Query(Candidate(Op::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR)),
        QueryCommittedInstanceContributionToHitGroupIndex => Query(Committed(Op::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR)),
        QueryCandidateInstanceId => Query(Candidate(Op::RayQueryGetIntersectionInstanceCustomIndexKHR)),
        QueryCommittedInstanceId => Query(Committed(Op::RayQueryGetIntersectionInstanceCustomIndexKHR)),
        QueryCandidateInstanceIndex => Query(Candidate(Op::RayQueryGetIntersectionInstanceIdKHR)),
        QueryCommittedInstanceIndex => Query(Committed(Op::RayQueryGetIntersectionInstanceIdKHR)),
        QueryCandidateObjectRayDirection => Query(Candidate(Op::RayQueryGetIntersectionObjectRayDirectionKHR)),
        QueryCommittedObjectRayDirection => Query(Committed(Op::RayQueryGetIntersectionObjectRayDirectionKHR)),
        QueryCandidateObjectRayOrigin => Query(Candidate(Op::RayQueryGetIntersectionObjectRayOriginKHR)),
        QueryCommittedObjectRayOrigin => Query(Committed(Op::RayQueryGetIntersectionObjectRayOriginKHR)),
        QueryCandidateObjectToWorld3x4 | QueryCandidateObjectToWorld4x3 => Query(Candidate(Op::RayQueryGetIntersectionObjectToWorldKHR)),
        QueryCommittedObjectToWorld3x4 | QueryCommittedObjectToWorld4x3 => Query(Committed(Op::RayQueryGetIntersectionObjectToWorldKHR)),
        QueryCandidatePrimitiveIndex => Query(Candidate(Op::RayQueryGetIntersectionPrimitiveIndexKHR)),
        QueryCommittedPrimitiveIndex => Query(Committed(Op::RayQueryGetIntersectionPrimitiveIndexKHR)),
        QueryCandidateTriangleBarycentrics => Query(Candidate(Op::RayQueryGetIntersectionBarycentricsKHR)),
        QueryCommittedTriangleBarycentrics => Query(Committed(Op::RayQueryGetIntersectionBarycentricsKHR)),
        QueryCandidateTriangleFrontFace => Query(Candidate(Op::RayQueryGetIntersectionFrontFaceKHR)),
        QueryCommittedTriangleFrontFace => Query(Committed(Op::RayQueryGetIntersectionFrontFaceKHR)),
        QueryCandidateTriangleRayT => Query(Candidate(Op::RayQueryGetIntersectionTKHR)),
        QueryCommittedRayT => Query(Committed(Op::RayQueryGetIntersectionTKHR)),
        QueryCandidateType => Query(Candidate(Op::RayQueryGetIntersectionTypeKHR)),
        QueryCommittedStatus => Query(Committed(Op::RayQueryGetIntersectionTypeKHR)),
        QueryCandidateWorldToObject3x4 | QueryCandidateWorldToObject4x3 => Query(Candidate(Op::RayQueryGetIntersectionWorldToObjectKHR)),
        QueryCommittedWorldToObject3x4 | QueryCommittedWorldToObject4x3 => Query(Committed(Op::RayQueryGetIntersectionWorldToObjectKHR)),

        // Textures.
        TextureSample | TextureSampleBias | TextureSampleGrad | TextureSampleLevel | TextureSampleCmp
        | TextureSampleCmpBias | TextureSampleCmpGrad | TextureSampleCmpLevel => Sample(Filtered),
        TextureSampleCmpLevelZero => Sample(LevelZero),
        TextureGather | TextureGatherRed | TextureGatherCmp | TextureGatherCmpRed => Sample(Gathered(0)),
        TextureGatherGreen => Sample(Gathered(1)),
        TextureGatherBlue => Sample(Gathered(2)),
        TextureGatherAlpha => Sample(Gathered(3)),
        TextureGatherCmpGreen | TextureGatherCmpBlue | TextureGatherCmpAlpha => Refused("only the red component can be compared"),
        TextureGatherRaw => Refused("a gather always converts its texels; use 'Gather' on an integer view"),
        TextureLoad => Values(textures::load),
        TextureCalculateLevelOfDetail => Value(|cx, call| textures::level_of_detail(cx, call, 0)),
        TextureCalculateLevelOfDetailUnclamped => Value(|cx, call| textures::level_of_detail(cx, call, 1)),
        TextureGetDimensions => Values(dimensions::of_texture),
        TextureGetSamplePosition => Value(dimensions::sample_position),
        SubpassLoad => Value(textures::load_subpass),
        CheckAccessFullyMapped => Instruction(Op::ImageSparseTexelsResident),
        NonUniformResourceIndex => Value(system::non_uniform),
        TextureWriteSamplerFeedback | TextureWriteSamplerFeedbackBias | TextureWriteSamplerFeedbackGrad
        | TextureWriteSamplerFeedbackLevel => Refused("it has no sampler feedback"),
        Tex1D | Tex1Dbias | Tex1Dgrad | Tex1Dlod | Tex1Dproj | Tex2D | Tex2Dbias | Tex2Dgrad | Tex2Dlod | Tex2Dproj
        | Tex3D | Tex3Dbias | Tex3Dgrad | Tex3Dlod | Tex3Dproj | TexCube | TexCubebias | TexCubegrad | TexCubelod
        | TexCubeproj => Refused("a sampler has no texture; use a texture object and its 'Sample' methods"),

        // Buffers.
        RawGetDimensions | StructuredGetDimensions => Values(dimensions::of_buffer),
        RawLoad | RawLoad2 | RawLoad3 | RawLoad4 => Value(raw::load),
        RawStore | RawStore2 | RawStore3 | RawStore4 => Values(raw::store),
        RawInterlockedAdd | RawInterlockedAdd64 => RawAtomic(any(Op::AtomicIAdd)),
        RawInterlockedAnd | RawInterlockedAnd64 => RawAtomic(any(Op::AtomicAnd)),
        RawInterlockedOr | RawInterlockedOr64 => RawAtomic(any(Op::AtomicOr)),
        RawInterlockedXor | RawInterlockedXor64 => RawAtomic(any(Op::AtomicXor)),
        RawInterlockedMax | RawInterlockedMax64 => RawAtomic(ATOMIC_MAX),
        RawInterlockedMin | RawInterlockedMin64 => RawAtomic(ATOMIC_MIN),
        RawInterlockedExchange | RawInterlockedExchange64 | RawInterlockedExchangeFloat => RawAtomic(any(Op::AtomicExchange)),
        RawInterlockedCompareExchange | RawInterlockedCompareExchangeFloatBitwise | RawInterlockedCompareStore
        | RawInterlockedCompareStoreFloatBitwise | RawInterlockedCompareExchange64
        | RawInterlockedCompareStore64 => RawAtomic(any(Op::AtomicCompareExchange)),
        StructuredLoad => Value(structured::load),
        StructuredIncrementCounter => Value(structured::increment),
        StructuredDecrementCounter => Value(structured::decrement),
        StructuredAppend => Values(structured::append),
        StructuredConsume => Value(structured::consume),

        // The `vk` namespace.
        VkRawBufferLoad => Value(addresses::load),
        VkRawBufferStore => Values(addresses::store),
        VkReinterpretPointerCast | VkStaticPointerCast => Value(addresses::cast),
        VkReadClock => Value(system::read_clock),
        VkExtExecutionMode | VkExtExecutionModeId => Values(inline::execution_mode),

        // Debugging.
        Printf => Values(system::print),
        DebugBreak => Values(system::debug_break),
        SourceMark => Values(|_, _| Ok(Default::default())),
        Abort => Refused("a shader cannot end its draw or dispatch"),

        // Tessellation factors.
        Process2DQuadTessFactorsAvg | ProcessQuadTessFactorsAvg | ProcessTriTessFactorsAvg => Values(|cx, call| tessellation::of_patch(cx, call, Op::FAdd)),
        Process2DQuadTessFactorsMax | ProcessQuadTessFactorsMax | ProcessTriTessFactorsMax => Values(|cx, call| tessellation::of_patch(cx, call, Op::GlNMax)),
        Process2DQuadTessFactorsMin | ProcessQuadTessFactorsMin | ProcessTriTessFactorsMin => Values(|cx, call| tessellation::of_patch(cx, call, Op::GlNMin)),
        ProcessIsolineTessFactors => Values(tessellation::of_isoline),

        // These write the outputs of a stage, so `stage` lowers them.
        StreamAppend | StreamRestartStrip | SetMeshOutputCounts | DispatchMesh => Refused("this stage has no such output"),
    }
}
