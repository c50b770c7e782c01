//! OpenCL C: its options, and its dialect.

pub use shale_opencl::*;
pub use shale_translate_opencl::{Options, Version};

use shale_ir::{Diagnostic, Ir, Op};
use shale_translate_opencl::Input;

use crate::{Language, Registry};

pub(crate) fn register(registry: Registry) -> Registry {
    registry
        .dialect(&shale_opencl::DIALECT)
        .passes(shale_passes_opencl::PASSES)
        .pipelines(shale_passes_opencl::PIPELINES)
}

impl Language for Options {
    fn lowering(&self) -> &'static str {
        "lower-opencl"
    }

    fn finishing(&self) -> &'static str {
        "opencl-finish"
    }

    fn import(&self, ir: &mut Ir, input: Input, diagnostics: &mut Vec<Diagnostic>) -> Option<Op> {
        shale_translate_opencl::import(ir, input, self).report(diagnostics)
    }

    fn preprocess(&self, input: Input, diagnostics: &mut Vec<Diagnostic>) -> Option<String> {
        shale_translate_opencl::preprocess(input, self).report(diagnostics)
    }
}
