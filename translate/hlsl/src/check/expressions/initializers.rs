//! Constructors and initializer lists, whose parts fill a value component by component.

use shale_hlsl::{Numeric, Shape};
use shale_translate_cfamily::syntax::ExpressionKind;
use shale_translate_cfamily::{Outcome, Point};
use smallvec::SmallVec;

use crate::check::Checker;
use crate::fold;
use crate::syntax::Expression;
use crate::tree::{Checked, Kind};
use crate::ty::Ty;

/// The most components that are copied from one constant into another, so that folding costs no
/// more than reading the source.
const FOLDED_COMPONENTS: usize = 256;

type Parts<'a> = SmallVec<[Checked<'a>; 8]>;

impl<'a> Checker<'a, '_> {
    /// The first value of a variable of type `ty`. If that is an array without a length, the
    /// value's type has one.
    pub fn initial_value(
        &mut self,
        initializer: Expression<'a>,
        ty: Ty<'a>,
    ) -> Outcome<Checked<'a>> {
        if !matches!(initializer.kind, ExpressionKind::List(_)) {
            let value = self.expression(initializer)?;
            return self.convert(value, ty);
        }
        self.complete(ty, initializer.point)?;
        let mut parts = Parts::new();
        self.flatten(initializer, &mut parts)?;
        self.construct(ty, parts, initializer.point)
    }

    /// Inner braces mean nothing.
    fn flatten(&mut self, element: Expression<'a>, parts: &mut Parts<'a>) -> Outcome<()> {
        match element.kind {
            ExpressionKind::List(elements) => self.deeper(|checker| {
                elements
                    .iter()
                    .try_for_each(|element| checker.flatten(element, parts))
            }),
            _ => self.expression(element).map(|part| parts.push(part)),
        }
    }

    /// `T(arguments)`.
    pub fn constructor(
        &mut self,
        ty: Ty<'a>,
        arguments: &[Checked<'a>],
        point: Point,
    ) -> Outcome<Checked<'a>> {
        match (ty, arguments) {
            (
                Ty::Numeric(Numeric {
                    shape: Shape::Vector(_) | Shape::Matrix(..),
                    ..
                }),
                [_, ..],
            ) if !matches!(arguments, [only] if matches!(only.ty, Ty::Record(_))) => {
                self.construct(ty, arguments.into(), point)
            }
            (Ty::Foreign(feature), _) => Err(self.foreign(feature, point)),
            (_, &[only]) => self.cast(only, ty, point),
            (Ty::Resource(resource), [])
                if resource.object.kind == shale_hlsl::ResourceKind::RayQuery =>
            {
                let query = self.new_local(shale_translate_cfamily::Symbol::default(), point, ty);
                Ok(self.node(ty, point, Kind::Local(self.arena.alloc(query))))
            }
            (Ty::Numeric(_), _) => self.construct(ty, arguments.into(), point),
            _ => self.fail(
                point,
                format!(
                    "'{}' has no constructor; initialize it with a list in braces",
                    self.spell(ty)
                ),
            ),
        }
    }

    fn construct(
        &mut self,
        mut ty: Ty<'a>,
        mut parts: Parts<'a>,
        point: Point,
    ) -> Outcome<Checked<'a>> {
        if !self.program.content(ty).has_objects {
            parts
                .iter_mut()
                .for_each(|part| *part = self.buffer_content(part));
        }
        let given = parts.iter().fold(0_u64, |sum, part| {
            sum.saturating_add(self.program.content(part.ty).components)
        });
        if let Ty::Array(element, None) = ty {
            let length = given.div_ceil(self.program.content(*element).components.max(1));
            ty = Ty::Array(element, Some(length.clamp(1, u32::MAX.into()) as u32));
        }
        let wanted = self.program.content(ty).components;
        if given != wanted {
            return self.fail(
                point,
                format!(
                    "a '{}' has {wanted} components, but is given {given}",
                    self.spell(ty)
                ),
            );
        }
        let mut offset = 0;
        for part in &mut parts {
            let count = self.program.content(part.ty).components;
            *part = self.fit_part(part, ty, offset, count)?;
            offset += count;
        }
        Ok(match parts[..] {
            [only] if only.ty == ty => only,
            _ => self.fold_parts(ty, &parts, point).unwrap_or_else(|| {
                self.node(
                    ty,
                    point,
                    Kind::Construct(self.arena.alloc_slice_copy(&parts)),
                )
            }),
        })
    }

    /// Readies `part` to be the `count` components of a `whole` from `offset` on.
    fn fit_part(
        &mut self,
        part: Checked<'a>,
        whole: Ty<'a>,
        offset: u64,
        count: u64,
    ) -> Outcome<Checked<'a>> {
        let first = self.program.component(whole, offset);
        match (part.ty, first.numeric()) {
            (Ty::Numeric(given), Some(wanted))
                if given.scalar.is_literal() && (count == 1 || whole.numeric().is_some()) =>
            {
                Ok(self.cast_numeric(part, given.with_scalar(wanted.scalar).into()))
            }
            (Ty::HeapElement(_), _) => self.convert(part, first),
            (Ty::Void, _) => self.fail(part.point, "this has no value"),
            _ if self.program.components_fit(part.ty, whole, offset, count) => {
                Ok(self.concrete(part))
            }
            _ => self.fail(
                part.point,
                format!(
                    "cannot convert from '{}' to '{}'",
                    self.spell(part.ty),
                    self.spell(first)
                ),
            ),
        }
    }

    fn fold_parts(&self, ty: Ty<'a>, parts: &[Checked<'a>], point: Point) -> Option<Checked<'a>> {
        let content = self.program.content(ty);
        if content.has_bit_fields
            || content.components == 0
            || parts.iter().any(|part| {
                part.value
                    .is_none_or(|numbers| numbers.len() > FOLDED_COMPONENTS)
            })
        {
            return None;
        }
        let mut numbers = SmallVec::<[_; 16]>::new();
        for part in parts {
            for (index, &number) in (0..).zip(part.value?) {
                numbers.push(fold::convert(
                    number,
                    self.program.scalar(part.ty, index)?,
                    self.program.scalar(ty, numbers.len() as u64)?,
                ));
            }
        }
        Some(self.constant(ty, point, &numbers))
    }
}
