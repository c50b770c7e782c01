//! Assignments and steps, and what may be written to.

use super::operators::dialect_operator;
use crate::check::Checker;
use crate::syntax::Expression;
use crate::tree::Category;
use crate::tree::{Checked, Demand, Kind, Node};
use shale_hlsl::Storage;
use shale_hlsl::{Class, Number, Scalar};
use shale_translate_cfamily::syntax::BinaryOperator;
use shale_translate_cfamily::{Outcome, Point};

impl<'a> Checker<'a, '_> {
    pub fn assignment(
        &mut self,
        operator: Option<BinaryOperator>,
        target: Expression<'a>,
        value: Expression<'a>,
        point: Point,
    ) -> Outcome<Checked<'a>> {
        let (target, value) = (self.expression(target), self.expression(value));
        let (target, value) = (target?, value?);
        if let Some(operator) = operator {
            return self.update(target, operator, value, false, point);
        }
        self.require_writable(target, Demand::Write)?;
        let coherent = match target.root().kind {
            Kind::Local(local) => local.coherent,
            Kind::Global(id) => self.program[id].annotations.coherent,
            _ => false,
        };
        let value = self.convert(value, target.ty)?;
        let value = self.received(value, coherent);
        Ok(self.arena.alloc(Node {
            point,
            value: None,
            kind: Kind::Assign(target, value),
            ..*target
        }))
    }

    pub fn step(
        &mut self,
        target: Expression<'a>,
        operator: BinaryOperator,
        postfix: bool,
        point: Point,
    ) -> Outcome<Checked<'a>> {
        let target = self.expression(target)?;
        self.update(
            target,
            operator,
            self.constant(Scalar::LiteralInt.into(), point, &[Number::Integer(1)]),
            postfix,
            point,
        )
    }

    fn update(
        &mut self,
        target: Checked<'a>,
        operator: BinaryOperator,
        value: Checked<'a>,
        postfix: bool,
        point: Point,
    ) -> Outcome<Checked<'a>> {
        let ty = self.operand_type(operator, target.ty, value.ty, point)?;
        self.require_writable(target, Demand::Write)?;
        let stored = target.ty.numeric().unwrap_or(ty);
        if stored.scalar.class() == Class::Bool && !operator.is_bitwise() {
            return self.fail(
                point,
                format!(
                    "'{}=' does not apply to a '{stored}'",
                    operator.token().spelling()
                ),
            );
        }
        let operand = self.operand(value, ty.with_shape(stored.shape))?;
        let kind = Kind::Update {
            target,
            operator: dialect_operator(operator),
            operand,
            postfix,
        };
        Ok(if postfix {
            self.node(target.ty, point, kind)
        } else {
            self.arena.alloc(Node {
                point,
                value: None,
                kind,
                ..*target
            })
        })
    }

    /// Requires that `place` can be written to, and notes what is asked of its variable.
    pub fn require_writable(&mut self, place: Checked<'a>, demand: Demand) -> Outcome<()> {
        let root = place.root();
        if place.category != Category::Writable {
            let fault = match root.kind {
                _ if root.category == Category::Value => {
                    "this is a value and no variable, so it cannot be written to".to_owned()
                }
                _ if root.category == Category::Writable => {
                    "this is constant, or names a component twice, so it cannot be written to"
                        .to_owned()
                }
                Kind::Local(local) => format!(
                    "'{}' is constant, so it cannot be written to",
                    self.text(local.name)
                ),
                Kind::Global(id) if self.program[id].storage == Storage::Uniform => {
                    format!(
                        "'{}' is a uniform, so it cannot be written to; declare it \
                             'static' to make it a variable",
                        self.text(self.program[id].name)
                    )
                }
                Kind::Global(id) => format!(
                    "'{}' is constant, so it cannot be written to",
                    self.text(self.program[id].name)
                ),
                _ => "this resource is read-only".to_owned(),
            };
            return self.fail(place.point, fault);
        }
        match root.kind {
            Kind::Local(local) => local.require(demand),
            Kind::Global(id) if self.program[id].constant => self.program[id].copied = true,
            _ => self.frame.has_effects = true,
        }
        Ok(())
    }
}
