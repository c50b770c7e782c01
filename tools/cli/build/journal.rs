//! What earlier builds made, and from what.
//!
//! A line is added as each compile ends, so an interrupted build keeps its work. A record holds
//! digests of the inputs and of the outputs. One that is stale, torn or lost therefore costs a
//! compile, and never passes off an old output as new.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::hash::{Hash, Hasher};
use std::io::Write;
use std::path::Path;

use serde::{Deserialize, Serialize};
use shale_ir::Result;
use xxhash_rust::xxh3::Xxh3;

use super::manifest::Job;
use super::sources::{Sources, stamp};
use crate::cli::{input, output};

const FILE_NAME: &str = ".shale-journal";

#[derive(Serialize, Deserialize)]
enum Line<Paths, Record> {
    /// The paths that a compile looked at, which many permutations share.
    Paths(Paths),
    Built(Record),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    /// The job's own output, then any others that its flags ask for.
    outputs: Vec<String>,
    /// The digest of its list of paths.
    paths: u64,
    /// Of the compiler, the arguments, the inputs and the outputs.
    fingerprint: u64,
}

/// A compile that has ended well.
pub(super) struct Built {
    record: Record,
    paths: Vec<String>,
}

fn digest(value: impl Hash) -> u64 {
    let mut hasher = Xxh3::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Computes fingerprints in one round of a build.
pub(super) struct Fingerprints<'a> {
    sources: &'a Sources,
    compiler: u64,
}

impl<'a> Fingerprints<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        // The program on disk may be replaced while this one watches.
        static COMPILER: std::sync::OnceLock<u64> = std::sync::OnceLock::new();
        let identify = || {
            digest((
                env!("CARGO_PKG_VERSION"),
                std::env::current_exe().ok().map(stamp),
            ))
        };
        Self {
            sources,
            compiler: *COMPILER.get_or_init(identify),
        }
    }

    fn of_inputs(&self, paths: &[String]) -> u64 {
        digest(
            paths
                .iter()
                .map(|path| self.sources.digest(path))
                .collect::<Vec<_>>(),
        )
    }

    fn of_job(&self, job: &Job, inputs: u64, outputs: &[String]) -> u64 {
        let contents: Vec<_> = outputs
            .iter()
            .map(|output| input::read_file(output).ok())
            .collect();
        digest((self.compiler, &job.arguments, inputs, contents))
    }

    /// The record of `job`, which has just looked at `paths` and written the files `outputs`.
    pub fn record(&self, job: &Job, paths: Vec<String>, mut outputs: Vec<String>) -> Built {
        outputs.retain(|output| *output != job.output);
        outputs.insert(0, job.output.clone());
        let fingerprint = self.of_job(job, self.of_inputs(&paths), &outputs);
        Built {
            record: Record {
                outputs,
                paths: digest(&paths),
                fingerprint,
            },
            paths,
        }
    }
}

pub(super) struct Journal {
    name: String,
    path_lists: HashMap<u64, Vec<String>>,
    /// By output.
    records: BTreeMap<String, Record>,
    /// Open once a line has been added.
    file: Option<File>,
}

impl Journal {
    /// The journal of the output folder `folder`.
    pub fn load(folder: &str) -> Self {
        let name = Path::new(folder)
            .join(FILE_NAME)
            .to_string_lossy()
            .into_owned();
        let content = fs::read(&name).unwrap_or_default();
        let mut journal = Self {
            name,
            path_lists: HashMap::new(),
            records: BTreeMap::new(),
            file: None,
        };
        for line in content.split(|&byte| byte == b'\n') {
            match serde_json::from_slice::<Line<Vec<String>, Record>>(line) {
                Ok(Line::Paths(paths)) => _ = journal.path_lists.insert(digest(&paths), paths),
                Ok(Line::Built(record)) => journal.keep(record),
                Err(_) => {}
            }
        }
        journal
    }

    fn keep(&mut self, record: Record) {
        self.records.extend(
            record
                .outputs
                .first()
                .cloned()
                .map(|output| (output, record)),
        );
    }

    /// Tells whether a job's outputs are what compiling it now would give.
    pub fn freshness<'a>(
        &'a self,
        fingerprints: &'a Fingerprints,
    ) -> impl Fn(&Job) -> bool + Sync + 'a {
        let lists = self.path_lists.iter();
        let inputs: HashMap<_, _> = lists
            .map(|(&key, paths)| (key, fingerprints.of_inputs(paths)))
            .collect();
        move |job| {
            self.records.get(&job.output).is_some_and(|record| {
                let now = inputs
                    .get(&record.paths)
                    .map(|&inputs| fingerprints.of_job(job, inputs, &record.outputs));
                now == Some(record.fingerprint)
            })
        }
    }

    /// Adds a record. If the line cannot be written, [`Self::close`] will say why.
    pub fn add(&mut self, Built { record, paths }: Built) {
        let mut lines = String::new();
        if let Entry::Vacant(entry) = self.path_lists.entry(record.paths) {
            lines += &text(Line::Paths(&paths));
            entry.insert(paths);
        }
        lines += &text(Line::Built(&record));
        self.keep(record);
        if self.file.is_none() {
            self.file = File::options()
                .create(true)
                .append(true)
                .open(&self.name)
                .ok();
        }
        if let Some(file) = &mut self.file {
            let _ = file.write_all(lines.as_bytes());
        }
    }

    /// Writes the journal anew, with one record for each output.
    pub fn close(mut self) -> Result<()> {
        self.file = None;
        let mut content = String::new();
        for record in self.records.values() {
            content.extend(
                self.path_lists
                    .remove(&record.paths)
                    .map(|paths| text(Line::Paths(&paths))),
            );
            content += &text(Line::Built(record));
        }
        output::write(&self.name, content)
    }
}

/// A line break comes first, to end a line that an interruption has torn.
fn text(line: Line<&Vec<String>, &Record>) -> String {
    format!(
        "\n{}",
        serde_json::to_string(&line).expect("strings and integers are JSON")
    )
}
