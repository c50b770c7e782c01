//! What a call may mean: functions, methods, an operator, an intrinsic or a constructor.

use shale_translate_cfamily::syntax::ExpressionKind;
use shale_translate_cfamily::{Outcome, Point, Symbol};
use smallvec::SmallVec;

use crate::check::lookup::Wanted;
use crate::check::names::{Candidate, Entity};
use crate::check::{Checker, ScopeId};
use crate::syntax::{Expression, OwnExpression, Path, Segment};
use crate::tree::{Category, Checked, Kind, Node};
use crate::ty::Ty;
use crate::word;

type Arguments<'a> = SmallVec<[Checked<'a>; 8]>;

/// A call whose function is yet to be picked.
#[derive(Clone, Copy)]
pub struct Call<'c, 'a> {
    pub name: &'c Segment<'a>,
    /// What stands before the dot.
    pub object: Option<Checked<'a>>,
    pub arguments: &'c [Checked<'a>],
}

impl<'a> Checker<'a, '_> {
    pub fn call(
        &mut self,
        mut callee: Expression<'a>,
        arguments: &[Expression<'a>],
    ) -> Outcome<Checked<'a>> {
        while let ExpressionKind::Parenthesized(inner) = callee.kind {
            callee = inner;
        }
        let object = match callee.kind {
            ExpressionKind::Member(object, _) => Some(self.expression(object)?),
            _ => None,
        };
        let checked: SmallVec<[_; 8]> = arguments
            .iter()
            .map(|argument| self.expression(argument))
            .collect();
        let arguments: Arguments<'a> = checked.into_iter().collect::<Outcome<_>>()?;
        match (&callee.kind, object) {
            (ExpressionKind::Member(_, path), Some(object)) => {
                self.call_method(object, path, &arguments)
            }
            (ExpressionKind::Name(path), _) if path.last.name != word::THIS => {
                self.call_named(path, &arguments)
            }
            (ExpressionKind::Own(OwnExpression::Type(ty)), _) => self
                .resolve_type(ty)
                .and_then(|qualified| self.constructor(qualified.ty, &arguments, callee.point)),
            _ => self.expression(callee).and_then(|object| {
                self.call_operator(word::CALL, object, &arguments, callee.point)
            }),
        }
    }

    fn call_named(&mut self, path: &Path<'a>, arguments: &[Checked<'a>]) -> Outcome<Checked<'a>> {
        let call = Call {
            name: &path.last,
            object: None,
            arguments,
        };
        let mut candidates = if path.is_qualified() {
            SmallVec::new()
        } else {
            self.associated_functions(path.last.name, arguments)
        };
        let entity = match candidates.is_empty() {
            true => Some(self.resolve(path, Wanted::Anything)?),
            false => self.find(path.last.name, Wanted::Anything),
        };
        match entity {
            Some(Entity::Intrinsic(intrinsic)) if candidates.is_empty() => {
                return self.call_intrinsic(intrinsic, call);
            }
            None | Some(Entity::Intrinsic(_)) => {}
            Some(Entity::Functions(overloads)) => candidates.extend(overloads.iter()),
            Some(entity) if entity.is_type_or_scope() => {
                let ty = self.named_type(entity, call.name)?.ty;
                return self.constructor(ty, arguments, call.name.point);
            }
            Some(entity) => {
                let object = self.entity_value(entity, call.name)?;
                return self.call_operator(word::CALL, object, arguments, call.name.point);
            }
        }
        // A function that is named as an intrinsic serves only the calls that the intrinsic does not.
        let is_member =
            |candidate: &Candidate| self.names.scope(self.home_of(*candidate)).record.is_some();
        if path.qualifiers.is_empty()
            && !candidates.iter().any(is_member)
            && let Some(Entity::Intrinsic(intrinsic)) =
                self.find_in(ScopeId::BUILTIN, path.last.name, Wanted::Anything)
            && self.intrinsic_fits(intrinsic, call)
        {
            return self.call_intrinsic(intrinsic, call);
        }
        self.call_best(&candidates, call)
    }

    /// The scope that declares `candidate`.
    fn home_of(&self, candidate: Candidate) -> ScopeId {
        match candidate {
            Candidate::Function(id) => self.program[id].scope,
            Candidate::Template(id) => self.templates.pattern(id).scope,
        }
    }

    /// The functions called `name` in the namespaces of the arguments' types.
    fn associated_functions(
        &self,
        name: Symbol,
        arguments: &[Checked<'a>],
    ) -> SmallVec<[Candidate; 8]> {
        let mut candidates = SmallVec::new();
        let mut search_around = |inner: ScopeId| {
            let mut namespaces = self.names.outwards(inner).filter(|&scope| {
                scope != ScopeId::FILE && self.names.scope(scope).record.is_none()
            });
            if let Some(Entity::Functions(overloads)) =
                namespaces.find_map(|scope| self.names.own(scope, name))
            {
                candidates.extend(overloads.iter());
            }
        };
        for argument in arguments {
            match argument.ty.innermost() {
                Ty::Record(record) => self
                    .program
                    .lineage(record)
                    .for_each(|it| search_around(self.program[it].scope)),
                Ty::Enumeration(enumeration, _) => search_around(self.program[enumeration].scope),
                _ => {}
            }
        }
        candidates
    }

    fn call_method(
        &mut self,
        object: Checked<'a>,
        path: &Path<'a>,
        arguments: &[Checked<'a>],
    ) -> Outcome<Checked<'a>> {
        let object = self.buffer_content(object);
        let call = Call {
            name: &path.last,
            object: Some(object),
            arguments,
        };
        match object.ty {
            Ty::Resource(resource) => self.call_resource_method(resource, call),
            Ty::Pointer(&pointee, _) if path.last.name == word::GET && arguments.is_empty() => {
                self.complete(pointee, path.last.point)?;
                Ok(self.arena.alloc(Node {
                    ty: pointee,
                    point: path.last.point,
                    category: Category::Writable,
                    value: None,
                    kind: Kind::Element(object, &[]),
                }))
            }
            Ty::Record(record)
                if let Entity::Functions(overloads) = self.record_member(record, path)? =>
            {
                self.call_best(&overloads.iter().collect::<SmallVec<[_; 8]>>(), call)
            }
            _ => self.member(object, path).and_then(|field| {
                self.call_operator(word::CALL, field, arguments, path.last.point)
            }),
        }
    }

    /// Calls the method `name` of `object`, which overloads an operator.
    pub fn call_operator(
        &mut self,
        name: Symbol,
        object: Checked<'a>,
        arguments: &[Checked<'a>],
        point: Point,
    ) -> Outcome<Checked<'a>> {
        match self.buffer_content(object).ty {
            Ty::Record(record)
                if self
                    .find_in(self.program[record].scope, name, Wanted::Anything)
                    .is_some() =>
            {
                self.call_method(object, &Path::simple(name, point), arguments)
            }
            ty => self.fail(
                point,
                format!("'{}' has no '{}'", self.spell(ty), self.text(name)),
            ),
        }
    }
}
