//! The methods of textures, buffers and ray queries.
//!
//! [`intrinsics`](crate::intrinsics) has the table that leads here. The first operand of each call
//! is the handle of the object.

pub mod dimensions;
pub mod queries;
pub mod raw;
pub mod structured;
pub mod textures;

pub use textures::{load_texel, store_texel};
