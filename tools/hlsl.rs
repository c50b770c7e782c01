//! HLSL: its options, and its dialect.

pub use shale_hlsl::*;
pub use shale_translate_hlsl::{Options, Profile, Version};

use shale_ir::{Diagnostic, Ir, Op};
use shale_translate_hlsl::Input;

use crate::{Language, Registry};

pub(crate) fn register(registry: Registry) -> Registry {
    registry
        .dialect(&shale_hlsl::DIALECT)
        .passes(shale_passes_hlsl::PASSES)
        .pipelines(shale_passes_hlsl::PIPELINES)
}

impl Language for Options {
    fn lowering(&self) -> &'static str {
        "lower-hlsl"
    }

    fn finishing(&self) -> &'static str {
        "finish-hlsl"
    }

    fn import(&self, ir: &mut Ir, input: Input, diagnostics: &mut Vec<Diagnostic>) -> Option<Op> {
        shale_translate_hlsl::import(ir, input, self).report(diagnostics)
    }

    fn preprocess(&self, input: Input, diagnostics: &mut Vec<Diagnostic>) -> Option<String> {
        shale_translate_hlsl::preprocess(input, self).report(diagnostics)
    }

    fn syntax_tree(&self, input: Input, diagnostics: &mut Vec<Diagnostic>) -> Option<String> {
        shale_translate_hlsl::dump_syntax(input, self).report(diagnostics)
    }
}
