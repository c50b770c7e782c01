//! Functions and methods: their signatures, their declarations and their bodies.

use shale_flow::Inlining;
use shale_hlsl::{Direction, Storage};
use shale_translate_cfamily::control::check_body;
use shale_translate_cfamily::{Outcome, Reported};
use smallvec::SmallVec;

use super::names::{Candidate, Entity};
use super::{Checker, ScopeId};
use crate::program::{Definition, Function, FunctionId, Instruction, Parameter};
use crate::syntax::{self, BaseType, Declared, Modifiers};
use crate::tree::{Checked, Demand, Kind, Local};
use crate::ty::Ty;
use crate::word;

const NOT_ON_PARAMETERS: Modifiers = Modifiers::all(&[
    word::STATIC,
    word::EXTERN,
    word::SHARED,
    word::TYPEDEF,
    word::VOLATILE,
    word::INLINE,
    word::EXPORT,
]);
const NOT_ON_FUNCTIONS: Modifiers = Modifiers::all(&[
    word::EXTERN,
    word::UNIFORM,
    word::GROUPSHARED,
    word::SHARED,
    word::TYPEDEF,
    word::VOLATILE,
    word::IN,
    word::OUT,
    word::INOUT,
]);

impl<'a> Checker<'a, '_> {
    pub(super) fn function_declaration(&mut self, syntax: &'a syntax::Function<'a>) -> Outcome<()> {
        let (name, point) = (syntax.head.name(), syntax.head.point());
        if self.frame.function.is_some() {
            return self.local_prototype(syntax);
        } else if self.frame.record.is_none()
            && !syntax.head.declarator.name.is_qualified()
            && self
                .text(name)
                .strip_prefix("operator")
                .is_some_and(|sign| {
                    sign.starts_with(|c: char| c.is_ascii_punctuation() && c != '_')
                })
        {
            return self.fail(point, "an operator can be overloaded only by a method");
        }
        let qualifier = self.qualifying_scope(&syntax.head.declarator.name)?;
        let scope = qualifier.unwrap_or(self.frame.scope);
        let function = match self.in_scope(scope, |checker| checker.signature(syntax, scope)) {
            Ok(function) => function,
            Err(reported) if self.names.own(scope, name).is_some() => return Err(reported),
            Err(_) => return self.declare(name, point, Entity::Poisoned),
        };
        let id = match self.earlier_declaration(scope, &function) {
            Some(id) => self.redeclare(id, function)?,
            None if qualifier.is_some() => {
                return self.fail(
                    point,
                    format!(
                        "this definition of '{}' matches no declaration",
                        self.text(name)
                    ),
                );
            }
            None => {
                self.check_defaults(function.parameters, syntax)?;
                let id = self.add_function(function);
                self.add_overload(name, point, Candidate::Function(id))?;
                id
            }
        };
        if self.frame.record.is_none() && syntax.body.is_some() {
            self.check_function(id);
        }
        Ok(())
    }

    /// A declaration in a function is one in the namespace around it.
    fn local_prototype(&mut self, syntax: &'a syntax::Function<'a>) -> Outcome<()> {
        if syntax.body.is_some() {
            return self.fail(
                syntax.head.point(),
                "a function cannot be defined in a function",
            );
        }
        let namespace = self
            .names
            .outwards(self.frame.scope)
            .find(|&scope| self.names.scope(scope).record.is_none());
        self.in_scope(namespace.unwrap_or_default(), |checker| {
            checker.function_declaration(syntax)
        })
    }

    pub(super) fn add_function(&mut self, function: Function<'a>) -> FunctionId {
        self.program.functions.push(function);
        FunctionId(self.program.functions.len() - 1)
    }

    /// The function in `scope` that `function` declares again.
    pub(super) fn earlier_declaration(
        &self,
        scope: ScopeId,
        function: &Function<'a>,
    ) -> Option<FunctionId> {
        let Entity::Functions(overloads) = self.names.own(scope, function.name)? else {
            return None;
        };
        overloads.iter().find_map(|candidate| match candidate {
            Candidate::Function(id)
                if self.program[id].has_signature_of(function)
                    && self.program[id].scope == scope =>
            {
                Some(id)
            }
            _ => None,
        })
    }

    fn redeclare(&mut self, id: FunctionId, again: Function<'a>) -> Outcome<FunctionId> {
        let (earlier, point) = (&mut self.program[id], again.syntax.head.point());
        let fault = if earlier.result != again.result {
            "functions that differ only in their result cannot be overloaded"
        } else if earlier.syntax.body.is_some() && again.syntax.body.is_some() {
            "this function is defined already"
        } else {
            let merged = again
                .parameters
                .iter()
                .zip(earlier.parameters)
                .map(|(now, before)| Parameter {
                    default: before.default.or(now.default),
                    ..*now
                });
            earlier.parameters = self.arena.alloc_slice_fill_iter(merged);
            earlier.inlining = earlier.inlining.or(again.inlining);
            if again.syntax.body.is_some() {
                earlier.syntax = again.syntax;
            }
            return Ok(id);
        };
        let first = earlier.syntax.head.point();
        self.error(point, fault);
        Err(self.unit.note(first, "the earlier declaration is here"))
    }

    fn check_defaults(
        &mut self,
        parameters: &[Parameter<'a>],
        syntax: &syntax::Function<'a>,
    ) -> Outcome<()> {
        match parameters
            .windows(2)
            .position(|pair| pair[0].default.is_some() && pair[1].default.is_none())
        {
            Some(index) => self.fail(
                syntax.parameters[index + 1].point(),
                "this parameter needs a default, since the one before it has one",
            ),
            None => Ok(()),
        }
    }

    /// The function that `syntax` declares as a member of `home`, with types as the current scope
    /// reads them.
    pub(super) fn signature(
        &mut self,
        syntax: &'a syntax::Function<'a>,
        home: ScopeId,
    ) -> Outcome<Function<'a>> {
        let head = &syntax.head;
        self.forbid(head, NOT_ON_FUNCTIONS, "a function")?;
        if matches!(
            head.ty.base,
            BaseType::Record(syntax::Record {
                members: Some(_),
                ..
            })
        ) {
            return self.fail(
                head.ty.point,
                "a struct cannot be defined in the result of a function",
            );
        }
        self.check_wave_sizes(head.attributes)?;
        let result = self.declared_type(head);
        let parameters: SmallVec<[_; 8]> = syntax
            .parameters
            .iter()
            .map(|parameter| self.parameter(parameter))
            .collect::<Outcome<_>>()?;
        let mut function = Function {
            name: head.name(),
            syntax,
            scope: self.frame.scope,
            owner: self
                .names
                .scope(home)
                .record
                .filter(|_| !head.has(word::STATIC)),
            parameters: self.arena.alloc_slice_copy(&parameters),
            result: result?.ty,
            coherent: result?.coherent,
            inlining: None,
            instruction: None,
            definition: None,
            is_entry: false,
        };
        if matches!(function.result, Ty::String | Ty::Array(_, None)) {
            return self.fail(
                head.point(),
                format!("a function cannot return '{}'", self.spell(function.result)),
            );
        }
        self.function_attributes(&mut function)?;
        Ok(function)
    }

    fn parameter(&mut self, declared: &Declared<'a>) -> Outcome<Parameter<'a>> {
        self.forbid(declared, NOT_ON_PARAMETERS, "a parameter")?;
        let qualified = self.declared_type(declared)?;
        let marked = |name| {
            declared
                .attributes
                .iter()
                .any(|attribute| self.text(attribute.name) == name)
        };
        let direction = match (
            declared.has(word::IN),
            declared.has(word::OUT),
            declared.has(word::INOUT),
        ) {
            (true, true, _) | (_, _, true) => Direction::InOut,
            (_, true, _) => Direction::Out,
            _ => Direction::In,
        };
        let parameter = Parameter {
            ty: qualified.ty,
            direction,
            constant: qualified.constant,
            is_reference: declared.has(word::GROUPSHARED) || marked("ext_reference"),
            is_shared: declared.has(word::GROUPSHARED),
            is_literal: marked("ext_literal"),
            default: declared.declarator.initializer,
        };
        let fault = match qualified.ty {
            Ty::Void => "a parameter cannot be 'void'",
            Ty::Array(element, None) if element.innermost().resource().is_none() => {
                "an array that is a parameter needs a length"
            }
            Ty::Resource(resource)
                if resource.object.is_stream() && direction != Direction::InOut =>
            {
                "a stream must be an 'inout' parameter"
            }
            Ty::Resource(resource) if resource.object.is_patch() && direction != Direction::In => {
                "a patch cannot be an 'out' or an 'inout' parameter"
            }
            _ if qualified.constant && direction == Direction::Out => {
                "an 'out' parameter cannot be 'const'"
            }
            _ => return Ok(parameter),
        };
        self.fail(declared.point(), fault)
    }

    fn function_attributes(&mut self, function: &mut Function<'a>) -> Outcome<()> {
        let head = function.syntax.head;
        for attribute in head.attributes {
            let mut instruction = Instruction::default();
            match (self.attribute_name(attribute), attribute.arguments) {
                ("noinline", _) => function.inlining = Some(Inlining::Never),
                ("ext_instruction", [opcode, set @ ..]) => {
                    instruction.opcode = self.word(opcode)?;
                    instruction.set = set
                        .first()
                        .map(|set| self.string(set))
                        .transpose()?
                        .filter(|&set| !self.ir.text(set).is_empty());
                }
                ("ext_type_def", [number, opcode]) => {
                    (instruction.defines_type, instruction.opcode) =
                        (Some(self.word(number)?), self.word(opcode)?)
                }
                _ => {}
            }
            if instruction.opcode != 0 || instruction.set.is_some() {
                instruction.requirements = self
                    .annotate_name(head.attributes, &[])?
                    .annotations
                    .requirements;
                function.instruction = Some(Box::new(instruction));
            }
        }
        Ok(())
    }

    /// Checks the bodies of the methods that were declared after `count` functions.
    pub(super) fn check_methods_since(&mut self, count: usize) {
        for id in (count..self.program.functions.len()).map(FunctionId) {
            if self.program[id].definition.is_none() && !self.templates.defers(id) {
                self.check_function(id);
            }
        }
    }

    /// Checks the body of a function, if it has one.
    pub(super) fn check_function(&mut self, id: FunctionId) {
        let Function {
            syntax,
            scope,
            result,
            ..
        } = self.program[id];
        let Some(block) = &syntax.body else { return };
        self.in_scope(scope, |checker| {
            checker.frame.function = Some(id);
            let errors = checker.unit.error_count();
            let parameters = checker.declare_parameters(id);
            let body = check_body(checker, block);
            if body.falls_off
                && result != Ty::Void
                && !checker.frame.switches_on_enumeration
                && errors == checker.unit.error_count()
            {
                checker.error(
                    block.end,
                    "control reaches the end of a function that must return a value",
                );
            }
            let frame = &checker.frame;
            let callees = checker.arena.alloc_slice_copy(&frame.callees);
            checker.program[id].definition = Some(Definition {
                parameters,

                body,
                callees,
                has_effects: frame.has_effects,
            });
        });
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
    pub(super) fn parameter_under(&self, place: Checked<'a>) -> Option<&Parameter<'a>> {
        let index =
            (place.local()?.index as usize).checked_sub(self.frame.this.is_some().into())?;
        self.program[self.frame.function?].parameters.get(index)
    }

    /// Whether `place` is known to be `groupshared`.
    pub(super) fn is_group_shared(&self, place: Checked<'a>) -> bool {
        matches!(place.root().kind, Kind::Global(id) if self.program[id].storage == Storage::GroupShared)
            || self
                .parameter_under(place)
                .is_some_and(|parameter| parameter.is_shared)
    }

    /// Whether `place` is, or may be, in memory that threads share.
    pub(super) fn may_be_shared(&self, place: Checked<'a>) -> bool {
        matches!(
            place.root().kind,
            Kind::Element(..) | Kind::Local(Local { borrowed: true, .. })
        ) || self.is_group_shared(place)
            || self
                .parameter_under(place)
                .is_some_and(Parameter::takes_place)
    }
}

impl<'a> Function<'a> {
    /// Whether it and `other` cannot be overloads of one another.
    pub(super) fn has_signature_of(&self, other: &Self) -> bool {
        let key = |parameter: &Parameter<'a>| (parameter.ty, parameter.takes_place());
        self.parameters
            .iter()
            .map(key)
            .eq(other.parameters.iter().map(key))
            && self.syntax.constant == other.syntax.constant
            && (self.name != word::CONVERSION || self.result == other.result)
    }
}
