//! The rows of shale's own dialects, passes and translations.

use crate::{Registry, spirv};

impl Registry {
    /// All that shale itself has, as far as its Cargo features go.
    pub fn standard() -> Self {
        Self::default()
            .dialect(&shale_ir::builtin::DIALECT)
            .dialect(&shale_spirv::DIALECT)
            .reader(&spirv::READER)
            .writer(&spirv::WRITER)
    }
}
