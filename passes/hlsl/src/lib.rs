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
mod methods;
mod module;
mod places;
mod precision;
mod stage;
mod target;
mod types;

use shale_ir::pass::{NamedPipeline, PassInfo};

/// The passes of this crate.
pub static PASSES: &[&PassInfo] = &[&CONVERT_HLSL_TO_SPIRV, &EMIT_LINES];

/// The pipelines of this crate.
pub static PIPELINES: &[&NamedPipeline] = &[&NamedPipeline {
    name: "lower-hlsl",
    doc: "Lowers HLSL to SPIR-V that still needs legalization.",
    text: "convert-hlsl-to-spirv, convert-flow-to-spirv",
}];

/// `convert-hlsl-to-spirv`.
pub static CONVERT_HLSL_TO_SPIRV: PassInfo = PassInfo {
    name: "convert-hlsl-to-spirv",
    doc: "Replaces each `hlsl.module` by a `spirv.module`, and wraps its entry points.\n\n\
          The module's `vulkan` attribute has the options. Control flow is left to `convert-flow-to-spirv`.",
    options: &[],
    run: |context, root| lowering::run(context.ir, root),
};

/// `hlsl-emit-lines`.
pub static EMIT_LINES: PassInfo = PassInfo {
    name: "hlsl-emit-lines",
    doc: "Turns the locations of instructions into `OpLine`, if `-Zi` or `-fspv-debug=line` asked for that.",
    options: &[],
    run: |context, root| debug::emit_lines(context.ir, root),
};
