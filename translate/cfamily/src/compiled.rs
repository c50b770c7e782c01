//! One run of a front end, from the preprocessor to what it hands back.

use shale_ir::Diagnostic;

use crate::{Input, Outcome, PreprocessOptions, Preprocessed, Unit, preprocess};

/// What a run of a front end gives.
#[derive(Clone, Debug)]
pub struct Compiled<T> {
    /// The result, unless there is an error.
    pub output: Option<T>,
    /// The errors and the warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// The path of each included file.
    pub included: Vec<String>,
}

impl<T> Compiled<T> {
    /// The output, once the diagnostics have been added to `diagnostics`.
    pub fn report(self, diagnostics: &mut Vec<Diagnostic>) -> Option<T> {
        diagnostics.extend(self.diagnostics);
        self.output
    }
}

impl Unit {
    /// [Preprocesses](preprocess()) `input`, and goes on with `rest`.
    pub fn compile<T>(
        mut self,
        input: Input<'_>,
        predefined: &str,
        options: &PreprocessOptions,
        rest: impl FnOnce(&mut Self, &Preprocessed) -> Outcome<T>,
    ) -> Compiled<T> {
        let tokens = preprocess(&mut self, input, predefined, options);
        let output = tokens
            .as_ref()
            .ok()
            .and_then(|tokens| rest(&mut self, tokens).ok());
        Compiled {
            output: output.filter(|_| self.status().is_ok()),
            diagnostics: self.diagnostics,
            included: tokens.map(|tokens| tokens.included).unwrap_or_default(),
        }
    }
}
