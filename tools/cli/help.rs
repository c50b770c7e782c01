//! Help pages and suggestions, made from the tables of commands and flags.

use std::fmt::Write;

use super::flags::Section;
use super::{COMMANDS, Command};
use crate::Registry;

/// The page of `shale --help`.
pub(super) fn overview(program: &str) -> String {
    let mut page = format!(
        "{}\n\nUsage: {program} COMMAND [FLAGS] FILE\n",
        env!("CARGO_PKG_DESCRIPTION")
    );
    let entries = COMMANDS
        .iter()
        .map(|command| (command.name.to_owned(), command.summary));
    write_section(
        &mut page,
        &Section {
            title: "Commands",
            entries: entries.collect(),
        },
    );
    page += "\nExamples:\n";
    for example in COMMANDS
        .iter()
        .filter_map(|command| command.examples.first())
    {
        let _ = writeln!(page, "  {program} {example}");
    }
    let _ = write!(
        page,
        "\n`{program} COMMAND --help` lists a command's flags. `-` is standard input or output, and\n\
         `@FILE` reads more arguments from a file. The exit code is 0 for success, 1 for bad input\n\
         and 2 for bad usage.\n"
    );
    page
}

/// The page of `shale COMMAND --help`.
pub(super) fn page(program: &str, command: &Command, registry: &Registry) -> String {
    let Command {
        name,
        summary,
        operands,
        ..
    } = command;
    let mut page = format!("{summary}\n\nUsage: {program} {name} {operands}\n\nExamples:\n");
    for example in command.examples {
        let _ = writeln!(page, "  {program} {example}");
    }
    for section in command.all_sections(registry) {
        write_section(&mut page, &section);
    }
    page
}

pub(super) fn write_section(page: &mut String, section: &Section) {
    const WIDEST: usize = 34;
    let widths = section.entries.iter().map(|(spelling, _)| spelling.len());
    let width = widths
        .filter(|&width| width <= WIDEST)
        .max()
        .unwrap_or(WIDEST);
    if !section.entries.is_empty() {
        let _ = writeln!(page, "\n{}:", section.title);
    }
    for (spelling, help) in &section.entries {
        let _ = match spelling.len() > width {
            true => writeln!(page, "  {spelling}\n  {:width$}  {help}", ""),
            false => writeln!(page, "  {spelling:width$}  {help}"),
        };
    }
}
