//! The pattern of one `CHECK` line: text, `{{regexes}}` and `[[variables]]`.

use std::collections::HashMap;
use std::ops::Range;

use regex_lite::{Regex, escape};

use crate::Result;

/// What `[[NAME:regex]]` has matched so far.
pub(crate) type Variables = HashMap<String, String>;

enum Piece {
    Text(String),
    Regex(String),
    Define { name: String, regex: String },
    Use(String),
}

pub(crate) struct Pattern(Vec<Piece>);

/// Makes each run of spaces and tabs one space, and each line ending `\n`.
pub(crate) fn normalize(text: &str) -> String {
    let mut normal = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\r' => {}
            ' ' | '\t' if normal.ends_with(' ') => {}
            '\t' => normal.push(' '),
            _ => normal.push(character),
        }
    }
    normal
}

/// Where `[[` is closed in `text`, which follows it. A regex inside may have brackets of its own.
fn variable_end(text: &str) -> Option<usize> {
    let (mut depth, mut bytes) = (0, text.bytes().enumerate());
    while let Some((offset, byte)) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'[' => depth += 1,
            b']' if depth > 0 => depth -= 1,
            b']' if text[offset..].starts_with("]]") => return Some(offset),
            _ => {}
        }
    }
    None
}

/// What stands between `[[` and `]]` on the line numbered `line`.
fn variable(body: &str, line: usize) -> Result<Piece> {
    if let Some(offset) = body.trim_start_matches('#').strip_prefix("@LINE") {
        let offset = match offset.replace(' ', "").as_str() {
            "" => 0,
            number => number.parse().map_err(|_| format!("bad `{body}`"))?,
        };
        return Ok(Piece::Text(line.saturating_add_signed(offset).to_string()));
    }
    Ok(match body.split_once(':') {
        Some((name, regex)) => Piece::Define {
            name: name.to_owned(),
            regex: regex.to_owned(),
        },
        None => Piece::Use(body.to_owned()),
    })
}

impl Pattern {
    pub fn parse(text: &str, line: usize) -> Result<Self> {
        let text = normalize(text.trim());
        let (mut pieces, mut rest) = (Vec::new(), text.as_str());
        while let Some(first) = rest.chars().next() {
            if let Some(inner) = rest.strip_prefix("{{") {
                let end = inner.find("}}").ok_or("`{{` is not closed")?;
                // In `{{a{2}}}`, the first brace closes the repetition.
                let open_inside =
                    inner[..end].matches('{').count() > inner[..end].matches('}').count();
                let end = end + usize::from(open_inside && inner[end..].starts_with("}}}"));
                pieces.push(Piece::Regex(inner[..end].to_owned()));
                rest = &inner[end + 2..];
            } else if let Some(inner) = rest.strip_prefix("[[").filter(|_| !rest.starts_with("[[["))
            {
                let end = variable_end(inner).ok_or("`[[` is not closed")?;
                pieces.push(variable(&inner[..end], line)?);
                rest = &inner[end + 2..];
            } else {
                match pieces.last_mut() {
                    Some(Piece::Text(text)) => text.push(first),
                    _ => pieces.push(Piece::Text(first.into())),
                }
                rest = &rest[first.len_utf8()..];
            }
        }
        Ok(Self(pieces))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The first match in `input[range]`. It sets the variables that the pattern defines.
    pub fn find(
        &self,
        input: &str,
        range: Range<usize>,
        variables: &mut Variables,
    ) -> Result<Option<Range<usize>>> {
        let (input, mut start) = (&input[..range.end], range.start);
        if let [Piece::Text(text)] = &self.0[..] {
            let found = input[start..].find(text);
            return Ok(found.map(|offset| start + offset..start + offset + text.len()));
        }
        let (regex, groups) = self.compile(variables)?;
        while let Some(captures) = regex.captures_at(input, start) {
            let whole = captures.get(0).expect("group 0 is the whole match");
            let mut defined = Variables::new();
            // The engine has no back-references: a use of a variable that this same line defines
            // is a second group, which must have caught the same text.
            let consistent = groups.iter().all(|&(index, name)| {
                let caught = &captures[format!("piece{index}").as_str()];
                let earlier = defined.insert(name.to_owned(), caught.to_owned());
                matches!(self.0[index], Piece::Define { .. }) || earlier.as_deref() == Some(caught)
            });
            if consistent {
                variables.extend(defined);
                return Ok(Some(whole.range()));
            }
            if whole.start() == input.len() {
                break;
            }
            start = input.ceil_char_boundary(whole.start() + 1);
        }
        Ok(None)
    }

    /// The regex, and for each of its groups the index of its piece and its variable.
    fn compile(&self, variables: &Variables) -> Result<(Regex, Vec<(usize, &str)>)> {
        let (mut source, mut groups) = (String::from("(?m)"), Vec::new());
        let mut defined_here = HashMap::new();
        for (index, piece) in self.0.iter().enumerate() {
            if let Piece::Define { name, regex } = piece {
                defined_here.insert(name, regex);
            }
            source += &match piece {
                Piece::Text(text) => escape(text),
                Piece::Regex(regex) => format!("(?:{regex})"),
                Piece::Define { name, .. } | Piece::Use(name) => match defined_here.get(name) {
                    Some(regex) => {
                        groups.push((index, name.as_str()));
                        format!("(?<piece{index}>{regex})")
                    }
                    None => escape(
                        variables
                            .get(name)
                            .ok_or(format!("`{name}` is not defined"))?,
                    ),
                },
            };
        }
        let regex = Regex::new(&source).map_err(|error| format!("bad regex: {error}"))?;
        Ok((regex, groups))
    }
}
