//! The methods of `RayQuery`.

use shale_ir::{Result, Type, Value, Values};
use shale_spirv::{Opcode, build};

use crate::context::Context;
use crate::intrinsics::{Call, rays};
use crate::places;

/// What a method does.
#[derive(Clone, Copy)]
pub enum Query {
    /// `TraceRayInline`.
    Initialize,
    /// One instruction on the query and the arguments.
    Whole(Opcode),
    /// Asks about the intersection that is being considered.
    Candidate(Opcode),
    /// Asks about the closest intersection so far.
    Committed(Opcode),
    /// Whether the candidate is a box that is not opaque.
    NonOpaque,
}

/// Lowers a method of a ray query.
pub fn lower(cx: &mut Context, call: &Call, query: Query) -> Result<Values> {
    let place = places::of(cx, call.old[0]);
    let mut operands = call.values.clone();
    operands[0] = places::load(cx, &place)?;
    let opcode = match query {
        Query::Initialize => {
            // The flags of the type count as well as those of the call.
            let flags = call.object(cx)?.count;
            if flags != 0 {
                operands[2] = cx.apply_with(Opcode::BitwiseOr, operands[2], flags.into());
            }
            operands.pop();
            operands.extend(rays::ray_operands(cx, call, 4)?);
            Opcode::RayQueryInitializeKHR
        }
        Query::Whole(opcode) => opcode,
        Query::Candidate(opcode) | Query::Committed(opcode) => {
            operands.push(cx.uint(matches!(query, Query::Committed(_)).into()));
            opcode
        }
        Query::NonOpaque => {
            let is_opaque = cx.emit(
                Opcode::RayQueryGetIntersectionCandidateAABBOpaqueKHR,
                Type::I1,
                &operands,
            );
            return Ok(Values::from_slice(&[
                cx.apply(Opcode::LogicalNot, &[is_opaque])
            ]));
        }
    };
    if call.results.is_empty() {
        build::effect(cx, opcode, &operands, &[]);
        return Ok(Values::new());
    }
    ask(cx, call, opcode, &operands).map(|answer| Values::from_slice(&[answer]))
}

fn ask(cx: &mut Context, call: &Call, opcode: Opcode, operands: &[Value]) -> Result<Value> {
    let wanted = call.result(cx)?;
    let ty = cx.numeric_type(rays::native(wanted));
    let answer = cx.emit(opcode, ty, operands);
    Ok(rays::from_native(cx, answer, wanted))
}
