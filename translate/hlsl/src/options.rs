//! What a compile is asked for: the profile, the entry point and the version of the language.

use std::fmt::Write;
use std::str::FromStr;

use shale_hlsl::{Stage, VulkanOptions};
use shale_translate_cfamily::PreprocessOptions;

/// The options of the front end, each named after what DXC's flag does.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `-D` and `-I`.
    pub preprocess: PreprocessOptions,
    /// `-T`.
    pub profile: Profile,
    /// `-E`. Without one it is `main`.
    pub entry_point: Option<String>,
    /// `-HV`.
    pub version: Version,
    /// `-Zpr`.
    pub row_major: bool,
    /// `-enable-16bit-types`.
    pub native_16_bit_types: bool,
    /// `-Gec`: lets a shader write to its uniforms' copies, as in HLSL 2016.
    pub backward_compatible: bool,
    /// `-enable-payload-qualifiers` or `-disable-payload-qualifiers`.
    pub payload_qualifiers: Option<bool>,
    /// The groups after `-Wno-`. The group `everything` turns all warnings off.
    pub silenced_warnings: Vec<String>,
    /// Gives every local variable a named place, as a debugger wants. Otherwise one that is never
    /// assigned to is just its value.
    pub keep_variables: bool,
    /// Records the text of the source files in the module, for `-fspv-debug=source`.
    pub embed_sources: bool,
    /// Records their names alone, for `-fspv-debug=file`.
    pub embed_file_names: bool,
    /// `-fvk-*` and `-fspv-*`, which the module carries to the lowering.
    pub vulkan: VulkanOptions,
}

/// A version of the language.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    /// The first that DXC took.
    Hlsl2016 = 2016,
    /// Adds enumerations.
    Hlsl2017 = 2017,
    /// Adds 16-bit types.
    Hlsl2018 = 2018,
    /// Adds templates, operators and bit-fields, and makes `&&`, `||` and `?:` short-circuit.
    #[default]
    Hlsl2021 = 2021,
    /// `202x`, in which a literal without a suffix has a plain type, as in C.
    Next = 2029,
}

impl FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(match text {
            "2016" => Self::Hlsl2016,
            "2017" => Self::Hlsl2017,
            "2018" => Self::Hlsl2018,
            "2021" => Self::Hlsl2021,
            "202x" => Self::Next,
            _ => {
                return Err(format!(
                    "'{text}' is no version of HLSL; use 2016, 2017, 2018, 2021 or 202x"
                ));
            }
        })
    }
}

/// A stage and a shader model, such as `ps_6_2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Profile {
    /// `None` for a library, whose entry points each name their own.
    pub stage: Option<Stage>,
    /// 62 for `ps_6_2`, and 70 for `ps_6_10`.
    pub model: u32,
}

/// Each stage with the name that `[shader("...")]` gives it and the start of its profile, if it
/// has one.
pub(crate) const STAGES: [(Stage, &str, &str); 14] = [
    (Stage::Pixel, "pixel", "ps"),
    (Stage::Vertex, "vertex", "vs"),
    (Stage::Geometry, "geometry", "gs"),
    (Stage::Hull, "hull", "hs"),
    (Stage::Domain, "domain", "ds"),
    (Stage::Compute, "compute", "cs"),
    (Stage::RayGeneration, "raygeneration", ""),
    (Stage::Intersection, "intersection", ""),
    (Stage::AnyHit, "anyhit", ""),
    (Stage::ClosestHit, "closesthit", ""),
    (Stage::Miss, "miss", ""),
    (Stage::Callable, "callable", ""),
    (Stage::Mesh, "mesh", "ms"),
    (Stage::Amplification, "amplification", "as"),
];

/// The name that `[shader("...")]` gives `stage`.
pub(crate) fn stage_name(stage: Stage) -> &'static str {
    STAGES
        .iter()
        .find(|row| row.0 == stage)
        .map_or("", |row| row.1)
}

impl Profile {
    /// The minor version that the `x` of `lib_6_x` stands for.
    const OFFLINE_MINOR: u32 = 15;

    /// Whether it is `lib_6_x`, which exports every function that is not `static`.
    pub(crate) fn exports_all(self) -> bool {
        self.model == 60 + Self::OFFLINE_MINOR
    }
}

impl Default for Profile {
    /// A library of the latest model.
    fn default() -> Self {
        Self {
            stage: None,
            model: 69,
        }
    }
}

impl FromStr for Profile {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            let (prefix, model) = text
                .split_once('_')
                .filter(|(prefix, _)| !prefix.is_empty())?;
            let stage = match prefix {
                "lib" => None,
                _ => Some(STAGES.iter().find(|row| row.2 == prefix)?.0),
            };
            let minor = match model.split_once('_')? {
                // Older models are compiled as 6.0.
                ("4" | "5", "0" | "1") => 0,
                ("6", "x") if stage.is_none() => Self::OFFLINE_MINOR,
                ("6", minor) => minor.parse().ok().filter(|&minor| minor <= 10)?,
                _ => return None,
            };
            Some(Self {
                stage,
                model: 60 + minor,
            })
        };
        parse().ok_or_else(|| {
            format!("'{text}' is no profile; one looks like ps_6_0, cs_6_6 or lib_6_3")
        })
    }
}

/// The macros whose values never change.
const FIXED_MACROS: &str = "\
#define __hlsl_dx_compiler 1
#define __spirv__ 1
#define __clang__ 1
#define __has_attribute(name) 0
#define __has_builtin(name) 0
#define __has_extension(name) 0
#define __has_feature(name) __second(__feature_##name, 0, )
#define __feature_hlsl_vk_buffer_pointer , 1
#define __second(...) __second_of(__VA_ARGS__)
#define __second_of(first, second, ...) second
#define __DXC_VERSION_MAJOR 1
#define __DXC_VERSION_MINOR 9
#define __DXC_VERSION_RELEASE 2607
#define __DXC_VERSION_COMMITS 0
#define __SHADER_STAGE_PIXEL 0
#define __SHADER_STAGE_VERTEX 1
#define __SHADER_STAGE_GEOMETRY 2
#define __SHADER_STAGE_HULL 3
#define __SHADER_STAGE_DOMAIN 4
#define __SHADER_STAGE_COMPUTE 5
#define __SHADER_STAGE_LIBRARY 6
#define __SHADER_STAGE_MESH 13
#define __SHADER_STAGE_AMPLIFICATION 14
#define __SHADER_TARGET_MAJOR 6
#define __SPIRV_MAJOR_VERSION__ 1
";

impl Options {
    /// Whether the `read` and `write` of a ray's payload count, as they do from shader model 6.7 on.
    pub(crate) fn has_payload_qualifiers(&self) -> bool {
        self.payload_qualifiers.unwrap_or(self.profile.model >= 67)
    }

    /// The `#define` lines of the macros that DXC predefines.
    pub(crate) fn predefined_macros(&self) -> String {
        const LIBRARY: usize = 6;
        let row = STAGES
            .iter()
            .position(|row| Some(row.0) == self.profile.stage);
        let stage = row.map_or(LIBRARY, |row| row + usize::from(row >= LIBRARY));
        let computed = [
            ("__HLSL_VERSION", self.version as u32),
            ("__SHADER_TARGET_STAGE", stage as u32),
            (
                "__SHADER_TARGET_MINOR",
                self.profile.model.saturating_sub(60),
            ),
            (
                "__SPIRV_MINOR_VERSION__",
                self.vulkan.environment.spirv_minor().into(),
            ),
        ];
        let native = self
            .native_16_bit_types
            .then_some(("__HLSL_ENABLE_16_BIT", 1));
        let mut text = FIXED_MACROS.to_owned();
        for (name, value) in computed.into_iter().chain(native) {
            _ = writeln!(text, "#define {name} {value}");
        }
        text
    }
}
