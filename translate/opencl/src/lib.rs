//! OpenCL C source to the `opencl` and `flow` dialects.
//!
//! ```text
//! preprocess ──► parse ──► check ──► import
//!   tokens       syntax    program   IR
//! ```
//!
//! The preprocessor and the grammar and rules of statements are those of the C family. Every
//! function is checked, but IR is built only for those that a kernel reaches.
//!
//! ```
//! use shale_ir::Ir;
//! use shale_translate_opencl::{Input, NoIncludes, Options, SourceFile, import};
//!
//! let file = SourceFile::from_bytes(b"kernel void clear(global int* out) { *out = 0; }");
//! let input = Input { name: "clear.cl", file: &file, includes: &NoIncludes };
//! let compiled = import(&mut Ir::new(), input, &Options::default());
//! assert!(compiled.output.is_some() && compiled.diagnostics.is_empty());
//! ```

mod check;
mod fold;
mod import;
mod options;
mod parse;
mod predeclared;
mod program;
mod syntax;
mod ty;
mod word;

use bumpalo::Bump;
use shale_ir::{Ir, Op};
use shale_opencl::Target;
use shale_translate_cfamily::{Outcome, Preprocessed, Unit, spell};

pub use options::{Options, Version};
pub use shale_translate_cfamily::{
    Compiled, Includes, Input, NoIncludes, PreprocessOptions, SourceFile,
};

/// Translates `input` to an `opencl.module`, which is in no block.
pub fn import(ir: &mut Ir, input: Input<'_>, options: &Options) -> Compiled<Op> {
    run(input, options, |unit, source| {
        let arena = Bump::with_capacity(source.tokens.len() * 128);
        let declarations = parse::parse(unit, &arena, source, options.version);
        unit.status()?;
        let program = check::check(unit, &arena, options, &declarations);
        unit.status()?;
        let target = target(unit, source, options);
        Ok(import::import(unit, ir, &program, target))
    })
}

/// The text of `input` after preprocessing.
pub fn preprocess(input: Input<'_>, options: &Options) -> Compiled<String> {
    run(input, options, |unit, source| Ok(source.to_text(unit)))
}

/// The target of `options`, with what the version and the pragmas imply.
fn target(unit: &Unit, source: &Preprocessed, options: &Options) -> Target {
    let mut target = options.target.clone();
    target.non_uniform_ranges |= options.version >= Version::V2_0 && !options.uniform_ranges;
    target.contraction &= !source
        .pragmas
        .iter()
        .any(|pragma| spell(&pragma.tokens, &unit.symbols) == "OPENCL FP_CONTRACT OFF");
    target
}

fn run<T>(
    input: Input<'_>,
    options: &Options,
    rest: impl FnOnce(&mut Unit, &Preprocessed) -> Outcome<T>,
) -> Compiled<T> {
    let mut unit = Unit::new(word::SPELLINGS);
    unit.silenced.clone_from(&options.silenced_warnings);
    unit.compile(
        input,
        &options.predefined_macros(),
        &options.preprocess,
        rest,
    )
}
