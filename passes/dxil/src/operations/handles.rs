//! How handles are made, and that those which operations take lead to a resource.

use shale_dxil::model::ResourceProperties;
use shale_dxil::*;
use shale_ir::{SmallVec, Value};

use super::{buffers, textures};
use crate::Context;
use crate::Rule::*;

/// What `handle` is, after reporting it if that is not known.
fn resolve(cx: &mut Context, handle: Value) -> Option<ResourceProperties> {
    let found = cx
        .program
        .properties_of(handle)
        .filter(|view| view.class != ResourceClass::Invalid);
    if found.is_none() {
        cx.require(
            cx.ir.constant(handle).is_none(),
            InstrNoReadingUninitialized,
        );
        cx.report(InstrHandleNotFromCreateHandle, "");
    }
    found
}

fn check_binding(cx: &mut Context, call: Invocation) {
    let binding = call
        .get(Param::Bind)
        .and_then(|binding| constants::integers(cx.ir, cx.ir.constant(binding)?));
    if let Some(&[first, last, _, class]) = binding.as_deref() {
        cx.require_of(
            class < ResourceClass::Invalid as u64,
            InstrOpConstRange,
            "the class",
        );
        cx.require_of(
            call.integer(Param::Index)
                .is_none_or(|index| (first..=last).contains(&index)),
            InstrOpConstRange,
            "the index",
        );
    } else {
        cx.report(InstrOpConstRange, "the binding");
    }
}

fn check_creation(cx: &mut Context, call: Invocation) {
    let exists = !cx.program.is_library() && !cx.has_model(6);
    cx.require_of(
        exists,
        SmOpcodeInInvalidFunction,
        "CreateHandle is for shaders up to model 6.5",
    );

    let Some(resource) = cx.program.bound_resource(call) else {
        return cx.report(InstrOpConstRange, "no resource has this class and id");
    };
    let registers = u64::from(resource.lower_bound)..=resource.upper_bound().into();
    cx.require_of(
        call.integer(Param::Index)
            .map_or(resource.is_array, |index| registers.contains(&index)),
        InstrOpConstRange,
        "the index",
    );
}

pub(super) fn check(cx: &mut Context, call: Invocation) {
    let ir = cx.ir;
    match call.opcode {
        Opcode::CreateHandle => return check_creation(cx, call),
        Opcode::CreateHandleFromBinding => return check_binding(cx, call),
        Opcode::CreateHandleForLib => {
            let source = call
                .get(Param::Resource)
                .and_then(|resource| ir.defining_op::<Load>(resource));
            let variable = source.and_then(|load| usage::base_variable(ir, load.pointer));
            let is_listed =
                variable.is_none_or(|name| cx.program.resource_of_variable(name).is_some());
            cx.require(is_listed, InstrResourceMapToSingleEntry);
            return;
        }
        Opcode::AnnotateHandle => {
            let view = cx.program.properties_of(ir.results(call.op)[0]);
            cx.require_of(
                view.is_some_and(|view| view.class != ResourceClass::Invalid),
                InstrOpConstRange,
                "the properties",
            );
            cx.require(
                !view.is_some_and(|view| view.reorder_coherent) || cx.has_model(9),
                InstrReorderCoherentRequiresSM69,
            );
            return;
        }
        Opcode::AnnotateNodeHandle | Opcode::AnnotateNodeRecordHandle => return,
        Opcode::CheckAccessFullyMapped => return check_status(cx, ir.operands(call.op)[0]),
        _ => {}
    }
    for (_, handle) in call
        .operands()
        .filter(|(formal, _)| matches!(formal.slot, Slot::NodeHandle | Slot::NodeRecordHandle))
    {
        cx.require(ir.constant(handle).is_none(), InstrNoReadingUninitialized);
    }
    let handles = call
        .operands()
        .filter(|(formal, _)| formal.slot == Slot::Handle);
    let views: SmallVec<[_; 3]> = handles.map(|(_, handle)| resolve(cx, handle)).collect();
    let view = views.first().copied().flatten();
    if call.opcode == Opcode::HitObjectTraceRay {
        cx.require(
            view.is_some_and(|view| view.kind == ResourceKind::RTAccelerationStructure),
            InstrResourceKindForTraceRay,
        );
    } else if let Some(view) = view {
        textures::check(cx, call, view);
        buffers::check(cx, call, view);
    }
}

/// A status is the last member of what a resource access gives.
fn check_status(cx: &mut Context, status: Value) {
    let ir = cx.ir;
    let is_status = ir
        .defining_op::<ExtractValue>(status)
        .is_some_and(|member| {
            let ty = ir.type_of(member.aggregate);
            Slot::of_struct(ir, ty) == Some(Slot::ResRet)
                && Shape::of(ir, ty).length() == Some(u64::from(member.indices[0]) + 1)
        });
    cx.require(is_status, InstrCheckAccessFullyMapped);
}
