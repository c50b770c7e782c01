//! The parts of a value: fields, swizzles and subscripts.

use shale_hlsl::{Access, Dimension, Number, Numeric, ResourceKind, Scalar, Shape};
use shale_translate_cfamily::syntax::ExpressionKind;
use shale_translate_cfamily::{Outcome, Point, Reported};
use smallvec::SmallVec;

use super::Checker;
use super::lookup::{Wanted, suggest};
use super::names::Entity;
use crate::program::RecordId;
use crate::syntax::{Expression, Path, Segment};
use crate::tree::{Category, Checked, Demand, Kind, Node};
use crate::ty::{Resource, Ty};
use crate::{Version, word};

type Components = SmallVec<[u32; 4]>;

/// The components that `xzy` or `rgb` names.
fn vector_swizzle(name: &str, length: u32) -> Option<Components> {
    let within = |letters: &str| {
        name.chars()
            .map(|letter| {
                letters[..length as usize]
                    .find(letter)
                    .map(|index| index as u32)
            })
            .collect::<Option<Components>>()
    };
    within("xyzw").or_else(|| within("rgba"))
}

/// The components that `_m00_m12` or `_11_23` names, counted row by row.
fn matrix_swizzle(name: &str, rows: u8, columns: u8) -> Option<Components> {
    let (separator, first) = if name.starts_with("_m") {
        ("_m", b'0')
    } else {
        ("_", b'1')
    };
    let component = |digits: &str| match *digits.as_bytes() {
        [row, column] => {
            let (row, column) = (row.wrapping_sub(first), column.wrapping_sub(first));
            (row < rows && column < columns).then(|| u32::from(row * columns + column))
        }
        _ => None,
    };
    name.strip_prefix(separator)?
        .split(separator)
        .map(component)
        .collect()
}

impl<'a> Checker<'a, '_> {
    /// `base.name`, where that is not called.
    pub(super) fn member(&mut self, base: Checked<'a>, path: &Path<'a>) -> Outcome<Checked<'a>> {
        let (base, name) = (self.buffer_content(base), &path.last);
        match base.ty {
            Ty::Record(record) => match self.record_member(record, path)? {
                Entity::Field(owner, index) => self.inherited_field(base, owner, index, name),
                entity => self.entity_value(entity, name),
            },
            Ty::Array(_, Some(length))
                if name.name == word::LENGTH && self.options.version == Version::Hlsl2016 =>
            {
                Ok(self.constant(Ty::UINT, name.point, &[Number::Integer(length.into())]))
            }
            Ty::Resource(patch) if name.name == word::LENGTH && patch.object.is_patch() => Ok(self
                .constant(
                    Ty::UINT,
                    name.point,
                    &[Number::Integer(patch.object.count.into())],
                )),
            ty if let Some(numeric) = ty.numeric() => self.swizzle(base, numeric, name),
            ty => self.fail(
                name.point,
                format!(
                    "'{}' has no member named '{}'",
                    self.spell(ty),
                    self.text(name.name)
                ),
            ),
        }
    }

    /// What `path` means after an object of type `record` and a dot.
    pub(super) fn record_member(
        &mut self,
        record: RecordId,
        path: &Path<'a>,
    ) -> Outcome<Entity<'a>> {
        let scope = if path.is_qualified() {
            self.qualifying_scope(path)?
        } else {
            None
        }
        .unwrap_or(self.program[record].scope);
        match self.find_in(scope, path.last.name, Wanted::Anything) {
            Some(Entity::Poisoned) => Err(Reported),
            Some(entity) => Ok(entity),
            None => {
                let name = self.text(path.last.name);
                let message = suggest(
                    format!(
                        "'{}' has no member named '{name}'",
                        self.spell(Ty::Record(record))
                    ),
                    name,
                    self.declared_names(&[scope]),
                );
                self.fail(path.last.point, message)
            }
        }
    }

    /// A field of `owner`, which is the type of `base` or one that it inherits from.
    pub(super) fn inherited_field(
        &mut self,
        base: Checked<'a>,
        owner: RecordId,
        index: u32,
        name: &Segment<'a>,
    ) -> Outcome<Checked<'a>> {
        let base = self.upcast(base, owner);
        if base.ty != Ty::Record(owner) {
            return self.fail(
                name.point,
                format!(
                    "'{}' belongs to '{}', and there is no such object here",
                    self.text(name.name),
                    self.spell(Ty::Record(owner))
                ),
            );
        }
        Ok(self.field_node(base, owner, index, name.point))
    }

    pub(super) fn field_node(
        &self,
        base: Checked<'a>,
        record: RecordId,
        index: u32,
        point: Point,
    ) -> Checked<'a> {
        let field = &self.program[record].fields[index as usize];
        let value = base.value.and_then(|numbers| {
            numbers
                .get(field.first_component as usize..)?
                .get(..self.program.content(field.ty).components as usize)
        });
        let category = base.category.min(Category::of_place(field.constant));
        self.arena.alloc(Node {
            ty: field.ty,
            point,
            category,
            value,
            kind: Kind::Member(base, index),
        })
    }

    fn swizzle(
        &mut self,
        base: Checked<'a>,
        numeric: Numeric,
        name: &Segment<'a>,
    ) -> Outcome<Checked<'a>> {
        let text = self.text(name.name);
        let components = match numeric.shape {
            Shape::Matrix(rows, columns) => matrix_swizzle(text, rows, columns),
            shape => vector_swizzle(text, shape.count()),
        };
        let Some(components) = components.filter(|components| components.len() <= 4) else {
            return self.fail(
                name.point,
                format!("'{text}' does not name one to four components of a '{numeric}'"),
            );
        };
        let base = if base.value.is_none() {
            self.concrete(base)
        } else {
            base
        };
        let ty = base
            .ty
            .numeric()
            .unwrap_or(numeric)
            .with_shape(Shape::of_length(components.len() as u32))
            .into();
        if ty == base.ty
            && (0..)
                .zip(&components)
                .all(|(index, &component)| index == component)
        {
            return Ok(base);
        }
        let repeats =
            (1..components.len()).any(|index| components[..index].contains(&components[index]));
        let value = base.value.map(|numbers| {
            &*self
                .arena
                .alloc_slice_fill_iter(components.iter().map(|&index| numbers[index as usize]))
        });
        let kind = Kind::Swizzle(base, self.arena.alloc_slice_copy(&components));
        Ok(self.arena.alloc(Node {
            ty,
            point: name.point,
            category: base.category.min(Category::of_place(repeats)),
            value,
            kind,
        }))
    }

    /// `base[index]`.
    pub(super) fn subscript(
        &mut self,
        base: Expression<'a>,
        index: Expression<'a>,
        point: Point,
    ) -> Outcome<Checked<'a>> {
        let base = match base.kind {
            ExpressionKind::Name(path)
                if let Some(name) = path.as_name()
                    && let Some(Entity::Heap(sampler)) = self.find(name, Wanted::Anything) =>
            {
                let index = self.index_value(index)?;
                return Ok(self.node(
                    Ty::HeapElement(sampler),
                    point,
                    Kind::Heap(self.cast_numeric(index, Ty::UINT), false),
                ));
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

    /// `texture.mips[level][at]` or `texture.sample[number][at]`.
    fn texel_of_level(
        &mut self,
        object: Checked<'a>,
        texture: &Resource<'a>,
        [at, level]: [Expression<'a>; 2],
        name: &Segment<'a>,
    ) -> Outcome<Checked<'a>> {
        if if name.name == word::MIPS {
            !texture.object.has_mips()
        } else {
            !texture.object.multisampled
        } {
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
