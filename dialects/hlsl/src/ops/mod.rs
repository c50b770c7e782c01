//! The ops, but for the intrinsics, which are rows of [a table](crate::intrinsics).

mod declarations;
mod expressions;
mod places;
mod verify;

pub use declarations::*;
pub use expressions::*;
pub use places::*;
