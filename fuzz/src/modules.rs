//! The targets that take a module or a pipeline. Passes and writers may refuse what a parser took.

use shale::ir::pass::{PassManager, Pipeline};
use shale::ir::text::{self, ParseOptions, PrintOptions};
use shale::ir::{Ir, Op, Result, verify};
use shale::{Language, Options, dxil, hlsl, opencl, spirv};

use crate::REGISTRY;
use crate::sources::with_input;

const SHADER: &str = r#"
    RWStructuredBuffer<uint> data;
    static uint calls;
    uint twice(uint x) { if (x > 3) return x * 2; calls++; return x; }
    [shader("compute")] [numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {
        uint pair[2] = {1, i};
        [unroll] for (uint j = 0; j < 2; j++)
            switch (data[j]) { case 1: continue; default: data[i] += twice(pair[j]) + calls; }
    }"#;

const KERNEL: &str = "
    typedef struct { global int* to; int pair[2]; } Job;
    int pick(Job job, int i) { if (i > 1) return 0; return job.pair[i]; }
    kernel void run(global int* a, global int* b, int n) {
        Job job = {n ? a : b, {1, n}};
        for (int i = 0; i < n; i++) job.to[get_global_id(0)] += max(pick(job, i), 2);
    }";

pub fn ir_text(input: &[u8]) {
    let ir = &mut Ir::new();
    let Ok(module) = parse(ir, &String::from_utf8_lossy(input)) else {
        return;
    };
    print_and_parse(ir, module, input.len().is_multiple_of(2));
    let name = ir.children(module).next().map(|op| ir.op_name(op));
    let passes = match name.unwrap_or_default() {
        "hlsl.module" => "lower-hlsl,spirv-simplify,spirv-legalize,finish-hlsl",
        "opencl.module" => "lower-opencl,spirv-simplify,spirv-legalize,opencl-finish",
        "dxil.module" => {
            dxil::validate_ir(ir, module);
            return write_dxil(ir, module);
        }
        "spirv.module" => return optimize_spirv(ir, module),
        _ => "canonicalize,cse",
    };
    if run(ir, module, passes).is_ok() {
        _ = spirv::serialize(ir, module);
    }
}

pub fn pipeline(input: &[u8]) {
    let Ok(pipeline) = Pipeline::parse(&String::from_utf8_lossy(input), REGISTRY.catalog()) else {
        return;
    };
    let again = Pipeline::parse(&pipeline.to_string(), REGISTRY.catalog());
    again.unwrap_or_else(|error| panic!("printed: {error}"));
    let ir = &mut Ir::new();
    // The length picks the source, so that one more space tries a pipeline on the other dialect.
    let module = match input.len() % 2 {
        0 => import(ir, SHADER, hlsl::Options::default()),
        _ => import(ir, KERNEL, opencl::Options::default()),
    };
    if PassManager::default().run(&pipeline, ir, module).is_ok() && verify(ir, module).is_ok() {
        _ = spirv::serialize(ir, module);
    }
}

pub fn spirv_binary(input: &[u8]) {
    _ = spirv::disassemble("input", input);
    let ir = &mut Ir::new();
    if let Ok(module) = spirv::deserialize(ir, "input", input) {
        optimize_spirv(ir, module);
    }
}

pub fn spirv_text(input: &[u8]) {
    let Ok(words) = spirv::assemble("input", &String::from_utf8_lossy(input)) else {
        return;
    };
    let ir = &mut Ir::new();
    if let Ok(module) = spirv::deserialize(ir, "input", &spirv::to_bytes(&words)) {
        print_and_parse(ir, module, false);
        optimize_spirv(ir, module);
    }
}

/// A container, bitcode or `.ll`, whichever the seeds are.
pub fn dxil(input: &[u8]) {
    let ir = &mut Ir::new();
    if dxil::validate(&mut Ir::new(), "input", input).is_ok()
        && let Ok(module) = dxil::deserialize(ir, "input", input)
        && verify(ir, module).is_ok()
    {
        write_dxil(ir, module);
    }
}

fn import(ir: &mut Ir, source: &str, language: impl Language) -> Op {
    let options: &Options = &Options::from(language);
    let module = with_input(source.as_bytes(), |input| {
        options.import(ir, input, &mut Vec::new())
    });
    module.expect("the source is valid")
}

fn parse(ir: &mut Ir, source: &str) -> Result<Op> {
    let options = ParseOptions {
        dialects: REGISTRY.catalog().dialects,
        allow_unregistered: true,
    };
    let module = text::parse(ir, "input", source, options)?;
    verify(ir, module).map(|()| module)
}

fn print_and_parse(ir: &Ir, module: Op, generic: bool) {
    let locations = generic;
    let printed = text::print(ir, module, PrintOptions { generic, locations });
    parse(&mut Ir::new(), &printed).unwrap_or_else(|error| panic!("printed: {error}"));
}

fn run(ir: &mut Ir, module: Op, passes: &str) -> Result<()> {
    let pipeline = Pipeline::parse(passes, REGISTRY.catalog()).expect("the passes exist");
    PassManager::default().run(&pipeline, ir, module)?;
    verify(ir, module)
}

fn optimize_spirv(ir: &mut Ir, module: Op) {
    _ = spirv::reflect::reflect(ir, module).map(|found| (found.to_string(), found.to_json()));
    _ = spirv::reflect::descriptor_map(ir, module);
    _ = spirv::export_mlir(ir, module);
    if run(ir, module, "spirv-simplify,spirv-legalize").is_ok() {
        _ = spirv::serialize(ir, module);
    }
}

fn write_dxil(ir: &mut Ir, module: Op) {
    _ = dxil::export_text(ir, module);
    if run(ir, module, "canonicalize,cse").is_ok()
        && let Ok(container) = dxil::serialize(ir, module)
    {
        let read = dxil::validate(&mut Ir::new(), "output", &container);
        read.unwrap_or_else(|error| panic!("written: {error}"));
    }
}
