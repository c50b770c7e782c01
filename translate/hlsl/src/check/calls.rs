//! Calls: finding the candidates, picking the cheapest, and passing the arguments.

use shale_hlsl::{Direction, Intrinsic, SpirvType};
use shale_translate_cfamily::syntax::ExpressionKind;
use shale_translate_cfamily::{Outcome, Point, Reported, Symbol};
use smallvec::SmallVec;

use super::lookup::Wanted;
use super::names::{Candidate, Entity};
use super::{Checker, ScopeId};
use crate::conversion::Cost;
use crate::program::{Function, FunctionId, Parameter};
use crate::syntax::{Expression, OwnExpression, Path, Segment};
use crate::tree::{Category, Checked, Demand, Kind, Node};
use crate::ty::Ty;
use crate::word;

type Arguments<'a> = SmallVec<[Checked<'a>; 8]>;

/// A call whose function is yet to be picked.
#[derive(Clone, Copy)]
pub(super) struct Call<'c, 'a> {
    pub name: &'c Segment<'a>,
    /// What stands before the dot.
    pub object: Option<Checked<'a>>,
    pub arguments: &'c [Checked<'a>],
}

/// Why a candidate does not fit a call.
#[derive(Clone, Copy)]
enum Misfit {
    Count,
    Argument(usize),
    Deduction,
}

/// Orders the candidates that fit: by the cost of their conversions, then plain functions before
/// special templates before general ones, then by whether a method is `const` as its object is.
type Rank = (Cost, i64, bool);

/// The variable that an `out` argument names, which may be cast to another aggregate.
fn under_cast(argument: Checked<'_>) -> Checked<'_> {
    match argument.kind {
        Kind::Cast(variable) if variable.ty.is_aggregate() && argument.ty.is_aggregate() => {
            variable
        }
        _ => argument,
    }
}

impl<'a> Checker<'a, '_> {
    pub(super) fn call(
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
        // A function that is named as an intrinsic adds to its overloads.
        let builtin = if path.qualifiers.is_empty() {
            self.find_in(ScopeId::BUILTIN, path.last.name, Wanted::Anything)
        } else {
            None
        };
        self.call_best(
            &candidates,
            if let Some(Entity::Intrinsic(intrinsic)) = builtin {
                Some(intrinsic)
            } else {
                None
            },
            call,
        )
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
                self.call_best(&overloads.iter().collect::<SmallVec<[_; 8]>>(), None, call)
            }
            _ => self.member(object, path).and_then(|field| {
                self.call_operator(word::CALL, field, arguments, path.last.point)
            }),
        }
    }

    /// Calls the method `name` of `object`, which overloads an operator.
    pub(super) fn call_operator(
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

    fn call_best(
        &mut self,
        candidates: &[Candidate],
        intrinsic: Option<Intrinsic>,
        call: Call<'_, 'a>,
    ) -> Outcome<Checked<'a>> {
        let (mut best, mut rival): (Option<(Rank, FunctionId)>, _) = (None, None);
        for &candidate in candidates {
            match (self.rank(candidate, call), best) {
                (Ok((rank, id)), Some((least, other))) if rank == least && id != other => {
                    rival = Some(id)
                }
                (Ok((rank, id)), _) if best.is_none_or(|(least, _)| rank < least) => {
                    (best, rival) = (Some((rank, id)), None)
                }
                _ => {}
            }
        }
        if let Some(intrinsic) = intrinsic
            && let Some(cost) = self.intrinsic_cost(intrinsic, call)
            && best.is_none_or(|(rank, _)| cost < rank.0)
        {
            return self.call_intrinsic(intrinsic, call);
        }
        match (best, rival) {
            (Some((_, id)), None) => {
                let object = match (self.program[id].owner, call.object) {
                    (Some(_), None) => Some(self.this(call.name)?),
                    (_, object) => object,
                };
                self.call_function(id, object, call.arguments, call.name.point)
            }
            (Some((_, first)), Some(second)) => {
                self.error(
                    call.name.point,
                    format!("the call {} is ambiguous", self.spell_call(call)),
                );
                self.unit.note(
                    self.program[second].syntax.head.point(),
                    "it may mean this function",
                );
                Err(self
                    .unit
                    .note(self.program[first].syntax.head.point(), "or this one"))
            }
            _ => Err(self.report_misfits(candidates, call)),
        }
    }

    fn rank(
        &mut self,
        candidate: Candidate,
        call: Call<'_, 'a>,
    ) -> Result<(Rank, FunctionId), Misfit> {
        let (id, generality) = match candidate {
            Candidate::Function(_)
                if call
                    .name
                    .arguments
                    .is_some_and(|arguments| !arguments.is_empty()) =>
            {
                return Err(Misfit::Deduction);
            }
            Candidate::Function(id) => (id, i64::MIN),
            Candidate::Template(template) => {
                self.deduce_call(template, call).ok_or(Misfit::Deduction)?
            }
        };
        let Function {
            parameters, syntax, ..
        } = self.program[id];
        if parameters
            .get(call.arguments.len()..)
            .is_none_or(|omitted| omitted.iter().any(|parameter| parameter.default.is_none()))
        {
            return Err(Misfit::Count);
        }
        let mut total = 0;
        for (index, (parameter, argument)) in parameters.iter().zip(call.arguments).enumerate() {
            total = self
                .passing_cost(parameter, argument)
                .ok_or(Misfit::Argument(index))?
                .saturating_add(total);
        }
        let object_is_constant = call.object.map_or(
            self.frame.this.is_some_and(|this| this.constant),
            |object| object.category == Category::ReadOnly,
        );
        Ok((
            (total, generality, syntax.constant != object_is_constant),
            id,
        ))
    }

    fn passing_cost(&mut self, parameter: &Parameter<'a>, argument: Checked<'a>) -> Option<Cost> {
        let back = |checker: &mut Self| checker.cost(parameter.ty, argument.ty);
        match parameter.direction {
            _ if parameter.is_shared && !self.is_group_shared(argument) => None,
            _ if parameter.is_reference => (argument.ty == parameter.ty).then_some(0),
            Direction::In => self.cost(argument.ty, parameter.ty),
            _ if under_cast(argument).category == Category::Value => None,
            _ if self.program.content(under_cast(argument).ty).components
                != self.program.content(argument.ty).components =>
            {
                None
            }
            _ if self.program.content(parameter.ty).components == 1
                && argument.ty.numeric().is_some_and(|it| it.shape.count() > 1) =>
            {
                None
            }
            Direction::Out if !parameter.ty.is_aggregate() => back(self),
            _ if matches!((argument.ty, parameter.ty), (Ty::Record(_), Ty::Record(_))) => {
                self.cost(argument.ty, parameter.ty)
            }
            _ => back(self).and(self.cost(argument.ty, parameter.ty)),
        }
    }

    pub(super) fn spell_call(&self, call: Call<'_, 'a>) -> String {
        let types: Vec<_> = call
            .arguments
            .iter()
            .map(|argument| self.spell(argument.ty))
            .collect();
        format!("'{}({})'", self.text(call.name.name), types.join(", "))
    }

    #[cold]
    fn report_misfits(&mut self, candidates: &[Candidate], call: Call<'_, 'a>) -> Reported {
        const SHOWN: usize = 12;
        let misfits: Vec<_> = candidates
            .iter()
            .rev()
            .take(SHOWN)
            .map(|&candidate| (candidate, self.rank(candidate, call)))
            .collect();
        let reported = self.error(
            call.name.point,
            format!("no function matches the call {}", self.spell_call(call)),
        );
        for (candidate, misfit) in misfits {
            let syntax = match candidate {
                Candidate::Function(id) => Some(self.program[id].syntax),
                Candidate::Template(id) => self.templates.function_syntax(id),
            };
            let Some(syntax) = syntax else { continue };
            let (point, reason) = match misfit {
                Err(Misfit::Count) => (
                    syntax.head.point(),
                    format!("it takes {} arguments", syntax.parameters.len()),
                ),
                Err(Misfit::Argument(index)) => {
                    let fault = if call.arguments[index].category == Category::Value
                        && !syntax.parameters[index].has(word::IN)
                        && (syntax.parameters[index].has(word::OUT)
                            || syntax.parameters[index].has(word::INOUT))
                    {
                        "is no variable to write to"
                    } else {
                        "does not convert to this parameter"
                    };
                    (
                        syntax.parameters[index].point(),
                        format!(
                            "argument {}, a '{}', {fault}",
                            index + 1,
                            self.spell(call.arguments[index].ty)
                        ),
                    )
                }
                _ => (
                    syntax.head.point(),
                    "no template arguments make it fit".to_owned(),
                ),
            };
            self.unit
                .note(point, format!("not this candidate: {reason}"));
        }
        reported
    }

    /// Calls the function `id`, which the arguments are known to fit.
    pub(super) fn call_function(
        &mut self,
        id: FunctionId,
        object: Option<Checked<'a>>,
        given: &[Checked<'a>],
        point: Point,
    ) -> Outcome<Checked<'a>> {
        let Function {
            owner,
            parameters,
            result,
            scope,
            definition,
            ..
        } = self.program[id];
        if result != Ty::Void {
            self.complete(result, point)?;
        }
        let demand = |index: usize| {
            definition.map_or(Demand::Write, |definition| {
                definition.parameters[index].demand.get()
            })
        };
        let mut arguments = Arguments::new();
        if let Some((owner, object)) = owner.zip(object) {
            arguments.push(self.pass_object(
                self.upcast(object, owner),
                Ty::Record(owner),
                demand(0),
            )?);
        }
        for (index, parameter) in parameters.iter().enumerate() {
            self.complete(parameter.ty, point)?;
            let argument = match (given.get(index), parameter.default) {
                (Some(&argument), _) => argument,
                (None, Some(default)) => self.default_argument(default, parameter.ty, scope)?,
                (None, None) => return self.fail(point, "this call has too few arguments"),
            };
            if definition.is_some_and(|definition| {
                definition.parameters[arguments.len()].read_per_vertex.get()
            }) {
                self.pass_per_vertex(argument)?;
            }
            arguments.push(self.pass(parameter, argument, demand(arguments.len()))?);
        }
        if let Some(number) = self.program[id]
            .instruction
            .as_ref()
            .and_then(|instruction| instruction.defines_type)
        {
            self.define_spirv_type(number, id, &arguments);
            return Ok(self.node(Ty::Void, point, Kind::Nothing));
        }
        self.frame.has_effects |= definition.is_none_or(|definition| definition.has_effects);
        self.frame.callees.push((id, point));
        self.templates.request(id, point, self.frame.function);
        let call = self.node(
            result,
            point,
            Kind::Call(id, self.arena.alloc_slice_copy(&arguments)),
        );
        Ok(match object {
            // The object before a static method is still evaluated.
            Some(object) if owner.is_none() && !object.is_harmless() => {
                self.node(result, point, Kind::Comma(object, call))
            }
            _ => call,
        })
    }

    fn default_argument(
        &mut self,
        default: Expression<'a>,
        ty: Ty<'a>,
        scope: ScopeId,
    ) -> Outcome<Checked<'a>> {
        let (value, callees) = self.instantiating(default.point, |checker| {
            checker.in_scope(scope, |checker| {
                Ok((
                    checker.initial_value(default, ty)?,
                    std::mem::take(&mut checker.frame.callees),
                ))
            })
        })?;
        self.frame.callees.extend(callees);
        Ok(value)
    }

    /// Passes `object` to a method that asks `demand` of it.
    fn pass_object(
        &mut self,
        object: Checked<'a>,
        owner: Ty<'a>,
        demand: Demand,
    ) -> Outcome<Checked<'a>> {
        if object.ty != owner {
            return self.fail(
                object.point,
                format!(
                    "this method needs a '{}', and there is none here",
                    self.spell(owner)
                ),
            );
        } else if object.category == Category::Writable && demand >= Demand::Write {
            self.require_writable(object, demand)?;
        } else if let Some(local) = object.local() {
            local.require(Demand::Place);
        }
        Ok(object)
    }

    fn pass(
        &mut self,
        parameter: &Parameter<'a>,
        argument: Checked<'a>,
        demand: Demand,
    ) -> Outcome<Checked<'a>> {
        if parameter.is_literal && argument.value.is_none() && argument.ty != Ty::String {
            return self.fail(
                argument.point,
                "the argument for a 'vk::ext_literal' parameter must be a constant",
            );
        } else if !parameter.takes_place() {
            return self.convert(argument, parameter.ty);
        }
        let argument = under_cast(argument);
        match argument.category {
            Category::Value => {
                return self.fail(
                    argument.point,
                    "this argument is passed by reference, so it must be a variable",
                );
            }
            Category::ReadOnly if parameter.is_reference || parameter.constant => argument
                .local()
                .into_iter()
                .for_each(|local| local.require(Demand::Place)),
            _ => self.require_writable(argument, demand.max(Demand::Write))?,
        }
        Ok(match (argument.ty, parameter.ty) {
            (Ty::Record(derived), Ty::Record(base))
                if self.program.inheritance(derived, base).is_some() =>
            {
                self.upcast(argument, base)
            }
            _ => argument,
        })
    }

    /// Passes `argument` to a parameter that `GetAttributeAtVertex` reads. The lowering has the last
    /// word on that; this points at the call for the plain case.
    fn pass_per_vertex(&mut self, argument: Checked<'a>) -> Outcome<()> {
        match argument.kind {
Kind::Local(local) if !local.flat && self.parameter_under(argument).is_some() => self.fail(argument.point, "this argument must be 'nointerpolation', since the function reads it at each vertex"),
Kind::Local(local) => {
local.read_per_vertex.set(true);
Ok(())
}
_ => Ok(()),
}
    }

    /// Obeys a call of a `vk::ext_type_def` function.
    fn define_spirv_type(&mut self, number: u32, id: FunctionId, arguments: &[Checked<'a>]) {
        let operands =
            arguments
                .iter()
                .zip(self.program[id].parameters)
                .map(
                    |(argument, parameter)| match argument.number().zip(argument.ty.numeric()) {
                        Some((value, numeric)) => self.spirv_operand(Ty::IntegralConstant(
                            numeric.scalar,
                            value.to_i64().cast_unsigned(),
                            parameter.is_literal,
                        )),
                        None => self.spirv_operand(argument.ty),
                    },
                );
        let operands = operands.collect();
        if let Some(instruction) = &self.program[id].instruction {
            let ty = SpirvType {
                opcode: instruction.opcode,
                size: 0,
                alignment: 0,
                operands,
                requirements: instruction.requirements.clone(),
            };
            self.program.spirv_types.insert(number, self.ir.intern(ty));
        }
    }
}
