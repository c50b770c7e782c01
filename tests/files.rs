//! Runs each file under `tests/` by its own `RUN:` lines, and the commands that the manual shows.

fn main() -> std::process::ExitCode {
    shale_filetest::Runner::new()
        .program("shale", env!("CARGO_BIN_EXE_shale"))
        .files("tests")
        .manual("README.md")
        .manual("docs")
        .run()
}
