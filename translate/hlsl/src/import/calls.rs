//! Calls, with the copies in and out that HLSL gives their arguments.

use shale_flow as flow;
use shale_hlsl::intrinsics::Passing;
use shale_hlsl::{self as hlsl, Direction, Intrinsic, Storage};
use shale_ir::builtin::SymbolRef;
use shale_ir::{SmallVec, Type, Value};
use shale_translate_cfamily::control::EmitStatements;

use super::Item;
use super::body::Emitter;
use crate::program::{Function, FunctionId, Instruction, Parameter};
use crate::tree::{Argument, Checked, Demand, Kind};
use crate::ty::Ty;

/// An argument that is written to after the call.
struct CopyOut<'a> {
    argument: Checked<'a>,
    place: Value,
    /// The type of the parameter.
    ty: Ty<'a>,
}

impl<'a> Emitter<'_, '_, 'a> {
    pub fn call(
        &mut self,
        node: Checked<'a>,
        id: FunctionId,
        arguments: &[Checked<'a>],
    ) -> Option<Value> {
        let function = &self.module.program[id];
        let first = usize::from(function.owner.is_some());
        let mut values: SmallVec<[Value; 8]> = arguments[..first]
            .iter()
            .map(|object| self.place(object))
            .collect();
        let mut copies = SmallVec::<[(Value, CopyOut<'a>); 2]>::new();
        for (position, (parameter, &argument)) in
            (first..).zip(function.parameters.iter().zip(&arguments[first..]))
        {
            let value = if parameter.ty.is_stateful() {
                self.place(argument)
            } else if !parameter.takes_place() {
                let value = self.value(argument);
                if function.is_place(position) {
                    self.spill(value, parameter.ty)
                } else {
                    value
                }
            } else if needs_no_copy(function, position, arguments) {
                self.place(argument)
            } else {
                let (place, temporary) = self.copy_in(parameter, argument);
                copies.extend(self.is_written_back(parameter, argument).then_some((
                    temporary,
                    CopyOut {
                        argument,
                        place,
                        ty: parameter.ty,
                    },
                )));
                temporary
            };
            values.push(value);
        }
        let result = self.module.result_type(node.ty);
        let result = match &function.instruction {
            Some(instruction) => self.instruction(node, function, instruction, &values, result),
            None => {
                if function.definition.is_none() {
                    let unit = &mut *self.module.unit;
                    unit.error(
                        node.point,
                        format!(
                            "'{}' is called, but never defined",
                            &unit.symbols[function.name]
                        ),
                    );
                }
                let callee = SymbolRef(self.module.symbol(Item::Function(id)));
                flow::Call::build(self.at(node), callee, &values, result).result
            }
        };
        for (temporary, copy) in copies {
            let value = self.load(temporary);
            self.copy_out(value, copy);
        }
        result
    }

    /// The place of `argument`, and a temporary for the callee.
    fn copy_in(&mut self, parameter: &Parameter<'a>, argument: Checked<'a>) -> (Value, Value) {
        let (place, temporary) = (self.place(argument), self.variable(parameter.ty, None));
        // What a callee leaves unwritten of an `out` variable keeps its value, as shaders rely on.
        let is_variable = match argument.root().kind {
            Kind::Local(local) => !local.borrowed,
            Kind::Global(id) => self.module.program[id].storage == Storage::Static,
            _ => false,
        };
        if parameter.direction == Direction::InOut
            || is_variable
                && argument.ty == parameter.ty
                && !self.module.program.content(argument.ty).has_objects
        {
            let value = self.load(place);
            let value = self.cast(value, argument.ty, parameter.ty);
            self.store(temporary, value);
        }
        (place, temporary)
    }

    /// A resource that the application binds may be passed as `inout`, and stays as it is.
    fn is_written_back(&self, parameter: &Parameter<'a>, argument: Checked<'a>) -> bool {
        let is_bound = |id| {
            matches!(
                self.module.program[id],
                crate::program::Global {
                    storage: Storage::Uniform,
                    copied: false,
                    ..
                }
            )
        };
        !parameter.constant && !matches!(argument.root().kind, Kind::Global(id) if is_bound(id))
    }

    fn copy_out(&mut self, value: Value, copy: CopyOut<'a>) {
        let value = self.cast(value, copy.ty, copy.argument.ty);
        self.store(copy.place, value);
    }

    fn instruction(
        &mut self,
        node: Checked<'a>,
        function: &Function<'a>,
        instruction: &Instruction,
        values: &[Value],
        result: Option<Type>,
    ) -> Option<Value> {
        let first = u32::from(function.owner.is_some());
        let literals = (first..)
            .zip(function.parameters)
            .filter(|(_, parameter)| parameter.is_literal)
            .map(|(position, _)| position);
        hlsl::SpirvInstruction::build(
            self.at(node),
            instruction.opcode,
            instruction.set,
            literals.collect(),
            instruction.requirements.clone(),
            values,
            result,
        )
        .result
    }

    pub fn intrinsic(
        &mut self,
        node: Checked<'a>,
        intrinsic: Intrinsic,
        arguments: &[Argument<'a>],
    ) -> Option<Value> {
        let (mut operands, mut copies) = (
            SmallVec::<[Value; 8]>::new(),
            SmallVec::<[CopyOut<'a>; 2]>::new(),
        );
        let mut results: SmallVec<[Type; 4]> =
            self.module.result_type(node.ty).into_iter().collect();
        let returned = results.len();
        for &Argument {
            value: argument,
            passing,
            ty,
        } in arguments
        {
            match passing {
                Passing::In => operands.push(self.value(argument)),
                Passing::Place => operands.push(self.place(argument)),
                Passing::Out => {
                    results.push(self.module.ty(ty));
                    copies.push(CopyOut {
                        argument,
                        place: self.place(argument),
                        ty,
                    });
                }
            }
        }
        if let (Intrinsic::DispatchMesh, [.., payload]) = (intrinsic, arguments)
            && matches!(payload.value.local(), Some(local) if !self.is_parameter(local))
        {
            self.module.unit.error(
                payload.value.point,
                "the payload of 'DispatchMesh' must be groupshared",
            );
        }
        let op = intrinsic.build(self.at(node), &operands, &results);
        for (position, copy) in (returned..).zip(copies) {
            let value = self.builder().results(op)[position];
            self.copy_out(value, copy);
        }
        self.builder().results(op)[..returned].first().copied()
    }
}

/// Whether the argument at `position` is passed as it is: because it must be, or because no one
/// could tell it from a copy.
fn needs_no_copy<'a>(function: &Function<'a>, position: usize, arguments: &[Checked<'a>]) -> bool {
    let (parameter, argument) = (
        &function.parameters[position - usize::from(function.owner.is_some())],
        arguments[position],
    );
    let is_atomic = function
        .definition
        .is_some_and(|definition| definition.parameters[position].demand.get() == Demand::Identity);
    let is_private = |local: &crate::tree::Local<'a>| {
        let shares = |(other, argument): (usize, &Checked<'a>)| {
            other != position
                && function.is_place(other)
                && argument.local().is_some_and(|it| std::ptr::eq(it, local))
        };
        !local.borrowed && !arguments.iter().enumerate().any(shares)
    };
    argument.ty == parameter.ty
        && (parameter.is_reference
            || is_atomic
            || matches!(argument.kind, Kind::Local(local) if is_private(local)))
}
