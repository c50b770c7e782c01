//! Reads the files that the command line names.

use std::borrow::Cow;
use std::fs;
use std::io::{self, Read};

use shale_ir::{Diagnostic, Result};

/// What diagnostics call standard input.
pub(crate) const STANDARD_INPUT: &str = "<stdin>";

/// Offsets into an input are 32 bits wide, and a device may never end.
const SIZE_LIMIT: u64 = 1 << 30;

/// How diagnostics name the input that the command line calls `name`.
pub(crate) fn display_name(name: &str) -> &str {
    if name == "-" { STANDARD_INPUT } else { name }
}

/// The content of the file `name`, where `-` is standard input.
pub(crate) fn read(name: &str) -> Result<Vec<u8>> {
    let content = match name {
        "-" => read_all(io::stdin(), 0),
        _ => read_file(name),
    };
    content.map_err(|error| {
        Diagnostic::error(format!("cannot read `{}`: {error}", display_name(name)))
    })
}

pub(crate) fn read_file(name: &str) -> io::Result<Vec<u8>> {
    let file = fs::File::open(name)?;
    let length = file.metadata()?.len();
    read_all(file, length)
}

fn read_all(source: impl Read, expected_length: u64) -> io::Result<Vec<u8>> {
    let mut content = Vec::new();
    if expected_length <= SIZE_LIMIT {
        content.reserve_exact(expected_length as usize + 1);
        if source.take(SIZE_LIMIT + 1).read_to_end(&mut content)? as u64 <= SIZE_LIMIT {
            return Ok(content);
        }
    }
    Err(io::Error::other("it is past the size limit of 1 GiB"))
}

/// Reads UTF-8, or UTF-16 that starts with a byte order mark.
pub(crate) fn decode(content: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(content).0
}
