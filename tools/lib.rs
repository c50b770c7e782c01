//! shale compiles HLSL and OpenCL C to Vulkan SPIR-V, and is a framework for passes and dialects.
//!
//! - To compile shaders in a program or a `build.rs`, call [`compile()`].
//! - To add a dialect, a pass or a translation, put it in a [`Registry`] and hand that to
//!   `cli::main`. [`ir`] has what they are made of.
//!
//! The Cargo features `hlsl`, `opencl`, `dxil` and `cli` are all on by default.

#![forbid(unsafe_code)]

#[cfg(feature = "cli")]
pub mod cli;
mod compile;
#[cfg(feature = "dxil")]
pub mod dxil;
#[cfg(feature = "hlsl")]
pub mod hlsl;
#[cfg(feature = "opencl")]
pub mod opencl;
pub mod reference;
mod registry;
pub mod spirv;
mod standard;

pub use compile::{CompileError, Compiled, Language, Optimization, Options, compile};
pub use registry::{Reader, Registry, Writer};
pub use shale_ir as ir;
pub use shale_ir::Diagnostic;
pub use shale_translate_cfamily::{Includes, Input, PreprocessOptions, SourceFile};

#[cfg(all(doctest, feature = "hlsl"))]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingPage;
