//! From source text to SPIR-V: import, lower, legalize, optimize, serialize.

use std::cell::RefCell;
use std::sync::Arc;
use std::{fmt, io};

use shale_ir::pass::{PassManager, Pipeline};
use shale_ir::{Diagnostic, Ir, Op, Result, Severity};
use shale_translate_cfamily::precedents::Precedents;
use shale_translate_cfamily::{Includes, Input, SourceFile};

use crate::Registry;
use crate::registry::wrap;
use crate::spirv::reflect::{Reflection, reflect};

/// A source language, as the options of its front end. Each method returns nothing just if it has
/// added an error to `diagnostics`.
pub trait Language: Send + Sync + 'static {
    /// The pipeline that turns what [`Self::import`] makes into the SPIR-V dialect.
    fn lowering(&self) -> &'static str;

    /// The pipeline that runs last, after the optimizer.
    fn finishing(&self) -> &'static str {
        ""
    }

    /// Reads and checks the source, and returns its module.
    fn import(&self, ir: &mut Ir, input: Input, diagnostics: &mut Vec<Diagnostic>) -> Option<Op>;

    /// The source after the preprocessor.
    fn preprocess(&self, input: Input, diagnostics: &mut Vec<Diagnostic>) -> Option<String>;

    /// The checked syntax tree, as text.
    fn syntax_tree(&self, _input: Input, diagnostics: &mut Vec<Diagnostic>) -> Option<String> {
        diagnostics.push(Diagnostic::error(
            "this language cannot print its syntax tree",
        ));
        None
    }
}

/// What is done to a module once it is in the SPIR-V dialect.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Optimization {
    /// Nothing, as with `-fcgl`. Vulkan may not accept the result.
    Unlegalized,
    /// Only what Vulkan needs, as with `-O0`.
    Off,
    /// All that makes it smaller, as with `-O3`.
    #[default]
    Full,
    /// This pipeline in place of `spirv-simplify`, and then what Vulkan needs.
    Pipeline(String),
}

/// How to compile. `language` is [`hlsl::Options`](crate::hlsl::Options) or another [`Language`].
#[derive(Clone, Debug, Default)]
pub struct Options<L: ?Sized = dyn Language> {
    /// How much to optimize.
    pub optimization: Optimization,
    /// Whether a warning refuses the source, as with `-WX`.
    pub warnings_as_errors: bool,
    /// The language and its own options.
    pub language: L,
}

impl<L: Language> From<L> for Options<L> {
    fn from(language: L) -> Self {
        Self {
            optimization: Optimization::default(),
            warnings_as_errors: false,
            language,
        }
    }
}

/// A compiled shader.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// The module, as `vkCreateShaderModule` takes it.
    pub words: Vec<u32>,
    /// Its entry points, bindings and buffer layouts.
    pub reflection: Reflection,
    /// The warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// The path of each file that was included.
    pub included: Vec<String>,
}

impl Compiled {
    /// The module as the content of a `.spv` file.
    pub fn bytes(&self) -> Vec<u8> {
        shale_translate_spirv::to_bytes(&self.words)
    }
}

/// Why a source was refused.
#[derive(Clone, Debug)]
pub struct CompileError {
    /// The errors and the warnings, in order.
    pub diagnostics: Vec<Diagnostic>,
    /// The path of each file that was included before the compiler stopped.
    pub included: Vec<String>,
}

impl fmt::Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self.diagnostics.iter().map(Diagnostic::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for CompileError {}

/// Compiles `source`, the content of the file `name`, to Vulkan SPIR-V.
///
/// `include` is given the path of each file that an `#include` may mean, and returns its content if
/// there is such a file. Nothing else is read, and nothing is shared between calls, so any number
/// of threads may compile at once.
///
/// ```
/// # #[cfg(feature = "hlsl")] {
/// let options = shale::hlsl::Options { profile: "ps_6_0".parse()?, ..Default::default() };
/// let source = "#include \"tint.h\"\nfloat4 main() : SV_Target { return TINT; }";
/// let include = |path: &str| (path == "tint.h").then(|| "#define TINT 0.5".into());
///
/// let shader = shale::compile("flat.hlsl", source, &options.into(), include)?;
/// assert_eq!(shader.words[0], 0x0723_0203);
/// assert_eq!(shader.included, ["tint.h"]);
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn compile<L: Language>(
    name: &str,
    source: impl AsRef<[u8]>,
    options: &Options<L>,
    include: impl FnMut(&str) -> Option<Vec<u8>>,
) -> Result<Compiled, CompileError> {
    let file = &SourceFile::from_bytes(source.as_ref());
    Registry::standard().compile(
        Input {
            name,
            file,
            includes: &Callback(RefCell::new(include)),
        },
        options,
    )
}

impl Registry {
    /// As [`compile`], with this registry's passes, and with files that may have been tokenized once
    /// for many compiles.
    pub fn compile(&self, input: Input, options: &Options) -> Result<Compiled, CompileError> {
        let (mut ir, mut manager) = (Ir::new(), PassManager::default());
        let includes = Recorded::new(input.includes);
        let mut diagnostics = Vec::new();
        let module = options.import(
            &mut ir,
            Input {
                includes: &includes,
                ..input
            },
            &mut diagnostics,
        );
        let made = module.map(|module| {
            manager.run(&options.pipeline(self)?, &mut ir, module)?;
            if matches!(options.optimization, Optimization::Pipeline(_)) {
                shale_ir::verify(&ir, module)?;
            }
            Ok((
                shale_translate_spirv::serialize(&ir, module)?,
                reflect(&ir, module)?,
            ))
        });
        diagnostics.append(&mut manager.state.diagnostics);
        let made = made.and_then(|made| made.map_err(|error| diagnostics.push(error)).ok());
        let (accepted, included) = (options.accepts(&mut diagnostics), includes.take_paths());
        match made.filter(|_| accepted) {
            Some((words, reflection)) => Ok(Compiled {
                words,
                reflection,
                diagnostics,
                included,
            }),
            None => Err(CompileError {
                diagnostics,
                included,
            }),
        }
    }
}

impl Options {
    /// The passes between [`Language::import`] and serialization.
    pub fn pipeline(&self, registry: &Registry) -> Result<Pipeline> {
        let rest: &[&str] = match &self.optimization {
            Optimization::Unlegalized => &["spirv-infer-capabilities"],
            Optimization::Off => &["spirv-legalize"],
            Optimization::Full => &["spirv-simplify", "spirv-legalize"],
            Optimization::Pipeline(text) => &[text, "spirv-legalize"],
        };
        let mut pipeline = Pipeline::parse(self.language.lowering(), registry.catalog())?;
        for text in rest.iter().chain([&self.language.finishing()]) {
            pipeline
                .steps
                .extend(Pipeline::parse(text, registry.catalog())?.steps);
        }
        Ok(pipeline)
    }

    /// The source in its own dialect, in a `builtin.module`.
    pub fn import(
        &self,
        ir: &mut Ir,
        input: Input,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Op> {
        let module = self.language.import(ir, input, diagnostics)?;
        Some(wrap(ir, module))
    }

    /// Makes errors of warnings, if that is asked for, and says whether there is no error.
    pub(crate) fn accepts(&self, diagnostics: &mut [Diagnostic]) -> bool {
        for diagnostic in &mut *diagnostics {
            if self.warnings_as_errors && diagnostic.severity == Severity::Warning {
                diagnostic.severity = Severity::Error;
            }
        }
        !diagnostics.iter().any(Diagnostic::is_error)
    }
}

struct Callback<F>(RefCell<F>);

impl<F: FnMut(&str) -> Option<Vec<u8>>> Includes for Callback<F> {
    fn read(&self, path: &str) -> io::Result<Option<Arc<SourceFile>>> {
        Ok(self.0.borrow_mut()(path).map(SourceFile::from_bytes))
    }
}

/// Notes the paths at which other [`Includes`] have a file.
pub(crate) struct Recorded<'a> {
    includes: &'a dyn Includes,
    paths: RefCell<Vec<String>>,
}

impl<'a> Recorded<'a> {
    pub fn new(includes: &'a dyn Includes) -> Self {
        Self {
            includes,
            paths: RefCell::default(),
        }
    }

    pub fn take_paths(&self) -> Vec<String> {
        self.paths.take()
    }
}

impl Includes for Recorded<'_> {
    fn read(&self, path: &str) -> io::Result<Option<Arc<SourceFile>>> {
        let file = self.includes.read(path)?;
        self.paths
            .borrow_mut()
            .extend(file.as_ref().map(|_| path.to_owned()));
        Ok(file)
    }

    fn precedents(&self) -> Option<&Precedents> {
        self.includes.precedents()
    }
}
