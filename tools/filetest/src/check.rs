//! The part of FileCheck's language that tests use.
//!
//! | Directive | Its pattern must |
//! |---|---|
//! | `CHECK:` | match after the last match |
//! | `CHECK-NEXT:`, `CHECK-SAME:` | match on the next line, on the same line |
//! | `CHECK-EMPTY:` | be empty, as the next line must |
//! | `CHECK-COUNT-3:` | match three times |
//! | `CHECK-NOT:` | not match between the matches around it |
//! | `CHECK-DAG:` | match in any order with its neighbours |
//! | `CHECK-LABEL:` | match first, and keep the other checks from crossing it |
//!
//! A pattern is text with `{{regex}}`, `[[NAME:regex]]`, `[[NAME]]` and `[[@LINE+1]]` in it. All
//! runs of spaces and tabs are alike.
//!
//! ```
//! use shale_filetest::check::Checks;
//!
//! let checks = Checks::parse("CHECK: [[SUM:%.*]] = add\nCHECK-NEXT: return [[SUM]]", &["CHECK"])?;
//! assert!(checks.run("%2 = add %0, %1\nreturn %2").is_ok());
//! assert!(checks.run("%2 = add %0, %1\nreturn %1").is_err());
//! # Ok::<(), String>(())
//! ```

use std::ops::Range;

use crate::Result;
use crate::pattern::{Pattern, Variables, normalize};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Times(u32),
    Next,
    Same,
    Empty,
    Not,
    Dag,
    Label,
}

impl Kind {
    /// The directive whose name is a prefix and then `suffix`.
    fn from_suffix(suffix: &str) -> Option<Self> {
        Some(match suffix {
            "" => Self::Times(1),
            "-NEXT" => Self::Next,
            "-SAME" => Self::Same,
            "-EMPTY" => Self::Empty,
            "-NOT" => Self::Not,
            "-DAG" => Self::Dag,
            "-LABEL" => Self::Label,
            _ => Self::Times(suffix.strip_prefix("-COUNT-")?.parse().ok()?),
        })
    }
}

struct Directive {
    kind: Kind,
    pattern: Pattern,
    /// How a failure names it.
    title: String,
}

/// The directives of one test file.
pub struct Checks {
    directives: Vec<Directive>,
    /// What may match nowhere but inside another directive's match.
    forbidden: Vec<Directive>,
}

/// The first directive on `line`: its kind, and its text from the prefix on.
fn find_directive<'a>(line: &'a str, prefix: &str) -> Option<(Kind, &'a str)> {
    let in_word = |character: char| character.is_alphanumeric() || "-_=".contains(character);
    line.match_indices(prefix).find_map(|(offset, _)| {
        let (suffix, _) = line[offset + prefix.len()..].split_once(':')?;
        let kind = Kind::from_suffix(suffix).filter(|_| !line[..offset].ends_with(in_word))?;
        Some((kind, &line[offset..]))
    })
}

impl Checks {
    /// Collects the directives in `text` that start with one of `prefixes`.
    pub fn parse(text: &str, prefixes: &[&str]) -> Result<Self> {
        let (mut directives, mut unused) = (Vec::new(), prefixes.to_vec());
        for (number, line) in (1..).zip(text.lines()) {
            let found = prefixes
                .iter()
                .filter_map(|prefix| Some((prefix, find_directive(line, prefix)?)));
            let Some((prefix, (kind, text))) = found.max_by_key(|(_, (_, text))| text.len()) else {
                continue;
            };
            unused.retain(|other| other != prefix);
            let title = format!("line {number}: {text}");
            let (_, pattern) = text.split_once(':').unwrap_or_default();
            let pattern =
                Pattern::parse(pattern, number).map_err(|error| format!("{title}\n{error}"))?;
            if pattern.is_empty() != (kind == Kind::Empty) {
                return Err(format!(
                    "{title}\nevery directive but `-EMPTY` needs a pattern"
                ));
            }
            directives.push(Directive {
                kind,
                pattern,
                title,
            });
        }
        match unused.first() {
            Some(prefix) => Err(format!("no line has `{prefix}:`")),
            None => Ok(Self {
                directives,
                forbidden: Vec::new(),
            }),
        }
    }

    /// Acts as a `CHECK-NOT: pattern` before and after every directive.
    pub fn forbid(&mut self, pattern: &str) -> Result {
        self.forbidden.push(Directive {
            kind: Kind::Not,
            pattern: Pattern::parse(pattern, 0)?,
            title: format!("--implicit-check-not={pattern}"),
        });
        Ok(())
    }

    /// Checks `input`. The error shows the directive that failed and the input around it.
    pub fn run(&self, input: &str) -> Result {
        let input = normalize(input);
        let mut matcher = Matcher {
            input: &input,
            forbidden: &self.forbidden,
            pending_nots: Vec::new(),
            variables: Variables::new(),
            rest: 0..0,
        };
        for section in self
            .directives
            .split_inclusive(|directive| directive.kind == Kind::Label)
        {
            matcher.rest.end = input.len();
            if let Some(label) = section.last().filter(|last| last.kind == Kind::Label) {
                matcher.rest.end = matcher.require(label, matcher.rest.start)?.end;
            }
            for group in section.chunk_by(|a, b| a.kind == Kind::Dag && b.kind == Kind::Dag) {
                matcher.step(group)?;
            }
        }
        matcher.advance(input.len()..input.len())
    }
}

struct Matcher<'a> {
    input: &'a str,
    forbidden: &'a [Directive],
    /// The `-NOT` directives since the last match.
    pending_nots: Vec<&'a Directive>,
    variables: Variables,
    /// From the last match to the end of the next label.
    rest: Range<usize>,
}

impl<'a> Matcher<'a> {
    /// Matches one directive, or a run of `-DAG` directives.
    fn step(&mut self, group: &'a [Directive]) -> Result {
        let (directive, start) = (&group[0], self.rest.start);
        let found = match directive.kind {
            Kind::Not => {
                self.pending_nots.push(directive);
                return Ok(());
            }
            Kind::Times(count) => {
                return (0..count).try_for_each(|_| {
                    let found = self.require(directive, self.rest.start)?;
                    self.advance(found)
                });
            }
            Kind::Label => self.require(directive, start)?,
            Kind::Dag => self.match_unordered(group)?,
            Kind::Next | Kind::Same => {
                let found = self.require(directive, start)?;
                let lines = self.input[start..found.start].matches('\n').count();
                if lines != usize::from(directive.kind == Kind::Next) {
                    return Err(self.failure(directive, "it matches on the wrong line", start));
                }
                found
            }
            Kind::Empty => match self.input[start..].find('\n').map(|end| start + end + 1) {
                Some(next) if self.input[next..].starts_with('\n') => next..next,
                _ => return Err(self.failure(directive, "the next line is not empty", start)),
            },
        };
        self.advance(found)
    }

    /// Finds a match for each of `group`, no two of which overlap, and returns their hull.
    fn match_unordered(&mut self, group: &[Directive]) -> Result<Range<usize>> {
        let mut taken: Vec<Range<usize>> = Vec::new();
        for directive in group {
            let mut found = self.require(directive, self.rest.start)?;
            while let Some(other) = taken
                .iter()
                .find(|other| other.start < found.end && found.start < other.end)
            {
                found = self.require(directive, other.end)?;
            }
            taken.push(found);
        }
        let hull = taken
            .into_iter()
            .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
        Ok(hull.expect("a group is not empty"))
    }

    /// Moves past `found`, once nothing forbidden lies before it.
    fn advance(&mut self, found: Range<usize>) -> Result {
        for directive in std::mem::take(&mut self.pending_nots)
            .into_iter()
            .chain(self.forbidden)
        {
            if let Some(seen) = self.find(directive, self.rest.start..found.start)? {
                return Err(self.failure(directive, "it matches", seen.start));
            }
        }
        self.rest.start = found.end;
        Ok(())
    }

    fn require(&mut self, directive: &Directive, start: usize) -> Result<Range<usize>> {
        self.find(directive, start..self.rest.end)?
            .ok_or_else(|| self.failure(directive, "it matches nothing from here on", start))
    }

    fn find(&mut self, directive: &Directive, range: Range<usize>) -> Result<Option<Range<usize>>> {
        let found = directive
            .pattern
            .find(self.input, range, &mut self.variables);
        found.map_err(|error| format!("{}\n{error}", directive.title))
    }

    fn failure(&self, directive: &Directive, problem: &str, offset: usize) -> String {
        const LINES_BEFORE: usize = 12;
        const LINES_SHOWN: usize = 50;
        let at = self.input[..offset].matches('\n').count();
        let mut message = format!("{}\n{problem}:", directive.title);
        let lines = self.input.lines().enumerate();
        for (index, line) in lines
            .skip(at.saturating_sub(LINES_BEFORE))
            .take(LINES_SHOWN)
        {
            let mark = if index == at { ">>" } else { "  " };
            message += &format!("\n{mark}{:5} {line}", index + 1);
        }
        message
    }
}

#[cfg(test)]
mod tests {
    use super::Checks;

    /// Directives, an input that they accept and one that they refuse.
    const CASES: &[(&str, &str, &str)] = &[
        ("C: a\nC: b", "a\nb", "b\na"),
        ("C: a  b", "a\t b\r\n", "ab"),
        ("C: a\nC-NEXT: b", "a\nb", "a\n\nb"),
        ("C: a\nC-SAME: b", "a b", "a\nb"),
        ("C: a\nC-EMPTY:\nC-NEXT: b", "a\n\nb", "a\nc\nb"),
        ("C: a\nC-NOT: x\nC: b", "x a b x", "a x b"),
        ("C: a\nC-NOT: x", "x a", "a x"),
        ("C-COUNT-2: a", "a a", "a"),
        ("C-DAG: a\nC-DAG: b\nC: c", "b a c", "b c a"),
        ("C-DAG: a\nC-DAG: a", "a a", "a"),
        ("C-LABEL: f\nC: a\nC-LABEL: g", "f a g", "f g a g"),
        ("C: {{^a{2}}}{{$}}", "b\naa\n", "aaa"),
        (
            "C: [[X:[0-9]+]] = a\nC: b [[X]];",
            "12 = a b 12;",
            "12 = a b 1;",
        ),
        ("C: [[X:%[a-z]]], [[X]]", "%a, %b\n%c, %c", "%a, %b"),
        ("C: [[X:%[a-z]]]\nC: [[[X]]]", "%a [%a]", "%a %a"),
        ("\nC: :[[@LINE+1]]:", ":3:", ":2:"),
        ("NOC: x\nC: a", "a", "x"),
    ];

    #[test]
    fn each_directive_accepts_and_refuses() {
        for (text, accepted, refused) in CASES {
            let checks = Checks::parse(text, &["C"]).unwrap();
            assert_eq!(checks.run(accepted), Ok(()), "{text}");
            assert!(checks.run(refused).is_err(), "{text}");
        }
    }

    #[test]
    fn a_prefix_without_directives_is_a_mistake() {
        assert!(Checks::parse("A: a", &["A", "B"]).is_err());
    }

    #[test]
    fn a_forbidden_pattern_may_match_only_where_it_is_expected() {
        let mut checks = Checks::parse("C: error: a", &["C"]).unwrap();
        checks.forbid("error").unwrap();
        assert_eq!(checks.run("error: a"), Ok(()));
        assert!(checks.run("error: a\nerror: b").is_err());
    }
}
