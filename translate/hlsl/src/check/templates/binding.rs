//! The arguments of a template, and the scope that binds its parameters to them.

use shale_hlsl::{Number, Scalar};
use shale_translate_cfamily::{Outcome, Point};
use smallvec::SmallVec;

use crate::check::lookup::Wanted;
use crate::check::names::Entity;
use crate::check::{Checker, ScopeId};
use crate::fold;
use crate::syntax::{self, ParameterSort, TemplateArgument};
use crate::ty::{Qualified, Ty};

use super::{Argument, Arguments, Pattern};

impl<'a> Checker<'a, '_> {
    pub fn type_argument(&mut self, argument: TemplateArgument<'a>) -> Outcome<Qualified<'a>> {
        match (argument, argument.as_path()) {
            (TemplateArgument::Type(name), _) => self.deeper(|checker| checker.resolve_type(name)),
            (_, Some(path)) => self
                .resolve(path, Wanted::Type)
                .and_then(|entity| self.named_type(entity, &path.last)),
            _ => self.fail(argument.point(), "this template argument must be a type"),
        }
    }

    pub fn value_argument(&mut self, argument: TemplateArgument<'a>) -> Outcome<i64> {
        match (argument, argument.as_path()) {
            (TemplateArgument::Value(value), _) => self.integer(value, "this template argument"),
            (_, Some(path)) if let Some(number) = self.name(path)?.number() => Ok(number.to_i64()),
            _ => self.fail(
                argument.point(),
                "this template argument must be a constant integer",
            ),
        }
    }

    /// The `written` arguments for the first parameters of `pattern`.
    pub fn explicit_arguments(
        &mut self,
        pattern: Pattern<'a>,
        written: &[TemplateArgument<'a>],
    ) -> Outcome<SmallVec<[Option<Argument<'a>>; 4]>> {
        let parameters = pattern.syntax.parameters;
        if let Some(extra) = written.get(parameters.len()) {
            return self.fail(
                extra.point(),
                format!("this template takes only {} arguments", parameters.len()),
            );
        }
        let argument = |(index, parameter): (usize, &syntax::TemplateParameter<'a>)| {
            written
                .get(index)
                .map(|&written| self.argument_for(parameter, written))
                .transpose()
        };
        parameters.iter().enumerate().map(argument).collect()
    }

    fn argument_for(
        &mut self,
        parameter: &syntax::TemplateParameter<'a>,
        written: TemplateArgument<'a>,
    ) -> Outcome<Argument<'a>> {
        Ok(match parameter.sort {
            ParameterSort::Type => Argument::Type(self.type_argument(written)?.ty),
            ParameterSort::Value(_) => Argument::Value(self.value_argument(written)?),
            ParameterSort::Template => self.template_argument(written)?,
        })
    }

    fn template_argument(&mut self, written: TemplateArgument<'a>) -> Outcome<Argument<'a>> {
        let path = written
            .as_path()
            .filter(|path| path.last.arguments.is_none());
        match path
            .map(|path| self.resolve(path, Wanted::Type))
            .transpose()?
        {
            Some(Entity::Template(id)) => Ok(Argument::Template(id)),
            Some(Entity::BuiltinType(builtin)) if builtin.is_template() => {
                Ok(Argument::BuiltinTemplate(builtin))
            }
            Some(Entity::Type(&Qualified {
                ty: Ty::Record(record),
                ..
            })) if let Some((id, _)) = self.templates.origin(record) => Ok(Argument::Template(id)),
            _ => self.fail(written.point(), "this template argument must be a template"),
        }
    }

    /// Binds the parameters of `pattern` in a new scope, to `given` or else to their defaults.
    pub fn bind(
        &mut self,
        pattern: Pattern<'a>,
        given: &[Option<Argument<'a>>],
        point: Point,
    ) -> Outcome<(ScopeId, Arguments<'a>)> {
        let scope = self.names.add_scope(pattern.scope);
        let mut arguments = Arguments::new();
        self.instantiating(point, |checker| {
            checker.in_scope(scope, |checker| {
                for (index, parameter) in pattern.syntax.parameters.iter().enumerate() {
                    let argument = match (given.get(index).copied().flatten(), parameter.default) {
                        (Some(argument), _) => argument,
                        (None, Some(default)) => checker.argument_for(parameter, default)?,
                        (None, None) => {
                            return checker.fail(
                                point,
                                format!(
                                    "this template needs an argument for '{}'",
                                    checker.text(parameter.name)
                                ),
                            );
                        }
                    };
                    arguments.push(checker.bind_one(parameter, argument)?);
                }
                Ok(())
            })
        })?;
        Ok((scope, arguments))
    }

    /// Declares `parameter` as `argument`, and returns that as the parameter's type holds it.
    fn bind_one(
        &mut self,
        parameter: &syntax::TemplateParameter<'a>,
        argument: Argument<'a>,
    ) -> Outcome<Argument<'a>> {
        let ty = match parameter.sort {
            ParameterSort::Value(name) => Some(self.resolve_type(name)?),
            _ => None,
        };
        let (entity, argument) = match (ty, argument) {
            (None, Argument::Template(id)) => (Entity::Template(id), argument),
            (None, Argument::BuiltinTemplate(builtin)) => (Entity::BuiltinType(builtin), argument),
            (None, Argument::Type(ty)) => (self.type_entity(ty), argument),
            (Some(Qualified { ty, .. }), Argument::Value(value))
                if let Some(numeric) = ty
                    .numeric()
                    .filter(|it| it.shape.count() == 1 && !it.scalar.is_float()) =>
            {
                let number = fold::convert(Number::Integer(value), Scalar::Int64, numeric.scalar);
                (
                    Entity::Constant(self.arena.alloc((ty, number))),
                    Argument::Value(number.to_i64()),
                )
            }
            _ => {
                return self.fail(
                    parameter.point,
                    "a template parameter must be a type or an integer",
                );
            }
        };
        self.declare(parameter.name, parameter.point, entity)?;
        Ok(argument)
    }

    pub fn bind_all(
        &mut self,
        pattern: Pattern<'a>,
        arguments: &[Argument<'a>],
        point: Point,
    ) -> Outcome<ScopeId> {
        Ok(self
            .bind(
                pattern,
                &arguments
                    .iter()
                    .copied()
                    .map(Some)
                    .collect::<SmallVec<[_; 4]>>(),
                point,
            )?
            .0)
    }

    pub fn spell_arguments(&self, arguments: &[Argument<'a>]) -> &'a str {
        const LONGEST: usize = 200;
        let spell = |argument: &Argument<'a>| match *argument {
            Argument::Type(ty) => self.spell(ty),
            Argument::Value(value) => value.to_string(),
            Argument::Template(id) if let Some(path) = self.templates.pattern(id).name() => {
                self.text(path.last.name).to_owned()
            }
            Argument::Template(_) | Argument::BuiltinTemplate(_) => "template".to_owned(),
        };
        let list = arguments.iter().map(spell).collect::<Vec<_>>().join(", ");
        self.arena.alloc_str(&format!(
            "<{}>",
            if list.len() > LONGEST { "..." } else { &list }
        ))
    }
}
