//! The core of shale.

mod diagnostic;
pub mod nesting;

pub use diagnostic::{Diagnostic, Place, Position, Report, Result, Severity};
