//! Memory at a device address: `vk::RawBufferLoad`, `vk::RawBufferStore` and casts of pointers.

use shale_hlsl::Numeric;
use shale_ir::{Diagnostic, Result, Type, Value, Values};
use shale_spirv::grammar::StorageClass;
use shale_spirv::{Opcode, types as spirv};

use super::Call;
use crate::context::Context;
use crate::places::{self, Base, Index, Memory, Place};
use crate::types::{self, stored};

/// `vk::RawBufferLoad`.
pub fn load(cx: &mut Context, call: &Call) -> Result<Value> {
    let place = place(cx, call, cx.hlsl_type(call.results[0]), 1)?;
    places::load(cx, &place)
}

/// `vk::RawBufferStore`.
pub fn store(cx: &mut Context, call: &Call) -> Result<Values> {
    let place = place(cx, call, cx.hlsl_type(call.old[1]), 2)?;
    places::store(cx, &place, call.values[1]).map(|()| Values::new())
}

/// `vk::static_pointer_cast` and `vk::reinterpret_pointer_cast`.
pub fn cast(cx: &mut Context, call: &Call) -> Result<Value> {
    let ty = call.result_type(cx)?;
    Ok(cx.bitcast(call.values[0], ty))
}

/// The `ty` at the address that `call` starts with. Its alignment is argument `position`, or else 4.
fn place(cx: &mut Context, call: &Call, ty: Type, position: usize) -> Result<Place> {
    let alignment = if position < call.values.len() {
        call.constant(cx, position, "alignment")?
    } else {
        4
    };
    if !alignment.is_power_of_two() {
        return Err(Diagnostic::error(format!(
            "an alignment must be a power of two, but this is {alignment}"
        )));
    }
    cx.module.require_addresses();
    let layout = types::device_layout(cx);
    let mut member = spirv::Member {
        offset: Some(0),
        ..spirv::Member::new(types::at_address(cx, ty)?)
    };
    stored::describe_matrix(cx, &mut member, ty, layout)?;
    // Only a member of a struct can say how a matrix is laid out.
    let is_wrapped = !member.decorations.is_empty()
        && Numeric::of(cx, shale_hlsl::innermost_element(cx, ty)).is_some();
    let pointee = if is_wrapped {
        cx.intern(spirv::StructType {
            members: vec![member],
            ..Default::default()
        })
    } else {
        member.ty
    };
    let pointer = spirv::pointer(cx, pointee, StorageClass::PhysicalStorageBuffer);
    let pointer = cx.emit(Opcode::ConvertUToPtr, pointer, &call.values[..1]);
    let memory = Memory {
        alignment: Some(alignment),
        ..Memory::new(Base::Pointer(pointer), Some(layout))
    };
    Ok(memory
        .step(is_wrapped.then_some(Index::Constant(0)))
        .holding(ty))
}
