//! Instances of the templates of structs, aliases and variables.

use shale_translate_cfamily::{Outcome, Point, Reported};

use crate::check::names::Entity;
use crate::check::{Checker, ScopeId};
use crate::program::FunctionId;
use crate::syntax::{Declaration, Segment};
use crate::ty::{Qualified, Ty};
use crate::word;

use super::{Argument, Pattern, RecordInstance, Template, TemplateId};

impl<'a> Checker<'a, '_> {
    /// What `entity` is with the arguments of `segment`, which names it.
    #[inline]
    pub fn apply_arguments(
        &mut self,
        entity: Entity<'a>,
        segment: &Segment<'a>,
    ) -> Outcome<Entity<'a>> {
        match (entity, segment.arguments) {
            // Unlike in C++, `<>` may be left out where every parameter has a default.
            (Entity::Template(id), _) => self.instance(id, segment),
            // Within an instance, the template's name means the instance unless arguments follow.
            (
                Entity::Type(&Qualified {
                    ty: Ty::Record(record),
                    ..
                }),
                Some(_),
            ) if let Some((id, _)) = self.templates.origin(record) => self.instance(id, segment),
            (Entity::Type(_), Some(_)) => self.fail(
                segment.point,
                format!("'{}' is not a template", self.text(segment.name)),
            ),
            _ => Ok(entity),
        }
    }

    /// The instance of a template of structs, aliases or variables.
    fn instance(&mut self, id: TemplateId, segment: &Segment<'a>) -> Outcome<Entity<'a>> {
        let first = self.templates.pattern(id);
        let given = self.explicit_arguments(first, segment.arguments.unwrap_or_default())?;
        let arguments = self.bind(first, &given, segment.point)?.1;
        let key = (id, arguments);
        if let Some(&known) = self.templates.instances.get(&key) {
            return Ok(known);
        }
        let arguments = &*self.arena.alloc_slice_copy(&key.1);
        let entity = if first.record().is_some() {
            let record = self.add_record(segment, first.scope);
            self.program[record].arguments = self.spell_arguments(arguments);
            self.templates.records.insert(
                record,
                RecordInstance {
                    template: id,
                    arguments,
                    point: segment.point,
                    started: false,
                },
            );
            self.type_entity(Ty::Record(record))
        } else {
            let (pattern, scope) = self.best_pattern(id, arguments, segment.point)?;
            self.instantiating(segment.point, |checker| {
                checker.in_scope(scope, |checker| checker.alias_or_variable(pattern))
            })?
        };
        self.templates.instances.insert(key, entity);
        Ok(entity)
    }

    fn alias_or_variable(&mut self, pattern: Pattern<'a>) -> Outcome<Entity<'a>> {
        let Declaration::Variables(variables) = pattern.syntax.declaration else {
            return Err(Reported);
        };
        let declared = variables.each().next().ok_or(Reported)?;
        let qualified = self.declared_type(&declared)?;
        if declared.has(word::TYPEDEF) {
            self.alias(&declared, qualified)?
        } else {
            self.global(&declared, qualified).map(drop)?
        };
        self.names
            .own(self.frame.scope, declared.name())
            .ok_or(Reported)
    }

    /// The most special pattern of a template that takes `arguments`, with its parameters bound.
    fn best_pattern(
        &mut self,
        id: TemplateId,
        arguments: &[Argument<'a>],
        point: Point,
    ) -> Outcome<(Pattern<'a>, ScopeId)> {
        let Template {
            primary,
            first,
            ref specializations,
            ..
        } = self.templates.templates[id.0];
        let fitting = specializations.clone().into_iter().filter_map(|pattern| {
            let written = pattern.name()?.last.arguments?;
            let (scope, generality) =
                self.match_arguments(pattern, written, first, arguments, point)?;
            Some((generality, pattern, scope))
        });
        match fitting.min_by_key(|&(generality, ..)| generality) {
            Some((_, pattern, scope)) => Ok((pattern, scope)),
            None => Ok((primary, self.bind_all(primary, arguments, point)?)),
        }
    }

    /// Gives `ty` its members, if it is an instance that has none yet.
    pub fn instantiate_content(&mut self, ty: Ty<'a>) -> Outcome<()> {
        let Ty::Record(record) = ty else {
            return Ok(());
        };
        let Some(&RecordInstance {
            template,
            arguments,
            point,
            started: false,
        }) = self.templates.records.get(&record)
        else {
            return Ok(());
        };
        let (pattern, bound) = self.best_pattern(template, arguments, point)?;
        let Some(syntax) = pattern.record().filter(|syntax| syntax.members.is_some()) else {
            return Ok(());
        };
        self.templates
            .records
            .entry(record)
            .and_modify(|instance| instance.started = true);
        self.templates.started += 1;
        self.names
            .insert(bound, self.program[record].name, self.type_entity(ty));
        self.names.scope_mut(self.program[record].scope).parent = Some(bound);

        let (diagnostics, first_method) =
            (self.unit.diagnostics.len(), self.program.functions.len());
        let outcome = self.instantiating(point, |checker| {
            checker.muting(false, |checker| {
                checker.in_scope(bound, |checker| {
                    checker.frame.record = Some(record);
                    checker.define_record(record, syntax)
                })
            })
        });
        for method in (first_method..self.program.functions.len()).map(FunctionId) {
            self.templates.deferred.entry(method).or_default();
        }
        if self.unit.diagnostics.len() > diagnostics {
            let message = format!("in the instance '{}', first named here", self.spell(ty));
            self.unit.note_since(diagnostics, point, &message);
        }
        outcome
    }
}
