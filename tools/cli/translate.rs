//! `shale translate`: from an outside format to IR text, and back.

use super::flags::{Arguments, Flag, Section, single_input, text};
use super::module::{self, Source, TEXT_FLAGS, TextOptions};
use super::{Command, Failure, Session, compile, output};
use crate::Registry;

pub(super) const COMMAND: Command = Command {
    name: "translate",
    summary: "Translate between IR text and SPIR-V, DXIL or source code",
    operands: "TRANSLATION [FLAGS] [FILE]",
    examples: &[
        "translate --deserialize-spirv shader.spv",
        "translate --serialize-spirv shader.mlir -o shader.spv",
        "translate --import-hlsl -T ps_6_0 shader.hlsl",
        "translate --deserialize-dxil shader.dxil -o shader.mlir",
        "translate --export-mlir shader.spv",
    ],
    sections,
    run,
};

/// `-o`, for the commands that have one output.
pub(super) const OUTPUT_FLAGS: &[Flag<Option<String>>] = &[
    text(
        "-o FILE",
        "Write to FILE in place of standard output",
        |output| output,
    ),
    text("--output=FILE", "", |output| output),
];

fn sections(registry: &Registry) -> Vec<Section> {
    let readers = registry
        .readers
        .iter()
        .map(|reader| (reader.flag, reader.summary));
    let writers = registry
        .writers
        .iter()
        .map(|writer| (writer.flag, writer.summary));
    vec![
        Section::named(
            "Translations",
            compile::DRIVERS
                .iter()
                .map(|driver| driver.import)
                .chain(readers)
                .chain(writers),
        ),
        Section::of("Output", OUTPUT_FLAGS),
        Section::of("IR text", TEXT_FLAGS),
    ]
}

fn run(session: &mut Session, arguments: Arguments) -> Result<(), Failure> {
    let is_given = |flag| {
        arguments
            .remaining()
            .iter()
            .any(|word| word.starts_with('-') && word.trim_start_matches('-') == flag)
    };
    if let Some(driver) = compile::DRIVERS
        .iter()
        .find(|driver| is_given(driver.import.0))
    {
        return compile::run(session, arguments, Some(driver));
    }
    let registry = session.registry;
    let (mut readers, mut writers) = (Vec::new(), Vec::new());
    let (mut output, mut text) = (None, TextOptions::default());
    let inputs = session.read_arguments(arguments, |arguments| {
        let flag = arguments.peek_flag();
        if let Some(&reader) = registry
            .readers
            .iter()
            .find(|reader| Some(reader.flag) == flag)
        {
            readers.push(reader);
        } else if let Some(&writer) = registry
            .writers
            .iter()
            .find(|writer| Some(writer.flag) == flag)
        {
            writers.push(writer);
        } else {
            return Ok(arguments.take(OUTPUT_FLAGS, &mut output)?
                || arguments.take(TEXT_FLAGS, &mut text)?);
        }
        arguments.skip();
        Ok(true)
    })?;
    if readers.len().max(writers.len()) != 1 {
        return Err(Failure::Usage(
            "expected one translation, such as --deserialize-spirv".into(),
        ));
    }
    let (name, output) = (single_input(&inputs)?, output.as_deref().unwrap_or("-"));
    session.protect_inputs(output, [name])?;
    let content = session.read(name)?;
    let mut source = Source::detect(registry, name, &content);
    source.reader = readers.pop().or(source.reader);
    let mut ir = module::lasting_ir();
    let (module, verdict) = match source.reader.filter(|_| writers.is_empty()) {
        Some(reader) => source.read(&mut ir, reader)?,
        None => (source.load(&mut ir, registry, text)?, Ok(())),
    };
    if let Err(mut fault) = verdict {
        // Only the generic form can show ops that break their own rules.
        (text.print.generic, fault.severity) = (true, shale_ir::Severity::Warning);
        session.reporter.show(&fault);
    }
    drop(content);
    Ok(output::write(
        output,
        module::store(&mut ir, module, writers.pop(), text)?,
    )?)
}
