//! The intrinsics of the ray tracing stages.
//!
//! Data passes from shader to shader through a variable of a special storage class. There is one for
//! each type, to which an argument is copied and from which it is copied back.

use shale_hlsl::{Numeric, Scalar, Shape};
use shale_ir::{Result, Type, Value, Values};
use shale_spirv::decorations::{self, decorate};
use shale_spirv::grammar::{Decoration, StorageClass};
use shale_spirv::{Opcode, build, types};

use super::Call;
use crate::context::Context;
use crate::emitter::{Emitter, GlobalVariable};
use crate::places;

/// `TraceRay`.
pub fn trace(cx: &mut Context, call: &Call) -> Result<Values> {
    let mut operands = Values::from_slice(&call.values[..6]);
    operands.extend(ray_operands(cx, call, 6)?);
    let opcodes = [Opcode::TraceRayKHR, Opcode::TraceNV];
    invoke(
        cx,
        opcodes,
        operands,
        call.old[7],
        ("payload", StorageClass::RayPayloadKHR),
    )
}

/// `CallShader`.
pub fn call_shader(cx: &mut Context, call: &Call) -> Result<Values> {
    let opcodes = [Opcode::ExecuteCallableKHR, Opcode::ExecuteCallableNV];
    invoke(
        cx,
        opcodes,
        Values::from_slice(&call.values[..1]),
        call.old[1],
        ("data", StorageClass::CallableDataKHR),
    )
}

/// `ReportHit`.
pub fn report_hit(cx: &mut Context, call: &Call) -> Result<Value> {
    let variable = carry(
        cx,
        call.values[2],
        ("attributes", StorageClass::HitAttributeKHR),
    );
    decorations::remove(cx, variable.op, Decoration::Location);
    Ok(cx.emit(Opcode::ReportIntersectionKHR, Type::I1, &call.values[..2]))
}

/// `IgnoreHit` and `AcceptHitAndEndSearch`. Only the Khronos instruction ends its block.
pub fn end_shader(cx: &mut Context, khronos: Opcode, nvidia: Opcode) -> Result<Values> {
    if cx.target.has_nv_ray_tracing() {
        build::effect(cx, nvidia, &[], &[]);
        build::effect(cx, Opcode::Unreachable, &[], &[]);
    } else {
        build::effect(cx, khronos, &[], &[]);
    }
    Ok(Values::new())
}

/// The origin, the least distance, the direction and the greatest distance of the `RayDesc` that is
/// argument `position`.
pub fn ray_operands(cx: &mut Context, call: &Call, position: usize) -> Result<[Value; 4]> {
    let (ray, point) = (call.values[position], cx.vector_type(Scalar::Float, 3));
    let members = [point, Type::F32, point, Type::F32];
    if !(0..)
        .zip(members)
        .all(|(index, member)| types::part(cx, cx.type_of(ray), index) == Some(member))
    {
        return Err(cx.expected("a 'RayDesc'", cx.hlsl_type(call.old[position])));
    }
    Ok([0, 1, 2, 3].map(|index| cx.extract(ray, index)))
}

/// The type in which SPIR-V gives a value that HLSL has as a `wanted`. A transform has four columns.
pub fn native(wanted: Numeric) -> Numeric {
    if wanted.shape == Shape::Matrix(3, 4) {
        wanted.with_shape(Shape::Matrix(4, 3))
    } else {
        wanted
    }
}

/// `value`, which has the [`native`] type of `wanted`, as a `wanted`.
pub fn from_native(emitter: &mut Emitter, value: Value, wanted: Numeric) -> Value {
    let ty = emitter.numeric_type(wanted);
    if native(wanted) == wanted {
        value
    } else {
        emitter.emit(Opcode::Transpose, ty, &[value])
    }
}

/// The name and the storage class of a variable that carries data to another shader.
type Carrier = (&'static str, StorageClass);

/// Runs other shaders with the first of `opcodes`, or with NVIDIA's, which is the second. They get
/// and may change what the old place `data` holds.
fn invoke(
    cx: &mut Context,
    opcodes: [Opcode; 2],
    mut operands: Values,
    data: Value,
    carrier: Carrier,
) -> Result<Values> {
    let place = places::of(cx, data);
    let value = places::load(cx, &place)?;
    let variable = carry(cx, value, carrier);
    let (pointer, by_location) = (cx.address(variable), cx.target.has_nv_ray_tracing());
    let location = decorations::word(cx, variable.op, Decoration::Location).unwrap_or(0);
    operands.push(if by_location {
        cx.uint(location)
    } else {
        pointer
    });
    build::effect(cx, opcodes[usize::from(by_location)], &operands, &[]);
    let value = build::load(cx, pointer);
    places::store(cx, &place, value).map(|()| Values::new())
}

/// Stores `value` in the variable that carries its type, and gives that variable.
fn carry(cx: &mut Context, value: Value, (name, storage): Carrier) -> GlobalVariable {
    let ty = cx.type_of(value);
    let is_alike =
        |variable: &GlobalVariable| types::storage_class(cx, variable.pointer) == Some(storage);
    let alike: Vec<_> = cx
        .module
        .variables
        .iter()
        .copied()
        .filter(is_alike)
        .collect();
    let known = alike
        .iter()
        .copied()
        .find(|variable| types::pointee(cx, variable.pointer) == Some(ty));
    let variable = known.unwrap_or_else(|| {
        let variable = cx.module.variable(&mut cx.emitter, name, ty, storage);
        decorate(cx, variable.op, Decoration::Location, &[alike.len() as u32]);
        variable
    });
    let pointer = cx.address(variable);
    build::store(cx, pointer, value);
    variable
}
