//! Lowers the `hlsl` dialect to SPIR-V for Vulkan, with the interface that DXC gives.
//!
//! [`CONVERT_HLSL_TO_SPIRV`] turns every `hlsl` op into `spirv` ops and leaves the `flow` ops, with
//! SPIR-V types, to their own lowering. Like DXC's code before legalization, the result may keep
//! resources and pointers in variables, structs and parameters.
//!
//! | Module | Lowers |
//! |---|---|
//! | `types` | types, and their layouts in buffers |
//! | `globals` | constant buffers, resources and their bindings, statics |
//! | `stage` | entry points, semantics and locations |
//! | `functions`, `places`, `expressions` | calls, loads and stores, casts and operators |
//! | `intrinsics`, `methods` | the rows of the table of intrinsics |

mod arithmetic;
mod context;
mod debug;
mod emitter;
mod expressions;
mod functions;
mod globals;
mod intrinsics;
mod lowering;
mod memory_model;
mod methods;
mod module;
mod places;
mod precision;
mod refusals;
mod specialize;
mod stage;
mod target;
mod types;

use shale_ir::pass::{NamedPipeline, PassInfo};

/// The passes of this crate.
pub static PASSES: &[&PassInfo] = &[
    &CONVERT_HLSL_TO_SPIRV,
    &SPECIALIZE_CALLS,
    &CHECK_RESOURCES,
    &UPGRADE_MEMORY_MODEL,
    &EMIT_DEBUG_INFO,
];

/// The pipelines of this crate.
pub static PIPELINES: &[&NamedPipeline] = &[
    &NamedPipeline {
        name: "lower-hlsl",
        doc: "Lowers HLSL to SPIR-V that still needs legalization.",
        text: "convert-hlsl-to-spirv, convert-flow-to-spirv, hlsl-specialize-calls",
    },
    &NamedPipeline {
        name: "finish-hlsl",
        doc: "What HLSL's flags ask for once the code is final. It runs after `spirv-legalize`.",
        text: "hlsl-check-resources, hlsl-upgrade-memory-model, hlsl-emit-debug-info",
    },
];

/// `convert-hlsl-to-spirv`.
pub static CONVERT_HLSL_TO_SPIRV: PassInfo = PassInfo {
    name: "convert-hlsl-to-spirv",
    doc: "Replaces each `hlsl.module` by a `spirv.module`, and wraps its entry points.\n\n\
          The module's `vulkan` attribute has the options. Control flow is left to `convert-flow-to-spirv`.",
    options: &[],
    run: |context, root| lowering::run(context.ir, root),
};

/// `hlsl-specialize-calls`.
pub static SPECIALIZE_CALLS: PassInfo = PassInfo {
    name: "hlsl-specialize-calls",
    doc: "Copies a `spirv.func` for each combination of storage classes that its pointer arguments have.",
    options: &[],
    run: |context, root| specialize::run(context.ir, root),
};

/// `hlsl-check-resources`.
pub static CHECK_RESOURCES: PassInfo = PassInfo {
    name: "hlsl-check-resources",
    doc: "Refuses each resource that is still there although Vulkan does not allow its layout or its texels.",
    options: &[],
    run: |context, root| refusals::check(context.ir, root),
};

/// `hlsl-upgrade-memory-model`.
pub static UPGRADE_MEMORY_MODEL: PassInfo = PassInfo {
    name: "hlsl-upgrade-memory-model",
    doc: "Gives a module that needs it the Vulkan memory model, and moves `Coherent` and `Volatile` from variables to their accesses.",
    options: &[],
    run: |context, root| memory_model::run(context.ir, root),
};

/// `hlsl-emit-debug-info`.
pub static EMIT_DEBUG_INFO: PassInfo = PassInfo {
    name: "hlsl-emit-debug-info",
    doc: "Turns the locations of instructions into debug instructions, if `-Zi` or `-fspv-debug` asked for that.",
    options: &[],
    run: |context, root| debug::emit(context.ir, root),
};
