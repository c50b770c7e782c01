//! The types that declarations spell, and the layout of structs and unions.

use std::cell::Cell;

use shale_opencl::{Numeric, Scalar};
use shale_translate_cfamily::{Outcome, Point, Reported};

use super::{Checker, Meaning};
use crate::predeclared;
use crate::syntax::{
    Attribute, Base, Declaration, Derivation, EnumerationSyntax, Expression, Measured,
    RecordSyntax, Specifiers, TypeName,
};
use crate::ty::{Kind, Layout, Member, Record, Ty};

/// How deep pointers, arrays and structs may nest in a type.
const DEPTH_LIMIT: usize = 100;

/// How many bytes a type may have.
const SIZE_LIMIT: u32 = 1 << 30;

/// What `aligned` without a number asks for.
const GREATEST_ALIGNMENT: u32 = 16;

pub(super) fn has(attributes: &[Attribute], name: &str) -> bool {
    attributes.iter().any(|attribute| attribute.name == name)
}

impl<'a> Checker<'a, '_> {
    pub(super) fn base_type(&mut self, specifiers: &Specifiers<'a>) -> Outcome<Ty<'a>> {
        let mut ty = match specifiers.base {
            Base::Named(name) => match self.names.find(name) {
                Some(Meaning::Type(ty)) => ty,
                _ => predeclared::type_named(self.spelling(name))
                    .ok_or(Reported)?
                    .into(),
            },
            Base::Integer(scalar) => scalar.into(),
            Base::Record(record) => {
                Kind::Record(self.descend(|checker| checker.record(specifiers.point, record))?)
                    .into()
            }
            Base::Enumeration(syntax) => self.enumeration(specifiers.point, syntax)?,
            Base::TypeOf(measured) => self.measured(measured)?,
        };
        match (&mut ty.kind, specifiers.access) {
            (Kind::Image(image), Some(access)) => image.access = access,
            (Kind::Numeric(numeric), _)
                if numeric.scalar == Scalar::Double && self.options.without_double =>
            {
                return self.fail(specifiers.point, "'double' cannot be used with -fp64=0");
            }
            _ => {}
        }
        Ok(ty.qualified(specifiers.qualifiers))
    }

    pub(super) fn derive(
        &mut self,
        point: Point,
        base: Ty<'a>,
        derivations: &[Derivation<'a>],
    ) -> Outcome<Ty<'a>> {
        derivations
            .iter()
            .try_fold(base, |ty, derivation| match *derivation {
                _ if ty.depth() >= DEPTH_LIMIT => self.too_deep(point),
                Derivation::Pointer(qualifiers) => Ok(self.pointer_to(ty).qualified(qualifiers)),
                Derivation::Array(length) => {
                    let length = length.map(|length| self.count(length)).transpose()?;
                    self.array(point, ty, length)
                }
                Derivation::Function(_) => {
                    self.fail(point, "OpenCL C has no pointers to functions")
                }
            })
    }

    fn too_deep<T>(&mut self, point: Point) -> Outcome<T> {
        self.fail(
            point,
            format!("this type nests deeper than the limit of {DEPTH_LIMIT}"),
        )
    }

    fn within_limit(&mut self, point: Point, size: u64) -> Outcome<u32> {
        match u32::try_from(size) {
            Ok(size @ ..=SIZE_LIMIT) => Ok(size),
            _ => self.fail(
                point,
                format!("this type is larger than the limit of {SIZE_LIMIT} bytes"),
            ),
        }
    }

    pub(super) fn array(
        &mut self,
        point: Point,
        element: Ty<'a>,
        length: Option<u32>,
    ) -> Outcome<Ty<'a>> {
        let stride = self.size_of(point, element)?;
        self.within_limit(point, u64::from(stride) * u64::from(length.unwrap_or(0)))?;
        Ok(Ty::from(Kind::Array(self.arena.alloc(element), length)).qualified(element.qualifiers))
    }

    pub(super) fn size_of(&mut self, point: Point, ty: Ty<'a>) -> Outcome<u32> {
        ty.size().ok_or_else(|| {
            self.unit
                .error(point, format!("the size of '{ty}' is not known"))
        })
    }

    pub(super) fn type_name(&mut self, name: &TypeName<'a>) -> Outcome<Ty<'a>> {
        let base = self.base_type(&name.specifiers)?;
        self.derive(name.declarator.point, base, name.declarator.derivations)
    }

    pub(super) fn measured(&mut self, measured: Measured<'a>) -> Outcome<Ty<'a>> {
        self.descend(|checker| match measured {
            Measured::Type(name) => checker.type_name(name),
            Measured::Value(value) => Ok(checker.expression(value)?.ty),
        })
    }

    pub(super) fn constant_integer(&mut self, expression: Expression<'a>) -> Outcome<i128> {
        let value = self.value(expression)?.integer();
        value.ok_or_else(|| {
            self.unit
                .error(expression.point, "this must be a constant integer")
        })
    }

    /// A constant that counts something.
    pub(super) fn count(&mut self, expression: Expression<'a>) -> Outcome<u32> {
        match self.constant_integer(expression)? {
            ..0 => self.fail(expression.point, "this cannot be negative"),
            count => Ok(count.try_into().unwrap_or(u32::MAX)),
        }
    }

    /// `ty` with the alignment that an `aligned` among `attributes` asks for. Only a `typedef`
    /// can lower it.
    pub(super) fn aligned(
        &mut self,
        mut ty: Ty<'a>,
        attributes: &[Attribute<'a>],
        is_typedef: bool,
    ) -> Outcome<Ty<'a>> {
        for attribute in attributes
            .iter()
            .filter(|attribute| attribute.name == "aligned")
        {
            let alignment = attribute
                .arguments
                .first()
                .map_or(Ok(GREATEST_ALIGNMENT), |bytes| self.count(bytes))?;
            if !alignment.is_power_of_two() {
                return self.fail(attribute.point, "an alignment must be a power of two");
            }
            let least = if is_typedef { 1 } else { ty.alignment() };
            ty.forced_alignment = Some(alignment.max(least));
        }
        Ok(ty)
    }

    /// `ty` as the vector that an `ext_vector_type` among `attributes` asks for.
    pub(super) fn widened(&mut self, ty: Ty<'a>, attributes: &[Attribute<'a>]) -> Outcome<Ty<'a>> {
        let Some(attribute) = attributes.iter().find(|it| it.name == "ext_vector_type") else {
            return Ok(ty);
        };
        let lanes = attribute
            .arguments
            .first()
            .map_or(Ok(0), |lanes| self.count(lanes))?;
        match ty.scalar() {
            Some(scalar) if scalar != Scalar::Bool && lanes > 1 && Numeric::has_length(lanes) => {
                Ok(Ty::from(scalar.times(lanes)).qualified(ty.qualifiers))
            }
            _ => self.fail(attribute.point, "a vector has 2, 3, 4, 8 or 16 numbers"),
        }
    }

    /// As in Clang, an `enum` is the first integer that holds its values, unsigned if it can be.
    fn enumeration(&mut self, point: Point, syntax: &EnumerationSyntax<'a>) -> Outcome<Ty<'a>> {
        let Some(enumerators) = syntax.enumerators else {
            return match syntax.tag.and_then(|tag| self.tags.find(tag)) {
                Some(kind @ Kind::Numeric(_)) => Ok(kind.into()),
                _ => self.fail(point, "this 'enum' has not been defined"),
            };
        };
        let fitting = |sizes: &[u32], least: i128, greatest: i128| {
            let mut scalars = sizes.iter().map(|&size| Scalar::integer(size, least < 0));
            scalars.find(|scalar| scalar.range().0 <= least && greatest <= scalar.range().1)
        };
        let (mut next, mut least, mut greatest) = (0, 0, 0);
        for enumerator in enumerators {
            let value = enumerator
                .value
                .map_or(Ok(next), |value| self.constant_integer(value))?;
            let scalar = fitting(&[4], value.min(-1), value).or(fitting(&[4, 8], value, value));
            let constant = self.integer(enumerator.point, scalar.unwrap_or(Scalar::Ulong), value);
            self.declare(enumerator.point, enumerator.name, Meaning::Value(constant))?;
            (next, least, greatest) = (value + 1, least.min(value), greatest.max(value));
        }
        let sizes: &[u32] = if has(syntax.attributes, "packed") {
            &[1, 2, 4, 8]
        } else {
            &[4, 8]
        };
        let Some(scalar) = fitting(sizes, least, greatest) else {
            return self.fail(point, "no integer holds all the values of this 'enum'");
        };
        let ty = Ty::from(scalar);
        syntax.tag.map(|tag| self.tags.declare(tag, ty.kind));
        Ok(ty)
    }

    fn record(&mut self, point: Point, syntax: &RecordSyntax<'a>) -> Outcome<&'a Record<'a>> {
        let since = if syntax.members.is_some() {
            self.outer_tags
        } else {
            0
        };
        let record = match syntax.tag.and_then(|tag| self.tags.find_since(tag, since)) {
            Some(Kind::Record(record)) => record,
            Some(_) => return self.fail(point, "this is the tag of an 'enum'"),
            None => {
                let name = Cell::new(
                    syntax
                        .tag
                        .map(|tag| &*self.arena.alloc_str(self.spelling(tag))),
                );
                let record = &*self.arena.alloc(Record {
                    name,
                    is_union: syntax.is_union,
                    layout: Cell::new(None),
                    imported: Cell::new(None),
                });
                syntax
                    .tag
                    .map(|tag| self.tags.declare(tag, Kind::Record(record)));
                record
            }
        };
        if let Some(members) = syntax.members {
            let layout = self.layout(point, syntax, members)?;
            if record.layout.get().is_some() {
                return self.fail(
                    point,
                    format!("'{}' is already defined", Ty::from(Kind::Record(record))),
                );
            }
            record.layout.set(Some(layout));
        }
        Ok(record)
    }

    /// The members that `declaration` declares, with the alignment of each but no offset yet.
    fn members(
        &mut self,
        declaration: &Declaration<'a>,
        record: &RecordSyntax<'a>,
    ) -> Outcome<Vec<(Point, Member<'a>)>> {
        let (specifiers, mut members) = (&declaration.specifiers, Vec::new());
        let (base, is_packed) = (
            self.base_type(specifiers)?,
            has(record.attributes, "packed"),
        );
        if declaration.declarators.is_empty()
            && matches!(
                specifiers.base,
                Base::Record(RecordSyntax { tag: None, .. })
            )
        {
            members.push((
                specifiers.point,
                Member {
                    name: None,
                    ty: Ty {
                        forced_alignment: is_packed.then_some(1),
                        ..base
                    },
                    offset: 0,
                },
            ));
        }
        for declarator in declaration.declarators {
            let attributes = [specifiers.attributes, declarator.attributes].concat();
            let ty = self.derive(declarator.point, base, declarator.derivations)?;
            let mut ty = self.widened(ty, &attributes)?;
            if let Kind::Array(element, None) = ty.kind {
                ty.kind = Kind::Array(element, Some(0));
            }
            if is_packed || has(&attributes, "packed") {
                ty.forced_alignment = Some(1);
            }
            members.push((
                declarator.point,
                Member {
                    name: declarator.name,
                    ty: self.aligned(ty, &attributes, false)?,
                    offset: 0,
                },
            ));
        }
        Ok(members)
    }

    fn layout(
        &mut self,
        point: Point,
        syntax: &RecordSyntax<'a>,
        declarations: &[&Declaration<'a>],
    ) -> Outcome<Layout<'a>> {
        let (mut members, mut size) = (Vec::new(), 0_u32);
        let mut alignment = self
            .aligned(Scalar::Char.into(), syntax.attributes, false)?
            .alignment();
        for declaration in declarations {
            for (point, mut member) in self.members(declaration, syntax)? {
                if let Some(limit) = syntax.packing {
                    member.ty.forced_alignment = Some(member.ty.alignment().min(limit));
                }
                let offset = if syntax.is_union {
                    0
                } else {
                    size.next_multiple_of(member.ty.alignment())
                };
                let end = u64::from(offset) + u64::from(self.size_of(point, member.ty)?);
                size = size.max(self.within_limit(point, end)?);
                alignment = alignment.max(member.ty.alignment());
                members.push(Member { offset, ..member });
            }
        }
        let depth = 1 + members
            .iter()
            .map(|member| member.ty.depth())
            .max()
            .unwrap_or(0);
        if depth > DEPTH_LIMIT {
            return self.too_deep(point);
        }
        Ok(Layout {
            members: self.arena.alloc_slice_copy(&members),
            size: self.within_limit(point, u64::from(size).next_multiple_of(alignment.into()))?,
            alignment,
            depth,
        })
    }
}
