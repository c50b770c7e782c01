//! `shale doc`: the reference page of a dialect, or of all passes.

use shale_ir::spelling;

use super::flags::{Arguments, Section};
use super::translate::OUTPUT_FLAGS;
use super::{Command, Failure, Session, output};
use crate::reference;

pub(super) const COMMAND: Command = Command {
    name: "doc",
    summary: "Print the reference page of a dialect, or of the passes, in Markdown",
    operands: "DIALECT|passes|dxil-rules",
    examples: &["doc hlsl", "doc passes -o passes.md"],
    sections: |_| vec![Section::of("Output", OUTPUT_FLAGS)],
    run,
};

/// A topic, and what writes its page.
type Page = (&'static str, fn() -> String);

const PAGES: &[Page] = &[
    #[cfg(feature = "dxil")]
    ("dxil-rules", crate::dxil::rules_page),
];

fn run(session: &mut Session, arguments: Arguments) -> Result<(), Failure> {
    let (registry, mut output) = (session.registry, None);
    let topics = registry
        .dialects
        .iter()
        .map(|dialect| dialect.name)
        .chain(["passes"])
        .chain(PAGES.iter().map(|page| page.0));
    let [topic] = session.read_arguments(arguments, |arguments| {
        arguments.take(OUTPUT_FLAGS, &mut output)
    })?[..] else {
        return Err(Failure::Usage(format!(
            "expected one of {}",
            topics.collect::<Vec<_>>().join(", ")
        )));
    };
    let page = match registry
        .dialects
        .iter()
        .find(|dialect| dialect.name == topic)
    {
        Some(dialect) => reference::dialect(dialect),
        None if topic == "passes" => reference::passes(registry.catalog()),
        None if let Some((_, page)) = PAGES.iter().find(|page| page.0 == topic) => page(),
        None => return Err(Failure::Usage(spelling::unknown("dialect", topic, topics))),
    };
    Ok(output::write(output.as_deref().unwrap_or("-"), page)?)
}
