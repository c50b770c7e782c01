//! Finds the named structs that a module uses, in the order in which LLVM defines them.

use rustc_hash::FxHashSet;
use shale_dxil::StructType;
use shale_dxil::metadata::attachments;
use shale_ir::{Element, Op, Type};

use super::Context;
use crate::export;

pub(super) fn named_structs(context: &Context, module: Op) -> Vec<Type> {
    let ir = context.ir;
    let mut roots: Vec<Element> = Vec::new();
    for global in export::globals(ir, module) {
        roots.extend(
            [global.ty.into()]
                .into_iter()
                .chain(global.initializer.map(Element::from)),
        );
    }
    for function in export::functions(ir, module) {
        roots.push(function.function_type.into());
        for instruction in export::all_instructions(ir, &function) {
            roots.extend(
                export::result_of(ir, instruction).map(|result| Element::from(ir.type_of(result))),
            );
            roots.extend(
                export::inputs_of(ir, instruction)
                    .into_iter()
                    .filter_map(|input| ir.constant(input))
                    .map(Element::from),
            );
            roots.extend(attachments(ir, instruction).map(|(_, node)| Element::from(node)));
        }
    }
    roots.extend(
        context
            .order
            .leaves
            .items
            .iter()
            .map(|&leaf| Element::from(leaf)),
    );

    let (mut found, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), roots);
    pending.reverse();
    while let Some(element) = pending.pop() {
        if seen.insert(element) {
            found.extend(element.handle(ir).filter(|ty: &Type| {
                ty.get::<StructType>(ir)
                    .is_some_and(|body| body.name.is_some())
            }));
            let first = pending.len();
            element.visit(ir, &mut |inner| pending.push(inner));
            pending[first..].reverse();
        }
    }
    found
}
