//! Runs each file in this folder by its own `RUN:` lines.

fn main() -> std::process::ExitCode {
    shale_filetest::Runner::new()
        .program("uniformity", env!("CARGO_BIN_EXE_uniformity"))
        .files("tests")
        .run()
}
