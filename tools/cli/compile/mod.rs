//! `shale compile`: a source file to SPIR-V, with the flags of the compiler that its users know.

mod artifacts;
#[cfg(feature = "hlsl")]
mod dxc;
mod request;

use std::io::{self, ErrorKind};
use std::sync::Arc;

use shale_ir::{Diagnostic, Ir, Op};
use shale_translate_cfamily::{Includes, Input, SourceFile};

pub(super) use self::request::Request;
use self::request::{Common, Goal};
use super::flags::{Arguments, Section};
use super::module::{self, TEXT_FLAGS};
use super::output::{self, Outputs};
use super::{Command, Failure, Session, input, observe};
use crate::compile::Recorded;
use crate::registry::has_extension;
use crate::{Language, Registry, spirv};

pub(super) const COMMAND: Command = Command {
    name: "compile",
    summary: "Compile HLSL, with DXC's flags, or OpenCL C, with clspv's, to Vulkan SPIR-V",
    operands: "[FLAGS] FILE",
    examples: &[
        "compile -T ps_6_0 -E main shader.hlsl -Fo shader.spv",
        "compile -T cs_6_6 -DTILE=8 -I include -fspv-target-env=vulkan1.3 blur.hlsl -Fo blur.spv -MD",
        "compile kernels.cl -o kernels.spv -cl-std=CL2.0",
        "compile -T vs_6_0 shader.hlsl --report=passes.html -Fo shader.spv",
    ],
    sections,
    run: |session, arguments| run(session, arguments, None),
};

/// A language on the command line.
pub(super) struct Driver {
    /// What `-x` calls it.
    name: &'static str,
    /// The compiler whose flags it takes. Linked under that name, shale is `shale compile`.
    pub program: &'static str,
    extensions: &'static [&'static str],
    /// The flag of `translate` that imports it, and that flag's help.
    pub import: (&'static str, &'static str),
    sections: fn() -> Vec<Section>,
    flags: fn() -> Box<dyn LanguageFlags>,
}

/// The first is the language of a file whose extension says nothing.
pub(super) const DRIVERS: &[&Driver] = &[
    #[cfg(feature = "hlsl")]
    &dxc::DRIVER,
];

/// Collects the flags that only one language has.
trait LanguageFlags {
    /// As [`Arguments::take`].
    fn take(&mut self, arguments: &mut Arguments) -> Result<bool, Failure>;

    /// The options, or what is wrong with the flags together.
    fn finish(self: Box<Self>, common: &mut Common) -> Result<Box<crate::Options>, String>;
}

fn sections(_: &Registry) -> Vec<Section> {
    let mut sections = request::sections();
    sections.extend(DRIVERS.iter().flat_map(|driver| (driver.sections)()));
    sections.push(Section::of("Seeing what happened", observe::FLAGS));
    sections.push(Section::of("IR text", TEXT_FLAGS));
    sections
}

/// Compiles, or with `import` stops at that language's dialect.
pub(super) fn run(
    session: &mut Session,
    arguments: Arguments,
    import: Option<&'static Driver>,
) -> Result<(), Failure> {
    let request = Request::parse(session, arguments, import)?;
    let file = SourceFile::from_bytes(&session.read(&request.input)?);
    let mut diagnostics = Vec::new();
    let outputs = request.produce(
        session,
        &mut module::lasting_ir(),
        &file,
        &Disk,
        &mut diagnostics,
    );
    session.report(&diagnostics)?;
    Ok(outputs?.commit()?)
}

/// The files of the file system.
struct Disk;

impl Includes for Disk {
    fn read(&self, path: &str) -> io::Result<Option<Arc<SourceFile>>> {
        Ok(read_include(path)?.map(|content| SourceFile::from_bytes(&content)))
    }
}

/// The content of the file at `path`, if there is one.
pub(super) fn read_include(path: &str) -> io::Result<Option<Vec<u8>>> {
    match input::read_file(path) {
        Ok(content) => Ok(Some(content)),
        Err(error)
            if matches!(
                error.kind(),
                ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory
            ) =>
        {
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

/// What the compiler makes of a source, before it takes the shape of files.
enum Product {
    Text(String),
    Module(Op),
}

impl Request {
    /// Compiles `file`, and gets every output ready to be committed. It fails if `diagnostics` has
    /// gained an error.
    pub fn produce(
        &self,
        session: &mut Session,
        ir: &mut Ir,
        file: &Arc<SourceFile>,
        includes: &dyn Includes,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Outputs, Failure> {
        let (name, includes) = (input::display_name(&self.input), Recorded::new(includes));
        let product = self.translate(
            session,
            ir,
            Input {
                name,
                file,
                includes: &includes,
            },
            diagnostics,
        );
        let accepted = self.options.accepts(diagnostics);
        if let Some(log) = &self.common.error_log {
            output::protect_inputs(log, [name])?;
            output::write(
                log,
                diagnostics
                    .iter()
                    .map(|diagnostic| format!("{diagnostic}\n"))
                    .collect::<String>(),
            )?;
        }
        let product = product?.filter(|_| accepted).ok_or(Failure::Reported)?;
        let mut sources = includes.into_paths();
        sources.insert(0, self.input.clone());
        let mut outputs = Outputs::default();
        for (name, content) in self.artifacts(ir, product, &sources)? {
            output::protect_inputs(&name, sources.iter().map(String::as_str))?;
            outputs.add(&name, content)?;
        }
        Ok(outputs)
    }

    fn translate(
        &self,
        session: &mut Session,
        ir: &mut Ir,
        input: Input,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Option<Product>, Failure> {
        let language: &dyn Language = &self.options.language;
        let module = match self.common.goal {
            Goal::Preprocess | Goal::Dependencies => {
                return Ok(language.preprocess(input, diagnostics).map(Product::Text));
            }
            Goal::SyntaxTree => {
                return Ok(language.syntax_tree(input, diagnostics).map(Product::Text));
            }
            Goal::Import | Goal::Compile => self.options.import(ir, input, diagnostics),
        };
        let Some(module) = module else {
            return Ok(None);
        };
        let observation = &self.common.observation;
        if self.common.goal == Goal::Import || observation.verify_each == Some(true) {
            shale_ir::verify(ir, module)?;
        }
        if self.common.goal == Goal::Compile {
            let pipeline = self
                .options
                .pipeline(session.registry)
                .map_err(Failure::Misused)?;
            observation
                .watch(session, input.name, self.common.text.print)?
                .run(&pipeline, ir, module, diagnostics)?;
            if matches!(self.options.optimization, crate::Optimization::Pipeline(_)) {
                observation.verify_result(ir, module)?;
            }
        }
        Ok(Some(Product::Module(module)))
    }

    /// The name and the content of each output. `sources` are the files that were read.
    fn artifacts(
        &self,
        ir: &mut Ir,
        product: Product,
        sources: &[String],
    ) -> Result<Vec<(String, Vec<u8>)>, Failure> {
        let common = &self.common;
        let mut artifacts = Vec::new();
        if let Some(depfile) = &common.depfile {
            let target = common
                .depfile_target
                .as_ref()
                .or(common.output.as_ref())
                .or(common.header.as_ref());
            let target = target
                .filter(|target| *target != "-")
                .unwrap_or(&self.input);
            artifacts.push((
                depfile.clone(),
                artifacts::depfile(target, sources)?.into_bytes(),
            ));
        }
        let module = match product {
            Product::Text(text) => {
                artifacts.extend(
                    common
                        .output
                        .clone()
                        .filter(|_| common.goal != Goal::Dependencies)
                        .map(|name| (name, text.into())),
                );
                return Ok(artifacts);
            }
            Product::Module(module) => module,
        };
        let is_text =
            |name: &&String| common.goal == Goal::Import || has_extension(name, &["mlir"]);
        if let Some(name) = common.output.as_ref().filter(is_text) {
            artifacts.push((name.clone(), module::store(ir, module, None, common.text)?));
        }
        let binary_name = common.output.as_ref().filter(|name| !is_text(name));
        if binary_name
            .or(common.listing.as_ref())
            .or(common.header.as_ref())
            .is_some()
        {
            let binary = (spirv::WRITER.write)(ir, module)?;
            if let Some(name) = &common.listing {
                artifacts.push((name.clone(), spirv::disassemble(name, &binary)?.into()));
            }
            artifacts.extend(
                common
                    .header
                    .clone()
                    .map(|name| (name, artifacts::header(&common.variable, &binary).into())),
            );
            artifacts.extend(binary_name.map(|name| (name.clone(), binary)));
        }
        Ok(artifacts)
    }
}
