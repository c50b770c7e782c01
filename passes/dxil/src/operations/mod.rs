//! Calls of DXIL's operations: what holds for all of them, and then the checks of each group.

mod barriers;
mod buffers;
mod handles;
mod rays;
mod signatures;
mod textures;

use shale_dxil::*;
use shale_ir::builtin::FloatAttr;
use shale_ir::{Name, Op, Type};
pub(crate) use signatures::Observed;

use crate::Context;
use crate::Rule::{self, *};

/// The opcodes of the shader models that are still in preview.
const EXPERIMENTAL: std::ops::RangeInclusive<u64> = 0x8000_0000..=0x8000_0022;

/// Checks a call of a declaration. If that is named as an operation is, the call is not one only
/// because something is wrong with it.
pub(crate) fn check_stray_call(cx: &mut Context, op: Op, callee: Name) {
    let ir = cx.ir;
    let Some(rest) = ir.text(callee).strip_prefix(OPERATION_PREFIX) else {
        return;
    };
    let Some(number) = ir
        .operands(op)
        .first()
        .and_then(|&opcode| ir.constant_integer(opcode))
    else {
        return cx.report(InstrOpConst, "the opcode");
    };
    let Some(opcode) = Opcode::from_number(number) else {
        return cx.report(
            if EXPERIMENTAL.contains(&number) {
                InstrExpDXILOpCodeRequiresExpSM
            } else {
                InstrIllegalDXILOpCode
            },
            number,
        );
    };
    let detail = format_args!("{} for {}", cx.quoted(callee), opcode.name());
    cx.require_of(
        rest.split('.').next() == Some(opcode.operation().class),
        InstrIllegalDXILOpFunction,
        detail,
    );
    let result = ir
        .result(op)
        .map_or(Type::NONE, |result| ir.type_of(result));
    let overload = opcode.find_overload(ir, &ir.operands(op)[1..], result);
    let has_overload = opcode.has_overload(ir, overload);
    cx.report(
        if has_overload {
            InstrCallOload
        } else {
            InstrOload
        },
        detail,
    );
}

/// The stage whose code the current function is.
fn stage(cx: &Context) -> ShaderKind {
    cx.entry().map_or(cx.program.model.kind, |entry| entry.kind)
}

pub(crate) fn check(cx: &mut Context, call: Invocation, observed: &mut Observed) {
    let (ir, operation, overload) = (cx.ir, call.opcode.operation(), call.overload());
    if !cx.require(call.opcode.has_overload(ir, overload), InstrOload) {
        return;
    }
    let exists = cx.has_model(operation.model.into()) && operation.stages.contains(stage(cx));
    if !cx.require_of(
        exists,
        SmOpcode,
        format_args!(
            "{} in a {:?} shader of {}",
            call.opcode.name(),
            stage(cx),
            cx.program.model
        ),
    ) {
        return;
    }
    if !cx.has_model(9) {
        cx.require(overload.vector_length(ir).is_none(), InstrOload);
    }
    check_late_features(cx, call);
    check_constants(cx, call);
    check_result_users(cx, call);
    handles::check(cx, call);
    signatures::check(cx, call, observed);
    match call.opcode {
        Opcode::Asin => require_finite(cx, call, InstrNoIndefiniteAsin),
        Opcode::Acos => require_finite(cx, call, InstrNoIndefiniteAcos),
        Opcode::Log => require_finite(cx, call, InstrNoIndefiniteLog),
        Opcode::DerivCoarseX | Opcode::DerivCoarseY | Opcode::DerivFineX | Opcode::DerivFineY => {
            require_finite(cx, call, InstrNoIndefiniteDsxy);
        }
        Opcode::IsNaN | Opcode::IsInf | Opcode::IsFinite | Opcode::IsNormal => {
            cx.require(
                overload.bit_width(ir) != Some(16) || cx.has_model(9),
                SmIsSpecialFloat,
            );
        }
        _ if operation.is_barrier() => barriers::check(cx, call),
        _ => rays::check(cx, call),
    }
}

/// The uses of older operations that shader model 6.6 brought.
fn check_late_features(cx: &mut Context, call: Invocation) {
    if cx.has_model(6) {
        return;
    }
    let is_atomic = matches!(
        call.opcode,
        Opcode::AtomicBinOp | Opcode::AtomicCompareExchange
    );
    cx.require_of(
        !(is_atomic && call.result_type() == Type::I64),
        SmOpcodeInInvalidFunction,
        "a 64-bit atomic needs shader model 6.6",
    );
    let derives =
        call.opcode.operation().takes_derivatives() && cx.program.model.kind.has_thread_group();
    cx.require_of(
        !derives,
        SmOpcodeInInvalidFunction,
        "a derivative in a thread group needs shader model 6.6",
    );
}

fn check_constants(cx: &mut Context, call: Invocation) {
    let names = call.opcode.operation().spellings;
    for (position, (formal, value)) in call
        .operands()
        .enumerate()
        // `dxv` takes any value for whether an index is uniform.
        .filter(|(_, (formal, _))| formal.constant && formal.name != Param::NonUniformIndex)
    {
        let name =
            std::fmt::from_fn(|f| f.write_str(names.split(',').nth(position).unwrap_or_default()));
        let rule = match (call.opcode, formal.name) {
            (Opcode::AllocateRayQuery, _) => DeclAllocateRayQueryFlagsAreConst,
            (Opcode::AllocateRayQuery2, _) => DeclAllocateRayQuery2FlagsAreConst,
            (_, Param::MemoryTypeFlags | Param::SemanticFlags) => {
                InstrBarrierNonConstantFlagArgument
            }
            (_, Param::Alignment) => InstrConstAlignForRawBuf,
            _ => InstrOpConst,
        };
        let is_constant = cx.ir.constant(value).is_some() && !constants::is_undef(cx.ir, value);
        cx.require_of(is_constant, rule, name);
    }
}

/// The structs that hold several results may only be taken apart.
fn check_result_users(cx: &mut Context, call: Invocation) {
    let ir = cx.ir;
    if matches!(
        call.opcode.operation().result,
        Slot::ResRet | Slot::Dimensions
    ) {
        let is_allowed = |user| ir.is::<ExtractValue>(user) || ir.is::<AsMetadata>(user);
        cx.require(
            ir.users(ir.results(call.op)[0]).all(is_allowed),
            InstrDxilStructUser,
        );
    }
}

fn require_finite(cx: &mut Context, call: Invocation, rule: Rule) {
    let value = call
        .get(Param::Value)
        .and_then(|value| cx.ir.constant(value)?.get::<FloatAttr>(cx.ir));
    cx.require(
        !value.is_some_and(|value| value.value(cx.ir).is_infinite()),
        rule,
    );
}
