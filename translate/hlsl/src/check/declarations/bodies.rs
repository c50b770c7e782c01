//! The body of a function, and what its parameters are within it.

use crate::check::Checker;
use crate::check::names::Entity;
use crate::program::{Definition, Function, FunctionId, Parameter};
use crate::syntax::Block;
use crate::tree::{Checked, Demand, Kind, Local};
use crate::ty::Ty;
use crate::word;
use shale_hlsl::Storage;
use shale_translate_cfamily::Reported;
use shale_translate_cfamily::control::check_body;
use smallvec::SmallVec;

impl<'a> Checker<'a, '_> {
    /// Checks the bodies of the methods that were declared after `count` functions.
    pub fn check_methods_since(&mut self, count: usize) {
        for id in (count..self.program.functions.len()).map(FunctionId) {
            if self.program[id].definition.is_none() && !self.templates.defers(id) {
                let point = self.program[id].syntax.head.point();
                self.tracing(point, 0, |checker| checker.check_function(id));
            }
        }
    }

    /// Checks the body of a function, if it has one and can ever be called.
    pub fn check_function(&mut self, id: FunctionId) {
        let Function {
            syntax,
            scope,
            owner,
            ..
        } = self.program[id];
        let is_foreign = |record| self.program.content(Ty::Record(record)).foreign.is_some();
        if let Some(block) = &syntax.body
            && !owner.is_some_and(is_foreign)
        {
            let definition = self.in_scope(scope, |checker| checker.definition(id, block));
            self.program[id].definition = Some(definition);
        }
    }

    fn definition(&mut self, id: FunctionId, block: &'a Block<'a>) -> Definition<'a> {
        self.frame.function = Some(id);
        let faults = |checker: &Self| checker.unit.error_count() + checker.obstacles.len();
        let before = faults(self);
        let parameters = self.declare_parameters(id);
        let syntax = self.program[id].syntax;
        for declared in syntax.parameters.iter().chain([&syntax.head]) {
            _ = self.note_requirements(declared.attributes);
        }
        let body = check_body(self, block);
        let lacks_return = body.falls_off
            && self.program[id].result != Ty::Void
            && !self.frame.switches_on_enumeration;
        let is_excused = self
            .unit
            .silenced
            .iter()
            .any(|group| group == "return-type");
        if lacks_return && !is_excused && faults(self) == before {
            self.error(
                block.end,
                "control reaches the end of a function that must return a value",
            );
        }
        Definition {
            parameters,
            body,
            callees: self.arena.alloc_slice_copy(&self.frame.callees),
            has_effects: self.frame.has_effects,
        }
    }

    fn declare_parameters(&mut self, id: FunctionId) -> &'a [&'a Local<'a>] {
        let Function {
            syntax,
            owner,
            parameters,
            result,
            ..
        } = self.program[id];
        let mut locals = SmallVec::<[&'a Local<'a>; 8]>::new();
        if result != Ty::Void {
            _ = self.complete(result, syntax.head.point());
        }
        if let Some(record) = owner {
            let this = Local {
                borrowed: true,
                constant: syntax.constant,
                ..self.new_local(word::THIS, syntax.head.point(), Ty::Record(record))
            };
            locals.push(self.arena.alloc(this));
            self.frame.this = Some(locals[0]);
        }
        for (declared, parameter) in syntax.parameters.iter().zip(parameters) {
            let local = self.new_local(declared.name(), declared.point(), parameter.ty);
            let local = self.arena.alloc(Local {
                constant: parameter.constant,
                precise: declared.has(word::PRECISE),
                flat: declared.has(word::NOINTERPOLATION),
                borrowed: parameter.is_reference,
                ..local
            });
            if local.precise {
                local.require(Demand::Place);
            }
            locals.push(local);
            let entity = self
                .complete(parameter.ty, declared.point())
                .map_or_else(|Reported| Entity::Poisoned, |()| Entity::Local(local));
            _ = self.declare(declared.name(), declared.point(), entity);
        }
        self.arena.alloc_slice_copy(&locals)
    }

    /// The parameter of the current function that `place` is a part of.
    pub fn parameter_under(&self, place: Checked<'a>) -> Option<&Parameter<'a>> {
        self.program[self.frame.function?].parameter_at(place.local()?.index as usize)
    }

    /// Whether `place` is known to be `groupshared`.
    pub fn is_group_shared(&self, place: Checked<'a>) -> bool {
        matches!(place.root().kind, Kind::Global(id) if self.program[id].storage == Storage::GroupShared)
            || self
                .parameter_under(place)
                .is_some_and(|parameter| parameter.is_shared)
    }

    /// Whether `place` is, or may be, in memory that threads share.
    pub fn may_be_shared(&self, place: Checked<'a>) -> bool {
        matches!(
            place.root().kind,
            Kind::Element(..) | Kind::Local(Local { borrowed: true, .. })
        ) || self.is_group_shared(place)
            || self
                .parameter_under(place)
                .is_some_and(Parameter::takes_place)
    }
}
