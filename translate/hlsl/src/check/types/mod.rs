//! Types as they are written to types as they are meant.

mod builtin;
mod vulkan;

use shale_hlsl::{Class, Scalar};
use shale_translate_cfamily::{Outcome, Point};

use crate::check::Checker;
use crate::check::lookup::Wanted;
use crate::check::names::Entity;
use crate::syntax::{BaseType, Declared, Lengths, Modifiers, Segment, TypeName};
use crate::ty::{Qualified, Ty};
use crate::word;

/// How deep arrays, structs and resources may nest in a type.
pub const TYPE_NESTING_LIMIT: u32 = 128;

const ORDERS: Modifiers = Modifiers::all(&[word::ROW_MAJOR, word::COLUMN_MAJOR]);
const RANGES: Modifiers = Modifiers::all(&[word::SNORM, word::UNORM]);
const COHERENCE: Modifiers = Modifiers::all(&[word::GLOBALLYCOHERENT, word::REORDERCOHERENT]);

/// Modifiers that exclude one another.
const RIVALS: [Modifiers; 4] = [
    ORDERS,
    RANGES,
    Modifiers::all(&[word::STATIC, word::EXTERN, word::TYPEDEF]),
    Modifiers::all(&[word::GROUPSHARED, word::EXTERN]),
];

impl<'a> Checker<'a, '_> {
    /// The type that `name` spells. If it defines a struct or an enumeration, that is declared.
    pub fn resolve_type(&mut self, name: &'a TypeName<'a>) -> Outcome<Qualified<'a>> {
        let mut qualified = match name.base {
            BaseType::Named(path) => {
                let entity = self.resolve(path, Wanted::Type)?;
                self.named_type(entity, &path.last)?
            }
            BaseType::Record(record) => self.record_declaration(record)?.into(),
            BaseType::Enumeration(enumeration) => self.enumeration(enumeration)?.into(),
            BaseType::Of(expression) => {
                let checked = self.unevaluated(expression)?;
                self.concrete(checked).ty.into()
            }
        };
        if !name.modifiers.is_empty() {
            self.apply_modifiers(name, &mut qualified)?;
        }
        if qualified.ty.innermost().is_matrix() {
            qualified.row_major = qualified.row_major.or(name.packs_rows);
        }
        qualified.ty = self.array_of(qualified.ty, name.lengths, name.point)?;
        Ok(qualified)
    }

    /// The type of a declared name, with the lengths that follow the name.
    pub fn declared_type(&mut self, declared: &Declared<'a>) -> Outcome<Qualified<'a>> {
        let element = self.resolve_type(declared.ty)?;
        self.with_lengths(element, declared)
    }

    /// `element` with the lengths that follow the name of `declared`.
    pub fn with_lengths(
        &mut self,
        element: Qualified<'a>,
        declared: &Declared<'a>,
    ) -> Outcome<Qualified<'a>> {
        Ok(Qualified {
            ty: self.array_of(element.ty, declared.declarator.lengths, declared.point())?,
            ..element
        })
    }

    /// The type that `entity` is with the arguments of `segment`, which names it.
    pub fn named_type(
        &mut self,
        entity: Entity<'a>,
        segment: &Segment<'a>,
    ) -> Outcome<Qualified<'a>> {
        match self.apply_arguments(entity, segment)? {
            Entity::BuiltinType(builtin) => self.builtin_type(builtin, segment),
            Entity::Type(&qualified) => Ok(qualified),
            _ => self.fail(
                segment.point,
                format!("'{}' is not a type", self.text(segment.name)),
            ),
        }
    }

    fn apply_modifiers(
        &mut self,
        name: &TypeName<'a>,
        qualified: &mut Qualified<'a>,
    ) -> Outcome<()> {
        let modifiers = name.modifiers;
        if let Some(fault) = self.modifier_fault(modifiers, qualified.ty.innermost()) {
            return self.fail(name.point, fault);
        }
        if let Ty::Numeric(numeric) = &mut qualified.ty
            && modifiers.has(word::UNSIGNED)
        {
            numeric.scalar = match numeric.scalar.is_minimum_precision() {
                true => Scalar::Min16UInt,
                false => Scalar::of(Class::Unsigned, numeric.scalar.bits()),
            };
        }
        qualified.coherent |= modifiers.among(COHERENCE).next().is_some();
        qualified.constant |= modifiers.has(word::CONST) || modifiers.has(word::CONSTEXPR);
        if let Some(order) = modifiers.among(ORDERS).next() {
            qualified.row_major = Some(order == word::ROW_MAJOR);
        }
        Ok(())
    }

    /// How `modifiers` contradict one another or do not apply to `ty`, if they do.
    fn modifier_fault(&self, modifiers: Modifiers, ty: Ty<'a>) -> Option<String> {
        for rivals in RIVALS {
            let mut given = modifiers.among(rivals).map(|word| self.text(word));
            if let Some((first, second)) = given.next().zip(given.next()) {
                return Some(format!("'{first}' and '{second}' cannot be used together"));
            }
        }
        let scalar = ty.numeric().map(|numeric| numeric.scalar);
        let is_writable = ty.resource().is_some_and(|it| it.object.is_writable());
        let requirements = [
            (ORDERS, ty.is_matrix(), "a matrix"),
            (
                RANGES,
                scalar.is_some_and(Scalar::is_float),
                "a floating-point type",
            ),
            (
                Modifiers::of(word::UNSIGNED),
                scalar.is_some_and(Scalar::is_integer),
                "an integer type",
            ),
            (COHERENCE, is_writable, "a writable resource"),
        ];
        requirements
            .into_iter()
            .find_map(|(words, holds, subject)| {
                let word = self.text(modifiers.among(words).next().filter(|_| !holds)?);
                Some(format!(
                    "'{word}' applies only to {subject}, not to '{}'",
                    self.spell(ty)
                ))
            })
    }

    fn array_of(&mut self, mut ty: Ty<'a>, lengths: Lengths<'a>, point: Point) -> Outcome<Ty<'a>> {
        for length in lengths.iter().rev() {
            if matches!(ty, Ty::Array(_, None) | Ty::Void) {
                return self.fail(
                    point,
                    format!(
                        "an array cannot hold '{}', which has no size",
                        self.spell(ty)
                    ),
                );
            }
            let length = match length {
                None => None,
                Some(length) => {
                    match u32::try_from(self.integer(length, "the length of an array")?) {
                        Ok(length @ 1..) => Some(length),
                        _ => {
                            return self.fail(
                                length.point,
                                "the length of an array must be at least 1, and within the \
                         limit of 32 bits",
                            );
                        }
                    }
                }
            };
            ty = self.within_nesting_limit(Ty::Array(self.arena.alloc(ty), length), point)?;
        }
        Ok(ty)
    }

    pub fn within_nesting_limit(&mut self, ty: Ty<'a>, point: Point) -> Outcome<Ty<'a>> {
        if self.program.content(ty).depth > TYPE_NESTING_LIMIT {
            return self.fail(
                point,
                format!("this type nests deeper than the limit of {TYPE_NESTING_LIMIT}"),
            );
        }
        Ok(ty)
    }

    /// Requires that a value of type `ty` can exist.
    #[inline]
    pub fn complete(&mut self, ty: Ty<'a>, point: Point) -> Outcome<()> {
        if let Ty::Numeric(_) = ty {
            return Ok(());
        }
        self.defined(ty, point)?;
        match self.program.content(ty).foreign {
            Some(feature) => Err(self.foreign(feature, point)),
            None => Ok(()),
        }
    }

    /// Requires that it is known what `ty` is made of.
    pub fn defined(&mut self, ty: Ty<'a>, point: Point) -> Outcome<()> {
        match ty.innermost() {
            inner @ Ty::Record(record) if self.program[record].content.is_none() => {
                self.instantiate_content(inner)?;
                if self.program[record].content.is_some() {
                    return Ok(());
                }
            }
            Ty::Void | Ty::IntegralConstant(..) | Ty::HeapElement(_) => {}
            _ => return Ok(()),
        }
        let message = format!(
            "a value cannot have the incomplete type '{}'",
            self.spell(ty)
        );
        self.fail(point, message)
    }

    /// Whether matrices of this type are stored row by row.
    pub fn is_row_major(&self, qualified: Qualified<'a>) -> bool {
        qualified.ty.innermost().is_matrix()
            && qualified.row_major.unwrap_or(self.options.row_major)
    }
}
