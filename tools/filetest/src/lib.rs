//! Runs test files by their own `RUN:` and `CHECK:` lines, as LLVM's `lit` and `FileCheck` do, but
//! under `cargo test`, with no shell and no LLVM.
//!
//! A crate names the runner in its `Cargo.toml`,
//!
//! ```toml
//! [[test]]
//! name = "files"
//! harness = false
//! ```
//!
//! and `tests/files.rs` says which programs the tests may run:
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     shale_filetest::Runner::new()
//!         .program("shale", "target/debug/shale") // env!("CARGO_BIN_EXE_shale")
//!         .files("tests")
//!         .run()
//! }
//! ```
//!
//! Every file under `tests` is then a test, except Rust sources, their `.stderr` files and what
//! lies in a folder named `Inputs`.
//!
//! # `RUN:` lines
//!
//! Words are quoted as in a POSIX shell. `|`, `&&`, `<`, `>`, `2>` and `2>&1` are words of their
//! own, and a line that ends in `\` goes on in the next `RUN:` line. Commands start in the test's
//! folder.
//!
//! | Word | Stands for |
//! |---|---|
//! | `%s`, `%S` | the test file, its folder |
//! | `%t`, `%T` | a path to make files from (`%t.spv`), the empty folder that it lies in |
//! | `not COMMAND` | the command must exit with 1 or 2; `not --status=2` asks for one of them |
//! | `FileCheck FILE` | see [`check`]; takes `--check-prefix`, `--check-prefixes`, `--implicit-check-not` and `--input-file` |
//! | `cat`, `cp`, `cmp`, `echo` | as on Unix, without flags |
//! | `exists FILE` | fails unless there is such a file |
//! | `split-file FILE FOLDER` | writes each part that starts with a line `//--- NAME` to `FOLDER/NAME` |

mod builtins;
pub mod check;
mod manual;
mod pattern;
mod shell;

use std::fs;
use std::path::{self, Path, PathBuf};
use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

use shell::{Programs, Shell};

/// What went wrong in a test, for its author to read.
type Result<T = (), E = String> = std::result::Result<T, E>;

/// Collects tests, then runs them with the flags and the output of `cargo test`.
#[derive(Default)]
pub struct Runner {
    programs: Programs,
    tests: Vec<(PathBuf, RunTest)>,
}

/// Runs the test at a path, with an empty folder to write in.
type RunTest = fn(&Programs, &Path, &Path) -> Result;

impl Runner {
    /// A runner that has no programs and no tests yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets tests run the executable at `path` as `name`.
    #[must_use]
    pub fn program(mut self, name: &str, path: impl Into<PathBuf>) -> Self {
        self.programs.insert(name.to_owned(), path.into());
        self
    }

    /// Makes a test of each file under `folder`.
    #[must_use]
    pub fn files(mut self, folder: impl AsRef<Path>) -> Self {
        for path in files_under(folder.as_ref()) {
            let is_input = path.iter().any(|part| part == "Inputs");
            if !is_input && !has_extension(&path, &["rs", "stderr"]) {
                self.tests.push((path, run_file));
            }
        }
        self
    }

    /// Makes a test of the Markdown page at `path`, or of each page under it.
    ///
    /// In a block fenced as `console`, each line that starts with `$ ` is run and must print the
    /// lines under it, where `...` stands for any text. It must fail just if they show an error.
    /// Commands start in a folder that holds a copy of `examples/shaders`.
    #[must_use]
    pub fn manual(mut self, path: impl AsRef<Path>) -> Self {
        for page in files_under(path.as_ref()) {
            if has_extension(&page, &["md"]) {
                self.tests.push((page, manual::run_page));
            }
        }
        self
    }

    /// Runs the tests that the command line selects.
    pub fn run(self) -> ExitCode {
        let trials = self.tests.into_iter().map(|(path, run)| {
            let programs = self.programs.clone();
            let name = path.to_string_lossy().replace('\\', "/");
            Trial::test(name, move || {
                let scratch = tempfile::tempdir()?;
                Ok(run(&programs, &path::absolute(path)?, scratch.path())?)
            })
        });
        libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|found| extensions.iter().any(|wanted| found == *wanted))
}

/// The files at or under `root`, sorted, without hidden ones.
fn files_under(root: &Path) -> Vec<PathBuf> {
    let (mut files, mut pending) = (Vec::new(), vec![root.to_owned()]);
    while let Some(path) = pending.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => pending.extend(
                entries
                    .flatten()
                    .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
                    .map(|entry| entry.path()),
            ),
            Err(_) => files.push(path),
        }
    }
    files.sort();
    files
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|error| format!("cannot read {}: {error}", path.display()))
}

fn read_text(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&read(path)?).into_owned())
}

fn write(path: &Path, content: &[u8]) -> Result {
    fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| fs::write(path, content))
        .map_err(|error| format!("cannot write {}: {error}", path.display()))
}

fn run_file(programs: &Programs, path: &Path, scratch: &Path) -> Result {
    let folder = path.parent().unwrap_or(path);
    let shell = Shell {
        programs,
        folder,
        substitutions: &[
            ("%s", path),
            ("%S", folder),
            ("%t", &scratch.join("out")),
            ("%T", scratch),
        ],
    };
    let commands = run_lines(&read_text(path)?);
    if commands.is_empty() {
        return Err("no `RUN:` line; a file that tests only read belongs in `Inputs`".into());
    }
    for command in commands {
        let outcome = shell
            .run(&command)
            .map_err(|error| format!("RUN: {command}\n{error}"))?;
        if !outcome.succeeded {
            return Err(format!("RUN: {command}\n{}", outcome.transcript));
        }
    }
    Ok(())
}

fn run_lines(text: &str) -> Vec<String> {
    let mut commands: Vec<String> = Vec::new();
    for (_, command) in text.lines().filter_map(|line| line.split_once("RUN:")) {
        match commands.last_mut() {
            Some(open) if open.ends_with('\\') => {
                open.pop();
                open.push_str(command.trim_end());
            }
            _ => commands.push(command.trim().to_owned()),
        }
    }
    commands
}
