//! The rows of shale's own dialects, passes and translations.

use crate::{Registry, spirv};

/// Each adds the rows of one Cargo feature.
const FEATURES: &[fn(Registry) -> Registry] = &[
    #[cfg(feature = "dxil")]
    crate::dxil::register,
    #[cfg(feature = "hlsl")]
    crate::hlsl::register,
    #[cfg(feature = "opencl")]
    crate::opencl::register,
];

impl Registry {
    /// All that shale itself has, as far as its Cargo features go.
    pub fn standard() -> Self {
        let common = Self::default()
            .dialect(&shale_ir::builtin::DIALECT)
            .dialect(&shale_spirv::DIALECT)
            .dialect(&shale_flow::DIALECT)
            .passes(shale_passes::PASSES)
            .passes(shale_passes_flow::PASSES)
            .passes(shale_passes_spirv::PASSES)
            .pipelines(shale_passes_spirv::PIPELINES)
            .reader(&spirv::READER)
            .writer(&spirv::WRITER)
            .writer(&spirv::EXPORTER)
            .passes(shale_passes_upstream::PASSES)
            .writer(&spirv::ASSEMBLY_WRITER);
        FEATURES
            .iter()
            .fold(common, |registry, register| register(registry))
    }
}
