//! What a dialect is made of: static tables that describe its ops, and the traits that tie Rust
//! types to them. The derives write all of it, and a table-driven dialect can write it by hand.

mod constraint;
mod info;
mod parameter;
mod property;
mod traits;
mod view;

pub use constraint::{AnyType, Bool, Constraint, ConstraintInfo, Float, Integer, Numeric};
pub use info::{
    Anchor, Arity, AttributeField, DialectInfo, Directive, InterfaceCache, Interfaces, OpInfo,
    SEGMENT_SIZES, Schema, SuccessorField, Syntax, ValueField,
};
pub use parameter::Parameter;
pub use property::{Property, PropertyInfo};
pub use traits::Traits;
pub use view::{
    Groups, OpDefinition, OpResult, OpResults, Operand, Operands, Successor, Successors, View,
};
