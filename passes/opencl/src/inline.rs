//! Makes each kernel one function.

use rustc_hash::FxHashSet;
use shale_ir::analysis::{Analysis, CallGraph};
use shale_ir::pass::{PassContext, PassInfo};
use shale_ir::{Op, Result};
use shale_opencl::Kernel;
use shale_passes::inline::inline_calls;
use shale_spirv::decorations::debug_name;

use crate::module;

pub static PASS: PassInfo = PassInfo {
    name: "opencl-inline",
    doc: "Inlines every call, and erases all functions but the kernels. Recursion is an error.",
    options: &[],
    run: |context, root| {
        module::for_each(context, root, |context, module, _| inline(context, module))
    },
};

fn inline(context: &mut PassContext, module: Op) -> Result<()> {
    let ir = &*context.ir;
    let calls = CallGraph::compute(ir, module);
    let recursive = calls
        .bottom_up()
        .iter()
        .filter(|&&function| calls.is_recursive(function));
    if let Some(&(call, callee)) = recursive
        .flat_map(|&function| calls.calls(function))
        .find(|(_, callee)| calls.is_recursive(*callee))
    {
        let name = debug_name(ir, callee).map_or("", |name| ir.text(name));
        return Err(ir.error(
            call,
            format!("this call of '{name}' is recursive, which Vulkan cannot express"),
        ));
    }
    inline_calls(context, module, &calls, &|_| true)?;
    let ir = &mut *context.ir;
    let kernels: FxHashSet<_> = ir
        .children(module)
        .filter_map(|op| Some(ir.get::<Kernel>(op)?.function.0))
        .collect();
    for &function in calls.bottom_up() {
        if !ir
            .symbol_name(function)
            .is_some_and(|name| kernels.contains(&name))
        {
            ir.erase(function);
        }
    }
    Ok(())
}
