//! The shale compiler as a library.

#[cfg(feature = "cli")]
pub mod cli;
pub mod reference;
mod registry;
mod spirv;
mod standard;

pub use registry::{Reader, Registry, Writer};
pub use shale_ir as ir;
