//! The files of one round of a build. Each is read and tokenized once, for all compiles on all
//! threads, so that they also agree on its content.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::SystemTime;
use std::{fs, io};

use shale_translate_cfamily::precedents::Precedents;
use shale_translate_cfamily::{Includes, SourceFile};
use xxhash_rust::xxh3::xxh3_128;

use crate::cli::compile::read_include;

/// What can be told of a file without reading it, if there is one.
pub(super) type Stamp = Option<(u64, SystemTime)>;

pub(super) fn stamp(path: impl AsRef<std::path::Path>) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

/// What was found at one path.
struct Found {
    /// From before it was read.
    stamp: Stamp,
    content: io::Result<Option<Vec<u8>>>,
    digest: u128,
    tokenized: OnceLock<Arc<SourceFile>>,
}

#[derive(Default)]
pub(super) struct Sources {
    files: Mutex<HashMap<String, Arc<OnceLock<Found>>>>,
    precedents: Precedents,
}

impl Sources {
    fn with<T>(&self, path: &str, look: impl FnOnce(&Found) -> T) -> T {
        let slot = {
            let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
            files
                .get(path)
                .cloned()
                .unwrap_or_else(|| files.entry(path.to_owned()).or_default().clone())
        };
        look(slot.get_or_init(|| {
            let (stamp, content) = (stamp(path), read_include(path));
            let digest = match &content {
                Ok(Some(content)) => xxh3_128(content),
                Ok(None) => 0,
                Err(_) => 1,
            };
            Found {
                stamp,
                content,
                digest,
                tokenized: OnceLock::new(),
            }
        }))
    }

    /// A number that changes with the content of the file at `path`, and when one comes or goes.
    pub fn digest(&self, path: &str) -> u128 {
        self.with(path, |found| found.digest)
    }

    /// Each path that was looked at, with what was there.
    pub fn stamps(&self) -> Vec<(String, Stamp)> {
        let files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        files
            .iter()
            .filter_map(|(path, slot)| Some((path.clone(), slot.get()?.stamp)))
            .collect()
    }
}

/// One compile's view of the [`Sources`]. It notes paths without a file too, since a new file there
/// would hide the one that was included.
pub(super) struct Tracked<'a> {
    pub sources: &'a Sources,
    pub asked: RefCell<Vec<String>>,
}

impl Includes for Tracked<'_> {
    fn read(&self, path: &str) -> io::Result<Option<Arc<SourceFile>>> {
        self.asked.borrow_mut().push(path.to_owned());
        self.sources.with(path, |found| match &found.content {
            Ok(Some(content)) => Ok(Some(
                found
                    .tokenized
                    .get_or_init(|| SourceFile::from_bytes(content.as_slice()))
                    .clone(),
            )),
            Ok(None) => Ok(None),
            Err(error) => Err(io::Error::new(error.kind(), error.to_string())),
        })
    }

    fn precedents(&self) -> Option<&Precedents> {
        Some(&self.sources.precedents)
    }
}
