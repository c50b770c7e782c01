//! The types that memory and values may have.

use shale_dxil::{Shape, Slot, struct_name};
use shale_ir::Type;

use crate::Context;
use crate::Rule::*;

const LONGEST_VECTOR: u32 = 1024;

/// Whether `name` starts as only those of DXIL's own functions and types may.
pub(crate) fn is_reserved(name: &str) -> bool {
    let name = name.strip_prefix("llvm.").unwrap_or(name);
    name.starts_with("dx.") || name.starts_with("dxil.")
}

/// Checks the type of a variable or a value, which may be a pointer to what is checked.
pub(crate) fn check(cx: &mut Context, ty: Type) {
    if matches!(ty, Type::F32 | Type::I32) {
        return;
    }
    let content = shale_dxil::pointee(cx.ir, ty).unwrap_or(ty);
    let is_nested = |element| matches!(Shape::of(cx.ir, element), Shape::Array(_));
    if cx.require(
        !matches!(Shape::of(cx.ir, content), Shape::Array(array) if is_nested(array.element)),
        TypesNoMultiDim,
    ) {
        check_content(cx, content);
    }
}

fn check_content(cx: &mut Context, ty: Type) {
    let (ir, ty) = (cx.ir, Shape::innermost(cx.ir, ty));
    match Shape::of(ir, ty) {
        Shape::Float(_) | Shape::Integer(1 | 8 | 16 | 32 | 64) => {}
        Shape::Integer(width) => cx.report(TypesIntWidth, format_args!("i{width}")),
        Shape::Pointer(_) => cx.report(TypesNoPtrToPtr, ""),
        Shape::Vector(vector) => {
            let is_native = cx.has_model(9) && (2..=LONGEST_VECTOR).contains(&vector.length);
            cx.require(cx.program.is_library() || is_native, TypesNoVector);
        }
        Shape::Struct(body) => {
            let name = struct_name(ir, ty).unwrap_or_default();
            match Slot::of_struct(ir, ty) {
                Some(Slot::Handle | Slot::HitObject) => return,
                Some(_) => cx.report(InstrDxilStructUser, name.escape_debug()),
                None => {
                    _ = cx.require_of(
                        !name.starts_with("dx."),
                        DeclDxilNsReserved,
                        name.escape_debug(),
                    )
                }
            }
            let mut members = body.members.clone();
            members.dedup();
            members
                .into_iter()
                .for_each(|member| check_content(cx, member));
        }
        _ => cx.report(TypesDefined, ty.display(ir)),
    }
}
