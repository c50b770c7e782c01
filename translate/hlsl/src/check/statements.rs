//! HLSL's part in checking the statements that the C family shares.

use bumpalo::Bump;
use shale_flow::{BranchHint, LoopHint};
use shale_hlsl::{Scalar, Shape};
use shale_translate_cfamily::control::{CheckStatements, Hints};
use shale_translate_cfamily::syntax::Statement;
use shale_translate_cfamily::{Outcome, Point, Unit};

use super::Checker;
use crate::syntax::{Declaration, Expression, Hlsl, OwnStatement};
use crate::tree::{Checked, Kind};
use crate::ty::Ty;
use crate::{Version, fold};

impl<'a> CheckStatements<'a> for Checker<'a, '_> {
    type Language = Hlsl;
    type Checked = Checked<'a>;

    fn unit(&mut self) -> &mut Unit {
        self.unit
    }

    fn arena(&self) -> &'a Bump {
        self.arena
    }

    fn scoped<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let (locals, scope) = (self.names.locals.enter(), self.frame.scope);
        let result = body(self);
        self.names.locals.leave(locals);
        self.frame.scope = scope;
        result
    }

    fn effect(&mut self, expression: Expression<'a>) -> Outcome<Checked<'a>> {
        self.expression(expression)
    }

    fn condition(&mut self, expression: Expression<'a>) -> Outcome<Checked<'a>> {
        self.truth_value(expression)
    }

    fn truth(&self, condition: Checked<'a>) -> Option<bool> {
        condition.number().map(fold::truth)
    }

    fn selector(&mut self, expression: Expression<'a>) -> Outcome<Checked<'a>> {
        let selector = self.expression(expression)?;
        self.frame.switches_on_enumeration |= matches!(selector.ty, Ty::Enumeration(..));
        match selector
            .ty
            .numeric()
            .filter(|numeric| numeric.shape.count() == 1)
        {
            Some(numeric) => {
                let scalar = if numeric.scalar.is_integer() {
                    numeric.scalar.concrete()
                } else {
                    Scalar::Int
                };
                Ok(self.cast_numeric(
                    selector,
                    numeric.with_scalar(scalar).with_shape(Shape::Scalar).into(),
                ))
            }
            None => self.fail(
                expression.point,
                format!(
                    "a 'switch' needs an integer, not a '{}'",
                    self.spell(selector.ty)
                ),
            ),
        }
    }

    fn label(&mut self, expression: Expression<'a>, selector: Checked<'a>) -> Outcome<i64> {
        let value = shale_hlsl::Number::Integer(self.integer(expression, "a case")?);
        Ok(selector
            .ty
            .numeric()
            .map_or(value, |numeric| {
                fold::convert(value, Scalar::Int64, numeric.scalar)
            })
            .to_i64())
    }

    fn returned(
        &mut self,
        point: Point,
        value: Option<Expression<'a>>,
    ) -> Outcome<Option<Checked<'a>>> {
        let result = self
            .frame
            .function
            .map_or(Ty::Void, |function| self.program[function].result);
        match value.map(|value| self.expression(value)).transpose()? {
            None if result == Ty::Void => Ok(None),
            None => self.fail(
                point,
                format!("this function must return a '{}'", self.spell(result)),
            ),
            Some(value) if result == Ty::Void && value.ty != Ty::Void => {
                self.fail(point, "a 'void' function cannot return a value")
            }
            Some(value) => {
                let coherent = self
                    .frame
                    .function
                    .is_some_and(|function| self.program[function].coherent);
                self.convert(value, result)
                    .map(|value| Some(self.received(value, coherent)))
            }
        }
    }

    fn own(
        &mut self,
        point: Point,
        statement: OwnStatement<'a>,
        bypassable: bool,
        each: &mut dyn FnMut(Checked<'a>),
    ) {
        match statement {
            OwnStatement::Discard => {
                self.frame.has_effects = true;
                each(self.node(Ty::Void, point, Kind::Discard));
            }
            OwnStatement::Declaration(&Declaration::Variables(variables)) => {
                _ = self.variables(variables, bypassable, each)
            }
            OwnStatement::Declaration(declaration) => _ = self.declaration(declaration),
        }
    }

    fn hints(&mut self, statement: &Statement<'a, Hlsl>) -> Hints {
        let mut hints = Hints::default();
        for attribute in statement.attributes {
            match (self.attribute_name(attribute), attribute.arguments) {
                ("unroll", [] | [_]) => {
                    hints.repeat = Some(LoopHint::Unroll);
                    if let [count] = attribute.arguments
                        && self
                            .expression(count)
                            .is_ok_and(|count| count.ty.numeric().is_none())
                    {
                        self.error(count.point, "'unroll' takes a number");
                    }
                }
                ("loop" | "fastopt", []) => hints.repeat = Some(LoopHint::Keep),
                ("flatten", []) => hints.branch = Some(BranchHint::Flatten),
                ("branch", []) => hints.branch = Some(BranchHint::Branch),
                ("unroll" | "loop" | "fastopt" | "flatten" | "branch", _) => {
                    _ = self.wrong_arguments::<()>(attribute)
                }
                _ => {}
            }
        }
        hints
    }

    fn loop_variables_leak(&self) -> bool {
        self.options.version < Version::Hlsl2021
    }
}
