//! `shale`, with the `color` dialect and its lowering.

mod dialect;
mod lower;
mod simplify;

// The derives look for `crate::DIALECT`.
use dialect::DIALECT;

fn main() -> std::process::ExitCode {
    let registry = shale::Registry::standard()
        .dialect(&DIALECT)
        .passes(&[&lower::PASS]);
    shale::cli::main(&registry)
}
