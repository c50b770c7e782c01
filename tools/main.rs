//! The `shale` program.

fn main() -> std::process::ExitCode {
    shale::cli::main(&shale::Registry::standard())
}
