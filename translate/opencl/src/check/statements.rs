//! What the shared rules of statements ask of OpenCL C.

use bumpalo::Bump;
use shale_translate_cfamily::control::{CheckStatements, Hints};
use shale_translate_cfamily::syntax::Statement;
use shale_translate_cfamily::{Outcome, Point, Reported, Unit};

use super::Checker;
use crate::fold;
use crate::program::Typed;
use crate::syntax::{Declaration, Expression, OpenCl};

impl<'a> CheckStatements<'a> for Checker<'a, '_> {
    type Language = OpenCl;
    type Checked = Typed<'a>;

    fn unit(&mut self) -> &mut Unit {
        self.unit
    }

    fn arena(&self) -> &'a Bump {
        self.arena
    }

    fn scoped<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        self.in_scope(body)
    }

    fn effect(&mut self, expression: Expression<'a>) -> Outcome<Typed<'a>> {
        self.expression(expression)
    }

    fn condition(&mut self, expression: Expression<'a>) -> Outcome<Typed<'a>> {
        let value = self.value(expression)?;
        self.truth_of(value)
    }

    fn truth(&self, condition: Typed<'a>) -> Option<bool> {
        condition.integer().map(|value| value != 0)
    }

    fn selector(&mut self, expression: Expression<'a>) -> Outcome<Typed<'a>> {
        match self.value(expression)? {
            value if value.ty.is_integer() => Ok(self.promote(value)),
            value => self.fail(
                value.point,
                format!("a 'switch' tests an integer, not '{}'", value.ty),
            ),
        }
    }

    fn label(&mut self, expression: Expression<'a>, selector: Typed<'a>) -> Outcome<i64> {
        let value = self.constant_integer(expression)?;
        Ok(fold::integer(value as u64, selector.ty.scalar().ok_or(Reported)?).value() as i64)
    }

    fn returned(
        &mut self,
        point: Point,
        value: Option<Expression<'a>>,
    ) -> Outcome<Option<Typed<'a>>> {
        let result = self.program.functions[self.function.ok_or(Reported)?].result;
        match value.map(|value| self.value(value)).transpose()? {
            None if result.is_void() => Ok(None),
            None => self.fail(point, format!("this function must return a '{result}'")),
            Some(value) => {
                let value = self.convert(value, result)?;
                Ok(Some(self.returning(value)))
            }
        }
    }

    fn own(
        &mut self,
        _: Point,
        declaration: &'a Declaration<'a>,
        _: bool,
        each: &mut dyn FnMut(Typed<'a>),
    ) {
        self.declaration(declaration, each);
    }

    fn hints(&mut self, statement: &Statement<'a, OpenCl>) -> Hints {
        Hints {
            repeat: statement.attributes,
            ..Hints::default()
        }
    }
}

impl<'a> Checker<'a, '_> {
    /// A struct is returned by a copy to where the caller wants it, and then nothing is.
    fn returning(&self, value: Typed<'a>) -> Typed<'a> {
        match value.ty.is_aggregate() {
            true => self.node(
                value.point,
                crate::ty::Kind::Void,
                crate::program::Operation::Deliver(value),
            ),
            false => value,
        }
    }
}
