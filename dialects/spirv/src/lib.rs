//! The SPIR-V dialect.
pub mod grammar;
