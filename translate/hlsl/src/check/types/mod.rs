//! Types as they are written to types as they are meant.

mod builtin;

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

const COHERENCE: Modifiers = Modifiers::all(&[word::GLOBALLYCOHERENT, word::REORDERCOHERENT]);

/// Modifiers that exclude one another.
const RIVALS: [Modifiers; 4] = [
    Modifiers::all(&[word::ROW_MAJOR, word::COLUMN_MAJOR]),
    Modifiers::all(&[word::SNORM, word::UNORM]),
    Modifiers::all(&[word::STATIC, word::EXTERN, word::TYPEDEF]),
    Modifiers::all(&[word::GROUPSHARED, word::EXTERN, word::UNIFORM]),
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
        for rivals in RIVALS {
            if let [Some(first), Some(second)] =
                [0, 1].map(|index| modifiers.among(rivals).nth(index))
            {
                return self.fail(
                    name.point,
                    format!(
                        "'{}' and '{}' cannot be used together",
                        self.text(first),
                        self.text(second)
                    ),
                );
            }
        }
        let inner = qualified.ty.innermost();
        let class = inner.numeric().map(|numeric| numeric.scalar.class());
        let is_writable = |ty: Ty<'a>| {
            ty.resource()
                .is_some_and(|resource| resource.object.is_writable())
        };
        let requirements = [
            (RIVALS[0], inner.is_matrix(), "a matrix"),
            (
                RIVALS[1],
                class == Some(Class::Float),
                "a floating-point type",
            ),
            (
                Modifiers::of(word::UNSIGNED),
                matches!(class, Some(Class::Signed | Class::Unsigned)),
                "an integer type",
            ),
            (COHERENCE, is_writable(inner), "a writable resource"),
        ];
        for (words, holds, subject) in requirements {
            if let Some(modifier) = modifiers.among(words).next().filter(|_| !holds) {
                return self.fail(
                    name.point,
                    format!(
                        "'{}' applies only to {subject}, not to '{}'",
                        self.text(modifier),
                        self.spell(inner)
                    ),
                );
            }
        }
        if let Ty::Numeric(numeric) = &mut qualified.ty
            && modifiers.has(word::UNSIGNED)
        {
            numeric.scalar = if numeric.scalar.is_minimum_precision() {
                Scalar::Min16UInt
            } else {
                Scalar::of(Class::Unsigned, numeric.scalar.bits())
            };
        }
        qualified.coherent |= modifiers.among(COHERENCE).next().is_some();
        qualified.constant |= modifiers.has(word::CONST) || modifiers.has(word::CONSTEXPR);
        if let Some(order) = modifiers.among(RIVALS[0]).next() {
            qualified.row_major = Some(order == word::ROW_MAJOR);
        }
        Ok(())
    }

    /// Refuses the modifiers of `declared` that are among `forbidden`, for what is a `subject`.
    pub fn forbid(
        &mut self,
        declared: &Declared<'a>,
        forbidden: Modifiers,
        subject: &str,
    ) -> Outcome<()> {
        match declared.ty.modifiers.among(forbidden).next() {
            Some(modifier) => self.fail(
                declared.ty.point,
                format!(
                    "'{}' is not a valid modifier for {subject}",
                    self.text(modifier)
                ),
            ),
            None => Ok(()),
        }
    }

    pub fn array_of(
        &mut self,
        mut ty: Ty<'a>,
        lengths: Lengths<'a>,
        point: Point,
    ) -> Outcome<Ty<'a>> {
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
        self.fail(
            point,
            format!(
                "a value cannot have the incomplete type '{}'",
                self.spell(ty)
            ),
        )
    }

    /// Whether matrices of this type are stored row by row.
    pub fn is_row_major(&self, qualified: Qualified<'a>) -> bool {
        qualified.ty.innermost().is_matrix()
            && qualified.row_major.unwrap_or(self.options.row_major)
    }
}
