//! The methods of structured, append and consume buffers.

use shale_ir::{Result, Type, Value, Values};
use shale_spirv::{Opcode, build};

use crate::context::Context;
use crate::globals::handles;
use crate::intrinsics::{Call, atomics};
use crate::places::{self, Place};

/// Refuses a `Load` that asks for its status.
pub fn refuse_status(call: &Call) -> Result<()> {
    if call.results.len() > 1 {
        Err(call.refuse("only a texture or a typed buffer gives a status"))
    } else {
        Ok(())
    }
}

/// `Load`.
pub fn load(cx: &mut Context, call: &Call) -> Result<Value> {
    refuse_status(call)?;
    let place = element(cx, call, call.values[1], call.results[0])?;
    places::load(cx, &place)
}

/// `IncrementCounter`, which gives the count before.
pub fn increment(cx: &mut Context, call: &Call) -> Result<Value> {
    Ok(step_counter(cx, call, Opcode::AtomicIAdd))
}

/// `DecrementCounter`, which gives the count after.
pub fn decrement(cx: &mut Context, call: &Call) -> Result<Value> {
    let before = step_counter(cx, call, Opcode::AtomicISub);
    Ok(cx.apply_with(Opcode::ISub, before, 1))
}

/// `Append`.
pub fn append(cx: &mut Context, call: &Call) -> Result<Values> {
    let index = increment(cx, call)?;
    let place = element(cx, call, index, call.old[1])?;
    places::store(cx, &place, call.values[1]).map(|()| Values::new())
}

/// `Consume`.
pub fn consume(cx: &mut Context, call: &Call) -> Result<Value> {
    let index = decrement(cx, call)?;
    let place = element(cx, call, index, call.results[0])?;
    places::load(cx, &place)
}

/// Element `index` of the buffer, whose type is that of the old value `like`.
fn element(cx: &mut Context, call: &Call, index: Value, like: Value) -> Result<Place> {
    let (buffer, ty) = (cx.hlsl_type(call.old[0]), cx.hlsl_type(like));
    places::element(cx, call.values[0], buffer, &[index], ty)
}

/// Changes the counter by one, and gives what it was.
fn step_counter(cx: &mut Context, call: &Call, opcode: Opcode) -> Value {
    let block = handles::counter_pointer(cx, call.values[0]);
    let (zero, one) = (
        cx.uint(0),
        cx.number(
            shale_hlsl::Numeric::scalar(shale_hlsl::Scalar::Int),
            shale_hlsl::Number::Integer(1),
        ),
    );
    let counter = build::access_chain(cx, block, &[zero]);
    let before = atomics::emit(cx, opcode, counter, &[one]);
    cx.bitcast(before, Type::I32)
}
