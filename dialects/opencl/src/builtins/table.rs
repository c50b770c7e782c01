//! The one table of built-in functions. A variant's name in snake case is the function's.

use shale_ir::Attribute;

use super::Domain;
use crate::Scalar;

macro_rules! builtins {
    ($($domain:expr, $signatures:literal => $($(#[$keyword:meta])? $name:ident)+;)*) => {
        /// A built-in function.
        #[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[attribute(name = "opencl.function")]
        pub enum Builtin {
            $($($(#[$keyword])? $name,)+)*
        }

        impl Builtin {
            /// What its generic type may be.
            pub fn domain(self) -> Domain {
                use Domain::*;
                match self {
                    $($(Self::$name)|+ => $domain,)*
                }
            }

            /// Its signatures, in the [notation](super) of this module.
            pub fn signatures(self) -> &'static str {
                match self {
                    $($(Self::$name)|+ => $signatures,)*
                }
            }
        }
    };
}

builtins! {
    // Work-items
    Any, "u:u" => GetGlobalId GetGlobalSize GetGlobalOffset GetLocalId GetLocalSize GetEnqueuedLocalSize GetGroupId
        GetNumGroups;
    Any, "u:" => GetWorkDim GetGlobalLinearId GetLocalLinearId;

    // Math
    Float, "T:T" => Acos Acosh Acospi Asin Asinh Asinpi Atan Atanh Atanpi Cbrt Ceil Cos Cosh Cospi Erf Erfc Exp Exp2
        Exp10 Expm1 Fabs Floor Lgamma Log Log2 Log10 Log1p Logb Rint Round Rsqrt Sin Sinh Sinpi Sqrt Tan Tanh Tanpi
        Tgamma Trunc Degrees Radians Sign;
    Float, "T:T" => NativeCos NativeExp NativeExp2 NativeExp10 NativeLog NativeLog2 NativeLog10 NativeRecip NativeRsqrt
        NativeSin NativeSqrt NativeTan;
    Float, "T:TT" => Atan2 Atan2pi Copysign Fdim Fmax Fmin Fmod Hypot Maxmag Minmag Nextafter Pow Powr Remainder Step
        NativeDivide NativePowr;
    Float, "T:TTT" => Fma Mad Mix Smoothstep;
    Float, "T:TI" => Ldexp Pown Rootn;
    Float, "I:T" => Ilogb;
    Float, "T:TP" => Fract Modf Sincos;
    Float, "T:TQ" => Frexp LgammaR;
    Float, "T:TTQ" => Remquo;
    Integer, "G:T" => Nan;

    // Integers
    Any, "T:TT" => Min Max;
    Any, "T:TTT" => Clamp Bitselect;
    Integer, "U:T" => Abs;
    Integer, "U:TT" => AbsDiff;
    Integer, "T:T" => Clz Ctz Popcount;
    Integer, "T:TT" => AddSat SubSat Hadd Rhadd MulHi Rotate;
    Integer, "T:TTT" => MadHi MadSat;
    Word, "T:TT" => Mul24;
    Word, "T:TTT" => Mad24;
    Integer, "W:TU" => Upsample;
    // `dot` of integers, which no name of its own reaches.
    Integer, "A:TM" => IntegerDot;
    Integer, "A:TMA" => DotAccSat;
    Any, "u:uu" => #[keyword = "dot_4x8packed_uu_uint"] DotPackedUu;
    Any, "i:uu" => #[keyword = "dot_4x8packed_ss_int"] DotPackedSs #[keyword = "dot_4x8packed_us_int"] DotPackedUs
        #[keyword = "dot_4x8packed_su_int"] DotPackedSu;
    Any, "u:uuu" => #[keyword = "dot_acc_sat_4x8packed_uu_uint"] DotAccSatPackedUu;
    Any, "i:uui" => #[keyword = "dot_acc_sat_4x8packed_ss_int"] DotAccSatPackedSs
        #[keyword = "dot_acc_sat_4x8packed_us_int"] DotAccSatPackedUs
        #[keyword = "dot_acc_sat_4x8packed_su_int"] DotAccSatPackedSu;

    // Geometry
    Geometric, "S:TT" => Dot Distance FastDistance;
    Geometric, "S:T" => Length FastLength;
    Geometric, "T:T" => Normalize FastNormalize;
    Geometric, "T:TT" => Cross;

    // Relations
    Float, "R:TT" => Isequal Isnotequal Isgreater Isgreaterequal Isless Islessequal Islessgreater Isordered Isunordered;
    Float, "R:T" => Isfinite Isinf Isnan Isnormal Signbit;
    Signed, "i:T" => Any All;
    Any, "T:TTM" => Select;

    // Conversions and vectors
    Any, "X:n" => Convert ConvertSat As;
    Any, "V:Tn" => Shuffle;
    Any, "V:TTn" => Shuffle2;
    Any, "N:uP" => Vload;
    Any, "v:NuP" => Vstore;
    Any, "F:uH" => VloadHalf VloadaHalf;
    Float, "v:NuH" => VstoreHalf VstoreaHalf;

    // Synchronization and copies
    Any, "v:u|v:uu" => Barrier SubGroupBarrier;
    Any, "v:u" => MemFence ReadMemFence WriteMemFence;
    Any, "v:uuu" => AtomicWorkItemFence;
    Any, "u:PPuu" => AsyncWorkGroupCopy;
    // In the IR both are the strided one, and take: the target, the source, the count, the stride
    // of each side, any value of the type that is copied, and the event.
    Any, "u:PPuuu" => AsyncWorkGroupStridedCopy;
    Any, "v:ip" => WaitGroupEvents;
    Any, "v:pu" => Prefetch;
    Any, "u:p" => GetFence;
    Any, "=:p" => ToGlobal ToLocal ToPrivate;
    Any, "i:p*" => Printf;

    // Atomics. The further arguments are orders, and then a scope.
    Integer, "T:PT|T:PTu|T:PTuu" => AtomicAdd AtomicSub AtomicAnd AtomicOr AtomicXor AtomicMin AtomicMax;
    Any, "T:PT|T:PTu|T:PTuu" => AtomicXchg;
    Integer, "T:P" => AtomicInc AtomicDec;
    Integer, "T:PTT" => AtomicCmpxchg;
    Any, "T:P|T:Pu|T:Puu" => AtomicLoad;
    Any, "v:PT|v:PTu|v:PTuu" => AtomicStore;
    Any, "v:PT" => AtomicInit;
    Any, "b:PPT|b:PPTuu|b:PPTuuu" => AtomicCompareExchangeStrong;
    Integer, "b:P|b:Pu|b:Puu" => AtomicFlagTestAndSet;
    Integer, "v:P|v:Pu|v:Puu" => AtomicFlagClear;

    // Images
    Texel(Scalar::Float), "T:gc|T:gsc|T:gscf" => ReadImagef;
    Texel(Scalar::Half), "T:gc|T:gsc|T:gscf" => ReadImageh;
    Texel(Scalar::Int), "T:gc|T:gsc|T:gscf" => ReadImagei;
    Texel(Scalar::Uint), "T:gc|T:gsc|T:gscf" => ReadImageui;
    Texel(Scalar::Float), "v:gcT" => WriteImagef;
    Texel(Scalar::Half), "v:gcT" => WriteImageh;
    Texel(Scalar::Int), "v:gcT" => WriteImagei;
    Texel(Scalar::Uint), "v:gcT" => WriteImageui;
    Any, "i:g" => GetImageWidth GetImageHeight GetImageDepth GetImageChannelOrder GetImageChannelDataType;
    Any, "u:g" => GetImageArraySize;
    Any, "D:g" => GetImageDim;

    // Sub-groups
    Any, "u:" => GetSubGroupSize GetMaxSubGroupSize GetNumSubGroups GetEnqueuedNumSubGroups GetSubGroupId
        GetSubGroupLocalId;
    Any, "B:" => GetSubGroupEqMask GetSubGroupGeMask GetSubGroupGtMask GetSubGroupLeMask GetSubGroupLtMask;
    Any, "i:" => SubGroupElect;
    Any, "i:b" => SubGroupAll SubGroupAny;
    Any, "i:T" => SubGroupAllEqual;
    Any, "i:B" => SubGroupInverseBallot;
    Any, "i:Bu" => SubGroupBallotBitExtract;
    Any, "B:b" => SubGroupBallot;
    Any, "u:B" => SubGroupBallotFindLsb SubGroupBallotFindMsb SubGroupBallotBitCount SubGroupBallotInclusiveScan
        SubGroupBallotExclusiveScan;
    Any, "T:Tu" => SubGroupBroadcast SubGroupShuffle SubGroupShuffleXor SubGroupShuffleUp SubGroupShuffleDown
        SubGroupRotate;
    Any, "T:T" => SubGroupBroadcastFirst SubGroupReduceAdd SubGroupReduceMul SubGroupReduceMin SubGroupReduceMax
        SubGroupScanInclusiveAdd SubGroupScanInclusiveMul SubGroupScanInclusiveMin SubGroupScanInclusiveMax
        SubGroupScanExclusiveAdd SubGroupScanExclusiveMul SubGroupScanExclusiveMin SubGroupScanExclusiveMax;
}
