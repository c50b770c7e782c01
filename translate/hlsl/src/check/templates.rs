//! Templates and their instances.
//!
//! A template is its syntax. An instance checks that syntax anew, in a scope that binds the
//! parameters: a struct when its content is first needed, a function's signature when it is a
//! candidate, and a body only if it is called.

use rustc_hash::FxHashMap;
use shale_hlsl::{Number, Scalar};
use shale_translate_cfamily::{Outcome, Point, Reported, Symbol};
use smallvec::SmallVec;

use super::lookup::Wanted;
use super::names::{Candidate, Entity};
use super::{Checker, ScopeId};
use crate::program::{FunctionId, RecordId};
use crate::syntax::{
    self, BaseType, Declaration, Path, Segment, TemplateArgument, TypeName, Variables,
};
use crate::ty::{Qualified, Ty};
use crate::{fold, word};

/// How deep instances may nest, each needed by the one before.
const INSTANTIATION_DEPTH_LIMIT: usize = 256;

/// How many instances one compile may make.
const INSTANCE_LIMIT: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct TemplateId(usize);

/// What a parameter of a template is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Argument<'a> {
    Type(Ty<'a>),
    Value(i64),
}

pub(super) type Arguments<'a> = SmallVec<[Argument<'a>; 4]>;

/// The syntax of a template, with the scope that it is written in.
#[derive(Clone, Copy)]
pub(super) struct Pattern<'a> {
    pub syntax: &'a syntax::Template<'a>,
    pub scope: ScopeId,
}

struct Template<'a> {
    primary: Pattern<'a>,
    /// The first declaration, which may have defaults that the definition leaves out.
    first: Pattern<'a>,
    specializations: Vec<Pattern<'a>>,
    /// The members of a struct that are defined outside it.
    members: Vec<Pattern<'a>>,
}

#[derive(Clone, Copy)]
struct RecordInstance<'a> {
    template: TemplateId,
    arguments: &'a [Argument<'a>],
    point: Point,
    started: bool,
}

/// The first call of a function whose body waits for one.
#[derive(Clone, Copy)]
struct Request {
    point: Point,
    caller: Option<FunctionId>,
}

#[derive(Default)]
pub(super) struct Templates<'a> {
    templates: Vec<Template<'a>>,
    instances: FxHashMap<(TemplateId, Arguments<'a>), Entity<'a>>,
    records: FxHashMap<RecordId, RecordInstance<'a>>,
    /// The functions whose bodies are checked only if they are called.
    deferred: FxHashMap<FunctionId, Option<Request>>,
    /// The instances of templates of functions.
    functions: FxHashMap<FunctionId, (TemplateId, Arguments<'a>)>,
    called: Vec<FunctionId>,
    /// The operands of each `vk::SpirvType` that are types, from which an alias of it is deduced.
    pub inline_operands: FxHashMap<shale_ir::Type, Arguments<'a>>,
    depth: usize,
}

impl<'a> Templates<'a> {
    pub fn pattern(&self, id: TemplateId) -> Pattern<'a> {
        self.templates[id.0].first
    }

    pub fn function_syntax(&self, id: TemplateId) -> Option<&'a syntax::Function<'a>> {
        self.pattern(id).function()
    }

    /// The template and the arguments that made `record`.
    pub fn origin(&self, record: RecordId) -> Option<(TemplateId, &'a [Argument<'a>])> {
        self.records
            .get(&record)
            .map(|instance| (instance.template, instance.arguments))
    }

    pub fn defers(&self, function: FunctionId) -> bool {
        self.deferred.contains_key(&function)
    }

    /// Notes that `function` is called at `point`.
    pub fn request(&mut self, function: FunctionId, point: Point, caller: Option<FunctionId>) {
        if let Some(request @ None) = self.deferred.get_mut(&function) {
            *request = Some(Request { point, caller });
            self.called.push(function);
        }
    }

    /// The calls that led to `function`, the last first.
    fn chain(&self, function: FunctionId) -> impl Iterator<Item = (FunctionId, Request)> {
        let link = |function| Some((function, (*self.deferred.get(&function)?)?));
        std::iter::successors(link(function), move |(_, request)| link(request.caller?))
            .take(INSTANTIATION_DEPTH_LIMIT + 1)
    }
}

impl<'a> Pattern<'a> {
    pub fn function(self) -> Option<&'a syntax::Function<'a>> {
        match self.syntax.declaration {
            Declaration::Function(function) => Some(function),
            _ => None,
        }
    }

    fn record(self) -> Option<&'a syntax::Record<'a>> {
        match self.syntax.declaration {
            Declaration::Variables(Variables {
                ty:
                    &TypeName {
                        base: BaseType::Record(record),
                        ..
                    },
                declarators: [],
                ..
            }) => Some(record),
            _ => None,
        }
    }

    /// The name that it declares.
    pub fn name(self) -> Option<&'a Path<'a>> {
        match self.syntax.declaration {
            Declaration::Function(function) => Some(&function.head.declarator.name),
            Declaration::Variables(Variables {
                declarators: [only],
                ..
            }) => Some(&only.name),
            Declaration::Template(syntax) => Self { syntax, ..self }.name(),
            _ => self.record().map(|record| &record.name),
        }
    }
}

impl<'a> Checker<'a, '_> {
    pub(super) fn template_declaration(&mut self, syntax: &'a syntax::Template<'a>) -> Outcome<()> {
        let pattern = Pattern {
            syntax,
            scope: self.frame.scope,
        };
        let Some(path) = pattern.name().filter(|_| self.frame.function.is_none()) else {
            return self.fail(syntax.point, "a template must declare one function, struct, alias or variable, outside any function");
        };
        if let Some(index) = path
            .qualifiers
            .iter()
            .position(|qualifier| qualifier.arguments.is_some())
        {
            let owner = Path {
                qualifiers: &path.qualifiers[..index],
                last: path.qualifiers[index],
                ..*path
            };
            let id = self.template_named(&owner)?;
            self.templates.templates[id.0].members.push(pattern);
        } else if pattern.function().is_some() {
            self.function_template(pattern, path)?;
        } else if path.last.arguments.is_some() {
            let id = self.template_named(path)?;
            self.templates.templates[id.0].specializations.push(pattern);
        } else if let Some(Entity::Template(id)) = self.names.own(pattern.scope, path.last.name)
            && let Some(record) = pattern.record()
        {
            let template = &mut self.templates.templates[id.0];
            if record.members.is_some()
                && std::mem::replace(&mut template.primary, pattern)
                    .record()
                    .is_none_or(|earlier| earlier.members.is_some())
            {
                return Err(self.redefinition(
                    path.last.name,
                    path.last.point,
                    Entity::Template(id),
                ));
            }
        } else {
            let id = self.add_template(pattern);
            self.declare(path.last.name, path.last.point, Entity::Template(id))?;
        }
        Ok(())
    }

    fn add_template(&mut self, pattern: Pattern<'a>) -> TemplateId {
        self.templates.templates.push(Template {
            primary: pattern,
            first: pattern,
            specializations: Vec::new(),
            members: Vec::new(),
        });
        TemplateId(self.templates.templates.len() - 1)
    }

    fn template_named(&mut self, path: &Path<'a>) -> Outcome<TemplateId> {
        match self.resolve(path, Wanted::Type)? {
            Entity::Template(id) => Ok(id),
            _ => self.fail(
                path.last.point,
                format!("'{}' is not a template", self.text(path.last.name)),
            ),
        }
    }

    /// Declares a template of functions, or adds a definition or a specialization to earlier ones.
    fn function_template(&mut self, pattern: Pattern<'a>, path: &Path<'a>) -> Outcome<()> {
        let scope = self.qualifying_scope(path)?.unwrap_or(pattern.scope);
        let pattern = Pattern { scope, ..pattern };
        let earlier: Vec<_> = match self.names.own(scope, path.last.name) {
            Some(Entity::Functions(overloads)) => overloads
                .iter()
                .filter_map(|it| {
                    if let Candidate::Template(id) = it {
                        Some(id)
                    } else {
                        None
                    }
                })
                .collect(),
            _ => Vec::new(),
        };
        if pattern.syntax.parameters.is_empty() {
            if earlier.is_empty() {
                return self.fail(
                    path.last.point,
                    format!(
                        "there is no template '{}' to specialize",
                        self.text(path.last.name)
                    ),
                );
            }
            // Which of them it specializes shows when an instance has its signature.
            earlier
                .iter()
                .for_each(|id| self.templates.templates[id.0].specializations.push(pattern));
            return Ok(());
        }
        let is_prototype = |id: &&TemplateId| {
            let known = self.templates.templates[id.0].primary;
            known
                .function()
                .is_some_and(|function| function.body.is_none())
                && super::deduction::declare_the_same(known, pattern)
        };
        let has_body = pattern
            .function()
            .is_some_and(|function| function.body.is_some());
        match earlier.iter().filter(|_| has_body).find(is_prototype) {
            Some(id) => self.templates.templates[id.0].primary = pattern,
            None => {
                let id = self.add_template(pattern);
                self.add_overload(path.last.name, path.last.point, Candidate::Template(id))?;
            }
        }
        Ok(())
    }

    pub(super) fn type_argument(
        &mut self,
        argument: TemplateArgument<'a>,
    ) -> Outcome<Qualified<'a>> {
        match (argument, argument.as_path()) {
            (TemplateArgument::Type(name), _) => self.deeper(|checker| checker.resolve_type(name)),
            (_, Some(path)) => self
                .resolve(path, Wanted::Type)
                .and_then(|entity| self.named_type(entity, &path.last)),
            _ => self.fail(argument.point(), "this template argument must be a type"),
        }
    }

    pub(super) fn value_argument(&mut self, argument: TemplateArgument<'a>) -> Outcome<i64> {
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
    pub(super) fn explicit_arguments(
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
        Ok(if parameter.ty.is_some() {
            Argument::Value(self.value_argument(written)?)
        } else {
            Argument::Type(self.type_argument(written)?.ty)
        })
    }

    /// Binds the parameters of `pattern` in a new scope, to `given` or else to their defaults.
    pub(super) fn bind(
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
        let (entity, argument) = match (
            parameter.ty.map(|ty| self.resolve_type(ty)).transpose()?,
            argument,
        ) {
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

    /// Runs `body`, which may need further instances, within the limits.
    pub(super) fn instantiating<T>(
        &mut self,
        point: Point,
        body: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        if self.templates.depth >= INSTANTIATION_DEPTH_LIMIT
            || self.templates.instances.len() >= INSTANCE_LIMIT
        {
            let message = format!(
                "templates pass the limit of {INSTANTIATION_DEPTH_LIMIT} levels or of {INSTANCE_LIMIT} instances"
            );
            return self.muting(false, |checker| checker.fail(point, message));
        } else if self.unit.error_count() > shale_translate_cfamily::ERROR_LIMIT {
            return Err(Reported);
        }
        self.templates.depth += 1;
        let result = body(self);
        self.templates.depth -= 1;
        result
    }

    /// What `entity` is with the arguments of `segment`, which names it.
    #[inline]
    pub(super) fn apply_arguments(
        &mut self,
        entity: Entity<'a>,
        segment: &Segment<'a>,
    ) -> Outcome<Entity<'a>> {
        match (entity, segment.arguments) {
            (Entity::Template(id), Some(_)) => self.instance(id, segment),
            (Entity::Template(_), None) => self.fail(
                segment.point,
                format!(
                    "'{}' is a template, and needs its arguments",
                    self.text(segment.name)
                ),
            ),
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

    fn spell_arguments(&self, arguments: &[Argument<'a>]) -> &'a str {
        const LONGEST: usize = 200;
        let spell = |argument: &Argument<'a>| match *argument {
            Argument::Type(ty) => self.spell(ty),
            Argument::Value(value) => value.to_string(),
        };
        let list = arguments.iter().map(spell).collect::<Vec<_>>().join(", ");
        self.arena.alloc_str(&format!(
            "<{}>",
            if list.len() > LONGEST { "..." } else { &list }
        ))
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

    fn bind_all(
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

    /// Gives `ty` its members, if it is an instance that has none yet.
    pub(super) fn instantiate_content(&mut self, ty: Ty<'a>) -> Outcome<()> {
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

    /// The instance of a template of functions for the parameters that `scope` binds to `arguments`.
    pub(super) fn function_instance(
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
        let only = self.arena.alloc(super::names::Overloads {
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
    pub(super) fn check_called_instances(&mut self) {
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
