//! The bodies of functions: one walk over their instructions, then the shape of their control flow.

mod flow;
mod instructions;
mod ordering;
mod pointers;

use shale_dxil::{Instruction, Invocation};
use shale_ir::Holder;

use crate::operations::{self, Observed};
use crate::{Context, metadata};

pub(crate) fn check(cx: &mut Context) {
    let (ir, mut observed) = (cx.ir, Observed::default());
    for function in &cx.usage.functions {
        cx.enter(Some(function.name));
        let mut calls = Vec::new();
        for block in ir.blocks(ir.regions(function.op)[0]) {
            for &phi in ir
                .arguments(block)
                .iter()
                .filter(|_| ir.previous_block(block).is_some())
            {
                cx.instruction = Some(phi.into());
                metadata::check_attachments(cx, Holder::Argument(phi));
                instructions::check_result(cx, phi);
            }
            for (op, instruction) in ir
                .ops(block)
                .filter_map(|op| Some((op, Instruction::of(ir, op)?)))
            {
                cx.instruction = Some(op.into());
                metadata::check_attachments(cx, Holder::Op(op));
                instructions::check(cx, op, &instruction);
                calls.extend(Invocation::of(ir, op));
            }
        }
        // DXC's validator reports on a function's operations from the last to the first.
        for &call in calls.iter().rev() {
            cx.instruction = Some(call.op.into());
            operations::check(cx, call, &mut observed);
        }
        cx.instruction = None;
        let graph = flow::check(cx, function.op);
        ordering::check(cx, &graph, &calls);
    }
    flow::check_recursion(cx);
    observed.check(cx);
    cx.enter(None);
}
