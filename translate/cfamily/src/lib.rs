//! What the front ends of C-like languages share.
//!
//! A [`SourceFile`] is text cut into tokens. [`preprocess()`] turns the files of one [`Unit`] into one
//! run of [`Token`]s, and [`parse`] reads statements and expressions from those into a [`syntax`]
//! tree, and [`control`] takes the statements on to IR. Each phase reports into the unit and
//! returns an [`Outcome`].

mod compiled;
pub mod constant;
pub mod control;
mod file;
mod lexer;
pub mod literal;
pub mod parse;
pub mod precedents;
pub mod preprocess;
mod scope;
mod sources;
mod symbol;
pub mod syntax;
mod token;
mod unit;
pub mod word;

pub use compiled::Compiled;
pub use file::{Includes, NoIncludes, SOURCE_LIMIT, SourceFile};
pub use preprocess::{Input, Pragma, PreprocessOptions, Preprocessed, preprocess};
pub use scope::{OuterScope, Scopes};
pub use sources::{Coordinates, Point, Sources};
pub use symbol::{Symbol, Symbols, position_of};
pub use token::{Token, TokenKind, spell};
pub use unit::{ERROR_LIMIT, Outcome, Reported, Unit};
