//! Runs each file in this folder by its own `RUN:` lines.

fn main() -> std::process::ExitCode {
    shale_filetest::Runner::new()
        .program("color", env!("CARGO_BIN_EXE_color"))
        .files("tests")
        .run()
}
