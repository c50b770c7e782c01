//! Instances of the templates of functions, and the bodies that wait for a call.

use shale_translate_cfamily::{Outcome, Point, Reported, Symbol};

use crate::check::names::{Candidate, Entity};
use crate::check::{Checker, ScopeId};
use crate::program::FunctionId;
use crate::syntax::Declaration;

use super::{Arguments, Pattern, Template, TemplateId};

impl<'a> Checker<'a, '_> {
    /// The instance of a template of functions for the parameters that `scope` binds to `arguments`.
    pub fn function_instance(
        &mut self,
        id: TemplateId,
        scope: ScopeId,
        arguments: Arguments<'a>,
        point: Point,
    ) -> Outcome<FunctionId> {
        let key = (id, arguments);
        if let Some(Entity::Functions(known)) = self.templates.instances.get(&key)
            && let Candidate::Function(function) = known.first
        {
            return Ok(function);
        }
        let first = self.templates.pattern(id);
        let syntax = first.function().ok_or(Reported)?;
        let function = self.instantiating(point, |checker| {
            checker.in_scope(scope, |checker| checker.signature(syntax, first.scope))
        })?;
        let function = self.add_function(function);
        let only = self.arena.alloc(crate::check::names::Overloads {
            first: Candidate::Function(function),
            rest: None,
        });
        self.templates.deferred.insert(function, None);
        self.templates.functions.insert(function, key.clone());
        self.templates
            .instances
            .insert(key, Entity::Functions(only));
        Ok(function)
    }

    /// Checks the bodies of the instances that are called, which may call more.
    pub fn check_called_instances(&mut self) {
        let mut next = 0;
        while let Some(&function) = self.templates.called.get(next) {
            next += 1;
            let chain: Vec<_> = self.templates.chain(function).collect();
            let diagnostics = self.unit.diagnostics.len();
            self.templates.depth = chain.len() - 1;
            _ = self.instantiating(chain[0].1.point, |checker| {
                checker.templates.depth = 0;
                checker.find_body(function, chain[0].1.point);
                checker.check_function(function);
                checker.templates.depth = 1;
                Ok(())
            });
            for (callee, request) in chain
                .into_iter()
                .take_while(|_| self.unit.diagnostics.len() > diagnostics)
                .collect::<Vec<_>>()
            {
                let arguments = self
                    .templates
                    .functions
                    .get(&callee)
                    .map_or("", |(_, arguments)| self.spell_arguments(arguments));
                let message = format!(
                    "in the instance '{}{arguments}', first called here",
                    self.text(self.program[callee].name)
                );
                self.unit.note_since(diagnostics, request.point, &message);
            }
        }
        self.templates.depth = 0;
    }

    /// Gives `function` the body of the specialization or the definition that fits it.
    fn find_body(&mut self, function: FunctionId, point: Point) {
        let mut definitions = Vec::new();
        if let Some((id, arguments)) = self.templates.functions.get(&function).cloned() {
            let Template {
                primary,
                first,
                ref specializations,
                ..
            } = self.templates.templates[id.0];
            for pattern in specializations.clone() {
                let written = pattern
                    .name()
                    .and_then(|name| name.last.arguments)
                    .unwrap_or_default();
                let given = self.muting(true, |checker| {
                    checker.in_scope(pattern.scope, |checker| {
                        checker.explicit_arguments(first, written)
                    })
                });
                if given.is_ok_and(|given| {
                    given
                        .iter()
                        .zip(&arguments)
                        .all(|(given, actual)| given.is_none_or(|given| given == *actual))
                }) {
                    definitions.push((pattern, pattern.scope));
                }
            }
            definitions.extend(
                self.bind_all(primary, &arguments, point)
                    .map(|scope| (primary, scope)),
            );
        }
        definitions.extend(self.outside_definitions(function, point));
        for (pattern, scope) in definitions {
            let Some(syntax) = pattern.function().filter(|syntax| syntax.body.is_some()) else {
                continue;
            };
            let signature = self.muting(true, |checker| {
                checker.in_scope(scope, |checker| checker.signature(syntax, scope))
            });
            if signature.is_ok_and(|signature| {
                signature.has_signature_of(&self.program[function])
                    && signature.result == self.program[function].result
            }) {
                (self.program[function].syntax, self.program[function].scope) = (syntax, scope);
                return;
            }
        }
    }

    /// The definitions, outside its struct's template, of methods named as `function` is.
    fn outside_definitions(
        &mut self,
        function: FunctionId,
        point: Point,
    ) -> Vec<(Pattern<'a>, ScopeId)> {
        let (name, mut found): (Symbol, _) = (self.program[function].name, Vec::new());
        let home = self
            .names
            .outwards(self.program[function].scope)
            .find_map(|scope| self.names.scope(scope).record);
        let Some((record, (id, arguments))) =
            home.and_then(|record| Some((record, self.templates.origin(record)?)))
        else {
            return found;
        };
        let Template {
            first, ref members, ..
        } = self.templates.templates[id.0];
        for pattern in members.clone() {
            let written = pattern
                .name()
                .filter(|path| path.last.name == name)
                .and_then(|path| path.qualifiers.iter().find_map(|it| it.arguments));
            let inside = Pattern {
                scope: self.program[record].scope,
                ..pattern
            };
            let Some((scope, _)) = written
                .and_then(|written| self.match_arguments(inside, written, first, arguments, point))
            else {
                continue;
            };
            match (
                pattern.syntax.declaration,
                self.templates.functions.get(&function).cloned(),
            ) {
                (Declaration::Template(syntax), Some((_, own))) => found.extend(
                    self.muting(true, |checker| {
                        checker.bind_all(Pattern { syntax, scope }, &own, point)
                    })
                    .map(|scope| (Pattern { syntax, scope }, scope)),
                ),
                _ => found.push((pattern, scope)),
            }
        }
        found
    }
}
