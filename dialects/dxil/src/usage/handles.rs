//! Follows pointers and handles back to where they come from.

use shale_ir::{Ir, Name, Value};

use crate::model::{Program, Resource, ResourceProperties};
use crate::{Bitcast, GetElementPtr, Invocation, Load, Opcode, Param, ResourceClass, constants};

/// How many steps back a pointer or a handle is followed. Unreachable code may go in circles.
const STEPS: usize = 64;

/// The global variable that `pointer` points into.
pub fn base_variable(ir: &Ir, mut pointer: Value) -> Option<Name> {
    for _ in 0..STEPS {
        let op = ir.definition(pointer)?;
        if !ir.is::<GetElementPtr>(op) && !ir.is::<Bitcast>(op) {
            return constants::base_symbol(ir, ir.constant(pointer)?);
        }
        pointer = ir.operands(op)[0];
    }
    None
}

/// The operation that made `handle`, before any annotation.
pub fn handle_source(ir: &Ir, handle: Value) -> Option<Invocation<'_>> {
    let annotated = |call: &Invocation| Invocation::defining(ir, call.get(Param::Res)?);
    let chain = std::iter::successors(Invocation::defining(ir, handle), annotated);
    chain
        .take(STEPS)
        .find(|call| call.opcode != Opcode::AnnotateHandle)
}

impl Program<'_> {
    /// The record of the resource that `source`, an operation that makes a handle, names.
    pub fn bound_resource(&self, source: Invocation) -> Option<&Resource> {
        let ir = self.ir;
        match source.opcode {
            Opcode::CreateHandle => {
                let class = ResourceClass::from_number(source.integer(Param::ResourceClass)?)?;
                self.resources_of(class)
                    .get(usize::try_from(source.integer(Param::RangeId)?).ok()?)
            }
            Opcode::CreateHandleForLib => {
                let load = ir.defining_op::<Load>(source.get(Param::Resource)?)?;
                self.resource_of_variable(base_variable(ir, load.pointer)?)
            }
            _ => None,
        }
    }

    /// What `handle` is known to be: by its annotation, or else by the table of resources.
    pub fn properties_of(&self, handle: Value) -> Option<ResourceProperties> {
        let call = Invocation::defining(self.ir, handle)?;
        call.annotation()
            .or_else(|| Some(self.bound_resource(call)?.properties))
    }
}
