//! clspv's flags, as rows that fill in the options of the OpenCL C front end.

use shale_opencl::{Placement, Target};
use shale_translate_opencl::{Options, Version};

use super::request::Common;
use super::{Driver, LanguageFlags};
use crate::cli::Failure;
use crate::cli::flags::{Arguments, Flag, Section, Values, flag, ignored, set, switch};

pub(super) const DRIVER: Driver = Driver {
    name: "cl",
    program: "clspv",
    default_output: Some("a.spv"),
    extensions: &["cl"],
    import: (
        "import-opencl",
        "OpenCL C to the opencl dialect, with the flags of `compile`",
    ),
    sections: || {
        vec![
            Section::of("OpenCL C", LANGUAGE),
            Section::of("OpenCL C on Vulkan", INTERFACE),
        ]
    },
    flags: || Box::new(Options::default()),
};

const VERSIONS: &[(&str, Version)] = &[
    ("CL1.0", Version::V1_0),
    ("CL1.1", Version::V1_1),
    ("CL1.2", Version::V1_2),
    ("CL2.0", Version::V2_0),
    ("CL3.0", Version::V3_0),
];

const PLACEMENTS: &[(&str, Placement)] = &[
    ("ssbo", Placement::StorageBuffer),
    ("ubo", Placement::UniformBuffer),
    ("pushconstant", Placement::PushConstant),
];

const LANGUAGE: &[Flag<Options>] = &[
    flag(
        "-cl-std=VERSION",
        "CL1.0, CL1.1, CL1.2 (the default), CL2.0 or CL3.0",
        |o, values| set(&mut o.version, values.choice(VERSIONS)?),
    ),
    flag(
        "-enable-feature-macros=NAMES",
        "Define these __opencl_c_ macros, with commas between them",
        |o, values| {
            o.features.extend(
                values
                    .text()
                    .split(',')
                    .filter(|name| !name.is_empty())
                    .map(str::to_owned),
            );
            Ok(())
        },
    ),
    flag(
        "-fp16[=BOOL]",
        "With 0, the device has no 'half'",
        |o, values| set(&mut o.without_half, !values.boolean()?),
    ),
    flag(
        "-fp64[=BOOL]",
        "With 0, the device has no 'double'",
        |o, values| set(&mut o.without_double, !values.boolean()?),
    ),
    flag(
        "-images[=BOOL]",
        "With 0, the macros say that the device has no images",
        |o, values| set(&mut o.without_images, !values.boolean()?),
    ),
    flag("-arch=ARCH", "", |_, values| {
        values.choice(&[("spir", ()), ("spirv32", ())])
    }),
    switch("-cl-single-precision-constant", "Make 1.0 a float", |o| {
        &mut o.single_precision_constants
    }),
    switch(
        "-cl-fast-relaxed-math",
        "Define __FAST_RELAXED_MATH__",
        |o| &mut o.relaxed_math,
    ),
    switch(
        "-uniform-workgroup-size",
        "Run each range as one dispatch, even from OpenCL C 2.0 on",
        |o| &mut o.uniform_ranges,
    ),
    switch("-cl-uniform-work-group-size", "", |o| &mut o.uniform_ranges),
];

const INTERFACE: &[Flag<Target>] = &[
    flag(
        "-spv-version=VERSION",
        "1.0 (the default), 1.3, 1.4, 1.5 or 1.6",
        |o, values| {
            set(
                &mut o.spirv_minor,
                values.choice::<u8>(&[
                    ("1.0", 0),
                    ("1.3", 3),
                    ("1.4", 4),
                    ("1.5", 5),
                    ("1.6", 6),
                ])?,
            )
        },
    ),
    flag(
        "-pod-ubo[=BOOL]",
        "Pass values in a uniform buffer",
        |o, values| by_value(o, values, Placement::UniformBuffer),
    ),
    flag(
        "-pod-pushconstant[=BOOL]",
        "Pass values in push constants",
        |o, values| by_value(o, values, Placement::PushConstant),
    ),
    switch(
        "-cluster-pod-kernel-args",
        "With =0, give each value a descriptor of its own",
        |o| &mut o.cluster,
    ),
    flag(
        "-max-pushconstant-size=BYTES",
        "How many push constants the device has (128)",
        |o, values| values.store::<u32>(&mut o.push_constant_size),
    ),
    switch(
        "-constant-args-ubo",
        "Pass pointers to 'constant' as uniform buffers",
        |o| &mut o.uniform_constant_arguments,
    ),
    flag(
        "-max-ubo-size=BYTES",
        "How large those are (65536)",
        |o, values| values.store::<u32>(&mut o.uniform_buffer_size),
    ),
    switch(
        "-std430-ubo-layout",
        "Lay uniform buffers out as storage buffers are",
        |o| &mut o.standard_uniform_layout,
    ),
    switch(
        "-relaxed-ubo-layout",
        "Allow arrays of any stride in them",
        |o| &mut o.any_uniform_layout,
    ),
    flag(
        "-rounding-mode-rte=WIDTHS",
        "Have floats of 16, 32 or 64 bits round to the nearest",
        |o, values| {
            list(
                &mut o.nearest_widths,
                values,
                &[("16", 16), ("32", 32), ("64", 64)],
            )
        },
    ),
    switch(
        "-module-constants-in-storage-buffer",
        "Have the host put the program's constants in a buffer",
        |o| &mut o.constants_in_buffer,
    ),
    switch(
        "-distinct-kernel-descriptor-sets",
        "Give each kernel a descriptor set of its own",
        |o| &mut o.distinct_sets,
    ),
    switch(
        "-global-offset",
        "Let a range start elsewhere than at zero",
        |o| &mut o.global_offset,
    ),
    switch(
        "-global-offset-push-constant",
        "Pass that start in push constants",
        |o| &mut o.global_offset_push_constant,
    ),
    switch("-cl-arm-non-uniform-work-group-size", "", |o| {
        &mut o.non_uniform_ranges
    }),
    switch("-work-dim", "With =0, get_work_dim() is always 3", |o| {
        &mut o.work_dimensions
    }),
    switch(
        "-cl-kernel-arg-info",
        "Reflect the type and the qualifiers of each argument",
        |o| &mut o.argument_info,
    ),
    switch("-int8", "With =0, the device has no 8-bit integers", |o| {
        &mut o.int8
    }),
    flag(
        "-no-8bit-storage=KINDS",
        "Keep 8-bit types out of ssbo, ubo or pushconstant",
        |o, values| list(&mut o.without_8_bits, values, PLACEMENTS),
    ),
    flag(
        "-no-16bit-storage=KINDS",
        "Likewise for 16-bit types",
        |o, values| list(&mut o.without_16_bits, values, PLACEMENTS),
    ),
    switch("-enable-printf", "Let printf write to a buffer", |o| {
        &mut o.printf
    }),
    flag(
        "-printf-buffer-size=BYTES",
        "How large that is (1048576)",
        |o, values| values.store::<u32>(&mut o.printf_buffer_size),
    ),
    switch(
        "-cl-native-math",
        "Use the device's own math functions, however inexact",
        |o| &mut o.native_math,
    ),
];

/// They ask for what shale always does, or allow what it never does, or work around a driver.
const WITHOUT_EFFECT: &[Flag<()>] = &[
    ignored("-inline-entry-points[=BOOL]"),
    ignored("-long-vector[=BOOL]"),
    ignored("-rewrite-packed-structs[=BOOL]"),
    ignored("-keep-unused-arguments[=BOOL]"),
    ignored("-scalar-block-layout[=BOOL]"),
    ignored("-decorate-nonuniform[=BOOL]"),
    ignored("-spv-khr-fma[=WIDTHS]"),
    ignored("-untyped-pointers[=BOOL]"),
    ignored("-no-inline-single[=BOOL]"),
    ignored("-no-dra[=BOOL]"),
    ignored("-no-smsv[=BOOL]"),
    ignored("-vec3-to-vec4[=BOOL]"),
    ignored("-no-vec3-to-vec4[=BOOL]"),
    ignored("-use-native-builtins=NAMES"),
    ignored("-cl-denorms-are-zero"),
    ignored("-cl-finite-math-only"),
    ignored("-cl-mad-enable"),
    ignored("-cl-no-signed-zeros"),
    ignored("-cl-unsafe-math-optimizations"),
    ignored("-cl-opt-disable"),
    ignored("-cl-strict-aliasing"),
    ignored("-cl-no-subgroup-ifp"),
    ignored("-g"),
    ignored("-hack-block-order"),
    ignored("-hack-clamp-width"),
    ignored("-hack-convert-to-float"),
    ignored("-hack-dis"),
    ignored("-hack-initializers"),
    ignored("-hack-inserts"),
    ignored("-hack-logical-ptrtoint"),
    ignored("-hack-mul-extended"),
    ignored("-hack-phis"),
    ignored("-hack-scf"),
    ignored("-hack-undef"),
];

fn by_value(target: &mut Target, values: &Values, placement: Placement) -> Result<(), String> {
    match (values.boolean()?, target.by_value) {
        (true, Some(other)) if other != placement => {
            Err("-pod-ubo and -pod-pushconstant exclude each other".into())
        }
        (is_on, old) => set(
            &mut target.by_value,
            if is_on {
                Some(placement)
            } else {
                old.filter(|&old| old != placement)
            },
        ),
    }
}

/// Adds to `chosen` each of the `choices` that `values` names, with commas between them.
fn list<T: Copy + PartialEq>(
    chosen: &mut Vec<T>,
    values: &Values,
    choices: &[(&str, T)],
) -> Result<(), String> {
    for word in values.text().split(',') {
        let Some(&(_, choice)) = choices.iter().find(|(name, _)| *name == word) else {
            let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
            return Err(format!(
                "expected {}, found `{}`",
                names.join(" or "),
                word.escape_debug()
            ));
        };
        chosen.extend(Some(choice).filter(|choice| !chosen.contains(choice)));
    }
    Ok(())
}

impl LanguageFlags for Options {
    fn take(&mut self, arguments: &mut Arguments) -> Result<bool, Failure> {
        Ok(arguments.take(LANGUAGE, self)?
            || arguments.take(INTERFACE, &mut self.target)?
            || arguments.take(WITHOUT_EFFECT, &mut ())?)
    }

    fn finish(mut self: Box<Self>, common: &mut Common) -> Result<Box<crate::Options>, String> {
        if self.target.by_value == Some(Placement::PushConstant) && !self.target.cluster {
            return Err("-pod-pushconstant needs -cluster-pod-kernel-args".into());
        } else if common.variable.is_empty() {
            common.variable = "g_kernels".into();
        }
        self.preprocess = std::mem::take(&mut common.preprocess);
        self.silenced_warnings = std::mem::take(&mut common.silenced_warnings);
        Ok(common.options(*self))
    }
}
