//! The grammar of C's statements and expressions, by recursive descent.
//!
//! A language implements [`Grammar`] for its parser, which owns a [`Cursor`], and calls the
//! functions of this module wherever its own grammar has a statement or an expression.

mod cursor;
mod expression;
mod statement;

use shale_ir::nesting::descend;

use crate::Outcome;
use crate::syntax::{Language, Operand};
pub use cursor::{Cursor, Mark};
pub use expression::{
    arguments, assignment, conditional, expression, initializer, template_argument,
};
pub use statement::{block, statement};

/// How deep statements, expressions and declarations may nest.
pub const NESTING_LIMIT: usize = 4096;

/// How many subscripts, members and calls may follow one another, as in `a.b[c]`.
pub const POSTFIX_LIMIT: usize = 1024;

/// How many operators may follow one another, as in `a + b + c`.
pub const CHAIN_LIMIT: usize = 1 << 15;

/// The decisions that the shared grammar leaves to a language.
pub trait Grammar<'a, 'u>: Sized {
    /// The language's parts of the syntax tree.
    type Language: Language;

    /// The tokens being read.
    fn cursor(&mut self) -> &mut Cursor<'a, 'u>;

    /// Reads the name that an expression starts with, at an identifier or `::`.
    fn name(&mut self) -> Outcome<<Self::Language as Language>::Name<'a>>;

    /// Reads the name after a `.`.
    fn member_name(&mut self) -> Outcome<<Self::Language as Language>::Name<'a>>;

    /// At a `(`: reads through the `)` if a type stands between them, and else nothing.
    fn parenthesized_type(&mut self) -> Outcome<Option<<Self::Language as Language>::Type<'a>>>;

    /// At a `(` after a cast: whether it opens a list, as in OpenCL C's `(int2)(x, y)`.
    fn starts_literal(&mut self, _target: <Self::Language as Language>::Type<'a>) -> bool {
        false
    }

    /// Reads a declaration or another statement of the language's own, if one starts here.
    fn own_statement(&mut self) -> Outcome<Option<<Self::Language as Language>::Statement<'a>>>;

    /// At an identifier, a string or a `(`: reads an expression of the language's own, if one starts here.
    fn own_expression(&mut self) -> Outcome<Option<<Self::Language as Language>::Expression<'a>>> {
        Ok(None)
    }

    /// Reads what `if`, `while` or `switch` tests.
    fn tested(&mut self) -> Outcome<Operand<'a, Self::Language>> {
        expression(self)
    }

    /// Reads one element of a list in braces.
    fn list_element(&mut self) -> Outcome<Operand<'a, Self::Language>> {
        initializer(self)
    }

    /// Reads the attributes before a statement.
    fn statement_attributes(&mut self) -> Outcome<<Self::Language as Language>::Attributes<'a>> {
        Ok(Default::default())
    }

    /// Runs `body` in a scope of its own, for a parser that tracks which names are types.
    fn scoped<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        body(self)
    }
}

/// Runs `body`, which may recurse, one level deeper.
#[inline]
pub fn nested<'a, 'u, G: Grammar<'a, 'u>, T>(
    parser: &mut G,
    body: impl FnOnce(&mut G) -> Outcome<T>,
) -> Outcome<T> {
    let cursor = parser.cursor();
    let depth = cursor.depth;
    if depth >= NESTING_LIMIT {
        return Err(cursor.give_up(format!(
            "this nests deeper than the limit of {NESTING_LIMIT}"
        )));
    }
    cursor.depth += 1;
    let result = descend(depth, || body(parser));
    parser.cursor().depth = depth;
    result
}
