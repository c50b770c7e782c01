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

/// The temporaries of a call that are copied back, each with where to.
type Copies<'a> = SmallVec<[(Value, CopyOut<'a>); 2]>;

impl<'a> Emitter<'_, '_, 'a> {
    pub fn call(
        &mut self,
        node: Checked<'a>,
        id: FunctionId,
        arguments: &[Checked<'a>],
    ) -> Option<Value> {
        let function = &self.module.program[id];
        let mut copies = Copies::new();
        let pass = |position| self.pass(function, position, arguments, &mut copies);
        let values: SmallVec<[Value; 8]> = (0..arguments.len()).map(pass).collect();
        let result = self.module.result_type(node.ty);
        let result = match &function.instruction {
            Some(instruction) => self.instruction(node, function, instruction, &values, result),
            None => {
                if function.definition.is_none() {
                    let name = &self.module.unit.symbols[function.name];
                    let message = format!("'{name}' is called, but never defined");
                    self.module.unit.error(node.point, message);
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

    /// What `function` is given for the argument at `position`, where the object of a method is first.
    fn pass(
        &mut self,
        function: &Function<'a>,
        position: usize,
        arguments: &[Checked<'a>],
        copies: &mut Copies<'a>,
    ) -> Value {
        let argument = arguments[position];
        let Some(parameter) = function
            .parameter_at(position)
            .filter(|it| !it.ty.is_stateful())
        else {
            return self.place(argument);
        };
        let ty = parameter.ty;
        if !parameter.takes_place() {
            let value = self.value(argument);
            return if function.is_entry {
                self.spill(value, ty)
            } else {
                value
            };
        } else if needs_no_copy(function, parameter, position, arguments) {
            return self.place(argument);
        }
        let (place, temporary) = self.copy_in(parameter, argument);
        if self.is_written_back(parameter, argument) {
            copies.push((
                temporary,
                CopyOut {
                    argument,
                    place,
                    ty,
                },
            ));
        }
        temporary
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
fn needs_no_copy<'a>(
    function: &Function<'a>,
    parameter: &Parameter<'a>,
    position: usize,
    arguments: &[Checked<'a>],
) -> bool {
    let argument = arguments[position];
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
