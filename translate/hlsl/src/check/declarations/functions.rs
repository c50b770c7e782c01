//! Functions and methods: their signatures, and declaring them once or again.

use shale_flow::Inlining;
use shale_hlsl::Direction;
use shale_translate_cfamily::Outcome;
use smallvec::SmallVec;

use super::subjects::Subject;
use crate::check::names::{Candidate, Entity};
use crate::check::{Checker, ScopeId};
use crate::program::{Function, FunctionId, Parameter};
use crate::syntax::{self, BaseType, Declared};
use crate::ty::Ty;
use crate::word;

impl<'a> Checker<'a, '_> {
    pub fn function_declaration(&mut self, syntax: &'a syntax::Function<'a>) -> Outcome<()> {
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

    pub fn add_function(&mut self, function: Function<'a>) -> FunctionId {
        self.program.functions.push(function);
        FunctionId(self.program.functions.len() - 1)
    }

    /// The function in `scope` that `function` declares again.
    fn earlier_declaration(&self, scope: ScopeId, function: &Function<'a>) -> Option<FunctionId> {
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
    pub fn signature(
        &mut self,
        syntax: &'a syntax::Function<'a>,
        home: ScopeId,
    ) -> Outcome<Function<'a>> {
        let head = &syntax.head;
        self.require_suitable(head, Subject::Function)?;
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
        let function = Function {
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
            inlining: self
                .find_attribute(head.attributes, "noinline")
                .map(|_| Inlining::Never),
            instruction: self.instruction(head.attributes)?,
            definition: None,
            is_entry: false,
        };
        if matches!(function.result, Ty::String | Ty::Array(_, None)) {
            return self.fail(
                head.point(),
                format!("a function cannot return '{}'", self.spell(function.result)),
            );
        }

        let is_apart = head.has(word::EXPORT) || function.inlining == Some(Inlining::Never);
        if is_apart && parameters.iter().any(|parameter| parameter.is_shared) {
            return self.fail(
                head.point(),
                "a function with a 'groupshared' parameter cannot be 'export' or 'noinline'",
            );
        }
        Ok(function)
    }

    fn parameter(&mut self, declared: &Declared<'a>) -> Outcome<Parameter<'a>> {
        self.require_suitable(declared, Subject::Parameter)?;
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
            _ if parameter.is_shared
                && [word::IN, word::OUT, word::INOUT]
                    .iter()
                    .any(|&it| declared.has(it)) =>
            {
                "a 'groupshared' parameter is the variable itself, and has no 'in' or 'out'"
            }
            _ if qualified.constant && direction == Direction::Out => {
                "an 'out' parameter cannot be 'const'"
            }
            _ => return Ok(parameter),
        };
        self.fail(declared.point(), fault)
    }
}

impl<'a> Function<'a> {
    /// Whether it and `other` cannot be overloads of one another.
    pub fn has_signature_of(&self, other: &Self) -> bool {
        let key =
            |parameter: &Parameter<'a>| (parameter.ty, parameter.direction, parameter.is_shared);
        self.parameters
            .iter()
            .map(key)
            .eq(other.parameters.iter().map(key))
            && self.syntax.constant == other.syntax.constant
// The types of one foreign feature cannot be told apart.
&& !self.parameters.iter().any(|it| matches!(it.ty.innermost(), Ty::Foreign(_)))
    }
}
