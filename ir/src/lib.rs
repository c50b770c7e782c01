//! The core of shale: an IR of operations and regions that knows no dialect.
//!
//! One [`Ir`] owns a module. [`struct@Op`], [`Block`], [`Region`], [`Value`] and [`Edge`] are
//! handles into its vectors, and [`struct@Type`], [`struct@Attribute`] and [`Name`] are handles of
//! interned data. Reading takes `&Ir`, and changing takes `&mut Ir`, usually through a [`Builder`].
//!
//! A dialect is a [`DialectInfo`] that lists ops, types and attributes, each a Rust struct with a
//! derive:
//!
//! ```
//! use shale_ir::{DialectInfo, Float, Ir, Op, OpDefinition, OpResult, Operand, text};
//!
//! /// Doubles a number.
//! #[derive(Op)]
//! #[op(name = "demo.twice", traits(Pure, SameOperandsAndResultType))]
//! #[op(format = "$value `:` type($result)")]
//! pub struct Twice {
//!     pub value: Operand<Float>,
//!     pub result: OpResult,
//! }
//!
//! pub static DIALECT: DialectInfo =
//!     DialectInfo { name: "demo", ops: || &[Twice::INFO], ..DialectInfo::EMPTY };
//!
//! # fn main() -> shale_ir::Result<()> {
//! let source = r#"
//!     %one = "outside.constant"() : () -> f32
//!     %two = demo.twice %one : f32
//! "#;
//! let mut ir = Ir::new();
//! let options = text::ParseOptions { dialects: &[&DIALECT], allow_unregistered: true };
//! let module = text::parse(&mut ir, "demo.mlir", source, options)?;
//! shale_ir::verify(&ir, module)?;
//! let twice = ir.walk(module).find_map(|op| ir.get::<Twice>(op)).unwrap();
//! assert_eq!(ir.type_of(twice.result), shale_ir::Type::F32);
//! # Ok(())
//! # }
//! ```

extern crate self as shale_ir;

pub mod analysis;
mod builder;
pub mod builtin;
pub mod conversion;
mod define;
mod diagnostic;
mod element;
mod entity;
mod graph;
pub mod interfaces;
mod location;
mod name;
pub mod nesting;
mod parallel;
pub mod pass;
pub mod rewrite;
pub mod spelling;
mod symbols;
pub mod text;
mod verify;

pub use builder::Builder;
pub use define::*;
pub use diagnostic::{Diagnostic, Place, Position, Report, Result, Severity};
pub use element::{Attribute, Definition, Element, ElementInfo, Handle, Spelling, Type};
pub use entity::{Entity, EntityMap, EntityVec};
pub use graph::{
    Block, Edge, Holder, InsertionPoint, Instance, Ir, Key, Op, Owner, Region, Template, Use,
    Value, Values,
};
pub use location::Location;
pub use name::Name;
pub use shale_derive::{Attribute, Op, Parameter, Type};
pub use smallvec::{SmallVec, smallvec};
pub use symbols::SymbolTable;
pub use verify::verify;
