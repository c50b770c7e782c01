//! What must hold of one element of a signature.

use shale_dxil::model::SignatureElement;
use shale_dxil::{
    ComponentType, InterpolationMode, SemanticInterpretationKind, SemanticKind, SigPointKind,
};

use crate::Context;
use crate::Rule::*;

const TARGETS: u64 = 8;

pub(super) fn check(cx: &mut Context, element: &SignatureElement, point: SigPointKind) {
    use SemanticInterpretationKind::*;
    let name = cx.quoted(element.name);
    cx.require_of(
        (1..=64).contains(&element.semantic(cx.ir).len()),
        MetaSemanticLen,
        name,
    );
    cx.require_of(
        element.stream <= if point == SigPointKind::GSOut { 3 } else { 0 },
        SmStreamIndexRange,
        name,
    );
    check_interpolation(cx, element, point);
    let component = element.component;
    let is_known = component.is_float() || component.is_integer() || component == ComponentType::I1;
    cx.require_of(is_known, MetaSignatureCompType, name);
    if !cx.require_of(
        !matches!(element.interpretation, Na | NotInSig),
        SmSemantic,
        format_args!("{name} at {point:?}"),
    ) {
        return;
    }
    match element.interpretation {
        NotPacked | Shadow => cx.require_of(
            !element.is_allocated(),
            MetaSemanticShouldNotBeAllocated,
            name,
        ),
        _ => cx.require_of(element.is_allocated(), MetaSemanticShouldBeAllocated, name),
    };
    if let Some((false, expected)) = has_type_of_semantic(element) {
        cx.report(
            MetaSemanticCompType,
            format_args!("{name} must be {expected}"),
        );
    }
    check_indices(cx, element);
    let first_column = if element.is_allocated() {
        i32::from(element.start_column)
    } else {
        0
    };
    let has_columns = first_column >= 0 && first_column + i32::from(element.columns) <= 4;
    let has_rows = !element.is_allocated()
        || (element.start_row >= 0 && i64::from(element.start_row) + i64::from(element.rows) <= 32);
    cx.require_of(has_columns && has_rows, MetaSignatureOutOfRange, name);
}

fn check_interpolation(cx: &mut Context, element: &SignatureElement, point: SigPointKind) {
    let (mode, name) = (element.interpolation, cx.quoted(element.name));
    cx.require_of(
        mode != InterpolationMode::Invalid,
        MetaInterpModeValid,
        name,
    );
    let is_flat = !element.component.is_float() && element.component != ComponentType::Invalid
        || element.component.width() == 64;
    cx.require_of(!(is_flat && mode.is_linear()), MetaIntegerInterpMode, name);
    match point {
        SigPointKind::VSIn | SigPointKind::PSOut | SigPointKind::PCOut | SigPointKind::DSIn => {
            cx.require_of(mode == InterpolationMode::Undefined, SmNoInterpMode, name);
        }
        SigPointKind::MSPOut => {
            _ = cx.require_of(
                mode == InterpolationMode::Constant,
                SmConstantInterpMode,
                name,
            )
        }
        _ => {}
    }
    if element.kind == SemanticKind::Barycentrics {
        cx.require(mode.is_linear(), MetaBarycentricsInterpolation);
        cx.require(element.columns == 3, MetaBarycentricsFloat3);
    }
}

/// Whether a system value has the type that it must, and what that is.
fn has_type_of_semantic(element: &SignatureElement) -> Option<(bool, &'static str)> {
    use SemanticKind::*;
    let (component, is_scalar) = (element.component, element.columns == 1);
    let is_float = component.is_float() && component.width() <= 32;
    let is_unsigned = matches!(component, ComponentType::U32 | ComponentType::U16);
    Some(match element.kind {
        Depth | DepthLessEqual | DepthGreaterEqual => (is_float && is_scalar, "float"),
        Position => (is_float && element.columns == 4, "float4"),
        ClipDistance | CullDistance | TessFactor | InsideTessFactor | Barycentrics => {
            (is_float, "made of floats")
        }
        Target => (component.width() <= 32, "made of 16-bit or 32-bit numbers"),
        Coverage => (component == ComponentType::U32 && is_scalar, "uint"),
        IsFrontFace | CullPrimitive => (
            matches!(component, ComponentType::I1 | ComponentType::U32) && is_scalar,
            "bool or uint",
        ),
        RenderTargetArrayIndex
        | ViewPortArrayIndex
        | VertexID
        | PrimitiveID
        | InstanceID
        | SampleIndex
        | StencilRef
        | ShadingRate => (is_unsigned && is_scalar, "uint"),
        _ => return None,
    })
}

fn check_indices(cx: &mut Context, element: &SignatureElement) {
    use SemanticKind::*;
    let (first, name) = (
        element.indices.first().copied().unwrap_or(0),
        cx.quoted(element.name),
    );
    match element.kind {
        Arbitrary | ClipDistance | CullDistance => {}
        Target => {
            cx.require_of(
                u64::from(first) + u64::from(element.rows) <= TARGETS,
                MetaSemanticIndexMax,
                name,
            );
            if element.is_allocated() {
                cx.require(element.start_row as u32 == first, SmPSTargetIndexMatchesRow);
                cx.require(element.start_column == 0, SmPSTargetCol0);
            }
        }
        kind => {
            cx.require_of(
                first <= u32::from(kind == Barycentrics),
                MetaSemanticIndexMax,
                name,
            );
            cx.require_of(
                element.rows <= 1 || matches!(kind, TessFactor | InsideTessFactor),
                MetaSystemValueRows,
                name,
            );
        }
    }
}
