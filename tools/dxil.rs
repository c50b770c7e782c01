//! DXIL: its dialect, its translations and its validator.

use std::fmt;

pub use shale_dxil::*;
pub use shale_passes_dxil::Rule;
pub use shale_translate_dxil::{deserialize, export_text, serialize, serialize_bitcode};

use shale_ir::{Diagnostic, Holder, Ir, Op, Result};
use shale_passes_dxil::Finding;
use shale_translate_dxil::{Describer, SIGNATURES};

use crate::{Reader, Registry, Writer};

pub(crate) static READER: Reader = Reader {
    flag: "deserialize-dxil",
    summary: "Read a DXIL container, its bare bitcode or its .ll text",
    extensions: &["dxil", "dxbc", "cso", "bc", "ll"],
    signatures: &SIGNATURES,
    verifies: false,
    read: deserialize,
};

static WRITERS: [Writer; 3] = [
    Writer {
        flag: "serialize-dxil",
        summary: "Write a DXIL container",
        extensions: &["dxil", "cso"],
        write: serialize,
    },
    Writer {
        flag: "serialize-dxil-bitcode",
        summary: "Write DXIL's LLVM 3.7 bitcode, without a container",
        extensions: &["bc"],
        write: serialize_bitcode,
    },
    Writer {
        flag: "export-dxil-text",
        summary: "Write DXIL as .ll text, as DXC prints it",
        extensions: &["ll"],
        write: |ir, module| export_text(ir, module).map(String::into_bytes),
    },
];

pub(crate) fn register(registry: Registry) -> Registry {
    WRITERS
        .iter()
        .fold(registry.dialect(&DIALECT).reader(&READER), Registry::writer)
}

/// One breach of a rule of DXIL. It is displayed as the lines that `dxv` would print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Breach {
    /// The rule.
    pub rule: Rule,
    /// The function that it is about.
    pub function: Option<String>,
    /// The message and its place, with the instruction as a note.
    pub error: Diagnostic,
}

impl fmt::Display for Breach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(function) = &self.function {
            write!(f, "Function: {function}: ")?;
        }
        write!(f, "error: {}", self.error.message)?;
        self.error
            .notes
            .iter()
            .try_for_each(|note| write!(f, "\n{note}"))
    }
}

fn breaches(ir: &Ir, module: Op) -> Vec<Breach> {
    let mut describer = None;
    let breach = |finding: Finding| {
        let op = finding
            .instruction
            .and_then(|instruction| match instruction {
                Holder::Op(op) => Some(op),
                Holder::Argument(phi) => ir.first_op(ir.defining_block(phi)?),
            });
        let mut error = Diagnostic::error(finding.to_string()).at(op.and_then(|op| ir.place(op)));
        if let Some(instruction) = finding.instruction {
            let describer = describer.get_or_insert_with(|| Describer::new(ir, module));
            error
                .notes
                .extend(describer.describe(instruction).map(Diagnostic::note));
        }
        Breach {
            rule: finding.rule,
            function: finding.function.map(|name| display_name(ir, name)),
            error,
        }
    };
    shale_passes_dxil::validate(ir, module)
        .into_iter()
        .map(breach)
        .collect()
}

/// The rules that a container, bitcode or `.ll` text breaks. A file that cannot be read is an error.
pub fn validate(ir: &mut Ir, file: &str, bytes: &[u8]) -> Result<Vec<Breach>> {
    let module = shale_translate_dxil::read(ir, file, bytes)?;
    Ok(breaches(ir, module))
}

/// The rules that the `dxil.module`s in `root`, which has been verified, would break once written.
pub fn validate_ir(ir: &mut Ir, root: Op) -> Vec<Breach> {
    let modules: Vec<_> = ir
        .children(root)
        .filter(|&op| ir.is::<Module>(op))
        .collect();
    let of_module = |module| {
        derived::restore(ir, module);
        breaches(ir, module)
    };
    modules.into_iter().flat_map(of_module).collect()
}

/// The manual's page of the validator's rules, in Markdown.
pub fn rules_page() -> String {
    let mut page = format!(
        "# The rules of DXIL\n\n`shale validate` checks these {} rules, under the ids that DXC gives them. \
         `shale doc dxil-rules` writes this page.\n",
        Rule::ALL.len()
    );
    for rules in Rule::ALL.chunk_by(|one, next| one.category() == next.category()) {
        page += &format!(
            "\n## {}\n\n| Rule | Says |\n|---|---|\n",
            rules[0].category()
        );
        page.extend(
            rules
                .iter()
                .map(|rule| format!("| `{rule}` | {} |\n", rule.summary())),
        );
    }
    page
}
