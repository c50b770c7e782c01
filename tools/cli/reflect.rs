//! `shale reflect`: the interface of a SPIR-V module.

use shale_ir::{Ir, Op, Result};
use shale_translate_spirv::reflect::{descriptor_map, reflect};

use super::flags::{Arguments, Flag, Section, flag, set, single_input};
use super::module::{self, Source, TextOptions};
use super::translate::OUTPUT_FLAGS;
use super::{Command, Failure, Session, output};

pub(super) const COMMAND: Command = Command {
    name: "reflect",
    summary: "Print the entry points, bindings and buffer layouts of any SPIR-V module",
    operands: "[FLAGS] [FILE]",
    examples: &[
        "reflect shader.spv",
        "reflect --format=json shader.spv -o shader.json",
        "reflect --format=clspv kernels.spv",
    ],
    sections: |_| {
        vec![
            Section::of("Format", FLAGS),
            Section::of("Output", OUTPUT_FLAGS),
        ]
    },
    run,
};

type Format = fn(&Ir, Op) -> Result<String>;

/// The first is the default.
const FORMATS: &[(&str, Format)] = &[
    ("table", |ir, module| Ok(reflect(ir, module)?.to_string())),
    ("json", |ir, module| Ok(reflect(ir, module)?.to_json())),
    ("clspv", descriptor_map),
];

const FLAGS: &[Flag<Format>] = &[flag(
    "--format=FORMAT",
    "table, json, or clspv for the lines of clspv-reflection",
    |format, values| set(format, values.choice(FORMATS)?),
)];

fn run(session: &mut Session, arguments: Arguments) -> Result<(), Failure> {
    let (mut format, mut output) = (FORMATS[0].1, None);
    let inputs = session.read_arguments(arguments, |arguments| {
        Ok(arguments.take(FLAGS, &mut format)? || arguments.take(OUTPUT_FLAGS, &mut output)?)
    })?;
    let (name, output) = (single_input(&inputs)?, output.as_deref().unwrap_or("-"));
    session.protect_inputs(output, [name])?;
    let (content, mut ir) = (session.read(name)?, module::lasting_ir());
    let module = Source::detect(session.registry, name, &content).load(
        &mut ir,
        session.registry,
        TextOptions::default(),
    )?;
    Ok(output::write(output, format(&ir, module)?)?)
}
