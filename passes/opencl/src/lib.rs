//! Lowers OpenCL C to SPIR-V for Vulkan, with the interface that clspv gives it.
//!
//! Vulkan has no pointers that can be cast, stored or passed around, so each kernel becomes one
//! function, in which every pointer can be traced to the variables that it may point into. Until
//! the last pass a pointer is such a variable and an offset in bytes. Only then does each variable
//! get an element type, which is the one that suits all of its accesses.

mod builtins;
mod convert;
mod copies;
mod finish;
mod inline;
mod interface;
mod memory;
mod module;
mod promote;
mod term;

use shale_ir::pass::{NamedPipeline, PassInfo};

/// Every pass of this crate.
pub static PASSES: &[&PassInfo] = &[
    &module::PASS,
    &copies::PASS,
    &inline::PASS,
    &promote::PASS,
    &convert::PASS,
    &memory::PASS,
    &finish::PASS,
];

/// Every pipeline of this crate.
pub static PIPELINES: &[&NamedPipeline] = &[&NamedPipeline {
    name: "lower-opencl",
    doc: "Lowers an `opencl.module` to a `spirv.module`.",
    text: "opencl-open-module, convert-flow-to-spirv, opencl-expand-copies, opencl-inline, opencl-promote-variables, \
           convert-opencl-to-spirv, opencl-resolve-pointers, dce",
}];
