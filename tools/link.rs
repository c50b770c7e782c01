//! The build script: links a release build of the program statically on Linux with glibc.
//!
//! Loading libraries and relocating tables takes a third of the time of a small compile. Rust's own
//! switch, `crt-static`, cannot be set by a package, and would break the derives, so the C libraries
//! that `std` asks for are answered here with their archives. Where that does not link, or without
//! the feature `static-link`, the program is linked as usual.
//!
//! Mapping the program's code takes another fifth, if what a run needs is spread over all of it. So
//! the functions of `glibc/order.txt` are put side by side. A stale list costs only that time.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

/// A linker script for each shared library.
const STAND_INS: [(&str, &str); 3] = [
    ("libc.so", "GROUP(-l:libc.a -l:libgcc_eh.a -l:libgcc.a)"),
    ("libm.so", "GROUP(-l:libm.a)"),
    ("libgcc_s.so", "GROUP(-l:libgcc_eh.a -l:libgcc.a)"),
];

/// A linker script that puts the functions called `names` first. One whose hash has changed, as by
/// another toolchain, still comes soon after them.
fn layout(names: &str) -> String {
    let stems = names
        .lines()
        .filter_map(|name| Some(format!("{}17h*", name.rsplit_once("17h")?.0)));
    let patterns = names
        .lines()
        .map(str::to_owned)
        .chain(BTreeSet::from_iter(stems));
    let sections: String = patterns
        .map(|pattern| format!("*(.text.{pattern} .text.unlikely.{pattern})\n"))
        .collect();
    format!("SECTIONS {{ .text.hot : {{\n{sections}}} }} INSERT BEFORE .text;")
}

fn setting(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=tools/link.rs");
    let is_wanted = cfg!(feature = "static-link") && setting("PROFILE") == "release";
    // The trial below says nothing about another machine, another linker or other flags.
    let is_plain = setting("TARGET") == setting("HOST")
        && (setting("RUSTC_LINKER") + &setting("CARGO_ENCODED_RUSTFLAGS")).is_empty();
    if !(is_wanted && is_plain && setting("TARGET").ends_with("linux-gnu")) {
        return Ok(());
    }
    let folder = PathBuf::from(setting("OUT_DIR"));
    for (library, script) in STAND_INS {
        fs::write(folder.join(library), script)?;
    }
    let script = folder.join("layout.ld");
    fs::write(&script, layout(include_str!("glibc/order.txt")))?;
    let arguments = [
        format!("-L{}", folder.display()),
        "-static".into(),
        "-no-pie".into(),
        format!("-T{}", script.display()),
    ];
    // Not every linker takes the script, which is last.
    for tried in [&arguments[..], &arguments[..arguments.len() - 1]] {
        if links_and_runs(&folder, tried)? {
            for argument in tried {
                println!("cargo::rustc-link-arg-bins={argument}");
            }
            break;
        }
    }
    Ok(())
}

fn links_and_runs(folder: &Path, arguments: &[String]) -> io::Result<bool> {
    let trial = "fn main() { std::thread::spawn(|| std::hint::black_box(2f64).powf(0.3)).join().unwrap(); }";
    fs::write(folder.join("trial.rs"), trial)?;
    let mut rustc = Command::new(setting("RUSTC"));
    rustc
        .current_dir(folder)
        .arg("trial.rs")
        .stderr(Stdio::null());
    rustc.args(
        arguments
            .iter()
            .map(|argument| format!("-Clink-arg={argument}")),
    );
    let runs = || {
        Command::new(folder.join("trial"))
            .status()
            .is_ok_and(|status| status.success())
    };
    Ok(rustc.status()?.success() && runs())
}
