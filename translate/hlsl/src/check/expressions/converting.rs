//! Converting checked expressions, with or without a cast, and folding those that are constants.

use shale_hlsl::{Number, Numeric, Scalar, Shape};
use shale_translate_cfamily::{Outcome, Point};

use crate::check::Checker;
use crate::conversion::Cost;
use crate::fold;
use crate::program::RecordId;
use crate::syntax::Expression;
use crate::tree::{Category, Checked, Kind, Node};
use crate::ty::Ty;

impl<'a> Checker<'a, '_> {
    /// What converting a `from` to a `to` costs, if it happens without a cast.
    #[inline]
    pub fn cost(&self, from: Ty<'a>, to: Ty<'a>) -> Option<Cost> {
        self.program.implicit_cost(from, to, self.options.version)
    }

    /// `value` as a `to`, where no cast is written.
    #[inline]
    pub fn convert(&mut self, value: Checked<'a>, to: Ty<'a>) -> Outcome<Checked<'a>> {
        if value.ty.is(to) {
            return Ok(value);
        }
        let converted = self.convert_quietly(value, to)?;
        if let (Ty::Numeric(from), Ty::Numeric(to)) = (value.ty, to)
            && to.shape.count() < from.shape.count()
        {
            self.unit.warning(
                "conversion",
                value.point,
                &format!("implicit truncation of '{from}' to '{to}'"),
            );
        }
        Ok(converted)
    }

    /// Likewise, without a warning for components that are dropped.
    pub fn convert_quietly(&mut self, value: Checked<'a>, to: Ty<'a>) -> Outcome<Checked<'a>> {
        if self.cost(value.ty, to).is_none() {
            let advice = if self.program.casts(value.ty, to) {
                " without a cast"
            } else {
                ""
            };
            return self.fail(
                value.point,
                format!(
                    "cannot convert from '{}' to '{}'{advice}",
                    self.spell(value.ty),
                    self.spell(to)
                ),
            );
        }
        Ok(self.apply_conversion(value, to))
    }

    /// `(to)value`.
    pub fn cast(&mut self, value: Checked<'a>, to: Ty<'a>, point: Point) -> Outcome<Checked<'a>> {
        if to == Ty::Void {
            return Ok(self.node(
                to,
                point,
                Kind::Comma(value, self.node(to, point, Kind::Nothing)),
            ));
        }
        self.complete(to, point)?;
        let from = value.ty.buffer_content().unwrap_or(value.ty);
        if self.cost(value.ty, to).is_none() && !self.program.casts(from, to) {
            return self.fail(
                point,
                format!(
                    "cannot convert from '{}' to '{}'",
                    self.spell(value.ty),
                    self.spell(to)
                ),
            );
        }
        Ok(self.apply_conversion(value, to))
    }

    fn apply_conversion(&self, value: Checked<'a>, to: Ty<'a>) -> Checked<'a> {
        match (value.ty, to) {
            (from, _) if from.is(to) => value,
            (Ty::Numeric(_) | Ty::Enumeration(..), Ty::Numeric(_) | Ty::Enumeration(..)) => {
                self.cast_numeric(value, to)
            }
            (Ty::Record(derived), Ty::Record(base))
                if self.program.inheritance(derived, base).is_some() =>
            {
                self.upcast(value, base)
            }
            (Ty::HeapElement(_), _) => self.arena.alloc(Node { ty: to, ..*value }),
            (Ty::Resource(_), _) => self.apply_conversion(self.buffer_content(value), to),

            (Ty::Numeric(_), Ty::Pointer(..)) => self.node(
                to,
                value.point,
                Kind::Cast(self.cast_numeric(value, Scalar::UInt64.into())),
            ),
            _ => self.node(to, value.point, Kind::Cast(self.concrete(value))),
        }
    }

    /// An element of a heap is `coherent` if what receives it is.
    pub fn received(&self, value: Checked<'a>, coherent: bool) -> Checked<'a> {
        match value.kind {
            Kind::Heap {
                index, samplers, ..
            } if coherent => self.node(
                value.ty,
                value.point,
                Kind::Heap {
                    index,
                    samplers,
                    coherent,
                },
            ),
            _ => value,
        }
    }

    /// The part of `value` that is its `base`.
    pub fn upcast(&self, mut value: Checked<'a>, base: RecordId) -> Checked<'a> {
        while let Ty::Record(record) = value.ty
            && record != base
            && self.program.base_of(record).is_some()
        {
            value = self.field_node(value, record, 0, value.point);
        }
        value
    }

    /// The content of a `ConstantBuffer` or a `TextureBuffer`, or else `value` itself.
    pub fn buffer_content(&self, value: Checked<'a>) -> Checked<'a> {
        match value.ty.buffer_content() {
            Some(ty) => self.arena.alloc(Node {
                ty,
                point: value.point,
                category: Category::ReadOnly,
                value: None,
                kind: Kind::Element(value, &[]),
            }),
            None => value,
        }
    }

    /// A conversion between numbers whose shapes allow it.
    pub fn cast_numeric(&self, value: Checked<'a>, to: Ty<'a>) -> Checked<'a> {
        let (Some(from), Some(target)) = (value.ty.numeric(), to.numeric()) else {
            return value;
        };
        match (value.value, value.kind) {
            _ if value.ty.is(to) => value,
            (Some(numbers), _) => {
                let source = |index: u32| match (from.shape, target.shape) {
                    _ if numbers.len() == 1 => 0,
                    (Shape::Matrix(_, columns), Shape::Matrix(_, fewer)) => {
                        index / u32::from(fewer) * u32::from(columns) + index % u32::from(fewer)
                    }
                    _ => index,
                };
                let converted = (0..target.shape.count()).map(|index| {
                    fold::convert(
                        numbers[source(index) as usize],
                        from.scalar,
                        self.program.actual(target.scalar),
                    )
                });
                self.known(to, value.point, self.arena.alloc_slice_fill_iter(converted))
            }
            // A choice between literals is the one literal whose value is not known.
            (None, Kind::Select([condition, then, otherwise]))
                if from.scalar.is_literal() && from.scalar != target.scalar =>
            {
                let ty = from.with_scalar(target.scalar).into();
                let [then, otherwise] = [then, otherwise].map(|side| self.cast_numeric(side, ty));
                self.cast_numeric(
                    self.node(ty, value.point, Kind::Select([condition, then, otherwise])),
                    to,
                )
            }
            _ => self.node(to, value.point, Kind::Cast(self.concrete(value))),
        }
    }

    /// `value` with the type that a literal takes where nothing asks for another.
    pub fn concrete(&self, value: Checked<'a>) -> Checked<'a> {
        match value.ty {
            Ty::Numeric(numeric) if numeric.scalar.is_literal() => {
                let narrow = i64::from(i32::MIN)..=i64::from(u32::MAX);
                let is_wide =
                    |number: &Number| matches!(number, Number::Integer(it) if !narrow.contains(it));
                let scalar = if value.value.unwrap_or_default().iter().any(is_wide) {
                    Scalar::Int64
                } else {
                    numeric.scalar.concrete()
                };
                self.cast_numeric(value, numeric.with_scalar(scalar).into())
            }
            _ => value,
        }
    }

    /// `expression` as one `bool`.
    pub fn truth_value(&mut self, expression: Expression<'a>) -> Outcome<Checked<'a>> {
        let value = self.expression(expression)?;
        match value.ty {
            Ty::Numeric(numeric) if numeric.shape.count() > 1 => self.fail(
                expression.point,
                format!("a condition must be a scalar, not a '{numeric}'; use 'any' or 'all'"),
            ),
            Ty::Pointer(..) => Ok(self.apply_conversion(value, Ty::BOOL)),
            _ => self.convert(value, Ty::BOOL),
        }
    }

    /// The value of `expression`, which is a `subject` and must be a constant integer.
    pub fn integer(&mut self, expression: Expression<'a>, subject: &str) -> Outcome<i64> {
        let value = self.expression(expression)?;
        match (value.number(), value.ty.numeric()) {
            (Some(number), Some(Numeric { scalar, .. })) if !scalar.is_float() => {
                Ok(number.to_i64())
            }
            _ => self.fail(
                expression.point,
                format!("{subject} must be a constant integer"),
            ),
        }
    }
}
