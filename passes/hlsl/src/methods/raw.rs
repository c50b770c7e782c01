//! The methods of byte-address buffers, which are arrays of 32-bit words.
//!
//! A value lies in them with every member at the alignment of its scalars. A type of only 16-bit
//! scalars may start in the middle of a word, so its access branches on that bit of the address.

use std::collections::BTreeMap;

use shale_hlsl::{BufferPointerType, Numeric, Scalar, Shape};
use shale_ir::builtin::UnrealizedConversionCast;
use shale_ir::{Result, Type, Value, Values};
use shale_spirv::{Opcode, build, constants, types as spirv};

use super::structured::refuse_status;
use crate::context::Context;
use crate::emitter::rows_of;
use crate::expressions;
use crate::globals::handles;
use crate::intrinsics::{ByClass, Call, atomics};
use crate::types::layout::{Layout, Rule};
use crate::types::resources::{self, Writable};
use crate::types::stored::without_bools;
use crate::types::{self, record, sequence};

/// The words of a buffer, from the one that an address lies in.
struct Words {
    block: Value,
    first: Value,
    /// Those that have been read, as pairs of halves.
    read: BTreeMap<u32, Value>,
    /// The halves that wait to be written, by their word.
    halves: BTreeMap<u32, [Option<Value>; 2]>,
}

impl Words {
    fn new(cx: &mut Context, call: &Call) -> Self {
        let first = match constants::integer_of(cx, call.values[1]) {
            Some(address) => cx.uint(address as u32 / 4),
            None => cx.apply_with(Opcode::ShiftRightLogical, call.values[1], 2),
        };
        let block = handles::buffer_pointer(cx, call.values[0]);
        Self {
            block,
            first,
            read: BTreeMap::new(),
            halves: BTreeMap::new(),
        }
    }

    fn pointer(&self, cx: &mut Context, word: u32) -> Value {
        let index = match constants::integer_of(cx, self.first) {
            _ if word == 0 => self.first,
            Some(first) => cx.uint(first as u32 + word),
            None => cx.apply_with(Opcode::IAdd, self.first, word.into()),
        };
        let member = cx.uint(0);
        build::access_chain(cx, self.block, &[member, index])
    }

    fn load(&self, cx: &mut Context, word: u32) -> Value {
        let pointer = self.pointer(cx, word);
        build::load(cx, pointer)
    }

    fn store(&self, cx: &mut Context, word: u32, value: Value) {
        let pointer = self.pointer(cx, word);
        build::store(cx, pointer, value);
    }

    /// The bits of the scalar of `width` at `offset`: a 16-bit or a 32-bit integer, or two words.
    fn load_bits(&mut self, cx: &mut Context, offset: u32, width: u32) -> Value {
        let word = offset / 4;
        if width != 16 {
            let words: Values = (word..word + width / 32)
                .map(|word| self.load(cx, word))
                .collect();
            return cx.vector(&words);
        }
        let halves = self.read.get(&word).copied().unwrap_or_else(|| {
            let whole = self.load(cx, word);
            cx.reinterpret(whole, Scalar::UInt16)
        });
        self.read.insert(word, halves);
        cx.extract(halves, offset / 2 % 2)
    }

    /// Writes the halves. Another thread may be writing the other half of a word at the same time.
    fn flush(&self, cx: &mut Context) {
        for (&word, halves) in &self.halves {
            let short = cx.vector_type(Scalar::UInt16, 1);
            let parts = halves.map(|half| half.unwrap_or_else(|| cx.zero(short)));
            let pair = cx.vector(&parts);
            let bits = cx.reinterpret(pair, Scalar::UInt);
            let Some(missing) = halves.iter().position(Option::is_none) else {
                self.store(cx, word, bits);
                continue;
            };
            let (pointer, kept) = (self.pointer(cx, word), cx.uint(0xffff << (16 * missing)));
            atomics::emit(cx, Opcode::AtomicAnd, pointer, &[kept]);
            atomics::emit(cx, Opcode::AtomicOr, pointer, &[bits]);
        }
    }
}

/// A part of a value, and where it lies from the first word on.
#[derive(Clone, Copy)]
struct Part {
    ty: Type,
    offset: u32,
    layout: Layout,
}

impl Part {
    /// The members or the elements.
    fn parts(self, cx: &mut Context) -> Result<Vec<Self>> {
        if let Some(record) = record(cx, self.ty) {
            let placed = cx
                .types
                .layouts
                .of_struct(&cx.emitter, self.ty, Rule::Scalar)?;
            let legacy = cx.target.options.legacy_buffer_matrix_order;
            let member = |(field, offset): (&shale_hlsl::Field, &u32)| {
                let layout = Layout {
                    row_major: legacy || field.annotations.row_major,
                    ..self.layout
                };
                Self {
                    ty: field.ty,
                    offset: self.offset + offset,
                    layout,
                }
            };
            return Ok(record
                .leaders()
                .into_iter()
                .zip(&placed.offsets)
                .map(member)
                .collect());
        }
        let (ty, length) =
            sequence(cx, self.ty).ok_or_else(|| cx.expected("a type made of numbers", self.ty))?;
        let stride = cx.types.layouts.stride(&cx.emitter, ty, self.layout)?;
        let element = |index| Self {
            ty,
            offset: self.offset + index * stride,
            ..self
        };
        Ok((0..expressions::part_count(length)? as u32)
            .map(element)
            .collect())
    }

    /// The number that it is kept as, if it is no aggregate.
    fn numeric(self, cx: &Context) -> Option<Numeric> {
        let address = self
            .ty
            .is::<BufferPointerType>(cx)
            .then_some(Numeric::scalar(Scalar::UInt64));
        Numeric::of(cx, self.ty).or(address)
    }

    /// Where each component of `numeric` lies, row by row.
    fn offsets(self, numeric: Numeric) -> impl Iterator<Item = u32> {
        (0..numeric.shape.count()).map(move |position| {
            let stored = match rows_of(numeric.shape) {
                (Some(rows), columns) if !self.layout.row_major => {
                    position % columns * rows + position / columns
                }
                _ => position,
            };
            self.offset + stored * numeric.scalar.bits() / 8
        })
    }

    fn load(self, cx: &mut Context, words: &mut Words) -> Result<Value> {
        let ty = cx.ty(self.ty)?;
        let Some(numeric) = self.numeric(cx) else {
            let parts = self
                .parts(cx)?
                .into_iter()
                .map(|part| part.load(cx, words))
                .collect::<Result<Values>>()?;
            return Ok(cx.construct(ty, &parts));
        };
        let (raw, width) = (without_bools(numeric), numeric.scalar.bits());
        let mut bits: Values = self
            .offsets(raw)
            .map(|offset| words.load_bits(cx, offset, width))
            .collect();
        if width == 64 {
            bits.iter_mut()
                .for_each(|pair| *pair = cx.reinterpret(*pair, raw.scalar));
        }
        let row = |components: &[Value]| {
            let row = cx.vector(components);
            cx.reinterpret(row, raw.scalar)
        };
        let rows: Values = bits
            .chunks(rows_of(raw.shape).1 as usize)
            .map(row)
            .collect();
        let whole = cx.numeric_type(raw);
        let whole = cx.construct(whole, &rows);
        Ok(match spirv::pointee(cx, ty) {
            Some(_) => cx.emit(Opcode::ConvertUToPtr, ty, &[whole]),
            None => cx.convert(whole, raw, numeric.scalar),
        })
    }

    fn store(self, cx: &mut Context, words: &mut Words, mut value: Value) -> Result<()> {
        let Some(numeric) = self.numeric(cx) else {
            return self
                .parts(cx)?
                .into_iter()
                .zip(0..)
                .try_for_each(|(part, index)| {
                    let value = cx.extract(value, index);
                    part.store(cx, words, value)
                });
        };
        let (raw, width) = (without_bools(numeric), numeric.scalar.bits());
        if self.ty.is::<BufferPointerType>(cx) {
            value = cx.apply_as(Opcode::ConvertPtrToU, Scalar::UInt64, &[value]);
        }
        value = cx.convert(value, numeric, raw.scalar);
        if width < 64 {
            let unsigned = raw.with_scalar(Scalar::of(shale_hlsl::Class::Unsigned, width));
            value = cx.by_rows(unsigned, &[value], |emitter, row, parts| {
                emitter.reinterpret(parts[0], row.scalar)
            });
        }
        for (offset, position) in self.offsets(raw).zip(0..) {
            let component = match raw.shape {
                Shape::Vector(2..) => cx.extract(value, position),
                shape => cx.component(value, shape, position),
            };
            if width == 16 {
                words.halves.entry(offset / 4).or_default()[offset as usize / 2 % 2] =
                    Some(component);
                continue;
            }
            let bits = cx.reinterpret(component, Scalar::UInt);
            for (bits, word) in cx.components(bits).into_iter().zip(offset / 4..) {
                words.store(cx, word, bits);
            }
        }
        Ok(())
    }
}

/// Accesses the value of the HLSL type `ty` at the address that `call` gives. `access` makes a value
/// of the SPIR-V type `result`, if there is one.
fn at_address(
    cx: &mut Context,
    call: &Call,
    ty: Type,
    result: Option<Type>,
    access: impl Fn(&mut Context, &mut Words, Part) -> Result<Option<Value>>,
) -> Result<Option<Value>> {
    let layout = Layout {
        rule: Rule::Scalar,
        ..types::device_layout(cx)
    };
    let extent = cx.types.layouts.extent(&cx.emitter, ty, layout)?;
    expressions::part_count(extent.size / 4)?;
    let from = |cx: &mut Context, offset| {
        let mut words = Words::new(cx, call);
        access(cx, &mut words, Part { ty, offset, layout })
    };
    match constants::integer_of(cx, call.values[1]) {
        _ if extent.alignment != 2 => return from(cx, 0),
        Some(address) => return from(cx, address as u32 & 2),
        None => {}
    }
    let (bit, zero) = (
        cx.apply_with(Opcode::BitwiseAnd, call.values[1], 2),
        cx.uint(0),
    );
    let is_aligned = cx.test(Opcode::IEqual, &[bit, zero]);
    let branch = shale_flow::If::build(cx, is_aligned, None, result);
    let after = cx.point;
    for (region, offset) in [(branch.then, 0), (branch.otherwise, 2)] {
        let block = cx.add_block(region);
        cx.go_to_end(block);
        let value = from(cx, offset)?;
        cx.leave(value, after);
    }
    Ok(branch.result)
}

/// `Load`, with or without a type, and `Load2` to `Load4`.
pub fn load(cx: &mut Context, call: &Call) -> Result<Value> {
    refuse_status(call)?;
    let (ty, result) = (cx.hlsl_type(call.results[0]), call.result_type(cx)?);
    let value = at_address(cx, call, ty, Some(result), |cx, words, whole| {
        whole.load(cx, words).map(Some)
    })?;
    Ok(value.expect("a load gives a value"))
}

/// `Store`, with or without a type, and `Store2` to `Store4`.
pub fn store(cx: &mut Context, call: &Call) -> Result<Values> {
    at_address(
        cx,
        call,
        cx.hlsl_type(call.old[2]),
        None,
        |cx, words, whole| {
            whole.store(cx, words, call.values[2])?;
            words.flush(cx);
            Ok(None)
        },
    )?;
    Ok(Values::new())
}

/// A pointer to the 64 bits at the address that `call` gives. `spirv-resolve-operands` turns the cast
/// into a second view of the buffer.
fn long_at(cx: &mut Context, call: &Call) -> Value {
    let long = cx.vector_type(Scalar::UInt64, 1);
    let longs = spirv::Member {
        offset: Some(0),
        ..spirv::Member::new(spirv::runtime_array(cx, long, Some(8)))
    };
    let block = resources::block(
        cx,
        "RWByteAddressBuffer.uint64",
        vec![longs],
        Some(Writable::Yes),
    );
    let storage = cx.target.storage_buffers();
    let (ty, words) = (
        spirv::pointer(cx, block, storage),
        handles::buffer_pointer(cx, call.values[0]),
    );
    let view = UnrealizedConversionCast::build(cx, &[words], &[ty]).outputs[0];
    let indices = [
        cx.uint(0),
        cx.apply_with(Opcode::ShiftRightLogical, call.values[1], 3),
    ];
    build::access_chain(cx, view, &indices)
}

/// The `Interlocked` methods.
pub fn atomic(cx: &mut Context, call: &Call, opcodes: ByClass) -> Result<Value> {
    let scalar = cx.numeric(call.old[2])?.scalar;
    let pointer = if scalar.bits() == 64 {
        long_at(cx, call)
    } else {
        Words::new(cx, call).pointer(cx, 0)
    };
    let original = atomics::emit(cx, opcodes.pick(scalar.class()), pointer, &call.values[2..]);
    Ok(if call.results.is_empty() {
        original
    } else {
        cx.reinterpret(original, scalar)
    })
}
