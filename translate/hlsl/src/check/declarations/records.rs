//! Structs, classes and interfaces.

use shale_hlsl::{Annotations, Numeric, Shape};
use shale_translate_cfamily::{Outcome, Point, Symbol};

use super::subjects::Subject;
use crate::check::lookup::Wanted;
use crate::check::names::Entity;
use crate::check::{Checker, ScopeId};
use crate::content::Content;
use crate::program::{Field, Record, RecordId};
use crate::syntax::{self, AnnotationKind, Declaration, Declared, Path};
use crate::ty::{Qualified, Ty};

impl<'a> Field<'a> {
    pub fn new(name: Symbol, point: Point, ty: Ty<'a>) -> Self {
        Self {
            name,
            point,
            ty,
            first_component: 0,
            is_base: false,
            constant: false,
            bits: None,
            written: &[],
            annotations: Annotations::default(),
        }
    }
}

impl<'a> Checker<'a, '_> {
    /// Adds a struct that has no definition yet.
    pub fn add_record(
        &mut self,
        &syntax::Segment { name, point, .. }: &syntax::Segment<'a>,
        parent: ScopeId,
    ) -> RecordId {
        let (id, scope) = (
            RecordId(self.program.records.len()),
            self.names.add_scope(parent),
        );
        self.names.scope_mut(scope).record = Some(id);
        self.program.records.push(Record {
            name,
            point,
            arguments: "",
            scope,
            fields: Vec::new(),
            content: None,
            is_interface: false,
            is_unmarked_payload: false,
        });
        id
    }

    /// The struct that `struct S` or `struct S { ... }` means.
    pub fn record_declaration(&mut self, syntax: &'a syntax::Record<'a>) -> Outcome<Ty<'a>> {
        let name = syntax.name.last;
        let earlier = match syntax.name.as_name() {
            None => Some(self.resolve(&syntax.name, Wanted::Type)?),
            Some(name) if syntax.members.is_none() => self.find(name, Wanted::Type),
            Some(name) if self.frame.function.is_none() => {
                self.names.own_type(self.frame.scope, name)
            }
            Some(_) => None,
        };
        let record = match earlier
            .map(|entity| self.named_type(entity, &name))
            .transpose()?
        {
            Some(Qualified {
                ty: Ty::Record(record),
                ..
            }) if syntax.members.is_none() || self.program[record].content.is_none() => record,
            Some(_) => {
                return self.fail(
                    name.point,
                    format!("redefinition of '{}'", self.text(name.name)),
                );
            }
            None => {
                let record = self.add_record(&name, self.frame.scope);
                self.declare(name.name, name.point, self.type_entity(Ty::Record(record)))?;
                record
            }
        };
        if self.frame.function.is_some() && syntax.members.is_some() {
            self.names
                .scope_mut(self.program[record].scope)
                .outer_locals = Some(self.frame.hidden_locals);
        }
        self.define_record(record, syntax)?;
        Ok(Ty::Record(record))
    }

    pub fn define_record(
        &mut self,
        record: RecordId,
        syntax: &'a syntax::Record<'a>,
    ) -> Outcome<()> {
        let Some(members) = syntax.members else {
            return Ok(());
        };
        self.program[record].is_interface = syntax.is_interface;
        let first_method = self.program.functions.len();
        self.in_scope(self.program[record].scope, |checker| {
            checker.frame.record = Some(record);
            syntax
                .bases
                .iter()
                .for_each(|base| _ = checker.inherit(record, base));
            checker.members(members);
        });
        self.close_record(record, syntax.name.last.point)?;
        let mut annotations = self.program[record].fields.iter().flat_map(|it| it.written);
        self.program[record].is_unmarked_payload = self.options.has_payload_qualifiers()
            && annotations.any(|it| matches!(it.kind, AnnotationKind::PayloadAccess))
            && self
                .find_attribute(syntax.attributes, "raypayload")
                .is_none();
        // A method may use all of the structs around it, so the outermost checks them all.
        if self.frame.record.is_none() {
            self.check_methods_since(first_method);
        }
        Ok(())
    }

    fn members(&mut self, members: &'a [Declaration<'a>]) {
        for member in members {
            _ = match member {
                Declaration::Buffer(buffer) => self.fail(
                    buffer.declarator.name.last.point,
                    "a buffer cannot be declared in a struct",
                ),
                _ => self.declaration(member),
            };
        }
    }

    fn inherit(&mut self, record: RecordId, path: &'a Path<'a>) -> Outcome<()> {
        let (entity, point) = (self.resolve(path, Wanted::Type)?, path.last.point);
        let ty = self.named_type(entity, &path.last)?.ty;
        let Ty::Record(base) = ty else {
            return self.fail(
                point,
                format!(
                    "only a struct or an interface can be a base, not '{}'",
                    self.spell(ty)
                ),
            );
        };
        self.defined(ty, point)?;
        if self.program[base].is_interface {
            return Ok(());
        } else if !self.program[record].fields.is_empty() {
            return self.fail(
                point,
                "a struct can have only one base that is not an interface",
            );
        }
        self.names
            .merge(self.program[record].scope, self.program[base].scope);
        self.program[record].fields.push(Field {
            is_base: true,
            ..Field::new(Symbol::default(), point, ty)
        });
        Ok(())
    }

    /// Ends the definition of `record`.
    pub fn close_record(&mut self, record: RecordId, point: Point) -> Outcome<()> {
        let mut total = Content::EMPTY;
        let mut free_bits = 0;
        for position in 0..self.program[record].fields.len() {
            self.program[record].fields[position].first_component = total.components;
            let field = &self.program[record].fields[position];
            let part = self.program.content(field.ty);
            let shares_storage = field.bits.is_some_and(|bits| u64::from(bits) <= free_bits);
            if !shares_storage {
                total.size = total
                    .size
                    .checked_next_multiple_of(part.alignment)
                    .unwrap_or(u64::MAX)
                    .saturating_add(part.size);
                free_bits = part.size.saturating_mul(8);
            }
            free_bits = field.bits.map_or(0, |bits| free_bits - u64::from(bits));
            total = Content {
                components: total.components.saturating_add(part.components),
                depth: total.depth.max(part.depth + 1),
                has_objects: total.has_objects || part.has_objects,
                has_bit_fields: total.has_bit_fields || part.has_bit_fields || field.bits.is_some(),
                foreign: total.foreign.or(part.foreign),
                alignment: total.alignment.max(part.alignment),
                size: total.size,
            };
        }
        total.size = total
            .size
            .checked_next_multiple_of(total.alignment)
            .unwrap_or(u64::MAX);
        self.program[record].content = Some(total);
        self.within_nesting_limit(Ty::Record(record), point)
            .map(drop)
    }

    pub fn field(
        &mut self,
        record: RecordId,
        declared: &Declared<'a>,
        qualified: Qualified<'a>,
    ) -> Outcome<()> {
        let (point, ty) = (declared.point(), qualified.ty);
        self.require_suitable(declared, Subject::Field)?;
        self.defined(ty, point)?;
        if let Some(initializer) = declared.declarator.initializer {
            return self.fail(initializer.point, "a field cannot have an initializer");
        } else if matches!(ty, Ty::Array(_, None) | Ty::String) {
            return self.fail(
                point,
                format!("a field cannot have the type '{}'", self.spell(ty)),
            );
        }
        let field = Field {
            written: declared.declarator.annotations,
            constant: qualified.constant,
            bits: self.bit_width(declared, ty)?,
            annotations: self.annotate(declared, qualified)?.annotations,
            ..Field::new(declared.name(), point, ty)
        };
        let position = self.program[record].fields.len() as u32;
        self.program[record].fields.push(field);
        self.declare(declared.name(), point, Entity::Field(record, position))
    }

    fn bit_width(&mut self, declared: &Declared<'a>, ty: Ty<'a>) -> Outcome<Option<u32>> {
        let annotations = declared.declarator.annotations;
        let Some(width) = annotations.iter().find_map(|it| {
            if let AnnotationKind::Bits(width) = it.kind {
                Some(width)
            } else {
                None
            }
        }) else {
            return Ok(None);
        };
        let Some(Numeric { scalar, .. }) = ty
            .numeric()
            .filter(|it| it.shape == Shape::Scalar && !it.scalar.is_float())
        else {
            return self.fail(
                width.point,
                format!("a bit-field must be an integer, not a '{}'", self.spell(ty)),
            );
        };
        match u32::try_from(self.integer(width, "the width of a bit-field")?) {
            _ if annotations.len() > 1 => self.fail(
                width.point,
                "a bit-field cannot have a semantic or any other annotation",
            ),
            Ok(bits @ 1..) if bits <= scalar.bits() => Ok(Some(bits)),
            _ => self.fail(
                width.point,
                format!(
                    "the width of this bit-field must be from 1 to {}",
                    scalar.bits()
                ),
            ),
        }
    }
}
