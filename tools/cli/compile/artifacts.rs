//! The outputs that are for other programs to read: depfiles and C headers.

use std::fmt::Write;

use shale_ir::{Diagnostic, Result};

/// The rule that `target` depends on `sources`, as Make, Ninja and CMake read it.
pub(super) fn depfile(target: &str, sources: &[String]) -> Result<String> {
    let files = sources
        .iter()
        .filter(|source| *source != "-")
        .map(|source| escape_path(source));
    Ok(format!(
        "{}: {}\n",
        escape_path(target)?,
        files.collect::<Result<Vec<_>>>()?.join(" \\\n ")
    ))
}

fn escape_path(path: &str) -> Result<String> {
    // To Make, what follows a semicolon is a command, and Ninja knows no way to escape one.
    if path.contains(['\n', '\r', ';']) {
        return Err(Diagnostic::error(format!(
            "a depfile cannot name {path:?}, which has a line break or a semicolon"
        )));
    }
    let mut escaped = String::new();
    for (offset, character) in path.char_indices() {
        let is_drive = character == ':' && offset == 1 && cfg!(windows);
        match character {
            '$' => escaped.push('$'),
            ' ' | '\t' | '#' | ':' if !is_drive => {
                // Backslashes before it would take its own away.
                let backslashes = path[..offset]
                    .chars()
                    .rev()
                    .take_while(|&before| before == '\\');
                escaped.extend(backslashes.chain(['\\']));
            }
            _ => {}
        }
        escaped.push(character);
    }
    Ok(escaped)
}

/// A header that defines the array `variable`, as DXC's does.
pub(super) fn header(variable: &str, binary: &[u8]) -> String {
    const BYTES_PER_LINE: usize = 12;
    let mut header = format!("const unsigned char {variable}[] = {{\n");
    for line in binary.chunks(BYTES_PER_LINE) {
        header.push(' ');
        line.iter()
            .for_each(|byte| _ = write!(header, " {byte:#04x},"));
        header.push('\n');
    }
    header + "};\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_in_a_depfile_stay_paths() {
        let sources = ["a b.hlsl".into(), "$(x)#1:2.h".into(), "c\\ d.h".into()];
        let rule = "o\\ 1.spv: a\\ b.hlsl \\\n $$(x)\\#1\\:2.h \\\n c\\\\\\ d.h\n";
        assert_eq!(depfile("o 1.spv", &sources).unwrap(), rule);
        assert!(depfile("a\nb: c", &[]).is_err());
        assert!(depfile("a", &["b; rm c".into()]).is_err());
    }
}
