//! Declarations: the dispatch over their kinds, and namespaces.

mod attributes;
mod bodies;
mod entry_points;
mod enumerations;
mod functions;
mod globals;
mod inline_spirv;
mod records;
mod stage_attributes;
mod subjects;
mod variables;

use super::Checker;
use super::names::Entity;
use crate::fold;
use crate::syntax::{Declaration, Segment};
use shale_translate_cfamily::{ERROR_LIMIT, Outcome, Symbol};

impl<'a> Checker<'a, '_> {
    pub fn declarations(&mut self, declarations: &'a [Declaration<'a>]) {
        for declaration in declarations {
            if self.unit.error_count() > ERROR_LIMIT {
                return;
            }
            _ = self.deeper(|checker| checker.declaration(declaration));
        }
    }

    /// Checks a declaration that does nothing at run time.
    pub fn declaration(&mut self, declaration: &'a Declaration<'a>) -> Outcome<()> {
        match *declaration {
            Declaration::Empty => Ok(()),
            Declaration::Variables(variables) => {
                let point = variables
                    .declarators
                    .first()
                    .map_or(variables.ty.point, |first| first.name.last.point);
                self.tracing(point, 0, |checker| {
                    checker.variables(variables, false, &mut |_| {})
                })
            }
            Declaration::Function(function) => self.tracing(function.head.point(), 1, |checker| {
                checker.function_declaration(function)
            }),
            Declaration::Buffer(buffer) => self.buffer(buffer),
            Declaration::Template(template) => self.template_declaration(template),
            Declaration::Instantiation(name) => self
                .resolve_type(name)
                .and_then(|instance| self.complete(instance.ty, name.point)),
            Declaration::Namespace(name, members) => self.namespace(name, members),
            Declaration::UsingNamespace(path) => self.use_namespace(path),
            Declaration::Using(path) => self.use_name(path),
            Declaration::Assertion(condition, message) => {
                match self.truth_value(condition)?.number() {
                    Some(number) if fold::truth(number) => Ok(()),
                    Some(_) => self.fail(
                        condition.point,
                        format!("static assertion failed: {message}"),
                    ),
                    None => self.fail(condition.point, "a static assertion takes a constant"),
                }
            }
        }
    }

    fn namespace(&mut self, name: Segment<'a>, members: &'a [Declaration<'a>]) -> Outcome<()> {
        if self.frame.function.is_some() || self.frame.record.is_some() {
            return self.fail(
                name.point,
                "a namespace cannot stand in a function or a struct",
            );
        }
        let scope = match self.names.own(self.frame.scope, name.name) {
            _ if name.name == Symbol::default() => self.frame.scope,
            Some(Entity::Namespace(scope)) => scope,
            _ => {
                let scope = self.names.add_scope(self.frame.scope);
                self.declare(name.name, name.point, Entity::Namespace(scope))?;
                scope
            }
        };
        let outer = std::mem::replace(&mut self.frame.scope, scope);
        self.declarations(members);
        self.frame.scope = outer;
        Ok(())
    }
}
