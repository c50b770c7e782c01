//! Subscripts of arrays, vectors, matrices, resources and descriptor heaps.

use crate::check::Checker;
use crate::check::lookup::Wanted;
use crate::check::names::Entity;
use crate::syntax::{Expression, Segment};
use crate::tree::{Category, Checked, Demand, Kind, Node};
use crate::ty::{Resource, Ty};
use crate::{Version, word};
use shale_hlsl::{Access, Dimension, Number, Numeric, ResourceKind, Scalar, Shape};
use shale_translate_cfamily::syntax::ExpressionKind;
use shale_translate_cfamily::{Outcome, Point};
use smallvec::SmallVec;

impl<'a> Checker<'a, '_> {
    /// `base[index]`.
    pub fn subscript(
        &mut self,
        base: Expression<'a>,
        index: Expression<'a>,
        point: Point,
    ) -> Outcome<Checked<'a>> {
        let base = match base.kind {
            ExpressionKind::Name(path)
                if let Some(name) = path.as_name()
                    && let Some(Entity::Heap(samplers)) = self.find(name, Wanted::Anything) =>
            {
                let index = self.index_value(index)?;
                return Ok(self.heap_element(samplers, index, point));
            }
            ExpressionKind::Index(inner, level)
                if let ExpressionKind::Member(object, name) = inner.kind
                    && matches!(name.last.name, word::MIPS | word::SAMPLE) =>
            {
                let object = self.expression(object)?;
                if let Ty::Resource(texture) = object.ty
                    && texture.object.is_image()
                {
                    return self.texel_of_level(object, texture, [index, level], &name.last);
                }
                let member = self.member(object, name)?;
                self.index(member, level, base.point)?
            }
            _ => self.expression(base)?,
        };
        self.index(base, index, point)
    }

    /// Element `index` of a heap, which is yet to be converted to a resource.
    pub fn heap_element(&self, samplers: bool, index: Checked<'a>, point: Point) -> Checked<'a> {
        let kind = Kind::Heap {
            index: self.cast_numeric(index, Ty::UINT),
            samplers,
            coherent: false,
        };
        self.node(Ty::HeapElement(samplers), point, kind)
    }

    /// `texture.mips[level][at]` or `texture.sample[number][at]`.
    fn texel_of_level(
        &mut self,
        object: Checked<'a>,
        texture: &Resource<'a>,
        [at, level]: [Expression<'a>; 2],
        name: &Segment<'a>,
    ) -> Outcome<Checked<'a>> {
        let exists = match name.name {
            word::MIPS => texture.object.has_mips(),
            _ => texture.object.multisampled,
        };
        if !exists {
            return self.fail(
                name.point,
                format!(
                    "'{}' has no member named '{}'",
                    self.spell(object.ty),
                    self.text(name.name)
                ),
            );
        }
        let level = self.index_value(level)?;
        self.element(
            object,
            texture,
            at,
            Some(self.cast_numeric(level, Ty::UINT)),
            name.point,
        )
    }

    fn element(
        &mut self,
        object: Checked<'a>,
        resource: &Resource<'a>,
        at: Expression<'a>,
        level: Option<Checked<'a>>,
        point: Point,
    ) -> Outcome<Checked<'a>> {
        let indexed = matches!(
            resource.object.kind,
            ResourceKind::Texture | ResourceKind::SampledTexture | ResourceKind::StructuredBuffer
        );
        let Some(ty) = resource
            .element
            .filter(|_| indexed && resource.object.dimension != Dimension::Cube)
        else {
            return self.fail(
                point,
                format!("'{}' cannot be indexed", self.spell(object.ty)),
            );
        };
        let at = self.expression(at)?;
        if resource.object.coordinates() > 1
            && at
                .ty
                .numeric()
                .is_some_and(|it| it.shape.count() != resource.object.coordinates().into())
        {
            return self.fail(
                at.point,
                format!(
                    "a '{}' takes {} coordinates",
                    self.spell(object.ty),
                    resource.object.coordinates()
                ),
            );
        }
        let at = self.convert(
            at,
            Numeric {
                scalar: Scalar::UInt,
                shape: Shape::of_length(resource.object.coordinates().into()),
            }
            .into(),
        )?;
        let indices: SmallVec<[_; 2]> = [at].into_iter().chain(level).collect();
        let kind = Kind::Element(object, self.arena.alloc_slice_copy(&indices));
        Ok(self.arena.alloc(Node {
            ty,
            point,
            category: Category::of_place(resource.object.access == Access::Read),
            value: None,
            kind,
        }))
    }

    /// `index` as a scalar integer.
    fn index_value(&mut self, index: Expression<'a>) -> Outcome<Checked<'a>> {
        let value = self.expression(index)?;
        match value.ty.numeric() {
            Some(numeric) if numeric.shape.count() == 1 => Ok(self.cast_numeric(
                value,
                if numeric.scalar.is_integer() {
                    numeric.scalar.concrete()
                } else {
                    Scalar::UInt
                }
                .into(),
            )),
            _ => self.fail(
                index.point,
                format!(
                    "an index must be a scalar, not a '{}'",
                    self.spell(value.ty)
                ),
            ),
        }
    }

    fn index(
        &mut self,
        base: Checked<'a>,
        index: Expression<'a>,
        point: Point,
    ) -> Outcome<Checked<'a>> {
        let base = self.concrete(base);
        let (ty, length, constant) = match base.ty {
            Ty::Array(&element, length) => (element, length, false),
            Ty::Numeric(Numeric {
                scalar,
                shape: Shape::Vector(length),
            }) => (scalar.into(), Some(length.into()), false),
            Ty::Numeric(Numeric {
                scalar,
                shape: Shape::Matrix(rows, columns),
            }) => (
                Numeric::vector(scalar, columns).into(),
                Some(rows.into()),
                false,
            ),
            Ty::Resource(&Resource {
                object,
                element: Some(element),
            }) if object.is_patch() => (element, Some(object.count), true),
            Ty::Resource(resource) if base.ty.buffer_content().is_none() => {
                return self.element(base, resource, index, None, point);
            }
            Ty::Record(_) | Ty::Resource(_) => {
                let index = self.expression(index)?;
                return self.call_operator(word::SUBSCRIPT, base, &[index], point);
            }
            ty => return self.fail(point, format!("'{}' cannot be indexed", self.spell(ty))),
        };
        let index = self.index_value(index)?;
        let position = index.number().map(Number::to_i64);
        if let Some(position) = position
            && (position < 0
                || base.ty.numeric().is_some() && Some(position) >= length.map(i64::from))
            && self.options.version > Version::Hlsl2016
        {
            return self.fail(
                index.point,
                format!(
                    "index {position} is out of the bounds of a '{}'",
                    self.spell(base.ty)
                ),
            );
        } else if let Some(local) = base.local().filter(|_| position.is_none()) {
            local.require(Demand::Place);
        }
        let count = self.program.content(ty).components as usize;
        let value = base.value.zip(position).and_then(|(numbers, position)| {
            numbers
                .get((position as usize).checked_mul(count)?..)?
                .get(..count)
        });
        Ok(self.arena.alloc(Node {
            ty,
            point,
            category: base.category.min(Category::of_place(constant)),
            value,
            kind: Kind::Index(base, index),
        }))
    }
}
