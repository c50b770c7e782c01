//! `shale compile`: a source file to SPIR-V, with the flags of the compiler that its users know.

mod artifacts;
#[cfg(feature = "opencl")]
mod clspv;
#[cfg(feature = "hlsl")]
mod dxc;
mod produce;
mod request;

use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;

use shale_translate_cfamily::{Includes, SourceFile};

use self::request::Common;
pub(super) use self::request::Request;
use super::flags::{Arguments, Section};
use super::module::{self, TEXT_FLAGS};
use super::{Command, Failure, Session, input, observe};
use crate::Registry;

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
    /// Where that compiler writes if no output is named, unless it prints assembly.
    default_output: Option<&'static str>,
    pub extensions: &'static [&'static str],
    /// The flag of `translate` that imports it, and that flag's help.
    pub import: (&'static str, &'static str),
    sections: fn() -> Vec<Section>,
    flags: fn() -> Box<dyn LanguageFlags>,
}

/// The first is the language of a file whose extension says nothing.
pub(super) const DRIVERS: &[&Driver] = &[
    #[cfg(feature = "hlsl")]
    &dxc::DRIVER,
    #[cfg(feature = "opencl")]
    &clspv::DRIVER,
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
    let file = SourceFile::from_bytes(session.read(&request.input)?);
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
        Ok(read_include(path)?.map(SourceFile::from_bytes))
    }
}

/// The content of the file at `path`, if there is one.
pub(super) fn read_include(path: &str) -> io::Result<Option<Vec<u8>>> {
    match input::read_file(path) {
        Ok(content) => Ok(Some(content)),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        // Each system has another error for reading a folder.
        Err(_) if Path::new(path).is_dir() => Ok(None),
        Err(error) => Err(error),
    }
}
