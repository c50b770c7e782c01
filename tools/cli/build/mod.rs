//! `shale build`: every compile that a manifest stands for, in one process, on all cores.

mod journal;
mod manifest;
mod sources;

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use shale_ir::{Diagnostic, Ir};
use shale_translate_cfamily::Includes;

use self::journal::{Built, Fingerprints, Journal};
use self::manifest::{Job, Plan};
use self::sources::{Sources, Stamp, Tracked, stamp};
use super::compile::{self, Request};
use super::flags::{Arguments, Flag, Section, flag, single_input, switch};
use super::reporter::Reporter;
use super::{Command, Failure, Session, input};

pub(super) const COMMAND: Command = Command {
    name: "build",
    summary: "Compile all that has changed in a project of shaders and permutations",
    operands: "[FLAGS] [MANIFEST]",
    examples: &[
        "build shaders/shale.toml",
        "build --watch",
        "build -j 4 --force",
    ],
    sections: |_| {
        vec![Section::of(
            "Building, from shale.toml unless a manifest or its folder is named",
            FLAGS,
        )]
    },
    run,
};

const DEFAULT_MANIFEST: &str = "shale.toml";

#[derive(Default)]
struct Options {
    threads: Option<NonZeroUsize>,
    watch: bool,
    force: bool,
    dry_run: bool,
}

const FLAGS: &[Flag<Options>] = &[
    flag(
        "-j COUNT",
        "Use COUNT threads, in place of one for each core",
        |o, values| values.store::<NonZeroUsize>(&mut o.threads),
    ),
    flag("--jobs=COUNT", "", |o, values| {
        values.store::<NonZeroUsize>(&mut o.threads)
    }),
    switch(
        "--watch",
        "Build again whenever the manifest or a file that it reads changes",
        |o| &mut o.watch,
    ),
    switch("--force", "Compile what is up to date too", |o| {
        &mut o.force
    }),
    switch(
        "--dry-run",
        "Only print the arguments of each compile that is due",
        |o| &mut o.dry_run,
    ),
];

fn run(session: &mut Session, arguments: Arguments) -> Result<(), Failure> {
    const POLL: Duration = Duration::from_millis(100);
    let mut options = Options::default();
    let inputs =
        session.read_arguments(arguments, |arguments| arguments.take(FLAGS, &mut options))?;
    let manifest = enter_project(if inputs.is_empty() {
        DEFAULT_MANIFEST
    } else {
        single_input(&inputs)?
    })?;
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(options.threads.map_or(0, NonZeroUsize::get));
    // As much as a main thread has, so that what `compile` takes fits here too.
    let pool = pool
        .stack_size(8 << 20)
        .build()
        .map_err(|error| Diagnostic::error(format!("cannot start threads: {error}")))?;
    loop {
        let (sources, manifest_stamp) = (Sources::default(), stamp(&manifest));
        let outcome = read_plan(session, &manifest)
            .and_then(|plan| pool.install(|| build(session, &plan, &options, &sources)));
        match outcome {
            _ if !options.watch => return outcome,
            Err(Failure::Refused(error)) => session.reporter.show(&error),
            _ => {}
        }
        options.force = false;
        let mut watched: Vec<(String, Stamp)> = sources.stamps();
        watched.push((manifest.clone(), manifest_stamp));
        while watched.iter().all(|(path, then)| stamp(path) == *then) {
            thread::sleep(POLL);
        }
    }
}

/// Moves to the manifest's folder, which its paths start from, and returns its name there.
fn enter_project(path: &str) -> shale_ir::Result<String> {
    let path = Path::new(path);
    let (folder, name) = match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if !path.is_dir() => {
            (folder, name.to_string_lossy().into_owned())
        }
        _ => (path, DEFAULT_MANIFEST.to_owned()),
    };
    if !folder.as_os_str().is_empty() {
        env::set_current_dir(folder).map_err(|error| {
            Diagnostic::error(format!("cannot read `{}`: {error}", path.display()))
        })?;
    }
    Ok(name)
}

fn read_plan(session: &Session, manifest: &str) -> Result<Plan, Failure> {
    let mut check = |arguments: &[String]| {
        let mut session = session.fork();
        let parsed = Request::parse(&mut session, Arguments::new(arguments), None);
        parsed
            .map(drop)
            .map_err(|failure| explain(&session, failure).message.clone())
    };
    Ok(manifest::plan(
        manifest,
        &input::decode(&input::read(manifest)?),
        &mut check,
    )?)
}

fn explain(session: &Session, failure: Failure) -> Diagnostic {
    let error = failure.into_diagnostic(Some(&compile::COMMAND), session.registry);
    error.unwrap_or_else(|| Diagnostic::error("these flags ask for no compile"))
}

/// What the threads of a round share.
struct Progress<'a> {
    journal: Journal,
    reporter: &'a mut Reporter,
    /// The diagnostics shown so far, which many permutations repeat.
    shown: HashSet<String>,
    failures: usize,
}

fn build(
    session: &mut Session,
    plan: &Plan,
    options: &Options,
    sources: &Sources,
) -> Result<(), Failure> {
    let (start, journal, fingerprints) = (
        Instant::now(),
        Journal::load(&plan.folder),
        Fingerprints::new(sources),
    );
    let due: Vec<_> = {
        let is_fresh = journal.freshness(&fingerprints);
        plan.jobs
            .par_iter()
            .filter(|job| options.force || !is_fresh(job))
            .collect()
    };
    if options.dry_run {
        let lines = due
            .iter()
            .map(|job| format!("{}\n", serde_json::json!(job.arguments)));
        return Ok(super::output::write("-", lines.collect::<String>())?);
    }
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}")
        .expect("the template is right");
    let (bar, template) = (
        ProgressBar::new(due.len() as u64).with_style(style),
        session.fork(),
    );
    let progress = Mutex::new(Progress {
        journal,
        reporter: &mut session.reporter,
        shown: HashSet::new(),
        failures: 0,
    });
    due.par_iter().with_max_len(1).for_each(|job| {
        let (mut session, mut diagnostics) = (template.fork(), Vec::new());
        let built = match compile_job(&mut session, job, sources, &fingerprints, &mut diagnostics) {
            Err(Failure::Reported) => None,
            outcome => outcome
                .map_err(|failure| diagnostics.push(explain(&session, failure)))
                .ok(),
        };
        progress
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .finish(job, built, diagnostics, &bar);
    });
    bar.finish_and_clear();
    let Progress {
        journal,
        reporter,
        failures,
        ..
    } = progress
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner);
    let (compiled, fresh) = (due.len() - failures, plan.jobs.len() - due.len());
    if compiled > 0 {
        journal.close()?;
    }
    if !reporter.is_json() {
        let seconds = start.elapsed().as_secs_f64();
        reporter.print(&format!(
            "{compiled} compiled, {fresh} up to date, {failures} failed in {seconds:.2} s\n"
        ));
    }
    if failures == 0 {
        Ok(())
    } else {
        Err(Failure::Reported)
    }
}

fn compile_job(
    session: &mut Session,
    job: &Job,
    sources: &Sources,
    fingerprints: &Fingerprints,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Built, Failure> {
    let request = Request::parse(session, Arguments::new(&job.arguments), None)?;
    let files = Tracked {
        sources,
        asked: Default::default(),
    };
    let cannot = |action: &str, path: &str, error: std::io::Error| {
        Diagnostic::error(format!("cannot {action} `{path}`: {error}"))
    };
    let file = files
        .read(&request.input)
        .and_then(|file| file.ok_or(std::io::ErrorKind::NotFound.into()));
    let file = file.map_err(|error| cannot("read", &request.input, error))?;
    let folder = Path::new(&job.output)
        .parent()
        .filter(|folder| !folder.is_dir());
    folder
        .map_or(Ok(()), fs::create_dir_all)
        .map_err(|error| cannot("write", &job.output, error))?;
    let outputs = request.produce(session, &mut Ir::new(), &file, &files, diagnostics)?;
    let written = outputs.file_names();
    outputs.commit()?;
    Ok(fingerprints.record(job, files.asked.into_inner(), written))
}

impl Progress<'_> {
    fn finish(
        &mut self,
        job: &Job,
        built: Option<Built>,
        mut diagnostics: Vec<Diagnostic>,
        bar: &ProgressBar,
    ) {
        diagnostics.retain(|diagnostic| self.shown.insert(diagnostic.to_string()));
        match built {
            Some(built) => self.journal.add(built),
            None => {
                self.failures += 1;
                diagnostics.push(Diagnostic::error(format!("`{}` was not built", job.output)));
            }
        }
        for diagnostic in &diagnostics {
            bar.suspend(|| self.reporter.show(diagnostic));
        }
        bar.set_message(job.output.clone());
        bar.inc(1);
    }
}
