//! Legalization of resources. A source language lets a texture or a buffer be copied, passed and kept
//! in a struct, and Vulkan does not: each use must name a global variable. So the functions that do
//! such things are inlined, and the variables promoted, until each use has been traced to its origin.

mod choices;
mod inspector;

use rustc_hash::FxHashSet;
use shale_ir::analysis::{Analysis, CallGraph};
use shale_ir::pass::{PassContext, PassInfo};
use shale_ir::{Diagnostic, Op, Result};
use shale_passes::inline::inline_calls;
use shale_passes::{CANONICALIZE, CSE, DCE, MEM2REG, SYMBOL_DCE, split_variables};
use shale_spirv::grammar::FunctionControl;
use shale_spirv::ops::Func;

use self::inspector::{Inspector, passes_a_part};
use crate::flow::{constructs, unroll};
use crate::{copies, private_to_local, run_all};

pub static PASS: PassInfo = PassInfo {
    name: "spirv-legalize-resources",
    doc: "Traces each use of a resource to its global variable, and refuses one that cannot be traced.\n\n\
          It changes only the functions that keep resources in variables or pass them, and those that call them.",
    options: &[],
    run: |context, root| crate::for_each_module(context, root, legalize),
};

/// Each round sees through one more level of variables that hold pointers, or of unrolled loops.
const MOST_ROUNDS: usize = 16;

/// The passes of one round, after variables have been split.
static ROUND: &[&PassInfo] = &[
    &MEM2REG,
    &CANONICALIZE,
    &CSE,
    &constructs::PASS,
    &unroll::PASS,
    &copies::PASS,
    &DCE,
];

/// An array of resources that is longer than this stays whole.
const MOST_PARTS: u32 = 1 << 16;

fn legalize(context: &mut PassContext, module: Op) -> Result<()> {
    let Some(mut inspector) = Inspector::new(context.ir, module) else {
        return Ok(());
    };
    if !inline_unsettled(context, module, &mut inspector)? {
        return Ok(());
    }
    run_all(context, &[&SYMBOL_DCE, &private_to_local::PASS], module)?;
    for function in context.ir.functions(module) {
        settle(context, function, &mut inspector)?;
        let ir = &*context.ir;
        let refused = ir.walk(function).find(|&op| inspector.is_refused(ir, op));
        if let Some(op) = refused
            && !context.is_exhausted()
        {
            let advice = "Vulkan needs each use of a resource to name one global variable; \
                          put the resources in a global array and choose an index";
            let error = ir.error(op, "which resource this is can only be known at run time");
            return Err(error.with_note(Diagnostic::note(advice)));
        }
    }
    Ok(())
}

/// Simplifies `function` for as long as that is needed and helps.
fn settle(context: &mut PassContext, function: Op, inspector: &mut Inspector) -> Result<()> {
    for _ in 0..MOST_ROUNDS {
        let before = context.rewrites();
        if inspector.has_unsettled_op(context.ir, function) {
            split_variables(context, function, MOST_PARTS);
            run_all(context, ROUND, function)?;
        }
        let is_resource = &mut |ir: &_, ty| inspector.has_resource(ir, ty);
        if context.rewrites() == before && !choices::distribute(context.ir, function, is_resource)?
        {
            break;
        }
    }
    Ok(())
}

/// Inlines the functions that need it, and those that call them. Returns whether there were any.
fn inline_unsettled(
    context: &mut PassContext,
    module: Op,
    inspector: &mut Inspector,
) -> Result<bool> {
    let ir = &mut *context.ir;
    let mut unsettled = FxHashSet::default();
    for function in ir.functions(module) {
        if inspector.has_illegal_signature(ir, function) || inspector.has_unsettled_op(ir, function)
        {
            unsettled.insert(function);
        }
    }
    if unsettled.is_empty() && !ir.walk(module).any(|op| passes_a_part(ir, op)) {
        return Ok(false);
    }
    let calls = CallGraph::compute(ir, module);
    for &function in calls.bottom_up() {
        let passing = calls
            .calls(function)
            .iter()
            .filter(|&&(call, _)| passes_a_part(ir, call));
        unsettled.extend(passing.map(|&(_, callee)| callee));
    }
    for &function in calls.bottom_up() {
        let calls_one = calls
            .calls(function)
            .iter()
            .any(|(_, callee)| unsettled.contains(callee));
        if let Some(view) = ir.get::<Func>(function)
            && (calls_one || unsettled.contains(&function))
        {
            unsettled.insert(function);
            let control = view.function_control.0 & !FunctionControl::DONT_INLINE.0;
            Func::set_function_control(ir, function, FunctionControl(control));
        }
    }
    inline_calls(context, module, &calls, &|callee| {
        unsettled.contains(&callee)
    })?;
    Ok(true)
}
