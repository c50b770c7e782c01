//! How each instruction is laid out as text. Those that upstream MLIR has follow its formats.

use crate::Opcode;

/// One of the first operands of an instruction: the text before it, its position among the operands
/// in the grammar, and the text after it. The rest follow in order, with commas.
pub type Piece = (&'static str, u8, &'static str);

/// What the result's type is if the text does not give it, from the first type that it does give.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Inferred {
    /// The text always gives it.
    Never,
    Same,
    /// Bools, as many as it has components.
    Bools,
    Pointee,
    Component,
    /// The image of a sampled image.
    Image,
}

/// Which types follow the colon.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Types {
    /// `: result`.
    Result,
    /// `: operands -> result`, for the operands whose bits are set. The result is left out where it
    /// can be inferred.
    Operands(u32, Inferred),
    /// `: operand, result`.
    FirstAndResult,
    /// `: operand to result`.
    Cast,
    /// `: (operands) -> result`.
    Function,
    /// `%a : type, %b : type -> result`.
    Inline,
}

/// Where the dictionary goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dictionary {
    First,
    BeforeTypes,
    Last,
}

#[derive(Clone, Copy)]
pub struct Format {
    pub pieces: &'static [Piece],
    /// What follows the last operand.
    pub close: &'static str,
    pub types: Types,
    pub dictionary: Dictionary,
}

const ALL: u32 = u32::MAX;
const FIRST: u32 = 1;
const EXPLICIT: Types = Types::Operands(ALL, Inferred::Never);

const SCOPE: &[Piece] = &[(" ", 0, ""), (" ", 1, "")];
const SPACED: &[Piece] = &[(" ", 0, ""), (" ", 1, ""), (" ", 2, "")];
const REDUCTION: &[Piece] = &[
    (" ", 0, ""),
    (" ", 1, ""),
    (" ", 2, ""),
    (" cluster_size(", 3, ")"),
];
const ROTATION: &[Piece] = &[
    (" ", 0, ""),
    (" ", 1, ""),
    (", ", 2, ""),
    (", cluster_size(", 3, ")"),
];
const ATOMIC: &[Piece] = &[(" ", 1, ""), (" ", 2, ""), (" ", 0, "")];
const EXCHANGE: &[Piece] = &[(" ", 1, ""), (" ", 2, ""), (" ", 3, ""), (" ", 0, "")];
const INDEXED: &[Piece] = &[(" ", 0, "["), ("", 1, "")];
const INDEXED_POINTER: &[Piece] = &[(" ", 0, "["), ("", 1, ""), (" ", 2, "")];
const INSERTION: &[Piece] = &[(" ", 1, ""), (", ", 0, "["), ("", 2, "")];
const MATRIX_LOAD: &[Piece] = &[(" ", 0, ""), (", ", 2, ""), (", ", 1, "")];
const MATRIX_STORE: &[Piece] = &[(" ", 0, ""), (", ", 1, ""), (", ", 3, ""), (", ", 2, "")];

const fn plain(types: Types) -> Format {
    with(&[], types)
}

const fn with(pieces: &'static [Piece], types: Types) -> Format {
    Format {
        pieces,
        close: "",
        types,
        dictionary: Dictionary::BeforeTypes,
    }
}

const fn bracketed(pieces: &'static [Piece], types: Types) -> Format {
    Format {
        close: "]",
        ..with(pieces, types)
    }
}

const fn dictionary(dictionary: Dictionary, types: Types) -> Format {
    Format {
        dictionary,
        ..plain(types)
    }
}

pub const fn format(opcode: Opcode) -> Format {
    use Inferred::{Bools, Component, Never, Pointee, Same};
    use Opcode::*;
    use Types::Operands;
    match opcode {
        SNegate | FNegate | IAdd | FAdd | ISub | FSub | IMul | FMul | UDiv | SDiv | FDiv | UMod
        | SRem | SMod | FRem | FMod | BitwiseOr | BitwiseXor | BitwiseAnd | CopyObject
        | QuantizeToF16 | DPdx | DPdy | Fwidth | DPdxFine | DPdyFine | FwidthFine | DPdxCoarse
        | DPdyCoarse | FwidthCoarse | GlCross | GlFMax | GlFMin | GlPow | GlReflect | GlSMax
        | GlSMin | GlUMax | GlUMin | GlFClamp | GlSClamp | GlUClamp | GlFma | GlAtan2 | GlStep
        | GlSmoothStep | GlNMin | GlNMax | GlNClamp | GlFaceForward | GlTrunc | GlRadians
        | GlDegrees | ClAtan2 | ClFmax | ClFmin | ClPow | ClSMax | ClSMin | ClUMax | ClUMin
        | ClFma | ClMix | SubgroupBallotKHR => plain(Types::Result),
        Not | LogicalNot | BitCount | BitReverse | GlAcos | GlAcosh | GlAsin | GlAsinh | GlAtan
        | GlAtanh | GlCeil | GlCos | GlCosh | GlExp | GlExp2 | GlFAbs | GlFSign | GlFindILsb
        | GlFindSMsb | GlFindUMsb | GlFloor | GlFract | GlInverseSqrt | GlLog | GlLog2
        | GlNormalize | GlRound | GlRoundEven | GlSAbs | GlSSign | GlSin | GlSinh | GlSqrt
        | GlTan | GlTanh | ClAcos | ClAcosh | ClAsin | ClAsinh | ClAtan | ClAtanh | ClCeil
        | ClCos | ClCosh | ClErf | ClExp | ClFabs | ClFloor | ClLog | ClRint | ClRound
        | ClRsqrt | ClSAbs | ClSin | ClSinh | ClSqrt | ClTan | ClTanh => {
            dictionary(Dictionary::Last, Operands(FIRST, Same))
        }
        IsNan
        | IsInf
        | IsFinite
        | Ordered
        | Unordered
        | LogicalEqual
        | LogicalNotEqual
        | LogicalOr
        | LogicalAnd
        | IEqual
        | INotEqual
        | UGreaterThan
        | SGreaterThan
        | UGreaterThanEqual
        | SGreaterThanEqual
        | ULessThan
        | SLessThan
        | ULessThanEqual
        | SLessThanEqual
        | FOrdEqual
        | FUnordEqual
        | FOrdNotEqual
        | FUnordNotEqual
        | FOrdLessThan
        | FUnordLessThan
        | FOrdGreaterThan
        | FUnordGreaterThan
        | FOrdLessThanEqual
        | FUnordLessThanEqual
        | FOrdGreaterThanEqual
        | FUnordGreaterThanEqual => dictionary(Dictionary::Last, Operands(FIRST, Bools)),
        Bitcast | ConvertFToS | ConvertFToU | ConvertSToF | ConvertUToF | ConvertUToPtr
        | ConvertPtrToU | FConvert | SConvert | UConvert | GenericCastToPtr | PtrCastToGeneric
        | CopyLogical | ConvertBF16ToFINTEL | ConvertFToBF16INTEL | RoundFToTF32INTEL => {
            plain(Types::Cast)
        }
        ShiftLeftLogical | ShiftRightArithmetic | ShiftRightLogical | BitFieldSExtract
        | BitFieldUExtract | MatrixTimesScalar => plain(Operands(ALL, Same)),
        BitFieldInsert => plain(Operands(0b1101, Same)),
        IAddCarry | ISubBorrow | SMulExtended | UMulExtended => {
            dictionary(Dictionary::First, Types::Result)
        }
        Dot | SDot | UDot | SUDot | SDotAccSat | UDotAccSat | SUDotAccSat => {
            plain(Operands(FIRST, Never))
        }
        CompositeConstruct | VectorTimesScalar => plain(Types::Function),
        Select => plain(Types::FirstAndResult),
        Image => plain(Operands(FIRST, Inferred::Image)),
        GlFMix | GlLdexp => dictionary(Dictionary::First, Types::Inline),
        GlFrexpStruct | GlPackHalf2x16 | GlPackSnorm4x8 | GlUnpackHalf2x16 | GlUnpackSnorm4x8 => {
            dictionary(Dictionary::First, EXPLICIT)
        }
        ClPrintf => with(SCOPE, EXPLICIT),
        AssumeTrueKHR => plain(Operands(0, Never)),
        AccessChain | InBoundsAccessChain => bracketed(INDEXED, EXPLICIT),
        PtrAccessChain | InBoundsPtrAccessChain => bracketed(INDEXED_POINTER, EXPLICIT),
        VectorExtractDynamic => bracketed(INDEXED, Operands(ALL, Component)),
        VectorInsertDynamic => bracketed(INSERTION, Operands(0b101, Same)),
        AtomicLoad | AtomicStore | AtomicExchange | AtomicIIncrement | AtomicIDecrement
        | AtomicIAdd | AtomicISub | AtomicSMin | AtomicUMin | AtomicSMax | AtomicUMax
        | AtomicAnd | AtomicOr | AtomicXor | AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT => {
            with(ATOMIC, Operands(FIRST, Pointee))
        }
        AtomicCompareExchange | AtomicCompareExchangeWeak => {
            with(EXCHANGE, Operands(FIRST, Pointee))
        }
        GroupNonUniformElect => plain(Types::Result),
        GroupNonUniformAll | GroupNonUniformAny | GroupNonUniformBallot => {
            with(SCOPE, Types::Result)
        }
        GroupNonUniformAllEqual | GroupNonUniformBallotFindLSB | GroupNonUniformBallotFindMSB => {
            with(SCOPE, Types::FirstAndResult)
        }
        GroupBroadcast
        | GroupNonUniformBroadcast
        | GroupNonUniformBroadcastFirst
        | GroupNonUniformShuffle
        | GroupNonUniformShuffleXor
        | GroupNonUniformShuffleUp
        | GroupNonUniformShuffleDown
        | GroupNonUniformQuadBroadcast => with(SCOPE, Operands(ALL, Same)),
        GroupIAdd
        | GroupFAdd
        | GroupFMin
        | GroupUMin
        | GroupSMin
        | GroupFMax
        | GroupUMax
        | GroupSMax
        | GroupIMulKHR
        | GroupFMulKHR
        | GroupNonUniformQuadSwap => with(SPACED, Operands(ALL, Same)),
        GroupNonUniformBallotBitCount
        | GroupNonUniformIAdd
        | GroupNonUniformFAdd
        | GroupNonUniformIMul
        | GroupNonUniformFMul
        | GroupNonUniformSMin
        | GroupNonUniformUMin
        | GroupNonUniformFMin
        | GroupNonUniformSMax
        | GroupNonUniformUMax
        | GroupNonUniformFMax
        | GroupNonUniformBitwiseAnd
        | GroupNonUniformBitwiseOr
        | GroupNonUniformBitwiseXor
        | GroupNonUniformLogicalAnd
        | GroupNonUniformLogicalOr
        | GroupNonUniformLogicalXor => with(REDUCTION, EXPLICIT),
        GroupNonUniformRotateKHR => with(ROTATION, EXPLICIT),
        CooperativeMatrixLoadKHR => with(MATRIX_LOAD, EXPLICIT),
        CooperativeMatrixStoreKHR => with(MATRIX_STORE, EXPLICIT),
        CooperativeMatrixMulAddKHR => plain(Operands(0b11, Never)),
        _ => plain(EXPLICIT),
    }
}
