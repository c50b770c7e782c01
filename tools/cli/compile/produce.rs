//! Carries out a [`Request`]: from a source to outputs that are ready to be committed.

use std::sync::Arc;

use shale_ir::{Diagnostic, Ir, Op};
use shale_translate_cfamily::{Includes, Input, SourceFile};

use super::artifacts;
use super::request::{Goal, Request};
use crate::cli::output::{self, Outputs};
use crate::cli::{Failure, Session, input, module};
use crate::compile::Recorded;
use crate::registry::has_extension;
use crate::{Optimization, spirv};

/// What the front end makes of a source.
enum Product {
    Text(String),
    Module(Op),
}

impl Request {
    /// Compiles `file`. What is wrong with the source goes to `diagnostics`.
    pub fn produce(
        &self,
        session: &mut Session,
        ir: &mut Ir,
        file: &Arc<SourceFile>,
        includes: &dyn Includes,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Outputs, Failure> {
        let (name, includes) = (input::display_name(&self.input), &Recorded::new(includes));
        let product = self.read(
            ir,
            Input {
                name,
                file,
                includes,
            },
            diagnostics,
        );
        let sources = [vec![self.input.clone()], includes.take_paths()].concat();
        for output in self.common.outputs() {
            session.protect_inputs(output, sources.iter().map(String::as_str))?;
        }
        let outputs = product.ok_or(Failure::Reported).and_then(|product| {
            if let Product::Module(module) = product {
                self.transform(session, ir, module, diagnostics)?;
            }
            Ok(self.stage(ir, product, &sources)?)
        });
        let outputs = outputs.map_err(|failure| failure.collect_in(diagnostics));
        let is_accepted = self.options.accepts(diagnostics);
        if let Some(log) = &self.common.error_log {
            let lines = diagnostics
                .iter()
                .map(|diagnostic| format!("{diagnostic}\n"));
            output::write(log, lines.collect::<String>())?;
        }
        if is_accepted {
            outputs
        } else {
            Err(Failure::Reported)
        }
    }

    fn read(
        &self,
        ir: &mut Ir,
        input: Input,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Product> {
        let language = &self.options.language;
        match self.common.goal {
            Goal::Preprocess | Goal::Dependencies => {
                language.preprocess(input, diagnostics).map(Product::Text)
            }
            Goal::SyntaxTree => language.syntax_tree(input, diagnostics).map(Product::Text),
            Goal::Import | Goal::Compile => self
                .options
                .import(ir, input, diagnostics)
                .map(Product::Module),
        }
    }

    fn transform(
        &self,
        session: &mut Session,
        ir: &mut Ir,
        module: Op,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<(), Failure> {
        let (observation, name) = (&self.common.observation, input::display_name(&self.input));
        if self.common.goal == Goal::Import || observation.verify_each == Some(true) {
            shale_ir::verify(ir, module)?;
        }
        if self.common.goal == Goal::Compile {
            let pipeline = self.options.pipeline(session.registry);
            let mut watch = observation.watch(session, name, self.common.text.print)?;
            watch.run(
                &pipeline.map_err(Failure::Misused)?,
                ir,
                module,
                diagnostics,
            )?;
            if matches!(self.options.optimization, Optimization::Pipeline(_)) {
                observation.verify_result(ir, module)?;
            }
        }
        Ok(())
    }

    /// `sources` are the input and the files that it includes.
    fn stage(
        &self,
        ir: &mut Ir,
        product: Product,
        sources: &[String],
    ) -> shale_ir::Result<Outputs> {
        let (common, mut outputs) = (&self.common, Outputs::default());
        if common.lists_includes {
            let lines = sources[1..]
                .iter()
                .map(|path| format!("; Opening file [{path}]\n"));
            outputs.add("-", lines.collect::<String>())?;
        }
        if let Some(depfile) = &common.depfile {
            let mut targets = [&common.depfile_target, &common.output, &common.header]
                .into_iter()
                .flatten();
            let target = targets.find(|target| *target != "-").unwrap_or(&self.input);
            outputs.add(depfile, artifacts::depfile(target, sources)?)?;
        }
        match (product, &common.output) {
            (Product::Module(module), _) => self.stage_module(ir, module, &mut outputs)?,
            (Product::Text(text), Some(name)) if common.goal != Goal::Dependencies => {
                outputs.add(name, text)?
            }
            (Product::Text(_), _) => {}
        }
        Ok(outputs)
    }

    fn stage_module(&self, ir: &mut Ir, module: Op, outputs: &mut Outputs) -> shale_ir::Result<()> {
        let (common, mut output) = (&self.common, self.common.output.as_ref());
        if let Some(name) =
            output.take_if(|name| common.goal == Goal::Import || has_extension(name, &["mlir"]))
        {
            outputs.add(name, module::store(ir, module, None, common.text)?)?;
        }
        if output.is_none() && common.listing.is_none() && common.header.is_none() {
            return Ok(());
        }
        let binary = spirv::to_bytes(&spirv::serialize(ir, module)?);
        if let Some(name) = &common.listing {
            outputs.add(name, spirv::disassemble(name, &binary)?)?;
        }
        if let Some(name) = &common.header {
            outputs.add(name, artifacts::header(&common.variable, &binary))?;
        }
        output.map_or(Ok(()), |name| outputs.add(name, binary))
    }
}
