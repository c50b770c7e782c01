//! The options of a compile, and the macros that they define.

use std::fmt::Write;

use shale_opencl::Target;
use shale_translate_cfamily::PreprocessOptions;

/// A version of OpenCL C. Its number is that of `__OPENCL_C_VERSION__`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    /// `CL1.0`
    V1_0 = 100,
    /// `CL1.1`
    V1_1 = 110,
    /// `CL1.2`
    #[default]
    V1_2 = 120,
    /// `CL2.0`
    V2_0 = 200,
    /// `CL3.0`
    V3_0 = 300,
}

/// How to compile OpenCL C. The default is clspv's.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// `-cl-std`
    pub version: Version,
    /// `-uniform-workgroup-size`: whether every range is one dispatch even from OpenCL C 2.0 on.
    pub uniform_ranges: bool,
    /// `-fp16=0`
    pub without_half: bool,
    /// `-fp64=0`
    pub without_double: bool,
    /// `-images=0`
    pub without_images: bool,
    /// `-cl-single-precision-constant`
    pub single_precision_constants: bool,
    /// `-cl-fast-relaxed-math`
    pub relaxed_math: bool,
    /// `-enable-feature-macros`
    pub features: Vec<String>,
    /// The interface to the host.
    pub target: Target,
    /// Macros and include folders.
    pub preprocess: PreprocessOptions,
    /// The groups after `-Wno-`.
    pub silenced_warnings: Vec<String>,
}

/// The optional features of OpenCL C 3.0 that 2.0 always has.
const FEATURES_OF_2_0: &[&str] = &[
    "__opencl_c_atomic_order_acq_rel",
    "__opencl_c_atomic_order_seq_cst",
    "__opencl_c_atomic_scope_device",
    "__opencl_c_generic_address_space",
    "__opencl_c_read_write_images",
];

impl Options {
    pub(crate) fn predefined_macros(&self) -> String {
        let mut text = include_str!("macros.h").to_owned();
        let version = self.version as u32;
        _ = writeln!(
            text,
            "#define __OPENCL_VERSION__ {version}\n#define __OPENCL_C_VERSION__ {version}"
        );
        let is_3_0 = self.version == Version::V3_0;
        let conditional = [
            ("cl_khr_fp16", !self.without_half),
            ("cl_khr_fp64", !self.without_double),
            ("cl_khr_subgroups", self.target.spirv_minor >= 3),
            ("__opencl_c_fp64", is_3_0 && !self.without_double),
            ("__IMAGE_SUPPORT__", !self.without_images),
            (
                "__opencl_c_images",
                self.version >= Version::V2_0 && !self.without_images,
            ),
            ("__FAST_RELAXED_MATH__", self.relaxed_math),
        ];
        let implied = FEATURES_OF_2_0
            .iter()
            .copied()
            .filter(|_| self.version == Version::V2_0);
        let names = conditional
            .iter()
            .filter_map(|&(name, holds)| holds.then_some(name));
        for name in names
            .chain(implied)
            .chain(self.features.iter().map(String::as_str))
        {
            text.extend(["#define ", name, " 1\n"]);
        }
        text
    }
}
