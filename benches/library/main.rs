//! Times the library: compiling each language, and each step between a binary and its text.

mod inputs;

use std::hint::black_box;

use criterion::measurement::WallTime;
use criterion::{BatchSize, BenchmarkGroup, Criterion, criterion_group, criterion_main};
use shale::ir::pass::{PassManager, Pipeline};
use shale::ir::text::{self, ParseOptions, PrintOptions};
use shale::ir::{Ir, Op, Result};
use shale::{Compiled, Language, Optimization, Options, Registry, dxil, hlsl, opencl, spirv};

/// How many functions or loops a large input has.
const LARGE: usize = 300;

type Read = fn(&mut Ir, &str, &[u8]) -> Result<Op>;

fn load(read: Read, content: &[u8]) -> (Ir, Op) {
    let mut ir = Ir::new();
    let module = read(&mut ir, "large", content).unwrap();
    (ir, module)
}

fn time<T>(group: &mut BenchmarkGroup<WallTime>, name: &str, mut work: impl FnMut() -> T) {
    group.bench_function(name, |bencher| bencher.iter(&mut work));
}

fn pixel_shader() -> hlsl::Options {
    hlsl::Options {
        profile: "ps_6_0".parse().unwrap(),
        ..Default::default()
    }
}

fn compile(source: &str, language: impl Language, optimization: Optimization) -> Compiled {
    let options = Options {
        optimization,
        ..language.into()
    };
    let include = |_: &str| Some(inputs::LIGHTING.into());
    shale::compile("source", black_box(source), &options, include).unwrap()
}

fn time_compiles(
    mut group: BenchmarkGroup<WallTime>,
    language: impl Language + Clone,
    [small, large]: [&str; 2],
) {
    for (size, source) in [("small", small), ("large", large)] {
        for (level, optimization) in [("O3", Optimization::Full), ("O0", Optimization::Off)] {
            time(&mut group, &format!("{size}/{level}"), || {
                compile(source, language.clone(), optimization.clone())
            });
        }
    }
}

fn compiling(criterion: &mut Criterion) {
    time_compiles(
        criterion.benchmark_group("hlsl"),
        pixel_shader(),
        [inputs::LIT, &inputs::hlsl(LARGE)],
    );
    time_compiles(
        criterion.benchmark_group("opencl"),
        opencl::Options::default(),
        [inputs::SUM, &inputs::opencl(LARGE)],
    );
}

/// Times what any dialect has: reading its binary, the verifier, IR text and a pipeline.
fn time_module(group: &mut BenchmarkGroup<WallTime>, read: Read, binary: &[u8], passes: &str) {
    let (registry, (ir, module)) = (Registry::standard(), load(read, binary));
    let print = || text::print(&ir, module, PrintOptions::default());
    let (printed, catalog) = (print(), registry.catalog());
    let parsing = ParseOptions {
        dialects: catalog.dialects,
        allow_unregistered: false,
    };
    time(group, "deserialize", || load(read, binary));
    time(group, "verify", || shale::ir::verify(&ir, module).unwrap());
    time(group, "print", print);
    time(group, "parse", || {
        text::parse(&mut Ir::new(), "large.mlir", &printed, parsing).unwrap()
    });

    let pipeline = Pipeline::parse(passes, catalog).unwrap();
    let optimize =
        |(ir, module): &mut (Ir, Op)| PassManager::default().run(&pipeline, ir, *module).unwrap();
    group.bench_function("optimize", |bencher| {
        bencher.iter_batched_ref(|| load(read, binary), optimize, BatchSize::LargeInput);
    });
}

fn spirv_modules(criterion: &mut Criterion) {
    let source = inputs::hlsl(LARGE);
    let binary = compile(&source, pixel_shader(), Optimization::Unlegalized).bytes();
    let (ir, module) = load(spirv::deserialize, &binary);
    let disassemble = || spirv::disassemble("large.spv", &binary).unwrap();
    let assembly = disassemble();

    let group = &mut criterion.benchmark_group("spirv");
    time_module(group, spirv::deserialize, &binary, "spirv-optimize");
    time(group, "serialize", || {
        spirv::serialize(&ir, module).unwrap()
    });
    time(group, "disassemble", disassemble);
    time(group, "assemble", || {
        spirv::assemble("large.spvasm", &assembly).unwrap()
    });
    time(group, "export-mlir", || {
        spirv::export_mlir(&ir, module).unwrap()
    });
}

fn reflecting(criterion: &mut Criterion) {
    let binary = compile(&inputs::buffers(LARGE), pixel_shader(), Optimization::Full).bytes();
    let (ir, module) = load(spirv::deserialize, &binary);
    let gather = || spirv::reflect::reflect(&ir, module).unwrap();
    let reflection = gather();

    let group = &mut criterion.benchmark_group("reflect");
    time(group, "gather", gather);
    time(group, "table", || reflection.to_string());
    time(group, "json", || reflection.to_json());
}

fn dxil_modules(criterion: &mut Criterion) {
    let source = inputs::dxil(LARGE);
    let (mut ir, module) = load(dxil::deserialize, source.as_bytes());
    let container = dxil::serialize(&mut ir, module).unwrap();

    let group = &mut criterion.benchmark_group("dxil");
    time_module(group, dxil::deserialize, &container, "canonicalize,cse");
    time(group, "serialize", || {
        dxil::serialize(&mut ir, module).unwrap()
    });
    time(group, "parse-ll", || {
        load(dxil::deserialize, source.as_bytes())
    });
    time(group, "print-ll", || {
        dxil::export_text(&mut ir, module).unwrap()
    });
    time(group, "validate", || {
        let breaches = dxil::validate(&mut Ir::new(), "large.dxil", &container).unwrap();
        assert_eq!(breaches, []);
    });
}

criterion_group!(benches, compiling, spirv_modules, reflecting, dxil_modules);
criterion_main!(benches);
