//! Writes results so that nothing is lost: a file is either wholly old or wholly new.
//!
//! Each output goes to a temporary file beside its target. Only when all of a run's outputs are
//! written do they take their targets' places. Devices and pipes are written in place.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{self, Path, PathBuf};

use shale_ir::{Diagnostic, Result};
use tempfile::TempPath;

/// The outputs of one run. Dropping them before [`Outputs::commit`] leaves every file as it was.
#[derive(Default)]
pub(crate) struct Outputs {
    files: Vec<StagedFile>,
    /// The names and contents of those that cannot be taken back.
    streams: Vec<(String, Vec<u8>)>,
}

struct StagedFile {
    temporary: TempPath,
    target: PathBuf,
    replaces: bool,
}

impl StagedFile {
    fn is_for(&self, target: &Path) -> bool {
        path::absolute(&self.target).ok() == path::absolute(target).ok()
    }
}

/// Writes the only output of a run to `name`, where `-` is standard output.
pub(crate) fn write(name: &str, content: impl Into<Vec<u8>>) -> Result<()> {
    let mut outputs = Outputs::default();
    outputs.add(name, content)?;
    outputs.commit()
}

/// Refuses to let `output` destroy one of `inputs`.
pub(crate) fn protect_inputs<'a>(
    output: &str,
    inputs: impl IntoIterator<Item = &'a str>,
) -> Result<()> {
    let length = |name: &str| {
        let file = fs::metadata(name)
            .ok()
            .filter(|found| found.is_file() && name != "-");
        file.map(|file| file.len())
    };
    let Some(output_length) = length(output) else {
        return Ok(());
    };
    let is_output = |input: &&str| {
        length(input) == Some(output_length)
            && fs::canonicalize(input).ok() == fs::canonicalize(output).ok()
    };
    // Where the system has this name, it leads to the file that the shell has redirected.
    let named = |input| if input == "-" { "/dev/stdin" } else { input };
    match inputs.into_iter().map(named).find(is_output) {
        Some(input) => Err(Diagnostic::error(format!(
            "the output `{output}` would overwrite the input `{input}`"
        ))),
        None => Ok(()),
    }
}

fn cannot_write(name: impl AsRef<Path>, error: io::Error) -> Diagnostic {
    Diagnostic::error(format!(
        "cannot write `{}`: {error}",
        name.as_ref().display()
    ))
}

impl Outputs {
    /// Prepares to write `content` to `name`, where `-` is standard output.
    pub fn add(&mut self, name: &str, content: impl Into<Vec<u8>>) -> Result<()> {
        let content = content.into();
        match stage(name, &content).map_err(|error| cannot_write(name, error))? {
            Some(file) if self.files.iter().any(|other| other.is_for(&file.target)) => {
                return Err(Diagnostic::error(format!(
                    "two outputs are both named `{name}`"
                )));
            }
            Some(file) => self.files.push(file),
            None => self.streams.push((name.to_owned(), content)),
        }
        Ok(())
    }

    /// The paths of those that are files.
    pub fn file_names(&self) -> Vec<String> {
        self.files
            .iter()
            .map(|file| file.target.to_string_lossy().into_owned())
            .collect()
    }

    pub fn commit(self) -> Result<()> {
        for (name, content) in self.streams {
            let written = match name.as_str() {
                "-" => io::stdout()
                    .write_all(&content)
                    .and_then(|()| io::stdout().flush()),
                _ => OpenOptions::new()
                    .append(true)
                    .open(&name)
                    .and_then(|mut file| file.write_all(&content)),
            };
            match written {
                // The reader has all that it wants, as `head` does.
                Err(error) if error.kind() == ErrorKind::BrokenPipe => {}
                written => written.map_err(|error| cannot_write(name, error))?,
            }
        }
        for file in self.files {
            if !(file.replaces && exchange(&file.temporary, &file.target)) {
                let moved = file.temporary.persist(&file.target);
                moved.map_err(|failure| cannot_write(file.target, failure.error))?;
            }
        }
        Ok(())
    }
}

/// Whether `path` must be written in place, whatever its metadata says. On Unix, `/dev/stdout` may
/// lead to a file that the shell holds open. On Windows, `NUL` and pipes stand for paths in `\\.\`.
fn names_a_stream(path: &Path) -> bool {
    if cfg!(windows) {
        let is_device = |whole: PathBuf| whole.to_string_lossy().starts_with(r"\\.\");
        path::absolute(path).is_ok_and(is_device)
    } else {
        path.starts_with("/dev/fd") || path.starts_with("/proc")
    }
}

/// Writes `content` beside the file that `name` leads to, unless that is a device or a pipe.
fn stage(name: &str, content: &[u8]) -> io::Result<Option<StagedFile>> {
    const LINK_LIMIT: usize = 40;
    let mut target = PathBuf::from(name);
    for _ in 0..LINK_LIMIT {
        if name == "-" || names_a_stream(&target) {
            return Ok(None);
        }
        let folder = target.parent().unwrap_or(Path::new(""));
        let old = match fs::symlink_metadata(&target) {
            Ok(found) if found.is_symlink() => {
                target = folder.join(fs::read_link(&target)?);
                continue;
            }
            Ok(found) if found.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            Ok(found) if !found.is_file() => return Ok(None),
            Ok(found) if found.permissions().readonly() => {
                return Err(io::Error::other("it is read-only"));
            }
            Ok(found) => Some(found.permissions()),
            Err(_) => None,
        };
        let mut builder = tempfile::Builder::new();
        let created = builder
            .prefix(".shale-")
            .make_in(folder, |path| File::create_new(path))?;
        let (mut file, temporary) = created.into_parts();
        file.write_all(content)?;
        let replaces = old.is_some();
        if let Some(permissions) = old {
            // Some file systems have none to set.
            let _ = file.set_permissions(permissions);
        }
        return Ok(Some(StagedFile {
            temporary,
            target,
            replaces,
        }));
    }
    Err(io::Error::other("symbolic links nest past their limit"))
}

/// Swaps two files in one step, if the system can. Renaming over a file makes ext4 start writing
/// to the disk at once, which takes a fifth of a small shader's whole time.
#[cfg(target_os = "linux")]
fn exchange(first: &Path, second: &Path) -> bool {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    renameat_with(CWD, first, CWD, second, RenameFlags::EXCHANGE).is_ok()
}

#[cfg(not(target_os = "linux"))]
fn exchange(_: &Path, _: &Path) -> bool {
    false
}
