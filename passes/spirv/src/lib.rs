//! The passes that need to know SPIR-V, and the pipelines that legalize and optimize it.

mod capabilities;
mod copies;
mod dead_components;
mod flow;
mod handles;
mod interface;
mod legalize;
mod nesting;
mod operands;
mod private_to_local;
mod stores;

use shale_ir::pass::{NamedPipeline, PassContext, PassInfo};
use shale_ir::{Op, Result};
use shale_spirv::ops::Module;

/// Every pass of this crate.
pub static PASSES: &[&PassInfo] = &[
    &capabilities::INFER,
    &capabilities::TRIM,
    &copies::PASS,
    &dead_components::PASS,
    &flow::constructs::PASS,
    &flow::if_conversion::PASS,
    &flow::unroll::PASS,
    &handles::PASS,
    &interface::PASS,
    &legalize::PASS,
    &nesting::PASS,
    &operands::RESOLVE_OPERANDS,
    &private_to_local::PASS,
    &stores::PASS,
];

/// Every pipeline of this crate.
pub static PIPELINES: &[&NamedPipeline] = &[&LEGALIZE, &OPTIMIZE, &SIMPLIFY];

static LEGALIZE: NamedPipeline = NamedPipeline {
    name: "spirv-legalize",
    doc: "Turns what a front end's lowering gives into SPIR-V that Vulkan accepts, and does no more.",
    text: "spirv-legalize-resources, spirv-resolve-operands, spirv-sink-handles, spirv-trim-interface, \
           spirv-infer-capabilities, spirv-check-nesting",
};

static OPTIMIZE: NamedPipeline = NamedPipeline {
    name: "spirv-optimize",
    doc: "The optimizer for any valid SPIR-V, which `shale opt -O` runs.",
    text: "spirv-simplify, spirv-sink-handles, spirv-trim-interface, spirv-trim-capabilities, \
           spirv-check-nesting",
};

static SIMPLIFY: NamedPipeline = NamedPipeline {
    name: "spirv-simplify",
    doc: "The optimizer's work on code. `shale compile` runs it just before `spirv-legalize`.",
    text: "inline, symbol-dce, spirv-private-to-local, \
           spirv.module(spirv.func(\
               sroa, mem2reg, canonicalize, spirv-fold-constructs, spirv-unroll, spirv-propagate-copies, cse, \
               spirv-forward-stores, dce, spirv-convert-ifs, spirv-dead-components, canonicalize, cse, dce))",
};

/// Runs `body` on each SPIR-V module that is `root` or is directly in it.
fn for_each_module(
    context: &mut PassContext,
    root: Op,
    mut body: impl FnMut(&mut PassContext, Op) -> Result<()>,
) -> Result<()> {
    let ir = &*context.ir;
    let modules: Vec<Op> = [root]
        .into_iter()
        .chain(ir.children(root))
        .filter(|&op| ir.is::<Module>(op))
        .collect();
    modules
        .into_iter()
        .try_for_each(|module| body(context, module))
}

/// Runs `passes` on `op`, one after another, and returns whether they changed it.
fn run_all(context: &mut PassContext, passes: &[&'static PassInfo], op: Op) -> Result<bool> {
    let before = context.rewrites();
    passes.iter().try_for_each(|pass| context.run(pass, op))?;
    Ok(context.rewrites() != before)
}
