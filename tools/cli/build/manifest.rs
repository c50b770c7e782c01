//! The manifest of `shale build`, and the compiles that it stands for.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use serde::Deserialize;
use shale_ir::{Diagnostic, Place, Result};
use toml::Spanned;

use crate::cli::response_files;

/// How many compiles one manifest may stand for.
const JOB_LIMIT: usize = 1 << 20;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    output: Option<String>,
    flags: Option<Spanned<Words>>,
    #[serde(default)]
    include: Vec<String>,
    #[serde(default)]
    defines: BTreeMap<String, Define>,
    #[serde(default, rename = "shader")]
    shaders: Vec<Shader>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Shader {
    source: Spanned<String>,
    entry: Option<String>,
    profile: Option<Spanned<String>>,
    output: Option<Spanned<String>>,
    flags: Option<Spanned<Words>>,
    #[serde(default)]
    include: Vec<String>,
    #[serde(default)]
    defines: BTreeMap<String, Define>,
    #[serde(default)]
    permutations: BTreeMap<String, Spanned<Vec<Define>>>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a string of flags, or an array of them"
)]
enum Words {
    Line(String),
    List(Vec<String>),
}

/// The value of a macro. `true` is 1, and `false` leaves it undefined.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string, a number, true or false")]
enum Define {
    Switch(bool),
    Integer(i64),
    Float(f64),
    Text(String),
}

impl fmt::Display for Define {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Switch(on) => write!(f, "{}", u8::from(*on)),
            Self::Integer(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::Text(value) => f.write_str(value),
        }
    }
}

/// One compile.
pub(super) struct Job {
    pub output: String,
    /// All that follows `shale compile`.
    pub arguments: Vec<String>,
}

/// What a manifest asks for.
pub(super) struct Plan {
    /// Where the outputs go.
    pub folder: String,
    pub jobs: Vec<Job>,
}

/// Says what is wrong with the arguments of a compile.
pub(super) type CheckArguments<'a> = &'a mut dyn FnMut(&[String]) -> Result<(), String>;

/// A mistake, and the bytes of the manifest that it is in.
type Mistake = (Range<usize>, String);

/// Reads `text`, the content of the manifest `name`.
pub(super) fn plan(name: &str, text: &str, check: CheckArguments) -> Result<Plan> {
    let parsed = toml::from_str(text)
        .map_err(|error| (error.span().unwrap_or_default(), error.message().to_owned()));
    parsed
        .and_then(|manifest: Manifest| manifest.plan(check))
        .map_err(|(span, message)| {
            Diagnostic::error(message).at(Place::in_text(name, text, span.start, span.len()))
        })
}

impl Manifest {
    fn plan(&self, check: CheckArguments) -> Result<Plan, Mistake> {
        let folder = self.output.clone().unwrap_or_else(|| "build".into());
        let (mut jobs, mut outputs) = (Vec::new(), HashSet::new());
        let sources: HashSet<_> = self
            .shaders
            .iter()
            .map(|shader| normalize(shader.source.get_ref()))
            .collect();
        for shader in &self.shaders {
            let shared = self.shared_arguments(shader, check)?;
            for choice in shader.permutations(JOB_LIMIT - jobs.len())? {
                let output = Path::new(&folder).join(shader.output_name(&choice)?);
                let clash = match normalize(&output) {
                    path if sources.contains(&path) => Some("a source too"),
                    path => (!outputs.insert(path)).then_some("the output of two compiles"),
                };
                if let Some(clash) = clash {
                    let message = format!(
                        "`{}` is {clash}; give `output` another name",
                        output.display()
                    );
                    return Err((
                        shader.output.as_ref().unwrap_or(&shader.source).span(),
                        message,
                    ));
                }
                let output = output.to_string_lossy().into_owned();
                let rest = ["-Fo", &output, "--", shader.source.get_ref()].map(str::to_owned);
                let defines = self.defines.iter().chain(&shader.defines).chain(choice);
                let arguments = shared
                    .iter()
                    .cloned()
                    .chain(define_flags(defines))
                    .chain(rest)
                    .collect();
                jobs.push(Job { output, arguments });
            }
        }
        Ok(Plan { folder, jobs })
    }

    /// The arguments that all permutations of `shader` have, but for macros. They are checked as
    /// they grow, to find the line that is at fault.
    fn shared_arguments(
        &self,
        shader: &Shader,
        check: CheckArguments,
    ) -> Result<Vec<String>, Mistake> {
        let pair = |flag: &str, value: &String| [flag.to_owned(), value.clone()];
        let words = |flags: &Spanned<Words>| match flags.get_ref() {
            Words::Line(line) => (flags.span(), response_files::split(line)),
            Words::List(list) => (flags.span(), list.clone()),
        };
        let profile = shader
            .profile
            .iter()
            .map(|profile| (profile.span(), pair("-T", profile.get_ref()).into()));
        let parts: Vec<(_, Vec<_>)> = profile
            .chain(self.flags.iter().chain(&shader.flags).map(words))
            .collect();
        let mut arguments: Vec<_> = shader
            .entry
            .iter()
            .flat_map(|entry| pair("-E", entry))
            .collect();
        arguments.extend(
            shader
                .include
                .iter()
                .chain(&self.include)
                .flat_map(|folder| pair("-I", folder)),
        );
        let with_parts = |count: usize| -> Vec<String> {
            let parts = parts[..count].iter().flat_map(|(_, words)| words);
            arguments.iter().chain(parts).cloned().collect()
        };
        let mut problem = |count| {
            check(
                &[
                    with_parts(count),
                    pair("--", shader.source.get_ref()).into(),
                ]
                .concat(),
            )
            .err()
        };
        let Some(message) = problem(parts.len()) else {
            return Ok(with_parts(parts.len()));
        };
        let first = (0..parts.len()).find(|&count| problem(count).as_ref() == Some(&message));
        let culprit = first.unwrap_or(parts.len()).checked_sub(1);
        Err((
            culprit.map_or(shader.source.span(), |index| parts[index].0.clone()),
            message,
        ))
    }
}

/// `path` without the `.` parts that make two spellings of it differ.
fn normalize(path: impl AsRef<Path>) -> PathBuf {
    path.as_ref()
        .components()
        .filter(|part| *part != Component::CurDir)
        .collect()
}

/// A value for each macro that a shader permutes.
type Choice<'a> = Vec<(&'a String, &'a Define)>;

/// A flag for each macro, with the last value that it is given.
fn define_flags<'a>(
    defines: impl Iterator<Item = (&'a String, &'a Define)>,
) -> impl Iterator<Item = String> {
    let last: BTreeMap<_, _> = defines.collect();
    let defined = last
        .into_iter()
        .filter(|(_, value)| !matches!(value, Define::Switch(false)));
    defined.map(|(name, value)| format!("-D{name}={value}"))
}

impl Shader {
    fn permutations(&self, room: usize) -> Result<Vec<Choice<'_>>, Mistake> {
        let too_many = |span| {
            (
                span,
                format!("the manifest is past the limit of {JOB_LIMIT} compiles"),
            )
        };
        let mut count = 1;
        for (name, values) in &self.permutations {
            count = values.get_ref().len().saturating_mul(count);
            match count {
                0 => return Err((values.span(), format!("`{name}` needs at least one value"))),
                _ if count > room => return Err(too_many(values.span())),
                _ => {}
            }
        }
        if room == 0 {
            return Err(too_many(self.source.span()));
        }
        Ok(self
            .permutations
            .iter()
            .fold(vec![Choice::new()], |choices, (name, values)| {
                let extended = choices.iter().flat_map(|choice| {
                    values
                        .get_ref()
                        .iter()
                        .map(move |value| [&choice[..], &[(name, value)]].concat())
                });
                extended.collect()
            }))
    }

    /// The path of one permutation's output, inside the output folder.
    fn output_name(&self, choice: &Choice) -> Result<String, Mistake> {
        let source = Path::new(self.source.get_ref()).with_extension("");
        let inside = source
            .components()
            .filter(|part| matches!(part, Component::Normal(_)));
        let name = inside.collect::<PathBuf>().to_string_lossy().into_owned();
        let safe = |value: &Define| {
            value.to_string().replace(
                |letter: char| !letter.is_alphanumeric() && !"._-+".contains(letter),
                "_",
            )
        };
        let Some(template) = &self.output else {
            let entry = self.entry.iter().map(|entry| format!(".{entry}"));
            let values = choice
                .iter()
                .map(|(name, value)| format!(".{name}-{}", safe(value)));
            return Ok(format!(
                "{name}{}.spv",
                entry.chain(values).collect::<String>()
            ));
        };
        let mut parts = template.get_ref().split('{');
        let mut output = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (key, rest) = part
                .split_once('}')
                .ok_or((template.span(), "a `{` is not closed".into()))?;
            output += &match (
                key,
                choice.iter().find(|(name, _)| *name == key),
                &self.profile,
            ) {
                (_, Some((_, value)), _) => safe(value),
                ("name", ..) => name.clone(),
                ("entry", ..) => self.entry.clone().unwrap_or_else(|| "main".into()),
                ("profile", _, Some(profile)) => profile.get_ref().clone(),
                _ => {
                    return Err((
                        template.span(),
                        format!(
                            "`{{{key}}}` is not `name`, `entry`, `profile` or a permuted macro"
                        ),
                    ));
                }
            };
            output += rest;
        }
        Ok(output)
    }
}
