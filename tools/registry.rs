//! Everything that a `shale` binary knows, as rows: dialects, passes, readers and writers.

use std::path::Path;

use shale_ir::builtin::Module;
use shale_ir::pass::{Catalog, NamedPipeline, PassInfo};
use shale_ir::{Builder, DialectInfo, InsertionPoint, Ir, Op, Result};

/// Turns a file of an outside format into IR.
pub struct Reader {
    /// The flag of `shale translate` that asks for it, without dashes.
    pub flag: &'static str,
    /// One line of help.
    pub summary: &'static str,
    /// The extensions of the files that it reads without being asked.
    pub extensions: &'static [&'static str],
    /// The first bytes of the files that it reads without being asked.
    pub signatures: &'static [&'static [u8]],
    /// Whether what it reads has been verified. If not, `shale translate` shows even a module that
    /// the verifier refuses.
    pub verifies: bool,
    /// Reads the content of the file that has this name, and returns its module.
    pub read: fn(&mut Ir, &str, &[u8]) -> Result<Op>,
}

/// Turns IR into a file of an outside format.
pub struct Writer {
    /// The flag of `shale translate` that asks for it, without dashes.
    pub flag: &'static str,
    /// One line of help.
    pub summary: &'static str,
    /// The extensions of the outputs that it writes without being asked.
    pub extensions: &'static [&'static str],
    /// Writes what is in a `builtin.module`.
    pub write: fn(&mut Ir, Op) -> Result<Vec<u8>>,
}

/// The dialects, passes and translations of one program. A crate adds its own to
/// [`Registry::standard`] and hands the result to [`cli::main`](crate::cli::main).
#[derive(Clone, Default)]
pub struct Registry {
    pub(crate) dialects: Vec<&'static DialectInfo>,
    pub(crate) passes: Vec<&'static PassInfo>,
    pub(crate) pipelines: Vec<&'static NamedPipeline>,
    pub(crate) readers: Vec<&'static Reader>,
    pub(crate) writers: Vec<&'static Writer>,
}

impl Registry {
    /// Adds a dialect.
    #[must_use]
    pub fn dialect(mut self, dialect: &'static DialectInfo) -> Self {
        self.dialects.push(dialect);
        self
    }

    /// Adds passes. Each becomes a flag of `opt`.
    #[must_use]
    pub fn passes(mut self, passes: &[&'static PassInfo]) -> Self {
        self.passes.extend(passes);
        self
    }

    /// Adds named pipelines. Each becomes a flag of `opt`.
    #[must_use]
    pub fn pipelines(mut self, pipelines: &[&'static NamedPipeline]) -> Self {
        self.pipelines.extend(pipelines);
        self
    }

    /// Adds a reader, which becomes a flag of `translate`.
    #[must_use]
    pub fn reader(mut self, reader: &'static Reader) -> Self {
        self.readers.push(reader);
        self
    }

    /// Adds a writer, which becomes a flag of `translate`.
    #[must_use]
    pub fn writer(mut self, writer: &'static Writer) -> Self {
        self.writers.push(writer);
        self
    }

    /// What the names in a pipeline can mean, for [`Pipeline::parse`](shale_ir::pass::Pipeline::parse).
    pub fn catalog(&self) -> Catalog<'_> {
        Catalog {
            passes: &self.passes,
            pipelines: &self.pipelines,
            dialects: &self.dialects,
        }
    }

    /// The reader for the file `name`, or none if it is IR text.
    pub fn reader_for(&self, name: &str, content: &[u8]) -> Option<&'static Reader> {
        let readers = || self.readers.iter().copied();
        let signed = readers().find(|reader| {
            reader
                .signatures
                .iter()
                .any(|start| content.starts_with(start))
        });
        signed.or_else(|| readers().find(|reader| has_extension(name, reader.extensions)))
    }

    /// The writer for the file `name`, or none if it is IR text.
    pub fn writer_for(&self, name: &str) -> Option<&'static Writer> {
        self.writers
            .iter()
            .copied()
            .find(|writer| has_extension(name, writer.extensions))
    }
}

pub(crate) fn has_extension(name: &str, extensions: &[&str]) -> bool {
    let extension = Path::new(name).extension().unwrap_or_default();
    extensions
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

/// `op` if it is a `builtin.module`, or else a new one around it.
pub(crate) fn wrap(ir: &mut Ir, op: Op) -> Op {
    if ir.is::<Module>(op) {
        return op;
    }
    let location = ir.location(op);
    let (module, body) = Module::create(&mut Builder {
        location,
        ..Builder::new(ir)
    });
    ir.move_op(op, InsertionPoint::End(body));
    module
}
