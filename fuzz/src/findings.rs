//! Going on after a panic. libFuzzer stops at the first, and would find the same one again at once.

use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};
use std::{env, fs, panic};

/// The name and the text of the last panic.
static LAST: Mutex<(String, String)> = Mutex::new((String::new(), String::new()));

/// Where findings go, if the run is to go on after one.
static FOLDER: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let folder = PathBuf::from(env::var_os("SHALE_FUZZ_FINDINGS")?);
    fs::create_dir_all(&folder).expect("the folder for findings can be made");
    panic::set_hook(Box::new(|info| {
        let place = info.location().map(ToString::to_string).unwrap_or_default();
        let message = info.payload_as_str().unwrap_or_default();
        *LAST.lock().expect("nothing panics under the lock") =
            (name(&place, message), info.to_string());
    }));
    Some(folder)
});

/// Runs `target`. Of the inputs that panic in one way, the smallest is kept, beside its message.
pub fn record(target: fn(&[u8]), input: &[u8]) {
    let Some(folder) = &*FOLDER else {
        return target(input);
    };
    if panic::catch_unwind(|| target(input)).is_err() {
        let (name, text) = &*LAST.lock().expect("nothing panics under the lock");
        let path = folder.join(name);
        if !fs::metadata(&path).is_ok_and(|kept| kept.len() <= input.len() as u64) {
            fs::write(&path, input)
                .and_then(|()| fs::write(path.with_extension("txt"), text))
                .expect("the folder for findings can be written");
        }
    }
}

/// The same for each panic of one kind: its place, and the first plain words of its message.
fn name(place: &str, message: &str) -> String {
    let file = Path::new(place).file_name().unwrap_or_default();
    let is_plain = |word: &&str| !word.is_empty() && word.bytes().all(|c| c.is_ascii_lowercase());
    let words: Vec<_> = message.split(' ').filter(is_plain).take(6).collect();
    format!("{}-{}", file.display(), words.join("-")).replace(['.', ':'], "-")
}
