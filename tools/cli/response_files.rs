//! Replaces each argument `@FILE` by the words in that file.
//!
//! White space parts words, quotes keep it, and `#` at the start of a line begins a comment. A
//! backslash is an ordinary character except before a quote, so Windows paths need no escapes.

use super::{Failure, input};

const FILE_LIMIT: usize = 256;

/// Adds the name of each file that it reads to `files`.
pub(super) fn expand(
    mut arguments: Vec<String>,
    files: &mut Vec<String>,
) -> Result<Vec<String>, Failure> {
    let mut index = 0;
    while let Some(argument) = arguments.get(index) {
        let Some(name) = argument.strip_prefix('@') else {
            index += 1;
            continue;
        };
        files.push(name.to_owned());
        if files.len() > FILE_LIMIT {
            return Err(Failure::Usage(format!(
                "`{name}` is past the limit of {FILE_LIMIT} response files; does it name itself?"
            )));
        }
        let words = split(&input::decode(&input::read(name)?));
        arguments.splice(index..=index, words);
    }
    Ok(arguments)
}

pub(super) fn split(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for line in text
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'))
    {
        let (mut word, mut quote) = (None::<String>, None);
        let mut characters = line.chars().peekable();
        while let Some(character) = characters.next() {
            if character.is_whitespace() && quote.is_none() {
                words.extend(word.take());
                continue;
            }
            let word = word.get_or_insert_default();
            match character {
                '\\' => word.push(characters.next_if_eq(&'"').unwrap_or('\\')),
                _ if quote == Some(character) => quote = None,
                '"' if quote.is_none() => quote = Some('"'),
                // An apostrophe inside a word is part of a name.
                '\'' if quote.is_none() && word.is_empty() => quote = Some('\''),
                _ => word.push(character),
            }
        }
        words.extend(word);
    }
    words
}

#[cfg(test)]
mod tests {
    #[test]
    fn quotes_group_and_backslashes_stay() {
        let text = "# comment\r\n-I \"C:\\My Shaders\\inc\" -DNAME=\\\"x\\\"\r\n'a b' o'clock \"\"";
        let words = [
            "-I",
            "C:\\My Shaders\\inc",
            "-DNAME=\"x\"",
            "a b",
            "o'clock",
            "",
        ];
        assert_eq!(super::split(text), words);
    }
}
