//! Pipelines, in MLIR's syntax: `builtin.module(inline, spirv.func(cse, unroll{limit=8}))`.

use std::fmt;

use super::PassInfo;
use crate::{Diagnostic, DialectInfo, Place, Result, spelling};

/// How deep a pipeline may nest, named pipelines included.
const NESTING_LIMIT: usize = 64;

/// The name that stands for every op that is isolated from above.
pub(super) const ANY: &str = "any";

/// A pipeline that can stand wherever a pass can.
pub struct NamedPipeline {
    /// Its name in a pipeline, which is its flag too.
    pub name: &'static str,
    /// What it does. The first line is a summary.
    pub doc: &'static str,
    /// Its steps.
    pub text: &'static str,
}

/// What the names in a pipeline can mean.
#[derive(Clone, Copy, Default)]
pub struct Catalog<'a> {
    /// The passes.
    pub passes: &'a [&'static PassInfo],
    /// The named pipelines.
    pub pipelines: &'a [&'static NamedPipeline],
    /// The dialects in which a misspelt op is an error.
    pub dialects: &'a [&'static DialectInfo],
}

impl Catalog<'_> {
    /// The name of each pass, then of each named pipeline.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        let passes = self.passes.iter().map(|pass| pass.name);
        passes.chain(self.pipelines.iter().map(|pipeline| pipeline.name))
    }
}

/// Steps that run in order on one op.
#[derive(Clone, Default)]
pub struct Pipeline {
    /// The steps.
    pub steps: Vec<Step>,
}

/// One step of a [`Pipeline`].
#[derive(Clone)]
pub enum Step {
    /// Runs a pass on the op.
    Pass(ConfiguredPass),
    /// Runs a pipeline on each of the outermost ops that have this name, in the op.
    Nested(String, Pipeline),
}

/// A pass with values for its options.
#[derive(Clone)]
pub struct ConfiguredPass {
    /// The pass.
    pub info: &'static PassInfo,
    /// Names and values.
    pub options: Vec<(String, String)>,
}

impl Pipeline {
    /// Reads a list of steps. Named pipelines are replaced by their own steps.
    pub fn parse(text: &str, catalog: Catalog) -> Result<Self> {
        Parser {
            text,
            rest: text,
            catalog,
        }
        .whole(0)
    }

    /// Appends `pass`, with its default options.
    #[must_use]
    pub fn then(mut self, info: &'static PassInfo) -> Self {
        self.steps.push(Step::Pass(ConfiguredPass {
            info,
            options: Vec::new(),
        }));
        self
    }

    /// How many passes it names, nested ones too.
    pub fn pass_count(&self) -> usize {
        self.steps.iter().map(Step::pass_count).sum()
    }

    /// The pipeline of its first `count` passes, and that of the rest.
    pub fn split_at(&self, mut count: usize) -> (Self, Self) {
        let (mut first, mut rest) = (Self::default(), Self::default());
        for step in &self.steps {
            match step {
                _ if count == 0 => rest.steps.push(step.clone()),
                Step::Nested(name, inner) if count < inner.pass_count() => {
                    let (before, after) = inner.split_at(count);
                    first.steps.push(Step::Nested(name.clone(), before));
                    rest.steps.push(Step::Nested(name.clone(), after));
                }
                _ => first.steps.push(step.clone()),
            }
            count = count.saturating_sub(step.pass_count());
        }
        (first, rest)
    }
}

impl Step {
    pub(super) fn pass_count(&self) -> usize {
        match self {
            Self::Pass(_) => 1,
            Self::Nested(_, inner) => inner.pass_count(),
        }
    }
}

impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, step) in self.steps.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "," })?;
            match step {
                Step::Pass(pass) => write!(f, "{pass}")?,
                Step::Nested(name, inner) => write!(f, "{name}({inner})")?,
            }
        }
        Ok(())
    }
}

impl fmt::Display for ConfiguredPass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.info.name)?;
        for (index, (name, value)) in self.options.iter().enumerate() {
            let quote = match value {
                _ if !value.is_empty()
                    && !value.contains(ends_value)
                    && !value.starts_with(QUOTES) =>
                {
                    ""
                }
                _ if value.contains('"') => "'",
                _ => "\"",
            };
            write!(
                f,
                "{}{name}={quote}{value}{quote}",
                if index == 0 { '{' } else { ' ' }
            )?;
        }
        f.write_str(if self.options.is_empty() { "" } else { "}" })
    }
}

const QUOTES: [char; 2] = ['"', '\''];

fn ends_value(character: char) -> bool {
    character == '}' || character.is_whitespace()
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    catalog: Catalog<'a>,
}

impl<'a> Parser<'a> {
    fn whole(mut self, depth: usize) -> Result<Pipeline> {
        let pipeline = self.steps(depth)?;
        match self.rest.trim_start() {
            "" => Ok(pipeline),
            _ => Err(self.error("", "expected `,` between passes")),
        }
    }

    fn steps(&mut self, depth: usize) -> Result<Pipeline> {
        if depth > NESTING_LIMIT {
            return Err(self.error(
                "",
                format!("the pipeline nests past the limit of {NESTING_LIMIT}"),
            ));
        }
        let mut pipeline = Pipeline::default();
        while !matches!(self.rest.trim_start().chars().next(), None | Some(')')) {
            self.step(&mut pipeline, depth)?;
            if !self.eat(',') {
                break;
            }
        }
        Ok(pipeline)
    }

    fn step(&mut self, pipeline: &mut Pipeline, depth: usize) -> Result<()> {
        let Catalog {
            passes, pipelines, ..
        } = self.catalog;
        let name = self.word("a pass or an op")?;
        if self.rest.trim_start().starts_with('(') {
            self.check_op(name)?;
            self.eat('(');
            pipeline
                .steps
                .push(Step::Nested(name.to_owned(), self.steps(depth + 1)?));
            if !self.eat(')') {
                return Err(
                    self.error("", format!("expected `,` or the `)` that closes `{name}(`"))
                );
            }
        } else if let Some(&info) = passes.iter().find(|pass| pass.name == name) {
            let options = self.options(info)?;
            pipeline
                .steps
                .push(Step::Pass(ConfiguredPass { info, options }));
        } else if let Some(&&NamedPipeline { text, .. }) =
            pipelines.iter().find(|named| named.name == name)
        {
            let catalog = Catalog {
                dialects: &[],
                ..self.catalog
            };
            pipeline.steps.extend(
                Parser {
                    text,
                    rest: text,
                    catalog,
                }
                .whole(depth + 1)?
                .steps,
            );
        } else {
            return Err(self.error(name, spelling::unknown("pass", name, self.catalog.names())));
        }
        Ok(())
    }

    fn check_op(&self, name: &str) -> Result<()> {
        let Some((prefix, _)) = name.split_once('.') else {
            let message =
                format!("expected `{ANY}` or an op with its dialect, as in `builtin.module`");
            return if name == ANY {
                Ok(())
            } else {
                Err(self.error(name, message))
            };
        };
        let dialect = self
            .catalog
            .dialects
            .iter()
            .find(|dialect| dialect.name == prefix);
        match dialect.filter(|dialect| dialect.all_ops().all(|op| op.name != name)) {
            Some(dialect) => Err(self.error(
                name,
                spelling::unknown("op", name, dialect.all_ops().map(|op| op.name)),
            )),
            None => Ok(()),
        }
    }

    fn options(&mut self, pass: &PassInfo) -> Result<Vec<(String, String)>> {
        let mut options = Vec::new();
        let has_options = self.eat('{');
        while has_options && !self.eat('}') {
            let name = self.word("an option or `}`")?;
            let known = || pass.options.iter().map(|option| option.name);
            if !known().any(|option| option == name) {
                return Err(self.error(
                    name,
                    spelling::unknown(&format!("`{}` option", pass.name), name, known()),
                ));
            }
            let value = if self.eat('=') { self.value()? } else { "true" };
            options.push((name.to_owned(), value.to_owned()));
        }
        Ok(options)
    }

    fn value(&mut self) -> Result<&'a str> {
        let Some(quote) = self
            .rest
            .chars()
            .next()
            .filter(|first| QUOTES.contains(first))
        else {
            return Ok(self.take_until(ends_value));
        };
        let quoted = self.rest[1..].split_once(quote);
        let (value, rest) = quoted.ok_or_else(|| self.error("", "the quote is not closed"))?;
        self.rest = rest;
        Ok(value)
    }

    fn word(&mut self, expected: &str) -> Result<&'a str> {
        self.rest = self.rest.trim_start();
        match self.take_until(|character| {
            !character.is_alphanumeric() && !matches!(character, '-' | '_' | '.' | '$')
        }) {
            "" => Err(self.error("", format!("expected {expected}"))),
            word => Ok(word),
        }
    }

    fn take_until(&mut self, ends: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) = self
            .rest
            .split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
        taken
    }

    fn eat(&mut self, punctuation: char) -> bool {
        let rest = self.rest.trim_start().strip_prefix(punctuation);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    /// An error at `word`, which has just been read.
    fn error(&self, word: &str, message: impl Into<String>) -> Diagnostic {
        let offset = self.text.len() - self.rest.len() - word.len();
        Diagnostic::error(message).at(Place::in_text("<pipeline>", self.text, offset, word.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pass::PassOption;

    static PASS: PassInfo = PassInfo {
        name: "pass",
        doc: "",
        options: &[PassOption {
            name: "size",
            doc: "",
            default: "1",
        }],
        run: |_, _| Ok(()),
    };
    static TWICE: NamedPipeline = NamedPipeline {
        name: "twice",
        doc: "",
        text: "pass, any(pass)",
    };
    static ENDLESS: NamedPipeline = NamedPipeline {
        name: "endless",
        doc: "",
        text: "endless",
    };

    fn parse(text: &str) -> Result<Pipeline> {
        let (passes, pipelines) = (&[&PASS], &[&TWICE, &ENDLESS]);
        Pipeline::parse(
            text,
            Catalog {
                passes,
                pipelines,
                dialects: &[&crate::builtin::DIALECT],
            },
        )
    }

    #[test]
    fn a_pipeline_prints_as_it_is_read() {
        let text = " a.b( twice , pass{ size=1,2 size size='a \"}' }, any() )";
        let printed = "a.b(pass,any(pass),pass{size=1,2 size=true size='a \"}'},any())";
        assert_eq!(parse(text).unwrap().to_string(), printed);
        assert_eq!(parse(printed).unwrap().to_string(), printed);
    }

    #[test]
    fn a_split_may_fall_inside_a_nested_pipeline() {
        let (first, rest) = parse("pass,a.b(twice),pass").unwrap().split_at(2);
        assert_eq!(first.to_string(), "pass,a.b(pass)");
        assert_eq!(rest.to_string(), "a.b(any(pass)),pass");
    }

    #[test]
    fn a_mistake_is_named_at_its_column() {
        for (text, message) in [
            (
                "pass,twcie",
                "1:6: error: unknown pass `twcie`; did you mean `twice`?",
            ),
            (
                "pass{sise=2}",
                "1:6: error: unknown `pass` option `sise`; did you mean `size`?",
            ),
            ("builtin.modul()", "1:1: error: unknown op `builtin.modul`"),
            ("any(pass", "1:9: error: expected `,` or the `)`"),
            ("pass pass", "1:5: error: expected `,`"),
            ("pass{size=2", "1:12: error: expected an option or `}`"),
            ("endless", "limit"),
            (&"any(".repeat(100_000), "limit"),
        ] {
            let error = parse(text).err().unwrap().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}
