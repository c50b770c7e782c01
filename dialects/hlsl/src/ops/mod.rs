//! The ops, but for the intrinsics, which are rows of [a table](crate::intrinsics).

mod declarations;
mod expressions;
mod places;

pub use declarations::*;
pub use expressions::*;
pub use places::*;
