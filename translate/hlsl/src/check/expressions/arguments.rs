//! Passes the arguments of a call to the function that was picked for it.

use shale_hlsl::SpirvType;
use shale_translate_cfamily::{Outcome, Point};
use smallvec::SmallVec;

use crate::check::{Checker, ScopeId};
use crate::program::{Function, FunctionId, Parameter};
use crate::syntax::Expression;
use crate::tree::{Category, Checked, Demand, Kind};
use crate::ty::Ty;

/// The variable that an `out` argument names, which may be cast to another aggregate.
pub fn under_cast(argument: Checked<'_>) -> Checked<'_> {
    match argument.kind {
        Kind::Cast(variable) if variable.ty.is_aggregate() && argument.ty.is_aggregate() => {
            variable
        }
        _ => argument,
    }
}

impl<'a> Checker<'a, '_> {
    /// Calls the function `id`, which the arguments are known to fit.
    pub fn call_function(
        &mut self,
        id: FunctionId,
        object: Option<Checked<'a>>,
        given: &[Checked<'a>],
        point: Point,
    ) -> Outcome<Checked<'a>> {
        let Function {
            owner,
            result,
            definition,
            ..
        } = self.program[id];
        if result != Ty::Void {
            self.complete(result, point)?;
        }
        let arguments = self.pass_all(id, object, given, point)?;
        if let Some(instruction) = &self.program[id].instruction
            && let Some(number) = instruction.defines_type
        {
            self.define_spirv_type(number, id, arguments);
            return Ok(self.node(Ty::Void, point, Kind::Nothing));
        }
        if !self.frame.unevaluated {
            self.frame.has_effects |= definition.is_none_or(|definition| definition.has_effects);
            self.frame.callees.push((id, point));
            self.templates.request(id, point, self.frame.function);
        }
        let call = self.node(result, point, Kind::Call(id, arguments));
        Ok(match object {
            // The object before a static method is still evaluated.
            Some(object) if owner.is_none() && !object.is_harmless() => {
                self.node(result, point, Kind::Comma(object, call))
            }
            _ => call,
        })
    }

    /// The object, if the function `id` is a method, and then an argument for each parameter.
    fn pass_all(
        &mut self,
        id: FunctionId,
        object: Option<Checked<'a>>,
        given: &[Checked<'a>],
        point: Point,
    ) -> Outcome<&'a [Checked<'a>]> {
        let Function {
            owner,
            parameters,
            scope,
            definition,
            ..
        } = self.program[id];
        // What the body does with each, if that is known yet.
        let inside = |position: usize| definition.map(|it| it.parameters[position]);
        let demand = |position| inside(position).map_or(Demand::Write, |local| local.demand.get());
        let mut arguments = SmallVec::<[Checked<'a>; 8]>::new();
        if let Some((owner, object)) = owner.zip(object) {
            let object = self.upcast(object, owner);
            arguments.push(self.pass_object(object, Ty::Record(owner), demand(0))?);
        }
        for (index, parameter) in parameters.iter().enumerate() {
            self.complete(parameter.ty, point)?;
            let argument = match (given.get(index), parameter.default) {
                (Some(&argument), _) => argument,
                (None, Some(default)) => self.default_argument(default, parameter.ty, scope)?,
                (None, None) => return self.fail(point, "this call has too few arguments"),
            };
            let position = arguments.len();
            if inside(position).is_some_and(|local| local.read_per_vertex.get()) {
                self.read_per_vertex(argument)?;
            }
            arguments.push(self.pass(parameter, argument, demand(position))?);
        }
        Ok(self.arena.alloc_slice_copy(&arguments))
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
        } else if argument.ty == Ty::String && !parameter.is_literal {
            return self.fail(argument.point, "a string cannot be passed to a function");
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

    /// Notes that `GetAttributeAtVertex` reads `argument`, here or in a callee. The lowering has the
    /// last word on that; this points at the call where a parameter is passed whole.
    pub fn read_per_vertex(&mut self, argument: Checked<'a>) -> Outcome<()> {
        match argument.kind {
            Kind::Local(local) if !local.flat && self.parameter_under(argument).is_some() => self
                .fail(
                    argument.point,
                    "this argument must be 'nointerpolation', since the function \
                     reads it at each vertex",
                ),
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
