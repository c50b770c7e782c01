//! The text form carries everything: stopping after any pass, printing, parsing and going on gives
//! the same binary as going straight through.

use std::fs;

use shale::ir::pass::{PassManager, Pipeline};
use shale::ir::text::{self, ParseOptions, PrintOptions};
use shale::ir::{Ir, Op, verify};
use shale::{Input, Options, Registry, SourceFile, hlsl, opencl, spirv};

fn run(pipeline: &Pipeline, ir: &mut Ir, module: Op) {
    PassManager::default().run(pipeline, ir, module).unwrap();
}

fn check(path: &str, options: &Options) {
    let registry = Registry::standard();
    let includes = [(
        "examples/shaders/lighting.hlsli",
        include_str!("../examples/shaders/lighting.hlsli"),
    )];
    let file = SourceFile::from_bytes(fs::read(path).unwrap());
    let input = Input {
        name: path,
        file: &file,
        includes: &includes,
    };
    let expected = registry.compile(input, options).unwrap().words;
    let pipeline = options.pipeline(&registry).unwrap();
    let parsing = ParseOptions {
        dialects: registry.catalog().dialects,
        allow_unregistered: false,
    };
    for count in 0..=pipeline.pass_count() {
        let (first, rest) = pipeline.split_at(count);
        let mut ir = Ir::new();
        let module = options.import(&mut ir, input, &mut Vec::new()).unwrap();
        run(&first, &mut ir, module);
        for generic in [false, true] {
            let printed = text::print(
                &ir,
                module,
                PrintOptions {
                    generic,
                    locations: true,
                },
            );
            let mut ir = Ir::new();
            let module = text::parse(&mut ir, "stopped.mlir", &printed, parsing);
            let module = module.and_then(|module| verify(&ir, module).map(|()| module));
            let module = module.unwrap_or_else(|error| panic!("{path} after `{first}`: {error}"));
            run(&rest, &mut ir, module);
            let words = spirv::serialize(&ir, module).unwrap();
            assert!(
                words == expected,
                "{path} differs when stopped after `{first}`"
            );
        }
    }
}

fn profile(profile: &str) -> hlsl::Options {
    hlsl::Options {
        profile: profile.parse().unwrap(),
        ..Default::default()
    }
}

#[test]
fn a_pixel_shader() {
    check(
        "examples/shaders/lit.hlsl",
        &Options::from(profile("ps_6_0")),
    );
}

#[test]
fn a_compute_shader() {
    check(
        "examples/shaders/scale.hlsl",
        &Options::from(profile("cs_6_0")),
    );
}

#[test]
fn a_kernel() {
    check(
        "examples/shaders/sum.cl",
        &Options::from(opencl::Options::default()),
    );
}

#[test]
fn a_shader_with_debug_information() {
    let mut options = profile("ps_6_0");
    (
        options.embed_sources,
        options.embed_file_names,
        options.vulkan.lines,
    ) = (true, true, true);
    check("examples/shaders/lit.hlsl", &Options::from(options));
}
