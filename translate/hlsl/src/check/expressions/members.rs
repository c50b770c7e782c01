//! What follows a dot: fields and swizzles.

use shale_hlsl::{Number, Numeric, Shape};
use shale_translate_cfamily::{Outcome, Point, Reported};
use smallvec::SmallVec;

use crate::check::Checker;
use crate::check::lookup::{Wanted, suggest};
use crate::check::names::Entity;
use crate::program::RecordId;
use crate::syntax::{Path, Segment};
use crate::tree::{Category, Checked, Kind, Node};
use crate::ty::Ty;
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
    pub fn member(&mut self, base: Checked<'a>, path: &Path<'a>) -> Outcome<Checked<'a>> {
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
    pub fn record_member(&mut self, record: RecordId, path: &Path<'a>) -> Outcome<Entity<'a>> {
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
    pub fn inherited_field(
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

    pub fn field_node(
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
}
