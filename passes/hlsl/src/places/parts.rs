//! Reading and replacing a part of a SPIR-V value.

use shale_hlsl::{Class, Number, Numeric, Scalar};
use shale_ir::Value;
use shale_spirv::{Opcode, build, types};

use super::Index;
use crate::context::Context;
use crate::types::slots::Bits;

/// `index`, unless it is not a constant within `whole`.
fn constant_within(cx: &Context, whole: Value, index: Index) -> Option<u32> {
    let Index::Constant(index) = index else {
        return None;
    };
    types::part(cx, cx.type_of(whole), index).map(|_| index)
}

/// Part `index` of the composite `whole`.
pub fn read(cx: &mut Context, whole: Value, index: Index) -> Value {
    if let Some(index) = constant_within(cx, whole, index) {
        return cx.extract(whole, index);
    }
    let (ty, index) = (cx.type_of(whole), index.value(cx));
    if ty.vector_length(cx).is_some() {
        let scalar = ty.scalar(cx);
        return cx.emit(Opcode::VectorExtractDynamic, scalar, &[whole, index]);
    }
    let copy = cx.read_only_copy(whole);
    let pointer = build::access_chain(cx, copy, &[index]);
    build::load(cx, pointer)
}

/// The composite `whole`, with `part` at `index`.
pub fn write(cx: &mut Context, whole: Value, index: Index, part: Value) -> Value {
    if let Some(index) = constant_within(cx, whole, index) {
        return build::insert(cx, part, whole, &[index]);
    }
    let (ty, index) = (cx.type_of(whole), index.value(cx));
    if ty.vector_length(cx).is_some() {
        return cx.emit(Opcode::VectorInsertDynamic, ty, &[whole, part, index]);
    }
    let copy = cx.spill(whole);
    let pointer = build::access_chain(cx, copy, &[index]);
    build::store(cx, pointer, part);
    build::load(cx, copy)
}

/// The integer type that a bit-field of `scalar` is worked on in.
fn integer(scalar: Scalar) -> Numeric {
    crate::types::stored::without_bools(Numeric::scalar(scalar))
}

/// The bit-field of type `field` that lies in `word`, which is a `holder`.
pub fn read_bits(
    cx: &mut Context,
    word: Value,
    holder: Scalar,
    bits: Bits,
    field: Scalar,
) -> Value {
    let numeric = integer(field);
    let word = cx.convert(word, Numeric::scalar(holder), numeric.scalar);
    let (is_signed, size) = (field.class() == Class::Signed, field.bits());
    let value = if size == 32 {
        let operands = [word, cx.uint(bits.offset), cx.uint(bits.width)];
        cx.map(
            if is_signed {
                Opcode::BitFieldSExtract
            } else {
                Opcode::BitFieldUExtract
            },
            numeric,
            &operands,
        )
    } else {
        // Vulkan's bit-field instructions take only 32 bits.
        let (up, down) = (
            cx.uint(size - bits.offset - bits.width),
            cx.uint(size - bits.width),
        );
        let raised = cx.map(Opcode::ShiftLeftLogical, numeric, &[word, up]);
        cx.map(
            if is_signed {
                Opcode::ShiftRightArithmetic
            } else {
                Opcode::ShiftRightLogical
            },
            numeric,
            &[raised, down],
        )
    };
    cx.convert(value, numeric, field)
}

/// `word`, which is a `holder`, with `value` as its bit-field of type `field`.
pub fn write_bits(
    cx: &mut Context,
    word: Value,
    holder: Scalar,
    bits: Bits,
    value: Value,
    field: Scalar,
) -> Value {
    let numeric = integer(holder);
    let word = cx.convert(word, Numeric::scalar(holder), numeric.scalar);
    let value = cx.convert(value, Numeric::scalar(field), numeric.scalar);
    let offset = cx.uint(bits.offset);
    let word = if holder.bits() == 32 {
        let width = cx.uint(bits.width);
        cx.map(
            Opcode::BitFieldInsert,
            numeric,
            &[word, value, offset, width],
        )
    } else {
        let mask = bits.mask() as i64;
        let (inside, outside) = (
            cx.number(numeric, Number::Integer(mask)),
            cx.number(numeric, Number::Integer(!mask)),
        );
        let shifted = cx.map(Opcode::ShiftLeftLogical, numeric, &[value, offset]);
        let new = cx.map(Opcode::BitwiseAnd, numeric, &[shifted, inside]);
        let kept = cx.map(Opcode::BitwiseAnd, numeric, &[word, outside]);
        cx.map(Opcode::BitwiseOr, numeric, &[kept, new])
    };
    cx.convert(word, numeric, holder)
}
