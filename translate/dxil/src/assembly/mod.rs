//! LLVM 3.7's text, `.ll`, as DXC reads and prints it.

mod lexer;
mod parse;
mod print;

pub(crate) use parse::parse;
pub use print::Describer;
pub(crate) use print::print;
