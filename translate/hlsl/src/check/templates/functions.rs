//! Instances of the templates of functions, and the bodies that wait for a call.

use shale_translate_cfamily::{Outcome, Point, Reported, Symbol};

use crate::check::names::{Candidate, Entity};
use crate::check::{Checker, ScopeId};
use crate::program::{Function, FunctionId, RecordId};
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

    /// Checks the instances that are called and the static members that are used, which may need more.
    pub fn check_used_instances(&mut self) {
        let mut next = 0;
        loop {
            if let Some(&function) = self.templates.called.get(next) {
                next += 1;
                self.check_instance(function);
            } else if let Some((member, point)) = self.templates.used_members.pop() {
                _ = self.define_instance_member(member, point);
            } else {
                return;
            }
        }
    }

    fn check_instance(&mut self, function: FunctionId) {
        let chain: Vec<_> = self.templates.chain(function).collect();
        let (point, diagnostics) = (chain[0].1.point, self.unit.diagnostics.len());
        // The calls that led here count against the limit, but not against what the body nests.
        self.templates.depth = chain.len() - 1;
        let is_within_limits = self.instantiating(point, |_| Ok(())).is_ok();
        self.templates.depth = 0;
        if is_within_limits {
            self.find_body(function, point);
            self.check_function(function);
        }
        if self.unit.diagnostics.len() == diagnostics {
            return;
        }
        for (callee, request) in chain {
            let instance = self.templates.functions.get(&callee);
            let arguments = instance.map_or("", |(_, arguments)| self.spell_arguments(arguments));
            let name = self.text(self.program[callee].name);
            let message = format!("in the instance '{name}{arguments}', first called here");
            self.unit.note_since(diagnostics, request.point, &message);
        }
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
        let Function { name, scope, .. } = self.program[function];
        let home = self
            .names
            .outwards(scope)
            .find_map(|scope| self.names.scope(scope).record);
        let mut found = home.map_or(Vec::new(), |record| {
            self.member_patterns(record, name, point)
        });
        let Some((_, own)) = self.templates.functions.get(&function).cloned() else {
            return found;
        };
        // A method that is a template itself has a second list of parameters.
        found.retain_mut(|(pattern, scope)| {
            let Declaration::Template(syntax) = pattern.syntax.declaration else {
                return true;
            };
            *pattern = Pattern {
                syntax,
                scope: *scope,
            };
            let bound = self.muting(true, |checker| checker.bind_all(*pattern, &own, point));
            bound.map(|bound| *scope = bound).is_ok()
        });
        found
    }

    /// The definitions outside its template of the members of `record` that are called `name`, each
    /// with the scope that binds its parameters. The most special comes first.
    pub(super) fn member_patterns(
        &mut self,
        record: RecordId,
        name: Symbol,
        point: Point,
    ) -> Vec<(Pattern<'a>, ScopeId)> {
        let Some((id, arguments)) = self.templates.origin(record) else {
            return Vec::new();
        };
        let Template {
            first, ref members, ..
        } = self.templates.templates[id.0];
        let (members, scope) = (members.clone(), self.program[record].scope);
        let fitting = members.into_iter().filter_map(|pattern| {
            let path = pattern.name().filter(|path| path.last.name == name)?;
            let written = path.qualifiers.iter().find_map(|it| it.arguments)?;
            let inside = Pattern { scope, ..pattern };
            Some((
                pattern,
                self.match_arguments(inside, written, first, arguments, point)?,
            ))
        });
        let mut fitting: Vec<_> = fitting.collect();
        fitting.sort_by_key(|&(_, (_, generality))| generality);
        fitting
            .into_iter()
            .map(|(pattern, (scope, _))| (pattern, scope))
            .collect()
    }
}
