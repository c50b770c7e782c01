//! Fuzzes the parser that `SHALE_FUZZ` names, and all that its output then goes through.
//!
//! The targets share one program, so that shale is linked once. CONTRIBUTING.md says how to run it.

#![no_main]

mod findings;
mod modules;
mod mutate;
mod sources;

use std::sync::LazyLock;
use std::{env, process};

use libfuzzer_sys::{fuzz_crossover, fuzz_mutator, fuzz_target};
use shale::Registry;

use crate::mutate::Shape;

struct Target {
    name: &'static str,
    shape: Shape,
    /// Panics on a finding. An input that is refused is none.
    run: fn(&[u8]),
}

const fn target(name: &'static str, shape: Shape, run: fn(&[u8])) -> Target {
    Target { name, shape, run }
}

const TARGETS: &[Target] = &[
    target("ir", Shape::Text, modules::ir_text),
    target("pipeline", Shape::Text, modules::pipeline),
    target("preprocessor", Shape::Text, sources::preprocessor),
    target("hlsl", Shape::Text, sources::hlsl),
    target("opencl", Shape::Text, sources::opencl),
    target("spirv", Shape::Words, modules::spirv_binary),
    target("spirv-text", Shape::Text, modules::spirv_text),
    target("container", Shape::Words, modules::dxil),
    target("bitcode", Shape::Bits, modules::dxil),
    target("ll", Shape::Text, modules::dxil),
];

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("SHALE_FUZZ").unwrap_or_default();
    let target = TARGETS.iter().find(|target| target.name == name);
    target.unwrap_or_else(|| {
        let names: Vec<_> = TARGETS.iter().map(|target| target.name).collect();
        eprintln!("set SHALE_FUZZ to one of {}", names.join(", "));
        process::exit(2)
    })
});

static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::standard);

fuzz_target!(|input: &[u8]| findings::record(TARGET.run, input));

fuzz_mutator!(|buffer: &mut [u8], size: usize, limit: usize, seed: u32| {
    let input = buffer[..size].to_vec();
    match TARGET.shape.mutate(&input, &input, seed) {
        Some(mutated) => fill(&mut buffer[..limit], &mutated),
        None => libfuzzer_sys::fuzzer_mutate(buffer, size, limit),
    }
});

fuzz_crossover!(|input: &[u8], donor: &[u8], buffer: &mut [u8], seed: u32| {
    let mutated = TARGET.shape.mutate(input, donor, seed);
    mutated.map_or(0, |mutated| fill(buffer, &mutated))
});

/// Copies as much of `content` as fits, and returns how much that is.
fn fill(buffer: &mut [u8], content: &[u8]) -> usize {
    let size = content.len().min(buffer.len());
    buffer[..size].copy_from_slice(&content[..size]);
    size
}
