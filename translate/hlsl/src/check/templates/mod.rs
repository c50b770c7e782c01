//! Templates and their instances.
//!
//! A template is its syntax. An instance checks that syntax anew, in a scope that binds the
//! parameters: a struct when its content is first needed, a function's signature when it is a
//! candidate, and a body only if it is called.

mod binding;
mod deduction;
mod functions;
mod statics;
mod types;

use rustc_hash::FxHashMap;
use shale_translate_cfamily::{Outcome, Point, Reported};
use smallvec::SmallVec;

use super::lookup::Wanted;
use super::names::{Candidate, Entity};
use super::{Checker, ScopeId};
use crate::builtin::BuiltinType;
use crate::program::{FunctionId, GlobalId, RecordId};
use crate::syntax::{self, BaseType, Declaration, Path, TypeName, Variables};
use crate::ty::Ty;

/// How deep instances may nest, each needed by the one before.
const INSTANTIATION_DEPTH_LIMIT: usize = 256;

/// How many times one compile may substitute into a template or a default argument.
const SUBSTITUTION_LIMIT: usize = 1 << 19;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct TemplateId(usize);

/// What a parameter of a template is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Argument<'a> {
    Type(Ty<'a>),
    Value(i64),
    Template(TemplateId),
    BuiltinTemplate(BuiltinType),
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
    /// The uses of static members that wait for a definition.
    used_members: Vec<(GlobalId, Point)>,
    /// The operands of each `vk::SpirvType` that are types, from which an alias of it is deduced.
    pub inline_operands: FxHashMap<shale_ir::Type, Arguments<'a>>,
    depth: usize,
    substitutions: usize,
    /// How many instances of structs have been given their content.
    started: usize,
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

    /// A number that grows with each instance, and with each body or content that one is given.
    pub fn extent(&self) -> usize {
        self.instances.len() + self.called.len() + self.started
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

    /// Notes that the static `member`, which has no definition yet, is used at `point`.
    pub fn request_member(&mut self, member: GlobalId, point: Point) {
        self.used_members.push((member, point));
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
            return self.fail(
                syntax.point,
                "a template must declare one function, struct, alias or \
                 variable, outside any function",
            );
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
                && deduction::declare_the_same(known, pattern)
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

    /// Runs `body`, which may need further instances, within the limits.
    pub(super) fn instantiating<T>(
        &mut self,
        point: Point,
        body: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        if self.templates.depth >= INSTANTIATION_DEPTH_LIMIT
            || self.templates.substitutions >= SUBSTITUTION_LIMIT
        {
            let message = format!(
                "templates and default arguments pass the limit of \
                     {INSTANTIATION_DEPTH_LIMIT} levels or of {SUBSTITUTION_LIMIT} \
                     uses"
            );
            return self.muting(false, |checker| checker.fail(point, message));
        } else if self.unit.error_count() > shale_translate_cfamily::ERROR_LIMIT {
            return Err(Reported);
        }
        self.templates.depth += 1;
        self.templates.substitutions += 1;
        let result = body(self);
        self.templates.depth -= 1;
        result
    }
}
