//! The little of a shell that `RUN:` lines need. The commands of a pipeline run one after another,
//! with their output in memory.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;

use crate::builtins::{BUILTINS, Call};
use crate::{Result, read, write};

/// The executables that tests may run, by name.
pub(crate) type Programs = BTreeMap<String, PathBuf>;

pub(crate) struct Shell<'a> {
    pub programs: &'a Programs,
    /// Where commands start.
    pub folder: &'a Path,
    pub substitutions: &'a [(&'a str, &'a Path)],
}

/// How a line ended.
pub(crate) struct Outcome {
    pub succeeded: bool,
    /// What a terminal would show.
    pub transcript: String,
}

/// One command of a pipeline.
#[derive(Default)]
struct Stage<'a> {
    words: Vec<&'a str>,
    /// The exit codes that `not` asks for.
    refusals: Option<&'static [i32]>,
    input: Option<&'a str>,
    output: Option<&'a str>,
    errors: Option<&'a str>,
    errors_to_output: bool,
}

#[derive(Default)]
struct Finished {
    /// There is none after a signal.
    status: Option<i32>,
    output: Vec<u8>,
    errors: Vec<u8>,
}

impl<'a> Stage<'a> {
    fn parse(words: &'a [String]) -> Self {
        let mut stage = Self::default();
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            let leading = stage.words.is_empty();
            match word {
                "not" if leading => stage.refusals = Some(&[1, 2]),
                "--status=1" if leading => stage.refusals = Some(&[1]),
                "--status=2" if leading => stage.refusals = Some(&[2]),
                "<" => stage.input = words.next(),
                ">" => stage.output = words.next(),
                "2>" => stage.errors = words.next(),
                "2>&1" => stage.errors_to_output = true,
                _ => stage.words.push(word),
            }
        }
        stage
    }
}

impl Shell<'_> {
    /// Runs `line` up to the first command that fails. An error means that it could not be run,
    /// or that a command crashed.
    pub fn run(&self, line: &str) -> Result<Outcome> {
        let words = shlex::split(line).ok_or("a quote is not closed")?;
        let words: Vec<_> = words.iter().map(|word| self.substitute(word)).collect();
        let mut transcript = String::new();
        for pipeline in words.split(|word| word == "&&") {
            let mut piped = Vec::new();
            for stage in pipeline.split(|word| word == "|").map(Stage::parse) {
                let finished = self.run_stage(&stage, piped)?;
                transcript += &String::from_utf8_lossy(&finished.errors);
                let Some(status @ 0..=2) = finished.status else {
                    return Err(format!("`{}` crashed\n{transcript}", stage.words[0]));
                };
                piped = finished.output;
                if !stage.refusals.unwrap_or(&[0]).contains(&status) {
                    transcript += &String::from_utf8_lossy(&piped);
                    if stage.refusals.is_some() {
                        transcript += &format!("`{}` exited with {status}\n", stage.words[0]);
                    }
                    return Ok(Outcome {
                        succeeded: false,
                        transcript,
                    });
                }
            }
            transcript += &String::from_utf8_lossy(&piped);
        }
        Ok(Outcome {
            succeeded: true,
            transcript,
        })
    }

    fn substitute(&self, word: &str) -> String {
        let replace = |part: &str| {
            let substitutions = self.substitutions.iter();
            substitutions.fold(part.to_owned(), |part, (name, path)| {
                part.replace(name, &path.to_string_lossy())
            })
        };
        word.split("%%").map(replace).collect::<Vec<_>>().join("%")
    }

    fn run_stage(&self, stage: &Stage, piped: Vec<u8>) -> Result<Finished> {
        let (&name, arguments) = stage.words.split_first().ok_or("a command is missing")?;
        let input = match stage.input {
            Some(file) => read(&self.folder.join(file))?,
            None => piped,
        };
        let mut finished = if let Some(program) = self.programs.get(name) {
            let mut command = Command::new(program);
            command.args(arguments).current_dir(self.folder);
            spawn(command, &input, stage.errors_to_output)
                .map_err(|error| format!("cannot run `{name}`: {error}"))?
        } else if let Some((_, builtin)) = BUILTINS.iter().find(|(known, _)| *known == name) {
            let folder = self.folder;
            let call = Call {
                arguments,
                input,
                folder,
            };
            Finished::from(builtin(call))
        } else {
            return Err(format!("tests cannot run `{name}`"));
        };
        let redirections = [
            (stage.output, &mut finished.output),
            (stage.errors, &mut finished.errors),
        ];
        for (file, stream) in redirections {
            match file {
                None => continue,
                Some("/dev/null") => {}
                Some(file) => write(&self.folder.join(file), stream)?,
            }
            stream.clear();
        }
        Ok(finished)
    }
}

impl From<Result<Vec<u8>>> for Finished {
    fn from(result: Result<Vec<u8>>) -> Self {
        let (status, output, errors) = match result {
            Ok(output) => (0, output, String::new()),
            Err(message) => (1, Vec::new(), message + "\n"),
        };
        Self {
            status: Some(status),
            output,
            errors: errors.into_bytes(),
        }
    }
}

fn spawn(mut command: Command, input: &[u8], errors_to_output: bool) -> io::Result<Finished> {
    let (mut reader, writer) = io::pipe()?;
    let errors = match errors_to_output {
        true => writer.try_clone()?.into(),
        false => Stdio::piped(),
    };
    command.stdin(Stdio::piped()).stdout(writer).stderr(errors);
    let mut child = command.env_remove("CLICOLOR_FORCE").spawn()?;
    // The command holds the pipe's other end, which would keep it open.
    drop(command);
    let child_input = child.stdin.take();
    let mut output = Vec::new();
    let done = thread::scope(|scope| {
        // A program may exit without reading its input.
        scope.spawn(|| child_input.map(|mut pipe| pipe.write_all(input)));
        scope.spawn(|| reader.read_to_end(&mut output));
        child.wait_with_output()
    })?;
    Ok(Finished {
        status: done.status.code(),
        output,
        errors: done.stderr,
    })
}
