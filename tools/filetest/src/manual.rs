//! Runs the commands that a Markdown page shows, so that the manual stays true.

use std::path::Path;

use regex_lite::{Regex, escape};

use crate::shell::{Programs, Shell};
use crate::{Result, files_under, read, read_text, write};

/// The files that the manual's commands work on.
const INPUTS: &str = "examples/shaders";

pub(crate) fn run_page(programs: &Programs, page: &Path, scratch: &Path) -> Result {
    for input in files_under(Path::new(INPUTS)) {
        write(&scratch.join(&input), &read(&input)?)?;
    }
    let shell = Shell {
        programs,
        folder: scratch,
        substitutions: &[],
    };
    let text = read_text(page)?.replace("\r\n", "\n");
    let blocks = text.split("```console").skip(1);
    let blocks = blocks.filter_map(|rest| rest.split("```").next());
    for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
        let mut ends = example.match_indices('\n').map(|(end, _)| end);
        let end = ends.find(|&end| !example[..end].ends_with('\\'));
        let (command, shown) = example.split_at(end.unwrap_or(example.len()));
        let outcome = shell
            .run(&command.replace("\\\n", ""))
            .map_err(|error| format!("$ {command}\n{error}"))?;
        if outcome.succeeded == shown.contains("error: ") || !shows(shown, &outcome.transcript) {
            return Err(format!(
                "$ {command}\n{}\nbut the page shows\n{shown}",
                outcome.transcript
            ));
        }
    }
    Ok(())
}

/// Whether `shown` is `printed`, but for white space and what `...` leaves out. A page that shows
/// no output leaves out all of it.
fn shows(shown: &str, printed: &str) -> bool {
    let squeeze = |text: &str| text.split_whitespace().collect::<String>();
    let parts: Vec<_> = squeeze(shown).split("...").map(escape).collect();
    let regex = Regex::new(&format!("^{}$", parts.join(".*")));
    shown.trim().is_empty() || regex.is_ok_and(|regex| regex.is_match(&squeeze(printed)))
}
