//! The command line: the only part of shale that touches files, the environment or the terminal.
//!
//! A crate with dialects or passes of its own gets a program with all of shale's commands and flags
//! by handing its [`Registry`] to [`main`].

mod build;
mod compile;
mod completions;
mod doc;
mod expected;
mod flags;
mod graph;
mod help;
mod input;
mod module;
mod observe;
mod opt;
mod output;
mod reflect;
mod reporter;
mod response_files;
mod translate;
mod validate;

use std::env;
use std::path::Path;
use std::process::ExitCode;

use shale_ir::{Diagnostic, spelling};

use self::flags::{Arguments, Section};
use self::reporter::Reporter;
use crate::Registry;

/// What follows the program's name.
struct Command {
    name: &'static str,
    summary: &'static str,
    operands: &'static str,
    /// Each without the program's name.
    examples: &'static [&'static str],
    sections: fn(&Registry) -> Vec<Section>,
    run: fn(&mut Session, Arguments) -> Result<(), Failure>,
}

const COMMANDS: &[Command] = &[
    compile::COMMAND,
    build::COMMAND,
    translate::COMMAND,
    opt::COMMAND,
    validate::COMMAND,
    reflect::COMMAND,
    doc::COMMAND,
    completions::COMMAND,
];

/// Why a command stopped early.
enum Failure {
    /// Bad input.
    Refused(Diagnostic),
    /// Bad input, which has been shown.
    Reported,
    /// Bad usage.
    Usage(String),
    /// Bad usage, at a place in an argument.
    Misused(Diagnostic),
    UnknownFlag(String),
    Help,
    Version,
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Refused(diagnostic)
    }
}

impl Failure {
    /// Moves what it says about the input to `diagnostics`.
    fn collect_in(self, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let Self::Refused(error) = self else {
            return self;
        };
        diagnostics.push(error);
        Self::Reported
    }

    /// What there is left to say about it.
    fn into_diagnostic(self, command: Option<&Command>, registry: &Registry) -> Option<Diagnostic> {
        match self {
            Self::Refused(diagnostic) | Self::Misused(diagnostic) => Some(diagnostic),
            Self::Usage(message) => Some(Diagnostic::error(message)),
            Self::UnknownFlag(flag) => {
                let sections = command
                    .map(|command| command.all_sections(registry))
                    .unwrap_or_default();
                let name = flag.split('=').next().unwrap_or_default();
                let known = || sections.iter().flat_map(Section::names);
                Some(Diagnostic::error(
                    match known().any(|known| known == name) {
                        true => {
                            format!("`{flag}` takes no value, or is a flag of another language")
                        }
                        false => spelling::unknown("flag", name, known()),
                    },
                ))
            }
            Self::Reported | Self::Help | Self::Version => None,
        }
    }
}

/// What every command has at hand.
struct Session<'a> {
    /// The name that the program was run by.
    program: &'a str,
    /// The compiler whose name it is linked under.
    stands_in_for: Option<&'a str>,
    registry: &'a Registry,
    reporter: Reporter,
    /// The files that arguments came from.
    response_files: Vec<String>,
}

/// Runs the command that the process was started with. The exit code is 0 for success, 1 for bad
/// input and 2 for bad usage.
///
/// ```no_run
/// # static DIALECT: shale::ir::DialectInfo = shale::ir::DialectInfo::EMPTY;
/// fn main() -> std::process::ExitCode {
///     shale::cli::main(&shale::Registry::standard().dialect(&DIALECT))
/// }
/// ```
pub fn main(registry: &Registry) -> ExitCode {
    run(registry).into()
}

/// As [`main`], with the exit code as a number.
pub fn run(registry: &Registry) -> u8 {
    let mut arguments = env::args_os();
    let path = arguments.next().unwrap_or_default();
    let program = Path::new(&path)
        .file_stem()
        .and_then(|stem| stem.to_str())
        .unwrap_or("shale");
    let mut session = Session {
        response_files: Vec::new(),
        program,
        stands_in_for: None,
        registry,
        reporter: Reporter::default(),
    };
    let is_link = compile::DRIVERS
        .iter()
        .any(|driver| driver.program.eq_ignore_ascii_case(program));
    let implied = is_link.then(|| "compile".into());
    let arguments: Result<Vec<_>, _> = implied
        .into_iter()
        .chain(arguments)
        .map(|word| word.into_string())
        .collect();
    let arguments =
        arguments.map_err(|word| Failure::Usage(format!("the argument {word:?} is not UTF-8")));
    if is_link {
        session.stands_in_for = Some(program);
        session.program = "shale";
    }
    let mut command = None;
    let outcome = arguments
        .and_then(|arguments| response_files::expand(arguments, &mut session.response_files))
        .and_then(|arguments| {
            let (name, rest) = arguments
                .split_first()
                .ok_or(Failure::Usage("expected a command".into()))?;
            let (name, rest) = match (name.as_str(), rest) {
                ("help", [topic]) => (topic, &["--help".to_owned()][..]),
                _ => (name, rest),
            };
            command = COMMANDS.iter().find(|command| command.name == name);
            (command.ok_or_else(|| no_command(name))?.run)(&mut session, Arguments::new(rest))
        });
    outcome.map_or_else(|failure| session.conclude(failure, command), |()| 0)
}

fn no_command(word: &str) -> Failure {
    match word {
        "help" | "-h" | "-help" | "--help" => Failure::Help,
        "-V" | "-version" | "--version" => Failure::Version,
        _ if word.starts_with('-') || word.contains('.') => Failure::Usage(format!(
            "expected a command, such as `compile`, before `{word}`"
        )),
        _ => Failure::Usage(spelling::unknown(
            "command",
            word,
            COMMANDS.iter().map(|command| command.name),
        )),
    }
}

impl Command {
    fn all_sections(&self, registry: &Registry) -> Vec<Section> {
        let mut sections = (self.sections)(registry);
        sections.push(Section::of("Diagnostics", reporter::FLAGS));
        sections
    }
}

impl Session<'_> {
    /// Refuses to let `output` destroy one of `inputs`, or a response file.
    fn protect_inputs<'i>(
        &'i self,
        output: &str,
        inputs: impl IntoIterator<Item = &'i str>,
    ) -> shale_ir::Result<()> {
        let response_files = self.response_files.iter().map(String::as_str);
        output::protect_inputs(output, inputs.into_iter().chain(response_files))
    }

    /// A session for one compile of many.
    fn fork(&self) -> Self {
        Self {
            response_files: self.response_files.clone(),
            reporter: self.reporter.fork(),
            ..*self
        }
    }

    /// As [`Arguments::read`], with the flags that every command has.
    fn read_arguments<'a>(
        &mut self,
        arguments: Arguments<'a>,
        mut take_flag: impl FnMut(&mut Arguments<'a>) -> Result<bool, Failure>,
    ) -> Result<Vec<&'a str>, Failure> {
        arguments.read(|arguments| {
            Ok(take_flag(arguments)? || arguments.take(reporter::FLAGS, &mut self.reporter)?)
        })
    }

    /// The content of the input `name`.
    fn read(&mut self, name: &str) -> shale_ir::Result<Vec<u8>> {
        let content = input::read(name)?;
        if name == "-" {
            self.reporter.remember_standard_input(&content);
        }
        Ok(content)
    }

    /// Shows `diagnostics`, and fails if one of them is an error.
    fn report(&mut self, diagnostics: &[Diagnostic]) -> Result<(), Failure> {
        diagnostics
            .iter()
            .for_each(|diagnostic| self.reporter.show(diagnostic));
        match diagnostics.iter().any(Diagnostic::is_error) {
            true => Err(Failure::Reported),
            false => Ok(()),
        }
    }

    /// Says why `command` stopped, and returns the exit code.
    fn conclude(&mut self, failure: Failure, command: Option<&Command>) -> u8 {
        let (program, registry) = (self.program, self.registry);
        let status = if matches!(failure, Failure::Refused(_) | Failure::Reported) {
            1
        } else {
            2
        };
        let page = match (failure, command) {
            (Failure::Help, Some(command)) => help::page(program, command, registry),
            (Failure::Help, None) => help::overview(program),
            (Failure::Version, _) => format!("shale {}\n", env!("CARGO_PKG_VERSION")),
            (failure, _) => {
                if let Some(mut diagnostic) = failure.into_diagnostic(command, registry) {
                    let name =
                        command.map_or(String::new(), |command| format!(" {}", command.name));
                    let advice = || {
                        Diagnostic::note(format!(
                            "`{program}{name} --help` has the usage, with examples"
                        ))
                    };
                    diagnostic.notes.extend((status == 2).then(advice));
                    self.reporter.show(&diagnostic);
                }
                return status;
            }
        };
        output::write("-", page).map_or_else(|error| self.conclude(error.into(), command), |()| 0)
    }
}
