//! The targets that take source code. The words of its first line are its flags.

use shale::ir::pass::PassManager;
use shale::ir::{Ir, verify};
use shale::{Input, Language, Optimization, Options, SourceFile, hlsl, opencl, spirv};

use crate::REGISTRY;

type Flag<L> = (&'static str, fn(&mut L));

const HLSL_FLAGS: &[Flag<hlsl::Options>] = &[
    ("-enable-16bit-types", |o| o.native_16_bit_types = true),
    ("-Gec", |o| o.backward_compatible = true),
    ("-Zpr", |o| o.row_major = true),
    ("-Zi", |o| (o.embed_sources, o.vulkan.lines) = (true, true)),
    ("-fspv-debug=vulkan", |o| {
        (o.embed_sources, o.vulkan.shader_debug_info) = (true, true)
    }),
    ("-fspv-reflect", |o| o.vulkan.reflect = true),
    ("-fspv-flatten-resource-arrays", |o| {
        o.vulkan.flatten_resource_arrays = true
    }),
    ("-fspv-target-env", |o| {
        o.vulkan.environment = hlsl::Environment::Vulkan13
    }),
    ("-fspv-use-vulkan-memory-model", |o| {
        o.vulkan.vulkan_memory_model = true
    }),
    ("-fvk-use-dx-layout", |o| {
        o.vulkan.layout = hlsl::LayoutRules::DirectX
    }),
    ("-fvk-use-scalar-layout", |o| {
        o.vulkan.layout = hlsl::LayoutRules::Scalar
    }),
    ("-pack-optimized", |o| o.vulkan.pack_signature = true),
];

const OPENCL_FLAGS: &[Flag<opencl::Options>] = &[
    ("-cl-std=CL2", |o| o.version = opencl::Version::V2_0),
    ("-cl-std=CL3", |o| o.version = opencl::Version::V3_0),
    ("-spv-version", |o| o.target.spirv_minor = 5),
    ("-cl-kernel-arg-info", |o| o.target.argument_info = true),
    ("-cluster-pod-kernel-args=0", |o| o.target.cluster = false),
    ("-constant-args-ubo", |o| {
        o.target.uniform_constant_arguments = true
    }),
    ("-enable-printf", |o| o.target.printf = true),
    ("-global-offset", |o| o.target.global_offset = true),
    ("-int8=0", |o| o.target.int8 = false),
    ("-module-constants-in-storage-buffer", |o| {
        o.target.constants_in_buffer = true
    }),
    ("-pod-ubo", |o| {
        o.target.by_value = Some(opencl::Placement::UniformBuffer)
    }),
];

pub fn preprocessor(source: &[u8]) {
    with_input(source, |input| {
        hlsl::Options::default().preprocess(input, &mut Vec::new());
    });
}

pub fn hlsl(source: &[u8]) {
    let (mut language, words) = flagged(source, HLSL_FLAGS);
    for pair in words.windows(2) {
        match (pair[0], pair[1]) {
            ("-T", profile) => language.profile = profile.parse().unwrap_or_default(),
            ("-HV", version) => language.version = version.parse().unwrap_or_default(),
            ("-E", name) => language.entry_point = Some(name.into()),
            _ => {}
        }
    }
    compile(source, language, &words);
}

pub fn opencl(source: &[u8]) {
    let (language, words) = flagged(source, OPENCL_FLAGS);
    compile(source, language, &words);
}

/// The words of the first line, and the options that those among `flags` give.
fn flagged<'a, L: Default>(source: &'a [u8], flags: &[Flag<L>]) -> (L, Vec<&'a str>) {
    let line = source.split(|&c| c == b'\n').next().unwrap_or_default();
    let words: Vec<_> = str::from_utf8(line)
        .unwrap_or_default()
        .split(' ')
        .collect();
    let mut language = L::default();
    for (flag, set) in flags {
        if words.iter().any(|word| word.starts_with(flag)) {
            set(&mut language);
        }
    }
    (language, words)
}

pub fn with_input<T>(source: &[u8], run: impl FnOnce(Input) -> T) -> T {
    run(Input {
        name: "input",
        file: &SourceFile::from_bytes(source),
        includes: &[(
            "a.h",
            "#pragma once\n#define A(x, ...) #x x##1 __VA_ARGS__\n",
        )],
    })
}

/// A source is refused with an error, or else gives a module that verifies and can be read again.
fn compile(source: &[u8], language: impl Language, flags: &[&str]) {
    let mut options = Options::from(language);
    if flags.contains(&"-O0") {
        options.optimization = Optimization::Off;
    }
    let options: &Options = &options;
    with_input(source, |input| {
        let (ir, diagnostics) = (&mut Ir::new(), &mut Vec::new());
        if flags.contains(&"-ast-dump") {
            options.language.syntax_tree(input, &mut Vec::new());
        }
        let Some(module) = options.import(ir, input, diagnostics) else {
            return assert!(diagnostics.iter().any(|said| said.is_error()));
        };
        verify(ir, module).unwrap_or_else(|error| panic!("imported: {error}"));
        let pipeline = options.pipeline(&REGISTRY).expect("its passes exist");
        if PassManager::default().run(&pipeline, ir, module).is_err() {
            return;
        }
        verify(ir, module).unwrap_or_else(|error| panic!("compiled: {error}"));
        _ = spirv::reflect::reflect(ir, module);
        if let Ok(words) = spirv::serialize(ir, module) {
            let read = spirv::deserialize(&mut Ir::new(), "output", &spirv::to_bytes(&words));
            read.unwrap_or_else(|error| panic!("written: {error}"));
        }
    });
}
