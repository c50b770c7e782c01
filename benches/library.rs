//! Times the library: compiling, and each step between a binary and its text.

use std::fmt::Write;
use std::hint::black_box;

use criterion::{BatchSize, Criterion, criterion_group, criterion_main};
use shale::ir::pass::{PassManager, Pipeline};
use shale::ir::text::{self, ParseOptions, PrintOptions};
use shale::ir::{Ir, Op};
use shale::{Compiled, Optimization, Options, Registry, hlsl, spirv};

const LIT: &str = include_str!("../examples/shaders/lit.hlsl");
const LIGHTING: &str = include_str!("../examples/shaders/lighting.hlsli");

/// A pixel shader of `count` functions, each with a loop and a branch.
fn large_shader(count: usize) -> String {
    let (mut functions, mut calls) = (String::new(), String::new());
    for number in 0..count {
        let _ = writeln!(
            functions,
            "float4 step{number}(float4 x) {{
                for (int i = 0; i < x.w; ++i) {{ if (x.x > {number}) break; x.xy = sin(x.yz) * {number}; }}
                return x + normalize(x.wzyx);
            }}"
        );
        let _ = writeln!(calls, "x = step{number}(x);");
    }
    format!("{functions}float4 main(float4 x : COLOR) : SV_Target {{\n{calls}return x; }}")
}

fn compile(source: &str, optimization: Optimization) -> Compiled {
    let language = hlsl::Options {
        profile: "ps_6_0".parse().unwrap(),
        ..Default::default()
    };
    let options = Options {
        optimization,
        ..language.into()
    };
    shale::compile("lit.hlsl", source, &options, |_| Some(LIGHTING.into())).unwrap()
}

fn compiling(criterion: &mut Criterion) {
    for (size, source) in [("small", LIT), ("large", &large_shader(300))] {
        for (level, optimization) in [("O3", Optimization::Full), ("O0", Optimization::Off)] {
            criterion.bench_function(&format!("compile/{size}/{level}"), |bencher| {
                bencher.iter(|| compile(black_box(source), optimization.clone()));
            });
        }
    }
}

fn translating(criterion: &mut Criterion) {
    let registry = Registry::standard();
    let binary = compile(&large_shader(300), Optimization::Unlegalized).bytes();
    let load = || -> (Ir, Op) {
        let mut ir = Ir::new();
        let module = spirv::deserialize(&mut ir, "large.spv", &binary).unwrap();
        (ir, module)
    };
    let (ir, module) = load();
    let print = || text::print(&ir, module, PrintOptions::default());
    let (printed, catalog) = (print(), registry.catalog());
    let parsing = ParseOptions {
        dialects: catalog.dialects,
        allow_unregistered: false,
    };
    let optimizer = Pipeline::parse("spirv-optimize", catalog).unwrap();

    let mut group = criterion.benchmark_group("module");
    group.bench_function("deserialize", |bencher| bencher.iter(load));
    group.bench_function("serialize", |bencher| {
        bencher.iter(|| spirv::serialize(&ir, module).unwrap())
    });
    group.bench_function("verify", |bencher| {
        bencher.iter(|| shale::ir::verify(&ir, module).unwrap())
    });
    group.bench_function("print", |bencher| bencher.iter(print));
    group.bench_function("parse", |bencher| {
        bencher.iter(|| text::parse(&mut Ir::new(), "large.mlir", &printed, parsing).unwrap());
    });
    group.bench_function("optimize", |bencher| {
        let optimize = |(ir, module): &mut (Ir, Op)| {
            PassManager::default().run(&optimizer, ir, *module).unwrap()
        };
        bencher.iter_batched_ref(load, optimize, BatchSize::LargeInput);
    });
}

criterion_group!(benches, compiling, translating);
criterion_main!(benches);
