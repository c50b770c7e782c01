//! What the shared rules of statements ask of OpenCL C.

use bumpalo::Bump;
use shale_translate_cfamily::control::{CheckStatements, Hints, check_body};
use shale_translate_cfamily::syntax::{Block, Statement, StatementKind};
use shale_translate_cfamily::{Outcome, Point, Reported, Unit};

use super::Checker;
use crate::fold;
use crate::program::{Operation, Typed};
use crate::syntax::{Expression, OpenCl, OwnStatement};
use crate::ty::Kind;

const JUMP_IN_EXPRESSION: &str = "'({ ... })' cannot hold a 'return', a 'goto' or a label";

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
        if self.is_in_expression {
            return self.fail(point, JUMP_IN_EXPRESSION);
        }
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
        point: Point,
        statement: OwnStatement<'a>,
        _: bool,
        each: &mut dyn FnMut(Typed<'a>),
    ) {
        let jump = match statement {
            OwnStatement::Declaration(declaration) => return self.declaration(declaration, each),
            _ if self.is_in_expression => self.fail(point, JUMP_IN_EXPRESSION),
            OwnStatement::Goto(label) => self.jump(point, label, false),
            OwnStatement::Label(label) => self.jump(point, label, true),
        };
        jump.into_iter().for_each(each);
    }

    fn hints(&mut self, statement: &Statement<'a, OpenCl>) -> Hints {
        Hints {
            repeat: statement.attributes,
            ..Hints::default()
        }
    }
}

impl<'a> Checker<'a, '_> {
    /// GNU C's `({ ... })`, whose value is that of its last statement.
    pub(super) fn block_expression(
        &mut self,
        point: Point,
        block: &Block<'a, OpenCl>,
    ) -> Outcome<Typed<'a>> {
        if self.function.is_none() {
            return self.fail(point, "'({ ... })' can only stand in a function");
        }
        let (statements, last) = match block.statements {
            [statements @ .., last] if let StatementKind::Expression(value) = last.kind => {
                (statements, Some(value))
            }
            statements => (statements, None),
        };
        let outer = std::mem::replace(&mut self.is_in_expression, true);
        let (body, value) = self.in_scope(|checker| {
            let body = check_body(
                checker,
                &Block {
                    statements,
                    ..*block
                },
            );
            (body, last.map(|last| checker.value(last)).transpose())
        });
        self.is_in_expression = outer;
        let value = value?;
        let ty = value.map_or(Kind::Void.into(), |value| value.ty);
        Ok(self.node(point, ty, Operation::Block(body.actions, value)))
    }

    /// A struct is returned by a copy to where the caller wants it, and then nothing is.
    fn returning(&self, value: Typed<'a>) -> Typed<'a> {
        match value.ty.is_aggregate() {
            true => self.node(value.point, Kind::Void, Operation::Deliver(value)),
            false => value,
        }
    }
}
