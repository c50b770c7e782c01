//! Reading and writing a module in any format that the registry has.

use std::mem::ManuallyDrop;

use shale_ir::text::{self, ParseOptions, PrintOptions};
use shale_ir::{Diagnostic, Ir, Op, Result};

use super::compile::DRIVERS;
use super::flags::{Flag, switch};
use super::input;
use crate::registry::{has_extension, wrap};
use crate::{Reader, Registry, Writer};

/// How IR text is read and printed.
#[derive(Clone, Copy, Default)]
pub(super) struct TextOptions {
    pub allow_unregistered: bool,
    pub no_implicit_module: bool,
    pub print: PrintOptions,
}

pub(super) const TEXT_FLAGS: &[Flag<TextOptions>] = &[
    switch(
        "--allow-unregistered-dialect",
        "Let ops, types and attributes of unknown dialects pass through",
        |text| &mut text.allow_unregistered,
    ),
    switch(
        "--no-implicit-module",
        "Print the only op of the top `module` without that module",
        |text| &mut text.no_implicit_module,
    ),
    switch(
        "--mlir-print-op-generic",
        "Print every op in the generic form",
        |text| &mut text.print.generic,
    ),
    switch(
        "--mlir-print-debuginfo",
        "Print each op's location",
        |text| &mut text.print.locations,
    ),
];

/// An IR that lasts until the process exits, which frees it faster than its destructor would.
pub(super) fn lasting_ir() -> ManuallyDrop<Ir> {
    ManuallyDrop::new(Ir::new())
}

/// One input.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    /// As the command line has it.
    pub name: &'a str,
    pub content: &'a [u8],
    /// None for IR text.
    pub reader: Option<&'static Reader>,
}

impl<'a> Source<'a> {
    /// An input in the format that its first bytes or its name show.
    pub fn detect(registry: &Registry, name: &'a str, content: &'a [u8]) -> Self {
        Self {
            name,
            content,
            reader: registry.reader_for(name, content),
        }
    }

    /// Reads it with `reader` as a `builtin.module`, and says whether that verifies.
    pub fn read(self, ir: &mut Ir, reader: &Reader) -> Result<(Op, Result<()>)> {
        let op = (reader.read)(ir, input::display_name(self.name), self.content)?;
        let verdict = if reader.verifies {
            Ok(())
        } else {
            shale_ir::verify(ir, op)
        };
        Ok((wrap(ir, op), verdict))
    }

    /// Reads it as a verified `builtin.module`.
    pub fn load(self, ir: &mut Ir, registry: &Registry, options: TextOptions) -> Result<Op> {
        let name = input::display_name(self.name);
        if let Some(reader) = self.reader {
            let (module, verdict) = self.read(ir, reader)?;
            return verdict.map(|()| module);
        }
        if let Some(driver) = DRIVERS
            .iter()
            .find(|driver| has_extension(name, driver.extensions))
        {
            let advice = format!(
                "`shale compile` compiles it, and `shale translate --{}` makes IR of it",
                driver.import.0
            );
            return Err(
                Diagnostic::error(format!("`{name}` is source code, not a module"))
                    .with_note(Diagnostic::note(advice)),
            );
        }
        let options = ParseOptions {
            dialects: &registry.dialects,
            allow_unregistered: options.allow_unregistered,
        };
        let module = text::parse(ir, name, &input::decode(self.content), options)?;
        shale_ir::verify(ir, module)?;
        Ok(module)
    }
}

/// `module` as `writer` writes it, or else as text.
pub(super) fn store(
    ir: &mut Ir,
    module: Op,
    writer: Option<&Writer>,
    options: TextOptions,
) -> Result<Vec<u8>> {
    if let Some(writer) = writer {
        return (writer.write)(ir, module);
    }
    let mut children = ir.children(module);
    let root = match (children.next(), children.next()) {
        (Some(only), None) if options.no_implicit_module => only,
        _ => module,
    };
    Ok(text::print(ir, root, options.print).into_bytes())
}
