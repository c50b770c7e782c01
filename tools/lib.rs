//! The shale compiler as a library.

pub use shale_ir as ir;
