//! Operations that must come once, or before or after others.

use rustc_hash::{FxHashMap, FxHashSet};
use shale_dxil::{Invocation, Opcode, Param, ShaderKind, pointee};
use shale_ir::Op;
use shale_ir::analysis::{Direction, DominatorTree, Node};

use super::flow::Flow;
use crate::Context;
use crate::Rule::{self, *};

const LARGEST_PAYLOAD: u64 = 16384;

/// The operations of one function.
struct Calls<'a> {
    flow: &'a Flow,
    all: &'a [Invocation<'a>],
}

impl<'a> Calls<'a> {
    /// Those with one of `opcodes`, each with its place among all and its block.
    fn find(&self, cx: &Context, opcodes: &[Opcode]) -> Vec<(usize, Invocation<'a>, Node)> {
        let calls = self
            .all
            .iter()
            .enumerate()
            .filter(|(_, call)| opcodes.contains(&call.opcode));
        calls
            .filter_map(|(place, &call)| Some((place, call, self.node(cx, call.op)?)))
            .collect()
    }

    fn node(&self, cx: &Context, op: Op) -> Option<Node> {
        self.flow.graph.entry(cx.ir.block_of(op)?)
    }

    /// The last call of `opcode`, after reporting `rule` for each but the first.
    fn only(
        &self,
        cx: &mut Context,
        opcode: Opcode,
        rule: Rule,
    ) -> Option<(usize, Invocation<'a>, Node)> {
        let mut calls = self.find(cx, &[opcode]);
        for (position, (_, call, _)) in calls.iter().enumerate() {
            cx.instruction = Some(call.op.into());
            cx.require(position == 0, rule);
        }
        calls.pop()
    }
}

pub(super) fn check(cx: &mut Context, flow: &Flow, all: &[Invocation]) {
    let calls = Calls { flow, all };
    match cx.entry().map(|entry| (entry.kind, entry.payload_size)) {
        Some((ShaderKind::Mesh, declared)) => check_mesh(cx, &calls, declared),
        Some((ShaderKind::Amplification, declared)) => check_amplification(cx, &calls, declared),
        _ => {}
    }
    check_completed_records(cx, &calls);
}

/// Checks the payload that `call` is overloaded on against its declared size, and both against the limit.
fn check_payload(
    cx: &mut Context,
    call: Invocation,
    declared: u32,
    [declared_rule, limit_rule]: [Rule; 2],
) {
    let size = pointee(cx.ir, call.overload()).map_or(0, |payload| cx.program.size_of(payload));
    cx.at_most(size, declared, declared_rule);
    cx.at_most(size.max(declared.into()), LARGEST_PAYLOAD, limit_rule);
}

fn check_mesh(cx: &mut Context, calls: &Calls, declared: u32) {
    if let Some((_, call, _)) = calls.only(cx, Opcode::GetMeshPayload, InstrMultipleGetMeshPayload)
    {
        check_payload(
            cx,
            call,
            declared,
            [SmMeshShaderPayloadSizeDeclared, SmMeshShaderPayloadSize],
        );
    }
    let counts = calls.only(
        cx,
        Opcode::SetMeshOutputCounts,
        InstrMultipleSetMeshOutputCounts,
    );
    for (_, output, node) in calls.find(
        cx,
        &[
            Opcode::StoreVertexOutput,
            Opcode::StorePrimitiveOutput,
            Opcode::EmitIndices,
        ],
    ) {
        cx.instruction = Some(output.op.into());
        let Some((_, _, counts_node)) = counts else {
            return cx.report(InstrMissingSetMeshOutputCounts, "");
        };
        cx.require(
            calls.flow.dominators.dominates(counts_node, node),
            InstrNonDominatingSetMeshOutputCounts,
        );
    }
}

fn check_amplification(cx: &mut Context, calls: &Calls, declared: u32) {
    let Some((_, call, node)) = calls.only(cx, Opcode::DispatchMesh, InstrNotOnceDispatchMesh)
    else {
        return cx.report(InstrNotOnceDispatchMesh, "");
    };
    let post_dominators = DominatorTree::in_direction(&calls.flow.graph, Direction::Backward);
    let entry = calls.flow.graph.nodes().next();
    cx.require(
        entry.is_some_and(|entry| post_dominators.dominates(node, entry)),
        InstrNonDominatingDispatchMesh,
    );
    check_payload(
        cx,
        call,
        declared,
        [
            SmAmplificationShaderPayloadSizeDeclared,
            SmAmplificationShaderPayloadSize,
        ],
    );
}

/// No path leads from `OutputComplete` to a use of its handle, unless the handle is made anew on it.
fn check_completed_records(cx: &mut Context, calls: &Calls) {
    let (ir, completions) = (cx.ir, calls.find(cx, &[Opcode::OutputComplete]));
    if completions.is_empty() {
        return;
    }
    let places: FxHashMap<_, _> = calls
        .all
        .iter()
        .enumerate()
        .map(|(place, call)| (call.op, place))
        .collect();
    for (place, completion, node) in completions {
        let Some(handle) = completion
            .get(Param::Output)
            .filter(|&handle| ir.constant(handle).is_none())
        else {
            continue;
        };
        let origin = ir
            .defining_block(handle)
            .and_then(|block| calls.flow.graph.entry(block));
        let (mut later, mut pending) = (FxHashSet::default(), vec![node]);
        while let Some(from) = pending.pop() {
            pending.extend(
                calls
                    .flow
                    .graph
                    .successors(from)
                    .iter()
                    .filter(|&&to| Some(to) != origin && later.insert(to)),
            );
        }
        for user in ir.users(handle).filter(|&user| user != completion.op) {
            let is_later =
                |at| later.contains(&at) || (at == node && places.get(&user) > Some(&place));
            cx.instruction = Some(user.into());
            cx.require(
                !calls.node(cx, user).is_some_and(is_later),
                InstrNodeRecordHandleUseAfterComplete,
            );
        }
    }
}
