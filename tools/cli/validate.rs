//! `shale validate`: says whether each file is a valid module.

use serde_json::json;
use shale_ir::{Diagnostic, Ir};

use super::flags::{Arguments, Flag, Section, flag, set};
use super::module::{Source, TEXT_FLAGS, TextOptions};
use super::reporter::Reporter;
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
    session.protect_inputs(output, inputs.iter().copied())?;
    let (mut verdicts, mut all_valid) = (Vec::new(), true);
    // The last one is left to the end of the process, which frees it faster.
    let mut ir = std::mem::ManuallyDrop::new(None);
    for &name in &inputs {
        let faults = check(session, ir.insert(Ir::new()), name, text)
            .unwrap_or_else(|error| vec![Fault::Error(error)]);
        let (file, valid) = (input::display_name(name), faults.is_empty());
        all_valid &= valid;
        if json {
            let errors: Vec<_> = faults.iter().map(Fault::to_json).collect();
            verdicts.push(json!({ "file": file, "valid": valid, "errors": errors }));
            continue;
        }
        faults
            .iter()
            .for_each(|fault| fault.show(&mut session.reporter));
        if !valid && !session.reporter.is_json() {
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

/// What is wrong with a file.
enum Fault {
    /// It cannot be read, or does not verify.
    Error(Diagnostic),
    #[cfg(feature = "dxil")]
    Breach(crate::dxil::Breach),
}

impl Fault {
    fn show(&self, reporter: &mut Reporter) {
        match self {
            Self::Error(error) => reporter.show(error),
            #[cfg(feature = "dxil")]
            Self::Breach(breach) if reporter.is_json() => reporter.show(&breach.error),
            #[cfg(feature = "dxil")]
            Self::Breach(breach) => reporter.print(&format!("{breach}\n")),
        }
    }

    fn to_json(&self) -> serde_json::Value {
        match self {
            Self::Error(error) => reporter::to_json(error),
            #[cfg(feature = "dxil")]
            Self::Breach(breach) => {
                let mut object = reporter::to_json(&breach.error);
                object["rule"] = json!(breach.rule.to_string());
                object["function"] = json!(breach.function);
                object
            }
        }
    }
}

fn check(
    session: &mut Session,
    ir: &mut Ir,
    name: &str,
    text: TextOptions,
) -> shale_ir::Result<Vec<Fault>> {
    let content = session.read(name)?;
    let source = Source::detect(session.registry, name, &content);
    #[cfg(feature = "dxil")]
    {
        use crate::dxil;
        let breaches = match source.reader {
            Some(reader) if std::ptr::eq(reader, &dxil::READER) => {
                dxil::validate(ir, input::display_name(name), &content)?
            }
            _ => source
                .load(ir, session.registry, text)
                .map(|module| dxil::validate_ir(ir, module))?,
        };
        Ok(breaches.into_iter().map(Fault::Breach).collect())
    }
    #[cfg(not(feature = "dxil"))]
    source.load(ir, session.registry, text).map(|_| Vec::new())
}
