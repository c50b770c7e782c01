//! Bit casts, counts of bits, and packed halves and bytes.
//!
//! Vulkan counts, finds and reverses the bits of 32-bit integers only. A 16-bit integer is widened
//! for that, and a 64-bit one is taken as two words. Bytes are handled in 32-bit lanes, so that no
//! device needs 8-bit integers.

use shale_hlsl::{Class, Number, Numeric, Scalar};
use shale_ir::{Result, Type, Value, Values};

use shale_spirv::{Opcode, build, types};

use super::matrices::dot_product;
use super::{Call, Row};
use crate::context::Context;
use crate::emitter::Emitter;

/// `asfloat` and its like.
pub fn reinterpret(emitter: &mut Emitter, row: Row) -> Value {
    emitter.reinterpret(row.operands[0], row.wanted.scalar)
}

/// `asuint`, which splits a `double` into its low and high words.
pub fn as_uint(cx: &mut Context, call: &Call) -> Result<Values> {
    if call.results.len() == 1 {
        return Ok(Values::from_slice(&[call.by_rows(cx, 1, reinterpret)?]));
    }
    let mut highs = Values::new();
    let lows = call.by_rows(cx, 1, |emitter, row| {
        let pairs: Values = emitter.components(row.operands[0]);
        let pairs: Values = pairs
            .into_iter()
            .map(|double| emitter.reinterpret(double, Scalar::UInt))
            .collect();
        let [low, high] = [0, 1].map(|word| {
            let words: Values = pairs
                .iter()
                .map(|&pair| emitter.extract(pair, word))
                .collect();
            emitter.vector(&words)
        });
        highs.push(high);
        low
    })?;
    let ty = call.result_type(cx)?;
    Ok(Values::from_slice(&[lows, cx.construct(ty, &highs)]))
}

/// `asdouble`.
pub fn as_double(emitter: &mut Emitter, row: Row) -> Value {
    emitter.by_components(row.operands, |emitter, words| {
        let pair = emitter.vector(words);
        emitter.reinterpret(pair, Scalar::Double)
    })
}

/// `AddUint64`, whose numbers are pairs of a low and a high word.
pub fn add_pairs(emitter: &mut Emitter, row: Row) -> Value {
    let (left, right) = (
        emitter.components(row.operands[0]),
        emitter.components(row.operands[1]),
    );
    let with_carry = types::tuple(emitter, &[Type::I32; 2]);
    let mut words = Values::new();
    for (left, right) in left.chunks(2).zip(right.chunks(2)) {
        let sum = emitter.emit(Opcode::IAddCarry, with_carry, &[left[0], right[0]]);
        words.push(emitter.extract(sum, 0));
        if let (Some(&left), Some(&right)) = (left.get(1), right.get(1)) {
            let carry = emitter.extract(sum, 1);
            words.push(emitter.reduce(Opcode::IAdd, &[left, right, carry]));
        }
    }
    emitter.vector(&words)
}

/// The 32 bits of `value` from bit `start` on, with zeros past its width.
fn word(emitter: &mut Emitter, value: Value, numeric: Numeric, start: u64) -> Value {
    if numeric.scalar.bits() == 32 {
        return value;
    }
    let shifted = if start == 0 {
        value
    } else {
        emitter.apply_with(Opcode::ShiftRightLogical, value, start)
    };
    emitter.apply_as(Opcode::UConvert, Scalar::UInt, &[shifted])
}

/// What `opcode` makes of each word of `value`, the low one first.
fn by_words(emitter: &mut Emitter, opcode: Opcode, value: Value, numeric: Numeric) -> Values {
    let each = |start| {
        let word = word(emitter, value, numeric, start);
        emitter.apply_as(opcode, Scalar::UInt, &[word])
    };
    (0..numeric.scalar.bits().into())
        .step_by(32)
        .map(each)
        .collect()
}

/// `countbits`.
pub fn count(emitter: &mut Emitter, row: Row) -> Value {
    let counts = by_words(emitter, Opcode::BitCount, row.operands[0], row.given);
    emitter.reduce(Opcode::IAdd, &counts)
}

/// Searches each word of `value` with `search`, which gives -1 if it finds nothing, and lets `pick`
/// choose between the two positions of a 64-bit integer.
fn find(
    emitter: &mut Emitter,
    value: Value,
    numeric: Numeric,
    search: Opcode,
    pick: Opcode,
) -> Value {
    let mut positions = by_words(emitter, search, value, numeric);
    if let Some(high) = positions.get_mut(1) {
        // This adds 32 to a position and leaves -1 as it is.
        *high = emitter.apply_with(Opcode::BitwiseOr, *high, 32);
    }
    emitter.reduce(pick, &positions)
}

/// `firstbitlow`.
pub fn lowest(emitter: &mut Emitter, row: Row) -> Value {
    find(
        emitter,
        row.operands[0],
        row.given,
        Opcode::GlFindILsb,
        Opcode::GlUMin,
    )
}

/// `firstbithigh`, which in a negative number finds the highest zero.
pub fn highest(emitter: &mut Emitter, row: Row) -> Value {
    let (value, width) = (row.operands[0], row.given.scalar.bits());
    let magnitude = match (row.given.scalar.class(), width) {
        (Class::Signed, 32) => return emitter.apply_as(Opcode::GlFindSMsb, Scalar::UInt, &[value]),
        (Class::Signed, _) => {
            let sign = emitter.apply_with(Opcode::ShiftRightArithmetic, value, (width - 1).into());
            emitter.apply(Opcode::BitwiseXor, &[value, sign])
        }
        _ => value,
    };
    find(
        emitter,
        magnitude,
        row.given,
        Opcode::GlFindUMsb,
        Opcode::GlSMax,
    )
}

/// `reversebits`.
pub fn reverse(emitter: &mut Emitter, row: Row) -> Value {
    let scalar = row.given.scalar;
    match scalar.bits() {
        32 => emitter.apply(Opcode::BitReverse, row.operands),
        16 => {
            let reversed = by_words(emitter, Opcode::BitReverse, row.operands[0], row.given)[0];
            let lowered = emitter.apply_with(Opcode::ShiftRightLogical, reversed, 16);
            emitter.convert(lowered, row.given.with_scalar(Scalar::UInt), scalar)
        }
        _ => emitter.by_components(row.operands, |emitter, long| {
            let words = emitter.reinterpret(long[0], Scalar::UInt);
            let reversed = emitter.apply(Opcode::BitReverse, &[words]);
            let swapped = emitter.swizzle(reversed, &[1, 0]);
            emitter.reinterpret(swapped, scalar)
        }),
    }
}

/// `f16tof32`.
pub fn from_half(emitter: &mut Emitter, row: Row) -> Value {
    let pair = emitter.vector_type(Scalar::Float, 2);
    emitter.by_components(row.operands, |emitter, word| {
        let halves = emitter.emit(Opcode::GlUnpackHalf2x16, pair, word);
        emitter.extract(halves, 0)
    })
}

/// `f32tof16`.
pub fn to_half(emitter: &mut Emitter, row: Row) -> Value {
    let zero = emitter.zero(Type::F32);
    emitter.by_components(row.operands, |emitter, float| {
        let pair = emitter.vector(&[float[0], zero]);
        emitter.emit(Opcode::GlPackHalf2x16, Type::I32, &[pair])
    })
}

/// `D3DCOLORtoUBYTE4`. The scale is a little over 255, so that truncation loses no step.
pub fn color_to_bytes(emitter: &mut Emitter, row: Row) -> Value {
    let color = emitter.swizzle(row.operands[0], &[2, 1, 0, 3]);
    let scale = emitter.float_like(color, 255.001_953_125);
    let scaled = emitter.apply(Opcode::FMul, &[color, scale]);
    emitter.convert(scaled, row.given, row.wanted.scalar)
}

/// The four bytes of `word`, the lowest first, extended to `int`s or `uint`s as `class` says.
fn bytes(emitter: &mut Emitter, word: Value, class: Class) -> Value {
    let (copies, distances) = (emitter.vector(&[word; 4]), emitter.uints(&[24, 16, 8, 0]));
    let scalar = Scalar::of(class, 32);
    let raised = emitter.apply_as(Opcode::ShiftLeftLogical, scalar, &[copies, distances]);
    let shift = if class == Class::Signed {
        Opcode::ShiftRightArithmetic
    } else {
        Opcode::ShiftRightLogical
    };
    emitter.apply_with(shift, raised, 24)
}

/// `unpack_u8u32` and its like.
pub fn unpack(emitter: &mut Emitter, row: Row) -> Value {
    let class = row.wanted.scalar.class();
    let bytes = bytes(emitter, row.operands[0], class);
    emitter.convert(
        bytes,
        row.wanted.with_scalar(Scalar::of(class, 32)),
        row.wanted.scalar,
    )
}

/// `pack_u8` and `pack_s8`.
pub fn pack(emitter: &mut Emitter, row: Row) -> Value {
    let words = emitter.convert(row.operands[0], row.given, Scalar::UInt);
    let words = emitter.components(words);
    words[1..]
        .iter()
        .zip([8, 16, 24])
        .fold(words[0], |packed, (&word, offset)| {
            let operands = [packed, word, emitter.uint(offset), emitter.uint(8)];
            emitter.apply(Opcode::BitFieldInsert, &operands)
        })
}

/// `pack_clamp_u8` and `pack_clamp_s8`, whose bytes hold the 256 numbers from `least` on.
pub fn pack_clamped(emitter: &mut Emitter, row: Row, least: i64) -> Value {
    let [low, high] =
        [least, least + 255].map(|bound| emitter.number(row.given, Number::Integer(bound)));
    let clamped = emitter.apply(Opcode::GlSClamp, &[row.operands[0], low, high]);
    pack(
        emitter,
        Row {
            operands: &[clamped],
            ..row
        },
    )
}

/// `dot4add_i8packed` and `dot4add_u8packed`.
pub fn dot_of_bytes(cx: &mut Context, call: &Call) -> Result<Value> {
    let (scalar, ty) = (call.result(cx)?.scalar, call.result_type(cx)?);
    let product = if cx.target.has_spirv(6) || cx.target.allows("SPV_KHR_integer_dot_product") {
        let opcode = if scalar.class() == Class::Signed {
            Opcode::SDot
        } else {
            Opcode::UDot
        };
        // `PackedVectorFormat4x8Bit`, the only format.
        let format = 0;
        build::value_with(cx, opcode, ty, &call.values[..2], &[format])
    } else {
        let factors = [0, 1].map(|position| bytes(cx, call.values[position], scalar.class()));
        dot_product(cx, scalar, &factors)
    };
    Ok(cx.apply(Opcode::IAdd, &[product, call.values[2]]))
}

/// `msad4`: for each of four alignments of the source, adds how far its bytes are from those of the
/// reference that are not zero.
pub fn masked_differences(emitter: &mut Emitter, row: Row) -> Value {
    let (source, mut sums) = (emitter.components(row.operands[1]), row.operands[2]);
    let [reference, low, high] =
        [row.operands[0], source[0], source[1]].map(|word| bytes(emitter, word, Class::Unsigned));
    let zero = emitter.bits_like(reference, 0);
    for byte in 0..4 {
        let wanted = emitter.swizzle(reference, &[byte; 4]);
        let found = build::shuffle(emitter, low, high, &[byte, byte + 1, byte + 2, byte + 3]);
        let difference = emitter.apply(Opcode::ISub, &[wanted, found]);
        let distance = emitter.apply(Opcode::GlSAbs, &[difference]);
        let is_masked = emitter.test(Opcode::IEqual, &[wanted, zero]);
        let term = emitter.choose(is_masked, zero, distance);
        sums = emitter.apply(Opcode::IAdd, &[sums, term]);
    }
    sums
}
