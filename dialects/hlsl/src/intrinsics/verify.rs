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

/// Whether a call with these `inputs` and `results` fits `signature` without any conversion.
fn is_exact<'a>(
    ir: &Ir,
    intrinsic: Intrinsic,
    signature: Signature,
    object: Option<ResourceType>,
    mut inputs: &'a [Type],
    mut results: &'a [Type],
) -> Option<bool> {
    let returned = if signature.result == "void" {
        None
    } else {
        Some(*results.split_off_first()?)
    };
    let mut given = SmallVec::<[Type; 8]>::new();
    for parameter in signature.parameters() {
        let source = if parameter.passing == Passing::Out {
            &mut results
        } else {
            &mut inputs
        };
        let Some(&ty) = source.split_off_first() else {
            break;
        };
        (ty.is::<RefType>(ir) == (parameter.passing == Passing::Place))
            .then(|| given.push(value_type(ir, ty)))?;
    }
    let are_values = inputs.iter().all(|ty| !ty.is::<RefType>(ir));
    (results.is_empty() && (inputs.is_empty() || signature.is_variadic() && are_values))
        .then(|| given.extend_from_slice(inputs))?;

    let pointer = returned
        .and_then(|ty| ty.get::<BufferPointerType>(ir))
        .filter(|_| signature.result == "pointer");
    let template = pointer.map_or(returned.filter(|_| signature.result == "R"), |pointer| {
        pointer.pointee
    });
    let alignment = pointer.map_or(0, |pointer| pointer.alignment);
    let fit = intrinsic.fit(
        ir,
        signature,
        Arguments {
            object,
            template,
            alignment,
            types: &given,
        },
    )?;
    let wanted = fit
        .parameters
        .iter()
        .map(|parameter| parameter.1)
        .chain(fit.result);
    let is_same = |(wanted, ty): (Sketch, Type)| {
        let found = Sketch::of(ir, ty);
        found == wanted
            || found
                .numeric(ir)
                .is_some_and(|numeric| wanted.numeric(ir) == Some(numeric))
    };
    Some(
        wanted
            .zip(given.iter().copied().chain(returned))
            .all(is_same),
    )
}
