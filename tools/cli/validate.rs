//! `shale validate`: says whether each file is a valid module.

use serde_json::json;
use shale_ir::{Diagnostic, Ir};

use super::flags::{Arguments, Flag, Section, flag, set};
use super::module::{Source, TEXT_FLAGS, TextOptions};
use super::translate::OUTPUT_FLAGS;
use super::{Command, Failure, Session, input, output, reporter};

pub(super) const COMMAND: Command = Command {
    name: "validate",
    summary: "Check DXIL against DXC's rules, and SPIR-V or IR text with the verifier",
    operands: "[FLAGS] FILE...",
    examples: &[
        "validate shader.dxil",
        "validate shader.spv shader.mlir",
        "validate --format=json a.dxil b.ll",
    ],
    sections: |_| {
        vec![
            Section::of("Verdicts", FLAGS),
            Section::of("Output", OUTPUT_FLAGS),
        ]
    },
    run,
};

const FLAGS: &[Flag<bool>] = &[flag(
    "--format=FORMAT",
    "text on standard error, or json: an array with a verdict for each file",
    |json, values| set(json, values.choice(&[("text", false), ("json", true)])?),
)];

fn run(session: &mut Session, arguments: Arguments) -> Result<(), Failure> {
    let (mut json, mut output, mut text) = (false, None, TextOptions::default());
    let inputs = session.read_arguments(arguments, |arguments| {
        Ok(arguments.take(FLAGS, &mut json)?
            || arguments.take(OUTPUT_FLAGS, &mut output)?
            || arguments.take(TEXT_FLAGS, &mut text)?)
    })?;
    if inputs.is_empty() {
        return Err(Failure::Usage("expected a file to validate".into()));
    }
    let output = output.as_deref().unwrap_or("-");
    output::protect_inputs(output, inputs.iter().copied())?;
    let (mut verdicts, mut all_valid) = (Vec::new(), true);
    for &name in &inputs {
        let errors = check(session, name, text).unwrap_or_else(|error| vec![error]);
        let valid = errors.is_empty();
        all_valid &= valid;
        let file = input::display_name(name);
        if json {
            let errors: Vec<_> = errors.iter().map(reporter::to_json).collect();
            verdicts.push(json!({ "file": file, "valid": valid, "errors": errors }));
        } else if session.report(&errors).is_err() && !session.reporter.is_json() {
            let subject = if inputs.len() > 1 {
                format!("{file}: ")
            } else {
                String::new()
            };
            session
                .reporter
                .print(&format!("{subject}Validation failed.\n"));
        }
    }
    if json {
        output::write(output, format!("{:#}\n", json!(verdicts)))?;
    }
    if all_valid {
        Ok(())
    } else {
        Err(Failure::Reported)
    }
}

fn check(
    session: &mut Session,
    name: &str,
    text: TextOptions,
) -> shale_ir::Result<Vec<Diagnostic>> {
    let content = session.read(name)?;
    let source = Source::detect(session.registry, name, &content);
    source.load(&mut Ir::new(), session.registry, text)?;
    Ok(Vec::new())
}
