//! HLSL source to the `hlsl` and `flow` dialects.
//!
//! ```text
//! preprocess ──► parse ──► check ──► import
//!   tokens       syntax    program   IR
//! ```
//!
//! Every function is checked, but IR is built only for those that an entry point reaches. The IR is
//! explicit: conversions, the copies of `out` arguments and the order of evaluation are all ops.
//!
//! ```
//! use shale_ir::Ir;
//! use shale_translate_hlsl::{Input, NoIncludes, Options, SourceFile, import};
//!
//! let file = SourceFile::from_bytes(b"float4 main() : SV_Target { return 1; }");
//! let input = Input { name: "white.hlsl", file: &file, includes: &NoIncludes };
//! let options = Options { profile: "ps_6_0".parse().unwrap(), ..Options::default() };
//! let compiled = import(&mut Ir::new(), input, &options);
//! assert!(compiled.output.is_some() && compiled.diagnostics.is_empty());
//! ```

mod analyze;
mod builtin;
mod check;
mod content;
mod conversion;
mod dump;
mod fold;
mod headers;
mod import;
mod ir_types;
mod options;
mod parse;
mod program;
mod syntax;
mod tree;
mod ty;
mod word;

use bumpalo::Bump;
use shale_ir::{Ir, Op};
use shale_translate_cfamily::{Outcome, Preprocessed, Unit};

use analyze::Analyzer;
pub use options::{Options, Profile, Version};
pub use shale_translate_cfamily::{
    Compiled, Includes, Input, NoIncludes, PreprocessOptions, SourceFile,
};

/// Translates `input` to an `hlsl.module`, which is in no block.
pub fn import(ir: &mut Ir, input: Input<'_>, options: &Options) -> Compiled<Op> {
    run(input, options, |unit, tokens| {
        let arena = &Bump::new();
        let analyzer = Analyzer {
            arena,
            tokens,
            options,
        };
        let mut analysis = match input.includes.precedents() {
            Some(precedents) => analyzer.with_precedents(unit, ir, precedents)?,
            None => analyzer.whole(unit, ir)?,
        };
        Ok(import::import(
            unit,
            ir,
            &mut analysis.types,
            &analysis.program,
            options,
        ))
    })
}

/// The text of `input` after preprocessing, as `-P` writes it.
pub fn preprocess(input: Input<'_>, options: &Options) -> Compiled<String> {
    run(input, options, |unit, tokens| Ok(tokens.to_text(unit)))
}

/// The syntax tree of `input` with its types and semantics, as `-ast-dump` prints it.
pub fn dump_syntax(input: Input<'_>, options: &Options) -> Compiled<String> {
    run(input, options, |unit, tokens| {
        let arena = &Bump::new();
        let analysis = Analyzer {
            arena,
            tokens,
            options,
        }
        .whole(unit, &mut Ir::new())?;
        Ok(dump::dump(unit, &analysis.program))
    })
}

/// Preprocesses `input`, and goes on with `rest`.
fn run<T>(
    input: Input<'_>,
    options: &Options,
    rest: impl FnOnce(&mut Unit, &Preprocessed) -> Outcome<T>,
) -> Compiled<T> {
    let mut unit = Unit::new(word::SPELLINGS);
    unit.silenced.clone_from(&options.silenced_warnings);
    let mut preprocess = options.preprocess.clone();
    preprocess.include_directories.push(headers::FOLDER.into());
    let includes = &headers::WithHeaders(input.includes);
    let mut compiled = unit.compile(
        Input { includes, ..input },
        &options.predefined_macros(),
        &preprocess,
        rest,
    );
    // A build cannot depend on what is no file.
    compiled
        .included
        .retain(|path| !path.starts_with(headers::FOLDER));
    compiled
}
