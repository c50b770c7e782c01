//! Enumerations and their enumerators.

use crate::check::Checker;
use crate::check::lookup::Wanted;
use crate::check::names::Entity;
use crate::fold;
use crate::program::{Enumeration, EnumerationId};
use crate::syntax::{self};
use crate::ty::{Qualified, Ty};
use shale_hlsl::{Number, Numeric, Scalar, Shape};
use shale_translate_cfamily::Outcome;

impl<'a> Checker<'a, '_> {
    /// The enumeration that `enum E` or `enum E { ... }` means.
    pub fn enumeration(&mut self, syntax: &'a syntax::Enumeration<'a>) -> Outcome<Ty<'a>> {
        let name = syntax.name.last;
        if syntax.enumerators.is_none() && syntax.underlying.is_none() && !syntax.scoped {
            let entity = self.resolve(&syntax.name, Wanted::Type)?;
            return match self.named_type(entity, &name)?.ty {
                ty @ Ty::Enumeration(..) => Ok(ty),
                ty => self.fail(
                    name.point,
                    format!("'{}' is not an enumeration", self.spell(ty)),
                ),
            };
        }
        let ty = match self
            .names
            .own_type(self.frame.scope, name.name)
            .filter(|_| self.frame.function.is_none())
        {
            Some(Entity::Type(&Qualified {
                ty: ty @ Ty::Enumeration(earlier, _),
                ..
            })) if !self.program[earlier].defined => ty,
            _ => {
                let ty = Ty::Enumeration(
                    EnumerationId(self.program.enumerations.len()),
                    self.underlying_scalar(syntax)?,
                );
                let scope = self.names.add_scope(self.frame.scope);
                self.program.enumerations.push(Enumeration {
                    name: name.name,
                    scope,
                    scoped: syntax.scoped,
                    defined: false,
                });
                self.declare(name.name, name.point, self.type_entity(ty))?;
                ty
            }
        };
        self.enumerators(syntax, ty)?;
        Ok(ty)
    }

    fn underlying_scalar(&mut self, syntax: &syntax::Enumeration<'a>) -> Outcome<Scalar> {
        let Some(name) = syntax.underlying else {
            return Ok(Scalar::Int);
        };
        match self.resolve_type(name)?.ty {
            Ty::Numeric(Numeric {
                scalar,
                shape: Shape::Scalar,
            }) if !scalar.is_float() => Ok(scalar),
            ty => self.fail(
                name.point,
                format!(
                    "an enumeration must rest on an integer type, not on '{}'",
                    self.spell(ty)
                ),
            ),
        }
    }

    fn enumerators(&mut self, syntax: &syntax::Enumeration<'a>, ty: Ty<'a>) -> Outcome<()> {
        let Ty::Enumeration(id, scalar) = ty else {
            return Ok(());
        };
        self.program[id].defined |= syntax.enumerators.is_some();
        let (scope, mut next) = (self.program[id].scope, 0_i64);
        // Within the braces, an enumerator is a plain integer.
        let inside = self.names.add_scope(self.frame.scope);
        for enumerator in syntax.enumerators.unwrap_or_default() {
            if let Some(initializer) = enumerator.initializer {
                let outer = std::mem::replace(&mut self.frame.scope, inside);
                next = self.integer(initializer, "an enumerator").unwrap_or(next);
                self.frame.scope = outer;
            }
            let (name, value) = (
                enumerator.name.last,
                fold::convert(Number::Integer(next), Scalar::Int64, scalar),
            );
            let entity = Entity::Constant(self.arena.alloc((ty, value)));
            if let Some(previous) = self.names.own(scope, name.name) {
                return Err(self.redefinition(name.name, name.point, previous));
            } else if !syntax.scoped {
                self.declare(name.name, name.point, entity)?;
            }
            self.names.insert(scope, name.name, entity);
            self.names.insert(
                inside,
                name.name,
                Entity::Constant(self.arena.alloc((scalar.into(), value))),
            );
            next = next.wrapping_add(1);
        }
        Ok(())
    }
}
