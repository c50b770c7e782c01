//! The numbers that bitcode gives to blocks, records and the values of fields.

use shale_dxil::{
    BinaryKind, FloatPredicate, IntegerPredicate, Linkage, Operator, Ordering, SpecialType,
};

macro_rules! codes {
    ($($group:ident { $($name:ident = $code:literal),* })*) => {$(
        pub(super) mod $group {
            $(pub const $name: u32 = $code;)*
        }
    )*};
}

codes! {
    block {
        MODULE = 8, ATTRIBUTE_LISTS = 9, ATTRIBUTE_GROUPS = 10, CONSTANTS = 11, FUNCTION = 12, SYMBOLS = 14,
        METADATA = 15, ATTACHMENTS = 16, TYPES = 17
    }
    module { VERSION = 1, TRIPLE = 2, DATA_LAYOUT = 3, SECTION = 5, GLOBAL = 7, FUNCTION = 8 }
    attribute { LIST = 2, GROUP = 3 }
    symbol { VALUE = 1, BLOCK = 2 }
    ty {
        COUNT = 1, VOID = 2, FLOAT = 3, DOUBLE = 4, OPAQUE = 6, INTEGER = 7, POINTER = 8, HALF = 10, ARRAY = 11,
        VECTOR = 12, LITERAL_STRUCT = 18, STRUCT_NAME = 19, NAMED_STRUCT = 20, FUNCTION = 21
    }
    constant {
        SET_TYPE = 1, NULL = 2, UNDEF = 3, INTEGER = 4, FLOAT = 6, AGGREGATE = 7, STRING = 8, C_STRING = 9,
        BINARY = 10, CAST = 11, ELEMENT_POINTER = 12, SELECT = 13, COMPARE = 17, INBOUNDS_ELEMENT_POINTER = 20,
        DATA = 22
    }
    metadata { STRING = 1, VALUE = 2, NODE = 3, NAME = 4, DISTINCT_NODE = 5, KIND = 6, NAMED_NODE = 10, ATTACHMENT = 11 }
    function {
        BLOCK_COUNT = 1, BINARY = 2, CAST = 3, EXTRACT_ELEMENT = 6, INSERT_ELEMENT = 7, SHUFFLE_VECTOR = 8,
        RETURN = 10, BRANCH = 11, SWITCH = 12, UNREACHABLE = 15, PHI = 16, ALLOCA = 19, LOAD = 20,
        EXTRACT_VALUE = 26, INSERT_VALUE = 27, COMPARE = 28, SELECT = 29, SAME_LOCATION = 33, CALL = 34,
        LOCATION = 35, FENCE = 36, ATOMIC_UPDATE = 38, ATOMIC_LOAD = 41, ELEMENT_POINTER = 43, STORE = 44,
        ATOMIC_STORE = 45, COMPARE_EXCHANGE = 46
    }
}

/// The version of modules whose instructions count their operands backwards from themselves.
pub(super) const VERSION: u64 = 1;

/// What an attribute group belongs to, when that is the function itself.
pub(super) const FUNCTION_INDEX: u64 = u32::MAX as u64;

// Bits that say that a record gives the type pointed at, and not that of the pointer.
pub(super) const GLOBAL_HAS_CONTENT_TYPE: u64 = 1 << 1;
pub(super) const ALLOCA_HAS_CONTENT_TYPE: u64 = 1 << 6;
pub(super) const CALL_HAS_TYPE: u64 = 1 << 15;

pub(super) const MUST_TAIL: u64 = 1 << 14;

/// The records of the special types.
pub(super) const SPECIAL_TYPES: [(SpecialType, u32); 6] = [
    (SpecialType::Label, 5),
    (SpecialType::X86Fp80, 13),
    (SpecialType::Fp128, 14),
    (SpecialType::PpcFp128, 15),
    (SpecialType::Metadata, 16),
    (SpecialType::X86Mmx, 17),
];

/// The number of each linkage, in the order of [`Linkage::ALL`]. External is 0.
const LINKAGES: [u64; 10] = [2, 3, 7, 8, 9, 12, 16, 17, 18, 19];

pub(super) fn linkage(code: u64) -> Option<Option<Linkage>> {
    let known = LINKAGES
        .iter()
        .position(|&known| known == code)
        .map(|index| Linkage::ALL[index]);
    (known.is_some() || code == 0).then_some(known)
}

pub(super) fn linkage_code(linkage: Option<Linkage>) -> u64 {
    linkage.map_or(0, |linkage| LINKAGES[linkage as usize])
}

/// The number of each binary operator, in the order of [`BinaryKind::ALL`]. Those on floats share
/// theirs with those on integers.
const BINARY: [u64; 18] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 0, 1, 2, 4, 6];

pub(super) fn binary(code: u64, on_floats: bool) -> Option<Operator> {
    let all = BinaryKind::ALL
        .iter()
        .map(|&kind| Operator::Binary(kind, 0))
        .zip(BINARY);
    all.filter(|(operator, _)| operator.has_fast_math_flags() == on_floats)
        .find(|row| row.1 == code)
        .map(|row| row.0)
}

const FIRST_INTEGER_PREDICATE: u64 = 32;

pub(super) fn comparison(code: u64) -> Option<Operator> {
    match code.checked_sub(FIRST_INTEGER_PREDICATE) {
        Some(index) => IntegerPredicate::ALL
            .get(index as usize)
            .copied()
            .map(Operator::IntegerCompare),
        None => FloatPredicate::ALL
            .get(code as usize)
            .map(|&predicate| Operator::FloatCompare(predicate, 0)),
    }
}

/// The field that says which binary operator, cast or comparison `operator` is.
pub(super) fn operator_code(operator: Operator) -> u64 {
    match operator {
        Operator::Binary(kind, _) => BINARY[kind as usize],
        Operator::Cast(kind) => kind as u64,
        Operator::IntegerCompare(predicate) => FIRST_INTEGER_PREDICATE + predicate as u64,
        Operator::FloatCompare(predicate, _) => predicate as u64,
        _ => 0,
    }
}

/// The field of flags, which is left out if there are none.
pub(super) fn flags_code(operator: Operator) -> Option<u64> {
    const ALL_FAST_MATH: u64 = 31;
    match operator.flags() {
        0 => None,
        flags if operator.has_fast_math_flags() && flags & 1 != 0 => Some(ALL_FAST_MATH),
        flags => Some(flags.into()),
    }
}

pub(super) fn ordering(code: u64) -> Option<Ordering> {
    Ordering::ALL.get(code.checked_sub(1)? as usize).copied()
}

pub(super) fn ordering_code(ordering: Ordering) -> u64 {
    ordering as u64 + 1
}

/// An alignment is stored as one more than its logarithm.
pub(super) fn alignment(code: u64) -> Option<Option<u32>> {
    (code <= 30).then(|| code.checked_sub(1).map(|power| 1 << power))
}

pub(super) fn alignment_code(alignment: Option<u32>) -> u64 {
    alignment
        .and_then(u32::checked_ilog2)
        .map_or(0, |power| u64::from(power) + 1)
}

/// Integers and the operands of phis are stored as a magnitude above a sign bit.
pub(super) fn signed(code: u64) -> i64 {
    match (code >> 1, code & 1) {
        (0, 1) => i64::MIN,
        (magnitude, 1) => -(magnitude as i64),
        (magnitude, _) => magnitude as i64,
    }
}

pub(super) fn signed_code(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}
