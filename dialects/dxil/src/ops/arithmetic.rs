//! LLVM's instructions on numbers: binary operators, comparisons and casts.

use shale_ir::builtin::VectorType;
use shale_ir::{
    Attribute, Bool, Float, Integer, Ir, Op, OpDefinition, OpInfo, OpResult, Operand, Parameter,
    Type,
};

use super::Code;
use crate::verify;

macro_rules! binary_ops {
    ($($(#[$doc:meta])* $op:ident $name:literal $keyword:literal $operand:ident [$($extra:ident)*] [$($flag:ident)*])*) => {
        /// Which binary operator an instruction is.
        #[derive(Parameter, Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum BinaryKind {
            $($(#[$doc])* #[keyword = $keyword] $op),*
        }

        impl BinaryKind {
            /// The op. Its slots are its flags, in the order of their bits in bitcode.
            pub const fn info(self) -> &'static OpInfo {
                match self {
                    $(Self::$op => $op::INFO),*
                }
            }
        }

        $(
            $(#[$doc])*
            #[derive(Op)]
            #[op(name = $name, code = Code::Binary.with(BinaryKind::$op as u32))]
            #[op(traits(Pure, SameOperandsAndResultType $(, $extra)*))]
            #[op(format = "$left `,` $right attr-dict `:` type($result)")]
            pub struct $op {
                /// The first operand.
                pub left: Operand<$operand>,
                /// The second operand.
                pub right: Operand,
                /// The result.
                pub result: OpResult,
                $(#[doc = concat!("LLVM's flag `", stringify!($flag), "`.")] pub $flag: bool,)*
            }
        )*
    };
}

binary_ops! {
    /// Adds integers.
    Add "dxil.add" "add" Integer [Commutative] [nuw nsw]
    /// Subtracts integers.
    Sub "dxil.sub" "sub" Integer [] [nuw nsw]
    /// Multiplies integers.
    Mul "dxil.mul" "mul" Integer [Commutative] [nuw nsw]
    /// Divides unsigned integers.
    UDiv "dxil.udiv" "udiv" Integer [Unspeculatable] [exact]
    /// Divides signed integers.
    SDiv "dxil.sdiv" "sdiv" Integer [Unspeculatable] [exact]
    /// The remainder of dividing unsigned integers.
    URem "dxil.urem" "urem" Integer [Unspeculatable] []
    /// The remainder of dividing signed integers.
    SRem "dxil.srem" "srem" Integer [Unspeculatable] []
    /// Shifts left.
    Shl "dxil.shl" "shl" Integer [] [nuw nsw]
    /// Shifts right, filling with zeros.
    LShr "dxil.lshr" "lshr" Integer [] [exact]
    /// Shifts right, filling with the sign.
    AShr "dxil.ashr" "ashr" Integer [] [exact]
    /// The bits that are set in both.
    And "dxil.and" "and" Integer [Commutative] []
    /// The bits that are set in either.
    Or "dxil.or" "or" Integer [Commutative] []
    /// The bits that differ.
    Xor "dxil.xor" "xor" Integer [Commutative] []
    /// Adds floats.
    FAdd "dxil.fadd" "fadd" Float [Commutative] [fast nnan ninf nsz arcp]
    /// Subtracts floats.
    FSub "dxil.fsub" "fsub" Float [] [fast nnan ninf nsz arcp]
    /// Multiplies floats.
    FMul "dxil.fmul" "fmul" Float [Commutative] [fast nnan ninf nsz arcp]
    /// Divides floats.
    FDiv "dxil.fdiv" "fdiv" Float [] [fast nnan ninf nsz arcp]
    /// The remainder of dividing floats.
    FRem "dxil.frem" "frem" Float [] [fast nnan ninf nsz arcp]
}

macro_rules! cast_ops {
    ($($(#[$doc:meta])* $op:ident $name:literal $keyword:literal)*) => {
        /// Which cast an instruction is, in the order of their numbers in bitcode.
        #[derive(Parameter, Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum CastKind {
            $($(#[$doc])* #[keyword = $keyword] $op),*
        }

        impl CastKind {
            /// The op.
            pub const fn info(self) -> &'static OpInfo {
                match self {
                    $(Self::$op => $op::INFO),*
                }
            }
        }

        $(
            $(#[$doc])*
            #[derive(Op)]
            #[op(name = $name, code = Code::Cast.with(CastKind::$op as u32), traits(Pure))]
            #[op(format = "$value attr-dict `:` type($value) `to` type($result)", verify = verify::instruction)]
            pub struct $op {
                /// What is cast.
                pub value: Operand,
                /// The result.
                pub result: OpResult,
            }
        )*
    };
}

cast_ops! {
    /// Drops an integer's high bits.
    Trunc "dxil.trunc" "trunc"
    /// Widens an integer with zeros.
    ZExt "dxil.zext" "zext"
    /// Widens an integer with its sign.
    SExt "dxil.sext" "sext"
    /// Rounds a float towards zero, to an unsigned integer.
    FpToUi "dxil.fptoui" "fptoui"
    /// Rounds a float towards zero, to a signed integer.
    FpToSi "dxil.fptosi" "fptosi"
    /// The float nearest to an unsigned integer.
    UiToFp "dxil.uitofp" "uitofp"
    /// The float nearest to a signed integer.
    SiToFp "dxil.sitofp" "sitofp"
    /// Narrows a float.
    FpTrunc "dxil.fptrunc" "fptrunc"
    /// Widens a float.
    FpExt "dxil.fpext" "fpext"
    /// The address in a pointer.
    PtrToInt "dxil.ptrtoint" "ptrtoint"
    /// The pointer to an address.
    IntToPtr "dxil.inttoptr" "inttoptr"
    /// The same bits as another type.
    Bitcast "dxil.bitcast" "bitcast"
    /// The same pointer in another address space.
    AddrSpaceCast "dxil.addrspacecast" "addrspacecast"
}

/// How integers are compared, in the order of the numbers in bitcode.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "dxil.integer_predicate")]
pub enum IntegerPredicate {
    /// `==`
    Eq,
    /// `!=`
    Ne,
    /// Unsigned `>`
    Ugt,
    /// Unsigned `>=`
    Uge,
    /// Unsigned `<`
    Ult,
    /// Unsigned `<=`
    Ule,
    /// Signed `>`
    Sgt,
    /// Signed `>=`
    Sge,
    /// Signed `<`
    Slt,
    /// Signed `<=`
    Sle,
}

/// How floats are compared. From its lowest, the bits of a member's number say whether it holds
/// for equal, greater, less and unordered operands.
#[derive(Attribute, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[attribute(name = "dxil.float_predicate")]
pub enum FloatPredicate {
    /// Never.
    False,
    /// `==`
    Oeq,
    /// `>`
    Ogt,
    /// `>=`
    Oge,
    /// `<`
    Olt,
    /// `<=`
    Ole,
    /// `<` or `>`
    One,
    /// Neither is NaN.
    Ord,
    /// Either is NaN.
    Uno,
    /// Not `one`.
    Ueq,
    /// Not `<=`
    Ugt,
    /// Not `<`
    Uge,
    /// Not `>=`
    Ult,
    /// Not `>`
    Ule,
    /// `!=`
    Une,
    /// Always.
    True,
}

/// The type of a comparison of two values of `ty`.
pub(crate) fn truth_type(ir: &mut Ir, ty: Type) -> Type {
    match ty.vector_length(ir) {
        Some(length) => ir.intern(VectorType {
            length,
            element: Type::I1,
        }),
        None => Type::I1,
    }
}

/// Compares integers or pointers.
#[derive(Op)]
#[op(name = "dxil.icmp", code = Code::IntegerCompare, traits(Pure, SameTypeOperands))]
#[op(format = "$predicate $left `,` $right attr-dict `:` type($left) `->` type($result)")]
#[op(verify = verify::instruction)]
pub struct ICmp {
    /// The first operand.
    pub left: Operand,
    /// The second operand.
    pub right: Operand,
    /// Whether the predicate holds.
    pub result: OpResult<Bool>,
    /// What is asked.
    pub predicate: IntegerPredicate,
}

/// Compares floats.
#[derive(Op)]
#[op(name = "dxil.fcmp", code = Code::FloatCompare, traits(Pure, SameTypeOperands))]
#[op(format = "$predicate $left `,` $right attr-dict `:` type($left) `->` type($result)", verify = verify::instruction)]
pub struct FCmp {
    /// The first operand.
    pub left: Operand<Float>,
    /// The second operand.
    pub right: Operand,
    /// Whether the predicate holds.
    pub result: OpResult<Bool>,
    /// LLVM's flag `fast`.
    pub fast: bool,
    /// LLVM's flag `nnan`.
    pub nnan: bool,
    /// LLVM's flag `ninf`.
    pub ninf: bool,
    /// LLVM's flag `nsz`.
    pub nsz: bool,
    /// LLVM's flag `arcp`.
    pub arcp: bool,
    /// What is asked.
    pub predicate: FloatPredicate,
}
