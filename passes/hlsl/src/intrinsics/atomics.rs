//! The `Interlocked` functions.

use shale_ir::{Diagnostic, Result, Value, Values};
use shale_spirv::grammar::{MemorySemantics, Scope, StorageClass};
use shale_spirv::{Opcode, build, types};

use super::{ByClass, Call};
use crate::context::Context;
use crate::methods::textures;
use crate::places::{self, Kind, Place};

/// Applies the atomic `opcode` where `pointer` points, and gives what was there. `arguments` are as
/// HLSL has them: the value, after the expected one if it compares.
pub fn emit(cx: &mut Context, opcode: Opcode, pointer: Value, arguments: &[Value]) -> Value {
    let pointer_type = cx.type_of(pointer);
    let ty = types::pointee(cx, pointer_type).expect("an atomic takes a pointer");
    let is_shared = types::storage_class(cx, pointer_type) == Some(StorageClass::Workgroup);
    let scope = if is_shared {
        Scope::Workgroup
    } else {
        Scope::Device
    };
    let literals = [
        scope as u32,
        MemorySemantics::RELAXED.0,
        MemorySemantics::RELAXED.0,
    ];
    let mut operands = Values::from_slice(&[pointer]);
    operands.extend(
        arguments
            .iter()
            .rev()
            .map(|&argument| cx.bitcast(argument, ty)),
    );
    build::value_with(cx, opcode, ty, &operands, &literals[..operands.len()])
}

/// An `Interlocked` function, whose first argument is the place that it changes.
pub fn on_place(cx: &mut Context, call: &Call, opcodes: ByClass) -> Result<Values> {
    let scalar = cx.numeric(call.old[0])?.scalar;
    if scalar.bits() == 16 {
        return Err(call.refuse("atomic operations take 32 or 64 bits"));
    }
    let place = places::of(cx, call.old[0]);
    let pointer = pointer_to(cx, &place)?;
    let original = emit(cx, opcodes.pick(scalar.class()), pointer, &call.values[1..]);
    let ty = cx.vector_type(scalar, 1);
    Ok(call
        .results
        .iter()
        .map(|_| cx.bitcast(original, ty))
        .collect())
}

fn pointer_to(cx: &mut Context, place: &Place) -> Result<Value> {
    let problem = match &place.kind {
        Kind::Memory(memory) if place.is_writable(cx) => {
            // What a `Function` pointer leads to is only known once its function is inlined.
            let pointer = memory.pointer(cx);
            if types::storage_class(cx, cx.type_of(pointer)) != Some(StorageClass::Private) {
                return Ok(pointer);
            }
            "a static variable, which no other thread sees"
        }
        Kind::Texel(texel) => return textures::texel_pointer(cx, texel),
        Kind::Part { .. } => "one component of a texel",
        Kind::Bits { .. } => "a bit-field",
        _ => "something that cannot be written",
    };
    let message = format!(
        "an atomic operation needs a 'groupshared' variable or a writable resource, but this is {problem}"
    );
    Err(Diagnostic::error(message))
}
