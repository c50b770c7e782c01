//! Checks that the op of an intrinsic has exactly the types of one of its overloads.

use shale_ir::{Ir, Op, Result, Type};
use smallvec::SmallVec;

use super::overloads::Sketch;
use super::signature::{self, Passing, Signature};
use super::{Arguments, Family, Intrinsic};
use crate::{BufferPointerType, RefType, ResourceType, value_type};

pub(super) fn call(ir: &Ir, op: Op) -> Result<()> {
    let Some(intrinsic) = Intrinsic::of(ir, op) else {
        return Ok(());
    };
    let (operands, results) = (ir.types_of(ir.operands(op)), ir.types_of(ir.results(op)));
    let is_method = !matches!(intrinsic.family(), Family::Global | Family::Vulkan);
    let (mut object, mut inputs) = (None, &operands[..]);
    if is_method {
        let first = inputs.split_off_first();
        object = first
            .and_then(|&ty| value_type(ir, ty).get::<ResourceType>(ir))
            .copied();
        let may_be_place = matches!(intrinsic.family(), Family::RayQuery | Family::Stream);
        let has_method = object
            .is_some_and(|object| Intrinsic::method(&object, intrinsic.name()) == Some(intrinsic));
        if !has_method || !may_be_place && operands[0].is::<RefType>(ir) {
            return Err(ir.op_error(
                op,
                "needs an object that has this method as its first operand",
            ));
        }
    }
    let mut overloads = signature::overloads(intrinsic.row().signatures, object);
    if overloads
        .any(|signature| is_exact(ir, intrinsic, signature, object, inputs, &results) == Some(true))
    {
        return Ok(());
    }
    Err(ir.op_error(
        op,
        format!(
            "must have the types of {}",
            intrinsic.candidates(object).join(" or ")
        ),
    ))
}

/// The types of the arguments that `inputs` and `outputs` stand for, if each is passed as
/// `signature` says.
fn argument_types(
    ir: &Ir,
    signature: Signature,
    mut inputs: &[Type],
    mut outputs: &[Type],
) -> Option<SmallVec<[Type; 8]>> {
    let mut given = SmallVec::new();
    for parameter in signature.parameters() {
        let next = match parameter.passing {
            Passing::Out => outputs.split_off_first(),
            _ => inputs.split_off_first(),
        };
        let Some(&ty) = next else { break };
        if ty.is::<RefType>(ir) != (parameter.passing == Passing::Place) {
            return None;
        }
        given.push(value_type(ir, ty));
    }
    let takes_rest = signature.is_variadic() && inputs.iter().all(|ty| !ty.is::<RefType>(ir));
    given.extend_from_slice(inputs);
    (outputs.is_empty() && (inputs.is_empty() || takes_rest)).then_some(given)
}

/// Whether a call with these `inputs` and `results` fits `signature` without any conversion.
fn is_exact(
    ir: &Ir,
    intrinsic: Intrinsic,
    signature: Signature,
    object: Option<ResourceType>,
    inputs: &[Type],
    mut results: &[Type],
) -> Option<bool> {
    let returned = match signature.result {
        "void" => None,
        _ => Some(*results.split_off_first()?),
    };
    let given = argument_types(ir, signature, inputs, results)?;
    let pointer = returned.and_then(|ty| ty.get::<BufferPointerType>(ir));
    let (template, alignment) = match (signature.result, pointer) {
        ("pointer", Some(pointer)) => (pointer.pointee, pointer.alignment),
        ("R", _) => (returned, 0),
        _ => (None, 0),
    };
    let arguments = Arguments {
        object,
        template,
        alignment,
        types: &given,
    };
    let fit = intrinsic.fit(ir, signature, arguments)?;
    let wanted = fit.parameters.iter().map(|it| it.1).chain(fit.result);
    let is_same = |(wanted, &ty): (Sketch, &Type)| {
        let found = Sketch::of(ir, ty);
        found == wanted || found.numeric(ir).is_some() && found.numeric(ir) == wanted.numeric(ir)
    };
    Some(wanted.zip(given.iter().chain(&returned)).all(is_same))
}
