//! `?:`, which evaluates one side or both.

use crate::check::Checker;
use crate::conversion::common_shape;
use crate::syntax::Expression;
use crate::tree::{Checked, Kind, Node};
use crate::ty::Ty;
use crate::{Version, fold};
use shale_hlsl::{Numeric, Scalar, Shape};
use shale_translate_cfamily::{Outcome, Point};

impl<'a> Checker<'a, '_> {
    /// The one of `sides` that a scalar `condition` picks, the other not being evaluated.
    pub fn choose(
        &self,
        condition: Checked<'a>,
        sides: [Checked<'a>; 2],
        point: Point,
    ) -> Checked<'a> {
        if let Some(number) = condition.number() {
            let chosen = sides[usize::from(!fold::truth(number))];
            return if chosen.ty.numeric().is_some() {
                self.arena.alloc(Node { point, ..*chosen })
            } else {
                chosen
            };
        }
        if sides[0].ty.numeric().is_some() && sides.iter().all(|side| side.is_harmless()) {
            return self.node(
                sides[0].ty,
                point,
                Kind::Select([condition, sides[0], sides[1]]),
            );
        }
        let then = self.concrete(sides[0]);
        self.node(
            then.ty,
            point,
            Kind::Choose([condition, then, self.cast_numeric(sides[1], then.ty)]),
        )
    }

    pub fn conditional(
        &mut self,
        operands: [Expression<'a>; 3],
        point: Point,
    ) -> Outcome<Checked<'a>> {
        let [condition, then, otherwise] = operands.map(|operand| self.expression(operand));
        let (condition, sides) = (condition?, [then?, otherwise?]);
        let shape = condition
            .ty
            .numeric()
            .map_or(Shape::Scalar, |numeric| numeric.shape);
        let short_circuits = self.options.version >= Version::Hlsl2021;
        if short_circuits && shape.count() > 1 {
            return self.fail(
                condition.point,
                "the condition of '?:' must be a scalar, since it \
                 short-circuits; use 'select' for vectors",
            );
        }
        if let [
            Kind::Heap { index: first, .. },
            Kind::Heap { index: second, .. },
        ] = sides.map(|side| side.kind)
            && let Ty::HeapElement(samplers) = sides[0].ty
            && sides[0].ty == sides[1].ty
        {
            let condition = self.convert(condition, Ty::BOOL)?;
            let index = self.choose(condition, [first, second], point);
            return Ok(self.heap_element(samplers, index, point));
        }
        let Some(mut ty) = self.common_type(sides.map(|side| side.ty), shape) else {
            return self.fail(
                point,
                format!(
                    "the sides of '?:' have no common type: '{}' and '{}'",
                    self.spell(sides[0].ty),
                    self.spell(sides[1].ty)
                ),
            );
        };
        if let Ty::Numeric(numeric) = &mut ty
            && sides.iter().any(|side| side.value.is_none())
        {
            numeric.scalar = numeric.scalar.concrete();
        }
        let sides = [self.convert(sides[0], ty)?, self.convert(sides[1], ty)?];
        let shape = ty
            .numeric()
            .filter(|_| shape.count() > 1)
            .map_or(Shape::Scalar, |numeric| numeric.shape);
        let condition = self.cast(
            condition,
            Numeric {
                scalar: Scalar::Bool,
                shape,
            }
            .into(),
            condition.point,
        )?;
        let is_constant = condition.value.is_some() && sides.iter().all(|side| side.is_harmless());
        if shape == Shape::Scalar && (short_circuits || is_constant || ty == Ty::Void) {
            return Ok(self.choose(condition, sides, point));
        }
        Ok(self.node(ty, point, Kind::Select([condition, sides[0], sides[1]])))
    }

    /// The type of a `?:` with these sides, whose condition has `shape`.
    fn common_type(&mut self, [then, otherwise]: [Ty<'a>; 2], shape: Shape) -> Option<Ty<'a>> {
        match then.numeric().zip(otherwise.numeric()) {
            _ if then == otherwise && shape.count() == 1 => {
                Some(then).filter(|ty| !matches!(ty, Ty::HeapElement(_) | Ty::String))
            }
            Some((then, otherwise)) => {
                let sides = common_shape(then.shape, otherwise.shape)?;
                let shape = if shape.count() == 1 {
                    sides
                } else {
                    common_shape(sides, shape)?
                };
                Some(
                    Numeric {
                        scalar: then.scalar.common(otherwise.scalar),
                        shape,
                    }
                    .into(),
                )
            }
            None if shape.count() > 1 => None,
            None => [(otherwise, then), (then, otherwise)]
                .into_iter()
                .find(|&(from, to)| self.cost(from, to).is_some())
                .map(|(_, to)| to),
        }
    }
}
