//! The table. A row is a variant, the name in the source, the domain of `T`, and the overloads in
//! the notation of [`signature`](super::signature).

use shale_ir::{OpInfo, Traits};

use super::Domain::{
    Any, Bits, Float, FloatOrDouble, Integer, IntegerBits, Number, Signed, Unsigned,
};
use super::{Family, Row, op};

macro_rules! intrinsics {
    ($($family:ident $prefix:literal $traits:ident { $($variant:ident $name:literal $domain:expr, $signatures:expr;)* })*) => {
        /// An intrinsic function, or a method of a built-in object.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Intrinsic {
            $($(#[doc = concat!("`hlsl.", $prefix, $name, "`")] $variant,)*)*
        }

        pub(super) static ROWS: &[Row] = &[$($(Row {
            intrinsic: Intrinsic::$variant,
            family: Family::$family,
            name: $name,
            domain: $domain,
            signatures: $signatures,
        },)*)*];

        pub(super) static OPS: [OpInfo; [$($($name,)*)*].len()] =
            [$($(op(concat!("hlsl.", $prefix, $name), Intrinsic::$variant, Traits::$traits),)*)*];
    };
}

const UNARY: &str = "T<*> (T<*> x)";
const BINARY: &str = "T<*> (T<*> x, T<*> y)";
const TERNARY: &str = "T<*> (T<*> x, T<*> y, T<*> z)";
const PRODUCTS: &str =
    "T<c> (T<r> x, T<r.c> y) | T<r> (T<r.c> x, T<c> y) | T<r.c> (T<r.k> x, T<k.c> y)
    | T (T x, T y) | T<n> (T x, T<n> y) | T<n> (T<n> x, T y) | T (T<n> x, T<n> y)
    | T<r.c> (T x, T<r.c> y) | T<r.c> (T<r.c> x, T y)";
const QUAD_FACTORS: &str = "void (float4 edges, float scale,
    out float4 rounded_edges, out float2 rounded_inside, out float2 inside)";
const QUAD_FACTORS_BY_AXIS: &str = "void (float4 edges, float2 scale,
    out float4 rounded_edges, out float2 rounded_inside, out float2 inside)";
const TRIANGLE_FACTORS: &str = "void (float3 edges, float scale,
    out float3 rounded_edges, out float rounded_inside, out float inside)";
const ATOMIC: &str = "void (ref T place, T value, ?out T original)";
const RAW_ATOMIC: &str = "writable: void (uint offset, T value, ?out T original)";
const GATHER: &str =
    "gathers: E<4> (sampler sampler, float<C> at, ?int<O> offset, ?out uint status)
    | gathers 2d: E<4> (sampler sampler, float<C> at,
        int2 offset, int2 offset, int2 offset, int2 offset, ?out uint status)";
const GATHER_COMPARED: &str = "
    gathers: E<4> (comparer sampler, float<C> at, float reference, ?int<O> offset, ?out uint status)
    | gathers 2d: E<4> (comparer sampler, float<C> at, float reference,
        int2 offset, int2 offset, int2 offset, int2 offset, ?out uint status)";
const LOAD: &str = "mips !cube: element (int<L> at, ?int<O> offset, ?out uint status)
    | image !mips !multisampled: element (int<C> at, ?out uint status)
    | multisampled !writable: element (int<C> at, int sample, ?int<O> offset, ?out uint status)
    | multisampled writable: element (int<C> at, int sample, ?out uint status)";
const DIMENSIONS: &str = "image !multisampled: void (out size size)
    | mips: void (uint level, out size size, out uint levels)
    | multisampled: void (out size size, out uint samples)";
const FEEDBACK: &str = "feedback: void (any texture, sampler sampler, float<C> at, ...)";

intrinsics! {
    Global "" PURE {
        Acos "acos" Float, UNARY;
        Asin "asin" Float, UNARY;
        Atan "atan" Float, UNARY;
        Ceil "ceil" Float, UNARY;
        Cos "cos" Float, UNARY;
        Cosh "cosh" Float, UNARY;
        Degrees "degrees" Float, UNARY;
        Exp "exp" Float, UNARY;
        Exp2 "exp2" Float, UNARY;
        Floor "floor" Float, UNARY;
        Frac "frac" Float, UNARY;
        Log "log" Float, UNARY;
        Log10 "log10" Float, UNARY;
        Log2 "log2" Float, UNARY;
        Radians "radians" Float, UNARY;
        Round "round" Float, UNARY;
        Rsqrt "rsqrt" Float, UNARY;
        Sin "sin" Float, UNARY;
        Sinh "sinh" Float, UNARY;
        Sqrt "sqrt" Float, UNARY;
        Tan "tan" Float, UNARY;
        Tanh "tanh" Float, UNARY;
        Trunc "trunc" Float, UNARY;
        Rcp "rcp" FloatOrDouble, UNARY;
        Saturate "saturate" FloatOrDouble, UNARY;
        Abs "abs" Number, UNARY;
        Reversebits "reversebits" Integer, UNARY;
        Atan2 "atan2" Float, BINARY;
        Fmod "fmod" Float, BINARY;
        Ldexp "ldexp" Float, BINARY;
        Pow "pow" Float, BINARY;
        Step "step" Float, BINARY;
        Max "max" Number, BINARY;
        Min "min" Number, BINARY;
        Lerp "lerp" Float, TERNARY;
        Smoothstep "smoothstep" Float, TERNARY;
        Clamp "clamp" Number, TERNARY;
        Mad "mad" Number, TERNARY;
        Fma "fma" Any, "double<*> (double<*> a, double<*> b, double<*> c)";
        Sincos "sincos" Float, "void (T<*> x, out T<*> sine, out T<*> cosine)";
        Modf "modf" Float, "T<*> (T<*> x, out T<*> whole)";
        Frexp "frexp" Any, "float<*> (float<*> x, out float<*> exponent)";
        Sign "sign" Number, "int<*> (T<*> x)";
        Isfinite "isfinite" Float, "bool<*> (T<*> x)";
        Isinf "isinf" Float, "bool<*> (T<*> x)";
        Isnan "isnan" Float, "bool<*> (T<*> x)";
        Isnormal "isnormal" Float, "bool<*> (T<*> x)";
        Countbits "countbits" Integer, "uint<*> (T<*> x)";
        Firstbithigh "firstbithigh" Integer, "uint<*> (T<*> x)";
        Firstbitlow "firstbitlow" Integer, "uint<*> (T<*> x)";
        All "all" Any, "bool (T<*> x)";
        Any "any" Any, "bool (T<*> x)";
        And "and" Any, "bool<*> (bool<*> x, bool<*> y)";
        Or "or" Any, "bool<*> (bool<*> x, bool<*> y)";
        Select "select" Any, "T<*> (bool<*> condition, T<*> if_true, T<*> if_false) | R (bool condition, R if_true, R if_false)";
        Dot "dot" Number, "T (T<n> x, T<n> y)";
        Cross "cross" Float, "T<3> (T<3> x, T<3> y)";
        Length "length" Float, "T (T<n> x)";
        Distance "distance" Float, "T (T<n> x, T<n> y)";
        Normalize "normalize" Float, "T<n> (T<n> x)";
        Reflect "reflect" Float, "T<n> (T<n> incident, T<n> normal)";
        Refract "refract" Float, "T<n> (T<n> incident, T<n> normal, float ratio)";
        Faceforward "faceforward" Float, "T<n> (T<n> normal, T<n> incident, T<n> reference)";
        Dst "dst" Number, "T<4> (T<4> x, T<4> y)";
        Lit "lit" Float, "T<4> (T diffuse, T specular, T power)";
        Mul "mul" Number, PRODUCTS;
        Transpose "transpose" Any, "T<c.r> (T<r.c> matrix)";
        Determinant "determinant" Float, "T (T<n.n> matrix)";
        Asfloat "asfloat" Bits(32), "float<*> (T<*> x)";
        Asint "asint" Bits(32), "int<*> (T<*> x)";
        Asuint "asuint" Bits(32), "uint<*> (T<*> x) | void (double<*> x, out uint<*> low, out uint<*> high)";
        Asdouble "asdouble" Any, "double<*> (uint<*> low, uint<*> high)";
        Asfloat16 "asfloat16" Bits(16), "float16_t<*> (T<*> x)";
        Asint16 "asint16" Bits(16), "int16_t<*> (T<*> x)";
        Asuint16 "asuint16" Bits(16), "uint16_t<*> (T<*> x)";
        F16tof32 "f16tof32" Any, "float<*> (uint<*> x)";
        F32tof16 "f32tof16" Any, "uint<*> (float<*> x)";
        D3dColorToUbyte4 "D3DCOLORtoUBYTE4" Any, "int4 (float4 color)";
        AddUint64 "AddUint64" Any, "uint<n> (uint<n> x, uint<n> y)";
        Msad4 "msad4" Any, "uint4 (uint reference, uint2 source, uint4 sums)";
        Dot2add "dot2add" Any, "float (float16_t2 x, float16_t2 y, float sum)";
        Dot4addI8packed "dot4add_i8packed" Any, "int (uint x, uint y, int sum)";
        Dot4addU8packed "dot4add_u8packed" Any, "uint (uint x, uint y, uint sum)";
        PackS8 "pack_s8" Integer, "int8_t4_packed (T<4> x)";
        PackU8 "pack_u8" Integer, "uint8_t4_packed (T<4> x)";
        PackClampS8 "pack_clamp_s8" Signed, "int8_t4_packed (T<4> x)";
        PackClampU8 "pack_clamp_u8" Signed, "uint8_t4_packed (T<4> x)";
        UnpackS8s16 "unpack_s8s16" Any, "int16_t4 (int8_t4_packed x)";
        UnpackS8s32 "unpack_s8s32" Any, "int4 (int8_t4_packed x)";
        UnpackU8u16 "unpack_u8u16" Any, "uint16_t4 (uint8_t4_packed x)";
        UnpackU8u32 "unpack_u8u32" Any, "uint4 (uint8_t4_packed x)";
        CheckAccessFullyMapped "CheckAccessFullyMapped" Any, "bool (uint status)";
        NonUniformResourceIndex "NonUniformResourceIndex" Any, UNARY;
        Process2DQuadTessFactorsAvg "Process2DQuadTessFactorsAvg" Any, QUAD_FACTORS_BY_AXIS;
        Process2DQuadTessFactorsMax "Process2DQuadTessFactorsMax" Any, QUAD_FACTORS_BY_AXIS;
        Process2DQuadTessFactorsMin "Process2DQuadTessFactorsMin" Any, QUAD_FACTORS_BY_AXIS;
        ProcessQuadTessFactorsAvg "ProcessQuadTessFactorsAvg" Any, QUAD_FACTORS;
        ProcessQuadTessFactorsMax "ProcessQuadTessFactorsMax" Any, QUAD_FACTORS;
        ProcessQuadTessFactorsMin "ProcessQuadTessFactorsMin" Any, QUAD_FACTORS;
        ProcessTriTessFactorsAvg "ProcessTriTessFactorsAvg" Any, TRIANGLE_FACTORS;
        ProcessTriTessFactorsMax "ProcessTriTessFactorsMax" Any, TRIANGLE_FACTORS;
        ProcessTriTessFactorsMin "ProcessTriTessFactorsMin" Any, TRIANGLE_FACTORS;
        ProcessIsolineTessFactors "ProcessIsolineTessFactors" Any, "void (float detail, float density, out float rounded_detail, out float rounded_density)";
    }
    Global "" NONE {
        Ddx "ddx" Float, UNARY;
        DdxCoarse "ddx_coarse" Float, UNARY;
        DdxFine "ddx_fine" Float, UNARY;
        Ddy "ddy" Float, UNARY;
        DdyCoarse "ddy_coarse" Float, UNARY;
        DdyFine "ddy_fine" Float, UNARY;
        Fwidth "fwidth" Float, UNARY;
        Clip "clip" Float, "void (T<*> x)";
        EvaluateAttributeCentroid "EvaluateAttributeCentroid" Number, UNARY;
        EvaluateAttributeAtSample "EvaluateAttributeAtSample" Number, "T<*> (T<*> input, uint sample)";
        EvaluateAttributeSnapped "EvaluateAttributeSnapped" Number, "T<*> (T<*> input, int2 offset)";
        GetAttributeAtVertex "GetAttributeAtVertex" Any, "T<*> (T<*> input, uint vertex)";
        GetRenderTargetSampleCount "GetRenderTargetSampleCount" Any, "uint ()";
        GetRenderTargetSamplePosition "GetRenderTargetSamplePosition" Any, "float2 (int sample)";
        IsHelperLane "IsHelperLane" Any, "bool ()";
        AllMemoryBarrier "AllMemoryBarrier" Any, "void ()";
        AllMemoryBarrierWithGroupSync "AllMemoryBarrierWithGroupSync" Any, "void ()";
        DeviceMemoryBarrier "DeviceMemoryBarrier" Any, "void ()";
        DeviceMemoryBarrierWithGroupSync "DeviceMemoryBarrierWithGroupSync" Any, "void ()";
        GroupMemoryBarrier "GroupMemoryBarrier" Any, "void ()";
        GroupMemoryBarrierWithGroupSync "GroupMemoryBarrierWithGroupSync" Any, "void ()";
        Barrier "Barrier" Any, "void (any memory, uint semantics)";
        InterlockedAdd "InterlockedAdd" Integer, ATOMIC;
        InterlockedAnd "InterlockedAnd" Integer, ATOMIC;
        InterlockedMax "InterlockedMax" Integer, ATOMIC;
        InterlockedMin "InterlockedMin" Integer, ATOMIC;
        InterlockedOr "InterlockedOr" Integer, ATOMIC;
        InterlockedXor "InterlockedXor" Integer, ATOMIC;
        InterlockedExchange "InterlockedExchange" Number, "void (ref T place, T value, out T original)";
        InterlockedCompareExchange "InterlockedCompareExchange" Integer, "void (ref T place, T expected, T value, out T original)";
        InterlockedCompareStore "InterlockedCompareStore" Integer, "void (ref T place, T expected, T value)";
        InterlockedCompareExchangeFloatBitwise "InterlockedCompareExchangeFloatBitwise" Any, "void (ref float place, float expected, float value, out float original)";
        InterlockedCompareStoreFloatBitwise "InterlockedCompareStoreFloatBitwise" Any, "void (ref float place, float expected, float value)";
        WaveGetLaneCount "WaveGetLaneCount" Any, "uint ()";
        WaveGetLaneIndex "WaveGetLaneIndex" Any, "uint ()";
        GetGroupWaveCount "GetGroupWaveCount" Any, "uint ()";
        GetGroupWaveIndex "GetGroupWaveIndex" Any, "uint ()";
        WaveIsFirstLane "WaveIsFirstLane" Any, "bool ()";
        WaveActiveAllTrue "WaveActiveAllTrue" Any, "bool (bool x)";
        WaveActiveAnyTrue "WaveActiveAnyTrue" Any, "bool (bool x)";
        QuadAll "QuadAll" Any, "bool (bool x)";
        QuadAny "QuadAny" Any, "bool (bool x)";
        WaveActiveBallot "WaveActiveBallot" Any, "uint4 (bool x)";
        WaveActiveCountBits "WaveActiveCountBits" Any, "uint (bool x)";
        WavePrefixCountBits "WavePrefixCountBits" Any, "uint (bool x)";
        WaveActiveAllEqual "WaveActiveAllEqual" Any, "bool<*> (T<*> x)";
        WaveActiveBitAnd "WaveActiveBitAnd" Unsigned, UNARY;
        WaveActiveBitOr "WaveActiveBitOr" Unsigned, UNARY;
        WaveActiveBitXor "WaveActiveBitXor" Unsigned, UNARY;
        WaveActiveMax "WaveActiveMax" Number, UNARY;
        WaveActiveMin "WaveActiveMin" Number, UNARY;
        WaveActiveProduct "WaveActiveProduct" Number, UNARY;
        WaveActiveSum "WaveActiveSum" Number, UNARY;
        WavePrefixProduct "WavePrefixProduct" Number, UNARY;
        WavePrefixSum "WavePrefixSum" Number, UNARY;
        WaveReadLaneFirst "WaveReadLaneFirst" Any, UNARY;
        QuadReadAcrossDiagonal "QuadReadAcrossDiagonal" Any, UNARY;
        QuadReadAcrossX "QuadReadAcrossX" Any, UNARY;
        QuadReadAcrossY "QuadReadAcrossY" Any, UNARY;
        WaveReadLaneAt "WaveReadLaneAt" Any, "T<*> (T<*> x, uint lane)";
        QuadReadLaneAt "QuadReadLaneAt" Any, "T<*> (T<*> x, uint lane)";
        WaveMatch "WaveMatch" Any, "uint4 (T<*> x)";
        WaveMultiPrefixBitAnd "WaveMultiPrefixBitAnd" Integer, "T<*> (T<*> x, uint4 lanes)";
        WaveMultiPrefixBitOr "WaveMultiPrefixBitOr" Integer, "T<*> (T<*> x, uint4 lanes)";
        WaveMultiPrefixBitXor "WaveMultiPrefixBitXor" Integer, "T<*> (T<*> x, uint4 lanes)";
        WaveMultiPrefixProduct "WaveMultiPrefixProduct" Number, "T<*> (T<*> x, uint4 lanes)";
        WaveMultiPrefixSum "WaveMultiPrefixSum" Number, "T<*> (T<*> x, uint4 lanes)";
        WaveMultiPrefixCountBits "WaveMultiPrefixCountBits" Any, "uint (bool x, uint4 lanes)";
        SetMeshOutputCounts "SetMeshOutputCounts" Any, "void (uint vertices, uint primitives)";
        DispatchMesh "DispatchMesh" Any, "void (uint x, uint y, uint z, ref any payload)";
        TraceRay "TraceRay" Any, "void (scene scene, uint flags, uint mask, uint offset, uint stride, uint miss, struct ray, ref struct payload)";
        ReportHit "ReportHit" Any, "bool (float distance, uint kind, struct attributes)";
        CallShader "CallShader" Any, "void (uint shader, ref struct data)";
        AcceptHitAndEndSearch "AcceptHitAndEndSearch" Any, "void ()";
        IgnoreHit "IgnoreHit" Any, "void ()";
        DispatchRaysDimensions "DispatchRaysDimensions" Any, "uint3 ()";
        DispatchRaysIndex "DispatchRaysIndex" Any, "uint3 ()";
        ClusterId "ClusterID" Any, "uint ()";
        GeometryIndex "GeometryIndex" Any, "uint ()";
        GetRemainingRecursionLevels "GetRemainingRecursionLevels" Any, "uint ()";
        HitKind "HitKind" Any, "uint ()";
        InstanceId "InstanceID" Any, "uint ()";
        InstanceIndex "InstanceIndex" Any, "uint ()";
        PrimitiveIndex "PrimitiveIndex" Any, "uint ()";
        RayFlags "RayFlags" Any, "uint ()";
        ObjectRayDirection "ObjectRayDirection" Any, "float3 ()";
        ObjectRayOrigin "ObjectRayOrigin" Any, "float3 ()";
        WorldRayDirection "WorldRayDirection" Any, "float3 ()";
        WorldRayOrigin "WorldRayOrigin" Any, "float3 ()";
        RayTCurrent "RayTCurrent" Any, "float ()";
        RayTMin "RayTMin" Any, "float ()";
        ObjectToWorld "ObjectToWorld" Any, "float3x4 ()";
        ObjectToWorld3x4 "ObjectToWorld3x4" Any, "float3x4 ()";
        WorldToObject "WorldToObject" Any, "float3x4 ()";
        WorldToObject3x4 "WorldToObject3x4" Any, "float3x4 ()";
        ObjectToWorld4x3 "ObjectToWorld4x3" Any, "float4x3 ()";
        WorldToObject4x3 "WorldToObject4x3" Any, "float4x3 ()";
        Printf "printf" Any, "void (string format, ...)";
        Abort "abort" Any, "void ()";
        DebugBreak "DebugBreak" Any, "void ()";
        SourceMark "source_mark" Any, "void ()";
        Tex1D "tex1D" Any, "float4 (any sampler, any at, ...)";
        Tex1Dbias "tex1Dbias" Any, "float4 (any sampler, any at, ...)";
        Tex1Dgrad "tex1Dgrad" Any, "float4 (any sampler, any at, ...)";
        Tex1Dlod "tex1Dlod" Any, "float4 (any sampler, any at, ...)";
        Tex1Dproj "tex1Dproj" Any, "float4 (any sampler, any at, ...)";
        Tex2D "tex2D" Any, "float4 (any sampler, any at, ...)";
        Tex2Dbias "tex2Dbias" Any, "float4 (any sampler, any at, ...)";
        Tex2Dgrad "tex2Dgrad" Any, "float4 (any sampler, any at, ...)";
        Tex2Dlod "tex2Dlod" Any, "float4 (any sampler, any at, ...)";
        Tex2Dproj "tex2Dproj" Any, "float4 (any sampler, any at, ...)";
        Tex3D "tex3D" Any, "float4 (any sampler, any at, ...)";
        Tex3Dbias "tex3Dbias" Any, "float4 (any sampler, any at, ...)";
        Tex3Dgrad "tex3Dgrad" Any, "float4 (any sampler, any at, ...)";
        Tex3Dlod "tex3Dlod" Any, "float4 (any sampler, any at, ...)";
        Tex3Dproj "tex3Dproj" Any, "float4 (any sampler, any at, ...)";
        TexCube "texCUBE" Any, "float4 (any sampler, any at, ...)";
        TexCubebias "texCUBEbias" Any, "float4 (any sampler, any at, ...)";
        TexCubegrad "texCUBEgrad" Any, "float4 (any sampler, any at, ...)";
        TexCubelod "texCUBElod" Any, "float4 (any sampler, any at, ...)";
        TexCubeproj "texCUBEproj" Any, "float4 (any sampler, any at, ...)";
    }
    Vulkan "vk." NONE {
        VkRawBufferLoad "RawBufferLoad" Any, "R (uint64_t address, ?uint alignment)";
        VkRawBufferStore "RawBufferStore" Any, "void (uint64_t address, R value, ?uint alignment)";
        VkReadClock "ReadClock" Any, "uint64_t (uint scope)";
        VkExtExecutionMode "ext_execution_mode" Any, "void (uint mode, ...)";
        VkExtExecutionModeId "ext_execution_mode_id" Any, "void (uint mode, ...)";
        VkReinterpretPointerCast "reinterpret_pointer_cast" Any, "pointer (pointer address)";
        VkStaticPointerCast "static_pointer_cast" Any, "pointer (pointer address)";
    }
    Texture "texture." NONE {
        TextureSample "Sample" Any, "mips: element (sampler sampler, float<C> at, ?int<O> offset, ?float clamp, ?out uint status)";
        TextureSampleBias "SampleBias" Any, "mips: element (sampler sampler, float<C> at, float bias, ?int<O> offset, ?float clamp, ?out uint status)";
        TextureSampleGrad "SampleGrad" Any, "mips: element (sampler sampler, float<C> at, float<A> ddx, float<A> ddy, ?int<O> offset, ?float clamp, ?out uint status)";
        TextureSampleLevel "SampleLevel" Any, "mips: element (sampler sampler, float<C> at, float level, ?int<O> offset, ?out uint status)";
        TextureSampleCmp "SampleCmp" Any, "mips !3d: float (comparer sampler, float<C> at, float reference, ?int<O> offset, ?float clamp, ?out uint status)";
        TextureSampleCmpBias "SampleCmpBias" Any, "mips !3d: float (comparer sampler, float<C> at, float reference, float bias, ?int<O> offset, ?float clamp, ?out uint status)";
        TextureSampleCmpGrad "SampleCmpGrad" Any, "mips !3d: float (comparer sampler, float<C> at, float reference, float<A> ddx, float<A> ddy, ?int<O> offset, ?float clamp, ?out uint status)";
        TextureSampleCmpLevel "SampleCmpLevel" Any, "mips !3d: float (comparer sampler, float<C> at, float reference, float level, ?int<O> offset, ?out uint status)";
        TextureSampleCmpLevelZero "SampleCmpLevelZero" Any, "mips !3d: float (comparer sampler, float<C> at, float reference, ?int<O> offset, ?out uint status)";
        TextureCalculateLevelOfDetail "CalculateLevelOfDetail" Any, "mips: float (any_sampler sampler, float<A> at)";
        TextureCalculateLevelOfDetailUnclamped "CalculateLevelOfDetailUnclamped" Any, "mips: float (any_sampler sampler, float<A> at)";
        TextureGather "Gather" Any, GATHER;
        TextureGatherRed "GatherRed" Any, GATHER;
        TextureGatherGreen "GatherGreen" Any, GATHER;
        TextureGatherBlue "GatherBlue" Any, GATHER;
        TextureGatherAlpha "GatherAlpha" Any, GATHER;
        TextureGatherCmp "GatherCmp" Any, GATHER_COMPARED;
        TextureGatherCmpRed "GatherCmpRed" Any, GATHER_COMPARED;
        TextureGatherCmpGreen "GatherCmpGreen" Any, GATHER_COMPARED;
        TextureGatherCmpBlue "GatherCmpBlue" Any, GATHER_COMPARED;
        TextureGatherCmpAlpha "GatherCmpAlpha" Any, GATHER_COMPARED;
        TextureGatherRaw "GatherRaw" Any, "gathers 2d: E<4> (sampler sampler, float<C> at, ?int<O> offset, ?out uint status)";
        TextureLoad "Load" Any, LOAD;
        TextureGetDimensions "GetDimensions" Any, DIMENSIONS;
        TextureGetSamplePosition "GetSamplePosition" Any, "multisampled: float2 (int sample)";
        TextureWriteSamplerFeedback "WriteSamplerFeedback" Any, FEEDBACK;
        TextureWriteSamplerFeedbackBias "WriteSamplerFeedbackBias" Any, FEEDBACK;
        TextureWriteSamplerFeedbackGrad "WriteSamplerFeedbackGrad" Any, FEEDBACK;
        TextureWriteSamplerFeedbackLevel "WriteSamplerFeedbackLevel" Any, FEEDBACK;
    }
    Subpass "subpass." NONE {
        SubpassLoad "SubpassLoad" Any, "!multisampled: element () | multisampled: element (int sample)";
    }
    Raw "raw." NONE {
        RawGetDimensions "GetDimensions" Any, "void (out uint bytes)";
        RawLoad "Load" Any, "R (uint offset, ?out uint status)";
        RawLoad2 "Load2" Any, "uint2 (uint offset, ?out uint status)";
        RawLoad3 "Load3" Any, "uint3 (uint offset, ?out uint status)";
        RawLoad4 "Load4" Any, "uint4 (uint offset, ?out uint status)";
        RawStore "Store" Any, "writable: void (uint offset, R value)";
        RawStore2 "Store2" Any, "writable: void (uint offset, uint2 value)";
        RawStore3 "Store3" Any, "writable: void (uint offset, uint3 value)";
        RawStore4 "Store4" Any, "writable: void (uint offset, uint4 value)";
        RawInterlockedAdd "InterlockedAdd" IntegerBits(32), RAW_ATOMIC;
        RawInterlockedAnd "InterlockedAnd" IntegerBits(32), RAW_ATOMIC;
        RawInterlockedMax "InterlockedMax" IntegerBits(32), RAW_ATOMIC;
        RawInterlockedMin "InterlockedMin" IntegerBits(32), RAW_ATOMIC;
        RawInterlockedOr "InterlockedOr" IntegerBits(32), RAW_ATOMIC;
        RawInterlockedXor "InterlockedXor" IntegerBits(32), RAW_ATOMIC;
        RawInterlockedExchange "InterlockedExchange" IntegerBits(32), RAW_ATOMIC;
        RawInterlockedAdd64 "InterlockedAdd64" IntegerBits(64), RAW_ATOMIC;
        RawInterlockedAnd64 "InterlockedAnd64" IntegerBits(64), RAW_ATOMIC;
        RawInterlockedMax64 "InterlockedMax64" IntegerBits(64), RAW_ATOMIC;
        RawInterlockedMin64 "InterlockedMin64" IntegerBits(64), RAW_ATOMIC;
        RawInterlockedOr64 "InterlockedOr64" IntegerBits(64), RAW_ATOMIC;
        RawInterlockedXor64 "InterlockedXor64" IntegerBits(64), RAW_ATOMIC;
        RawInterlockedExchange64 "InterlockedExchange64" IntegerBits(64), RAW_ATOMIC;
        RawInterlockedExchangeFloat "InterlockedExchangeFloat" Any, "writable: void (uint offset, float value, out float original)";
        RawInterlockedCompareExchange "InterlockedCompareExchange" Any, "writable: void (uint offset, uint expected, uint value, out uint original)";
        RawInterlockedCompareExchange64 "InterlockedCompareExchange64" Any, "writable: void (uint offset, uint64_t expected, uint64_t value, out uint64_t original)";
        RawInterlockedCompareExchangeFloatBitwise "InterlockedCompareExchangeFloatBitwise" Any, "writable: void (uint offset, float expected, float value, out float original)";
        RawInterlockedCompareStore "InterlockedCompareStore" Any, "writable: void (uint offset, uint expected, uint value)";
        RawInterlockedCompareStore64 "InterlockedCompareStore64" Any, "writable: void (uint offset, uint64_t expected, uint64_t value)";
        RawInterlockedCompareStoreFloatBitwise "InterlockedCompareStoreFloatBitwise" Any, "writable: void (uint offset, float expected, float value)";
    }
    Structured "structured." NONE {
        StructuredGetDimensions "GetDimensions" Any, "void (out uint count, out uint stride)";
        StructuredLoad "Load" Any, "indexed: element (int index, ?out uint status)";
        StructuredIncrementCounter "IncrementCounter" Any, "indexed writable: uint ()";
        StructuredDecrementCounter "DecrementCounter" Any, "indexed writable: uint ()";
        StructuredAppend "Append" Any, "append: void (element value)";
        StructuredConsume "Consume" Any, "consume: element ()";
    }
    Stream "stream." NONE {
        StreamAppend "Append" Any, "void (element vertex)";
        StreamRestartStrip "RestartStrip" Any, "void ()";
    }
    RayQuery "query." NONE {
        QueryTraceRayInline "TraceRayInline" Any, "void (scene scene, uint flags, uint mask, struct ray)";
        QueryProceed "Proceed" Any, "bool ()";
        QueryCandidateProceduralPrimitiveNonOpaque "CandidateProceduralPrimitiveNonOpaque" Any, "bool ()";
        QueryCandidateTriangleFrontFace "CandidateTriangleFrontFace" Any, "bool ()";
        QueryCommittedTriangleFrontFace "CommittedTriangleFrontFace" Any, "bool ()";
        QueryAbort "Abort" Any, "void ()";
        QueryCommitNonOpaqueTriangleHit "CommitNonOpaqueTriangleHit" Any, "void ()";
        QueryCommitProceduralPrimitiveHit "CommitProceduralPrimitiveHit" Any, "void (float distance)";
        QueryRayFlags "RayFlags" Any, "uint ()";
        QueryCandidateType "CandidateType" Any, "uint ()";
        QueryCommittedStatus "CommittedStatus" Any, "uint ()";
        QueryCandidateClusterId "CandidateClusterID" Any, "uint ()";
        QueryCommittedClusterId "CommittedClusterID" Any, "uint ()";
        QueryCandidateGeometryIndex "CandidateGeometryIndex" Any, "uint ()";
        QueryCommittedGeometryIndex "CommittedGeometryIndex" Any, "uint ()";
        QueryCandidateInstanceContributionToHitGroupIndex "CandidateInstanceContributionToHitGroupIndex" Any, "uint ()";
        QueryCommittedInstanceContributionToHitGroupIndex "CommittedInstanceContributionToHitGroupIndex" Any, "uint ()";
        QueryCandidateInstanceId "CandidateInstanceID" Any, "uint ()";
        QueryCommittedInstanceId "CommittedInstanceID" Any, "uint ()";
        QueryCandidateInstanceIndex "CandidateInstanceIndex" Any, "uint ()";
        QueryCommittedInstanceIndex "CommittedInstanceIndex" Any, "uint ()";
        QueryCandidatePrimitiveIndex "CandidatePrimitiveIndex" Any, "uint ()";
        QueryCommittedPrimitiveIndex "CommittedPrimitiveIndex" Any, "uint ()";
        QueryRayTMin "RayTMin" Any, "float ()";
        QueryCandidateTriangleRayT "CandidateTriangleRayT" Any, "float ()";
        QueryCommittedRayT "CommittedRayT" Any, "float ()";
        QueryCandidateTriangleBarycentrics "CandidateTriangleBarycentrics" Any, "float2 ()";
        QueryCommittedTriangleBarycentrics "CommittedTriangleBarycentrics" Any, "float2 ()";
        QueryWorldRayDirection "WorldRayDirection" Any, "float3 ()";
        QueryWorldRayOrigin "WorldRayOrigin" Any, "float3 ()";
        QueryCandidateObjectRayDirection "CandidateObjectRayDirection" Any, "float3 ()";
        QueryCommittedObjectRayDirection "CommittedObjectRayDirection" Any, "float3 ()";
        QueryCandidateObjectRayOrigin "CandidateObjectRayOrigin" Any, "float3 ()";
        QueryCommittedObjectRayOrigin "CommittedObjectRayOrigin" Any, "float3 ()";
        QueryCandidateObjectToWorld3x4 "CandidateObjectToWorld3x4" Any, "float3x4 ()";
        QueryCommittedObjectToWorld3x4 "CommittedObjectToWorld3x4" Any, "float3x4 ()";
        QueryCandidateWorldToObject3x4 "CandidateWorldToObject3x4" Any, "float3x4 ()";
        QueryCommittedWorldToObject3x4 "CommittedWorldToObject3x4" Any, "float3x4 ()";
        QueryCandidateObjectToWorld4x3 "CandidateObjectToWorld4x3" Any, "float4x3 ()";
        QueryCommittedObjectToWorld4x3 "CommittedObjectToWorld4x3" Any, "float4x3 ()";
        QueryCandidateWorldToObject4x3 "CandidateWorldToObject4x3" Any, "float4x3 ()";
        QueryCommittedWorldToObject4x3 "CommittedWorldToObject4x3" Any, "float4x3 ()";
    }
}
