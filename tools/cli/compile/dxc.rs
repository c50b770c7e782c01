//! DXC's flags, as rows that fill in the options of the HLSL front end.

use shale_hlsl::{
    BindingShift, Descriptor, Environment, LayoutRules, Register, RegisterBinding, RegisterClass,
    VulkanOptions,
};
use shale_translate_hlsl::{Options, Version};

use super::request::{Common, Goal};
use super::{Driver, LanguageFlags};
use crate::Optimization;
use crate::cli::Failure;
use crate::cli::flags::{
    Arguments, Flag, Section, Values, flag, ignored, push, refused, set, switch, text,
};

pub(super) const DRIVER: Driver = Driver {
    name: "hlsl",
    program: "dxc",
    default_output: None,
    extensions: &["hlsl", "fx"],
    import: (
        "import-hlsl",
        "HLSL to the hlsl dialect, with the flags of `compile`",
    ),
    sections: || {
        vec![
            Section::of("HLSL", LANGUAGE),
            Section::of("HLSL on Vulkan", VULKAN),
        ]
    },
    flags: || Box::new(Flags::default()),
};

#[derive(Default)]
struct Flags {
    options: Options,
    has_profile: bool,
    column_major: bool,
    debug: bool,
    /// `-fspv-debug`, which overrules `-Zi`.
    debug_categories: Vec<Debug>,
}

/// What to record for debuggers. `Source` implies `File`, and so on.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Debug {
    Tool,
    File,
    Source,
    Line,
    Vulkan,
}

const DEBUG_CATEGORIES: &[(&str, Debug)] = &[
    ("file", Debug::File),
    ("source", Debug::Source),
    ("line", Debug::Line),
    ("tool", Debug::Tool),
    ("rich", Debug::Line),
    ("rich-with-source", Debug::Line),
    ("vulkan", Debug::Vulkan),
    ("vulkan-with-source", Debug::Vulkan),
];

const LANGUAGE: &[Flag<Flags>] = &[
    flag(
        "-T PROFILE",
        "The stage and the shader model, such as ps_6_0 or lib_6_3",
        |o, values| {
            o.has_profile = true;
            set(
                &mut o.options.profile,
                values.parse::<shale_translate_hlsl::Profile>(0)?,
            )
        },
    ),
    text("-E NAME", "The entry point, in place of main", |o| {
        &mut o.options.entry_point
    }),
    flag(
        "-HV VERSION",
        "The version of HLSL: 2016, 2017, 2018, 2021 (the default) or 202x",
        |o, values| values.store::<Version>(&mut o.options.version),
    ),
    switch(
        "-enable-16bit-types",
        "Make half and the min16 types 16 bits wide",
        |o| &mut o.options.native_16_bit_types,
    ),
    switch("-Zpr", "Store matrices row by row", |o| {
        &mut o.options.row_major
    }),
    switch(
        "-Zpc",
        "Store matrices column by column, which is the default",
        |o| &mut o.column_major,
    ),
    switch(
        "-Gec",
        "Allow what older compilers did, such as writing to a uniform",
        |o| &mut o.options.backward_compatible,
    ),
    flag("-enable-payload-qualifiers", "", |o, _| {
        set(&mut o.options.payload_qualifiers, Some(true))
    }),
    flag("-disable-payload-qualifiers", "", |o, _| {
        set(&mut o.options.payload_qualifiers, Some(false))
    }),
    switch(
        "-Zi",
        "Record the source and its lines for debuggers",
        |o| &mut o.debug,
    ),
    flag(
        "-fspv-debug=CATEGORY",
        "Record only this for debuggers: file, source, line, tool or vulkan-with-source",
        |o, values| push(&mut o.debug_categories, values.choice(DEBUG_CATEGORIES)?),
    ),
];

const ENVIRONMENTS: &[(&str, Environment)] = &[
    ("vulkan1.0", Environment::Vulkan10),
    ("vulkan1.1", Environment::Vulkan11),
    ("vulkan1.1spirv1.4", Environment::Vulkan11Spirv14),
    ("vulkan1.2", Environment::Vulkan12),
    ("vulkan1.3", Environment::Vulkan13),
    ("vulkan1.4", Environment::Vulkan13),
    ("universal1.5", Environment::Universal15),
];

const VULKAN: &[Flag<VulkanOptions>] = &[
    flag(
        "-fspv-target-env=ENVIRONMENT",
        "vulkan1.0 (the default) to vulkan1.4, vulkan1.1spirv1.4 or universal1.5",
        |o, values| set(&mut o.environment, values.choice(ENVIRONMENTS)?),
    ),
    flag(
        "-fspv-extension=NAME",
        "Allow only the extensions named; KHR stands for all of Khronos's",
        |o, values| match values.text() {
            name if name == "KHR" || name.starts_with("SPV_") => push(&mut o.extensions, name),
            name => Err(format!(
                "`{name}` is neither KHR nor an extension such as SPV_KHR_ray_query"
            )),
        },
    ),
    text(
        "-fspv-entrypoint-name=NAME",
        "Give the entry point this name in the module",
        |o| &mut o.entry_point_name,
    ),
    switch(
        "-fspv-preserve-interface",
        "Keep the inputs that are not read",
        |o| &mut o.preserve_interface,
    ),
    switch(
        "-fspv-preserve-bindings",
        "Keep the resources that are not used",
        |o| &mut o.preserve_bindings,
    ),
    switch(
        "-fspv-reflect",
        "Record semantics, counters and HLSL's types",
        |o| &mut o.reflect,
    ),
    flag(
        "-fvk-use-gl-layout",
        "Lay buffers out by std140 and std430",
        |o, _| layout(o, LayoutRules::OpenGl),
    ),
    flag(
        "-fvk-use-dx-layout",
        "Lay buffers out as Direct3D does",
        |o, _| layout(o, LayoutRules::DirectX),
    ),
    flag(
        "-fvk-use-scalar-layout",
        "Align each member of a buffer as its scalars",
        |o, _| layout(o, LayoutRules::Scalar),
    ),
    flag(
        "-fvk-b-shift SHIFT SPACE",
        "Add SHIFT to the b registers of SPACE, which may be `all`",
        |o, values| shift(o, RegisterClass::B, values),
    ),
    flag(
        "-fvk-t-shift SHIFT SPACE",
        "The same for t registers",
        |o, values| shift(o, RegisterClass::T, values),
    ),
    flag(
        "-fvk-s-shift SHIFT SPACE",
        "The same for s registers",
        |o, values| shift(o, RegisterClass::S, values),
    ),
    flag(
        "-fvk-u-shift SHIFT SPACE",
        "The same for u registers",
        |o, values| shift(o, RegisterClass::U, values),
    ),
    switch(
        "-fvk-auto-shift-bindings",
        "Shift resources that have no register too",
        |o| &mut o.auto_shift,
    ),
    flag(
        "-fvk-bind-register REGISTER SPACE BINDING SET",
        "Bind one register, such as t3, here",
        bind_register,
    ),
    flag("-vkbr REGISTER SPACE BINDING SET", "", bind_register),
    flag(
        "-fvk-bind-globals BINDING SET",
        "Bind $Globals here",
        |o, values| set(&mut o.globals, descriptor(values, 0)?),
    ),
    flag(
        "-fvk-bind-resource-heap BINDING SET",
        "Bind ResourceDescriptorHeap here",
        |o, values| set(&mut o.resource_heap, descriptor(values, 0)?),
    ),
    flag(
        "-fvk-bind-sampler-heap BINDING SET",
        "Bind SamplerDescriptorHeap here",
        |o, values| set(&mut o.sampler_heap, descriptor(values, 0)?),
    ),
    flag(
        "-fvk-bind-counter-heap BINDING SET",
        "Bind the counters of the resource heap here",
        |o, values| set(&mut o.counter_heap, descriptor(values, 0)?),
    ),
    flag(
        "-auto-binding-space SPACE",
        "The set of resources that name none",
        |o, values| values.store::<u32>(&mut o.default_space),
    ),
    switch(
        "-fspv-flatten-resource-arrays",
        "Give each element of a resource array its own binding",
        |o| &mut o.flatten_resource_arrays,
    ),
    flag(
        "-fvk-stage-io-order=ORDER",
        "Number inputs and outputs in decl or alpha order",
        |o, values| {
            set(
                &mut o.alphabetical_locations,
                values.choice(&[("decl", false), ("alpha", true)])?,
            )
        },
    ),
    switch(
        "-pack-optimized",
        "Let inputs and outputs share locations",
        |o| &mut o.pack_signature,
    ),
    switch("-pack_optimized", "", |o| &mut o.pack_signature),
    switch(
        "-fvk-invert-y",
        "Negate SV_Position.y on its way out",
        |o| &mut o.invert_y,
    ),
    switch(
        "-fvk-use-dx-position-w",
        "Give pixel shaders the reciprocal of SV_Position.w",
        |o| &mut o.invert_w,
    ),
    switch(
        "-fvk-support-nonzero-base-vertex",
        "Count SV_VertexID from 0, as Direct3D does",
        |o| &mut o.nonzero_base_vertex,
    ),
    switch(
        "-fvk-support-nonzero-base-instance",
        "Count SV_InstanceID from 0, as Direct3D does",
        |o| &mut o.nonzero_base_instance,
    ),
    switch(
        "-fspv-use-legacy-buffer-matrix-order",
        "Load matrices from raw buffers row by row",
        |o| &mut o.legacy_buffer_matrix_order,
    ),
    switch(
        "-fspv-use-unknown-image-format",
        "Declare no format for storage images",
        |o| &mut o.unknown_image_format,
    ),
    switch(
        "-fspv-use-vulkan-memory-model",
        "Use the Vulkan memory model",
        |o| &mut o.vulkan_memory_model,
    ),
    switch(
        "-fspv-enable-maximal-reconvergence",
        "Ask for maximal reconvergence",
        |o| &mut o.maximal_reconvergence,
    ),
    switch("-Gis", "Keep signed zeros, infinities and NaNs", |o| {
        &mut o.ieee_strict
    }),
    switch(
        "-ffinite-math-only",
        "Assume that there are no infinities and no NaNs",
        |o| &mut o.finite_math,
    ),
    flag("-fno-finite-math-only", "", |o, _| {
        set(&mut o.finite_math, false)
    }),
];

/// Flags that concern only DXIL, DXC's own optimizer or the look of its messages.
const WITHOUT_EFFECT: &[Flag<()>] = &[
    ignored("-spirv"),
    ignored("-all-resources-bound"),
    ignored("-all_resources_bound"),
    ignored("-Cc"),
    ignored("-default-linkage LINKAGE"),
    ignored("-denorm MODE"),
    ignored("-disable-lifetime-markers"),
    ignored("-enable-lifetime-markers"),
    ignored("-enable_unbounded_descriptor_tables"),
    ignored("-encoding ENCODING"),
    ignored("-export-shaders-only"),
    ignored("-exports NAMES"),
    ignored("-fdiagnostics-color[=WHEN]"),
    ignored("-fdiagnostics-format=FORMAT"),
    ignored("-fdiagnostics-show-option"),
    ignored("-fdisable-loc-tracking"),
    ignored("-ferror-limit=COUNT"),
    ignored("-flegacy-macro-expansion"),
    ignored("-flegacy-resource-reservation"),
    ignored("-fnew-inlining-behavior"),
    ignored("-fno-caret-diagnostics"),
    ignored("-fno-color-diagnostics"),
    ignored("-fno-diagnostics-color"),
    ignored("-fno-diagnostics-show-option"),
    ignored("-force-rootsig-ver VERSION"),
    ignored("-fspv-fix-func-call-arguments"),
    ignored("-fspv-max-id ID"),
    ignored("-fspv-reduce-load-size"),
    ignored("-fspv-use-emulated-heap"),
    ignored("-Ges"),
    ignored("-Gfa"),
    ignored("-Gfp"),
    ignored("-ignore-line-directives"),
    ignored("-Lx"),
    ignored("-Ni"),
    ignored("-No"),
    ignored("-no-legacy-cbuf-layout"),
    ignored("-opt-disable PASS"),
    ignored("-opt-enable PASS"),
    ignored("-pack-prefix-stable"),
    ignored("-pack_prefix_stable"),
    ignored("-precise-output OUTPUT"),
    ignored("-Qembed_debug"),
    ignored("-Qkeep_reflect_in_dxil"),
    ignored("-Qsource_in_debug_module"),
    ignored("-Qstrip_debug"),
    ignored("-Qstrip_priv"),
    ignored("-Qstrip_reflect"),
    ignored("-Qstrip_rootsignature"),
    ignored("-Qunused-arguments"),
    ignored("-res-may-alias"),
    ignored("-res_may_alias"),
    ignored("-rootsig-define NAME"),
    ignored("-validator-version VERSION"),
    ignored("-Vd"),
    ignored("-Zs"),
    ignored("-Zsb"),
    ignored("-Zss"),
];

const UNSUPPORTED: &[Flag<()>] = &[
    refused(
        "-dumpbin",
        "`shale translate --export-spirv-text` disassembles",
    ),
    refused("-Frs FILE", "Vulkan has no root signatures"),
    refused("-Fsh FILE", "SPIR-V has no hash"),
    refused(
        "-fspv-use-descriptor-heap",
        "without it, each heap is an array of descriptors",
    ),
    refused("-link", "shale compiles one source to one module"),
    refused("-metal", "shale compiles to Vulkan SPIR-V"),
];

fn layout(options: &mut VulkanOptions, rules: LayoutRules) -> Result<(), String> {
    match options.layout {
        earlier if earlier == rules || earlier == LayoutRules::default() => {
            set(&mut options.layout, rules)
        }
        _ => Err("another flag has chosen another layout".into()),
    }
}

fn shift(options: &mut VulkanOptions, class: RegisterClass, values: &Values) -> Result<(), String> {
    let space = if values.word(1).eq_ignore_ascii_case("all") {
        None
    } else {
        Some(values.parse(1)?)
    };
    push(
        &mut options.shifts,
        BindingShift {
            class,
            amount: values.parse(0)?,
            space,
        },
    )
}

fn descriptor(values: &Values, first: usize) -> Result<Descriptor, String> {
    Ok(Descriptor {
        binding: values.parse(first)?,
        set: values.parse(first + 1)?,
    })
}

fn bind_register(options: &mut VulkanOptions, values: &Values) -> Result<(), String> {
    let register = values
        .text()
        .split_at_checked(1)
        .and_then(|(class, number)| {
            Some(Register {
                class: RegisterClass::from_keyword(class)?,
                number: number.parse().ok()?,
            })
        });
    let register =
        register.ok_or_else(|| format!("`{}` is no register such as t3", values.text()))?;
    let binding = RegisterBinding {
        register,
        space: values.parse(1)?,
        descriptor: descriptor(values, 2)?,
    };
    push(&mut options.register_bindings, binding)
}

impl Flags {
    /// What is wrong with flags that are each right.
    fn conflict(&self, goal: Goal) -> Option<&'static str> {
        let Options {
            profile,
            version,
            vulkan,
            ..
        } = &self.options;
        let conflicts = [
            (
                !self.has_profile && goal == Goal::Compile,
                "expected a profile, such as -T ps_6_0",
            ),
            (
                self.column_major && self.options.row_major,
                "-Zpr and -Zpc contradict each other",
            ),
            (
                self.options.native_16_bit_types
                    && (profile.model < 62 || *version < Version::Hlsl2018),
                "-enable-16bit-types needs shader model 6.2 and HLSL 2018 or later",
            ),
            (
                !vulkan.register_bindings.is_empty() && !vulkan.shifts.is_empty(),
                "-fvk-bind-register cannot go with a shift of registers",
            ),
        ];
        conflicts
            .into_iter()
            .find_map(|(holds, message)| holds.then_some(message))
    }

    fn settle_debug_information(&mut self, optimization: &Optimization) {
        if self.debug && self.debug_categories.is_empty() {
            self.debug_categories = vec![Debug::Line, Debug::Tool];
        }
        let at_least = |level| {
            self.debug_categories
                .iter()
                .any(|&category| category >= level)
        };
        self.options.embed_file_names = at_least(Debug::File);
        self.options.embed_sources = at_least(Debug::Source);
        self.options.vulkan.lines = at_least(Debug::Line);
        self.options.vulkan.shader_debug_info = at_least(Debug::Vulkan);
        self.options.keep_variables |= at_least(Debug::Line) && *optimization == Optimization::Off;
        if self.debug_categories.contains(&Debug::Tool) {
            self.options
                .vulkan
                .processes
                .push(concat!("shale ", env!("CARGO_PKG_VERSION")).into());
        }
    }
}

impl LanguageFlags for Flags {
    fn take(&mut self, arguments: &mut Arguments) -> Result<bool, Failure> {
        Ok(arguments.take(LANGUAGE, self)?
            || arguments.take(VULKAN, &mut self.options.vulkan)?
            || arguments.take(WITHOUT_EFFECT, &mut ())?
            || arguments.take(UNSUPPORTED, &mut ())?)
    }

    fn finish(mut self: Box<Self>, common: &mut Common) -> Result<Box<crate::Options>, String> {
        if let Some(conflict) = self.conflict(common.goal) {
            return Err(conflict.into());
        }
        self.options.keep_variables = common.unlegalized;
        self.settle_debug_information(&common.optimization);
        if common.variable.is_empty() {
            let entry_point = self.options.entry_point.as_deref().unwrap_or("main");
            common.variable = format!(
                "g_{}",
                entry_point.replace(|letter: char| !letter.is_alphanumeric(), "_")
            );
        }
        self.options.preprocess = std::mem::take(&mut common.preprocess);
        self.options.silenced_warnings = std::mem::take(&mut common.silenced_warnings);
        Ok(common.options(self.options))
    }
}
