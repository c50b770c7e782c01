//! Global variables, and the signatures and attributes of functions.

use rustc_hash::FxHashSet;

use shale_dxil::*;
use shale_ir::builtin::{FunctionType, StringAttr};
use shale_ir::{Name, Type, View};

use crate::Rule::{self, *};
use crate::{Context, types};

pub(crate) fn check(cx: &mut Context) {
    let ir = cx.ir;
    let used = derived::used_symbols(
        ir,
        cx.program.module,
        cx.usage
            .functions
            .iter()
            .flat_map(|function| [&function.callees, &function.addresses]),
    );
    let used_by_code: FxHashSet<_> = cx
        .usage
        .functions
        .iter()
        .flat_map(|function| function.addresses.iter().copied())
        .collect();
    for op in ir.children(cx.program.module) {
        if let Some(global) = ir.get::<Global>(op) {
            cx.enter(None);
            check_global(
                cx,
                &global,
                used.contains(&global.sym_name),
                used_by_code.contains(&global.sym_name),
            );
        } else if let Some(function) = ir.get::<Function>(op) {
            cx.enter(Some(function.sym_name));
            check_function(
                cx,
                &function,
                used.contains(&function.sym_name),
                used_by_code.contains(&function.sym_name),
            );
        }
    }
    cx.enter(None);
}

fn check_global(cx: &mut Context, global: &View<Global>, is_used: bool, is_used_by_code: bool) {
    let (program, name) = (cx.program, cx.quoted(global.sym_name));
    if program.is_library() && program.resource_of_variable(global.sym_name).is_some() {
        cx.require_of(is_used, DeclUsedInternal, name);
        return;
    }
    let space = address_space_of(cx.ir, global.ty);
    let is_own_memory = matches!(
        space,
        Some(address_space::DEFAULT | address_space::GROUP_SHARED)
    );
    if !(is_own_memory && derived::must_be_used(cx.ir, global.op)) {
        cx.require_of(!is_used_by_code, DeclNotUsedExternal, name);
        return;
    }
    cx.require_of(is_used, DeclUsedInternal, name);
    types::check(cx, global.ty);
    if program.group_shared_size(global.sym_name).is_some() {
        cx.require_of(
            program.is_library() || program.model.kind.has_thread_group(),
            SmTGSMUnsupported,
            name,
        );
    }
}

fn check_function(
    cx: &mut Context,
    function: &View<Function>,
    is_used: bool,
    is_used_as_value: bool,
) {
    let (ir, name) = (cx.ir, cx.ir.text(function.sym_name));
    let Some(ty) = function.function_type.get::<FunctionType>(ir) else {
        return;
    };
    if ir.body(function.op).is_some() {
        cx.require(!types::is_reserved(name), DeclDxilNsReserved);
        check_parameters(cx, ty);
    } else {
        // Debug intrinsics go with the rest of the debug information, before a driver sees them.
        let is_intrinsic = name.starts_with("llvm.dbg.")
            || (name.starts_with("llvm.lifetime.") && cx.has_model(6));
        let is_known = name.starts_with(OPERATION_PREFIX) || is_intrinsic;
        if cx.require(is_known || cx.program.is_library(), DeclDxilFnExtern) {
            cx.require(is_used || is_intrinsic, DeclUsedExternalFunction);
            cx.require(!is_used_as_value, DeclFnIsCalled);
        }
    }
    if cx.program.is_library() && !name.starts_with(OPERATION_PREFIX) {
        cx.require(
            !ty.inputs
                .iter()
                .chain(&ty.results)
                .any(|&ty| holds_resource(cx, ty)),
            DeclResourceInFnSig,
        );
    }
    for &(key, value) in Modifiers::entries(
        ir,
        function
            .modifiers
            .as_ref()
            .and_then(|modifiers| modifiers.function),
    ) {
        if let Some(&StringAttr(value)) = value.get(ir) {
            check_string_attribute(cx, key, value);
        }
    }
}

fn check_string_attribute(cx: &mut Context, key: Name, value: Name) {
    let is_known = matches!(
        (cx.ir.text(key), cx.ir.text(value)),
        ("fp32-denorm-mode", "any" | "preserve" | "ftz") | ("waveops-include-helper-lanes", "")
    );
    cx.require_of(
        is_known || cx.ir.text(key).starts_with("exp-"),
        DeclFnAttribute,
        format_args!("{} = {}", cx.quoted(key), cx.quoted(value)),
    );
}

/// Whether `ty` is, holds or points at one of HLSL's resources.
fn holds_resource(cx: &Context, ty: Type) -> bool {
    const RESOURCES: &str = "Buffer StructuredBuffer AppendStructuredBuffer ConsumeStructuredBuffer ByteAddressBuffer \
        ConstantBuffer TextureBuffer Texture1D Texture1DArray Texture2D Texture2DArray Texture2DMS Texture2DMSArray \
        Texture3D TextureCube TextureCubeArray FeedbackTexture2D FeedbackTexture2DArray SamplerState \
        SamplerComparisonState RaytracingAccelerationStructure PointStream LineStream TriangleStream";
    match Shape::of(cx.ir, Shape::innermost(cx.ir, ty)) {
        Shape::Pointer(pointer) => holds_resource(cx, pointer.pointee),
        Shape::Struct(body) => {
            let name = body.name.map_or("", |name| cx.ir.text(name));
            let name = ["class.", "struct.", "RW", "RasterizerOrdered"]
                .iter()
                .fold(name, |name, prefix| name.trim_start_matches(prefix));
            RESOURCES
                .split(' ')
                .any(|resource| name.split(['<', '.']).next() == Some(resource))
                || body
                    .members
                    .iter()
                    .any(|&member| holds_resource(cx, member))
        }
        _ => false,
    }
}

/// The parameters of a stage's function, each as the rule that it is a struct.
fn stage_parameters(kind: ShaderKind) -> &'static [Rule] {
    match kind {
        ShaderKind::AnyHit | ShaderKind::ClosestHit => &[DeclPayloadStruct, DeclAttrStruct],
        ShaderKind::Miss => &[DeclPayloadStruct],
        ShaderKind::Callable => &[DeclParamStruct],
        _ => &[],
    }
}

fn check_parameters(cx: &mut Context, ty: &FunctionType) {
    let ir = cx.ir;
    if !cx.program.is_library() {
        let content = |&input| Shape::innermost(ir, pointee(ir, input).unwrap_or(input));
        cx.require(
            !ty.inputs
                .iter()
                .map(content)
                .any(|input| input.is::<StructType>(ir)),
            DeclFnFlattenParam,
        );
    }
    let Some(entry) = cx.entry() else {
        return;
    };
    let expected = stage_parameters(entry.kind);
    cx.require(ty.results.is_empty(), DeclShaderReturnVoid);
    cx.require(ty.inputs.len() >= expected.len(), DeclShaderMissingArg);
    cx.require(
        ty.inputs.len() <= expected.len(),
        if expected.is_empty() {
            FlowFunctionCall
        } else {
            DeclExtraArgs
        },
    );
    for ((&input, &rule), declared) in ty
        .inputs
        .iter()
        .zip(expected)
        .zip([entry.payload_size, entry.attribute_size])
    {
        let content = pointee(ir, input).filter(|content| content.is::<StructType>(ir));
        if cx.require(content.is_some(), rule) {
            cx.at_most(
                cx.program.size_of(content.unwrap_or(input)),
                declared,
                SmRayShaderPayloadSize,
            );
        }
    }
}
