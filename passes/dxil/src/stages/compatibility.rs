//! Whether an entry point may have the features that its code, and the code that it calls, uses.

use shale_dxil::model::Entry;
use shale_dxil::usage::{Flags, Needs};
use shale_dxil::{NodeLaunchType, ShaderKind};

use crate::Context;
use crate::Rule::{self, *};

/// The rules that code with these `needs` breaks when `entry` runs it.
fn conflicts(cx: &Context, entry: &Entry, needs: Needs) -> impl Iterator<Item = Rule> + use<> {
    let (kind, [x, y, z]) = (entry.kind, entry.threads);
    let derives = needs.flags & Flags::DERIVATIVES != 0 && kind.has_thread_group();
    let has_quads = if (y, z) == (1, 1) {
        x % 4 == 0
    } else {
        x % 2 == 0 && y % 2 == 0
    };
    let is_by_thread =
        kind == ShaderKind::Node && entry.node.launch == Some(NodeLaunchType::Thread);
    let all = [
        (!needs.stages.contains(kind), SmIncompatibleStage),
        (!cx.has_model(needs.model), SmIncompatibleShaderModel),
        (derives && is_by_thread, SmIncompatibleDerivLaunch),
        (derives && !has_quads, SmIncompatibleThreadGroupDim),
        (
            derives && !cx.has_model(6),
            SmIncompatibleDerivInComputeShaderModel,
        ),
        (
            needs.flags & Flags::GROUP != 0 && !entry.has_visible_group(),
            SmIncompatibleRequiresGroup,
        ),
    ];
    all.into_iter()
        .filter_map(|(is_broken, rule)| is_broken.then_some(rule))
}

pub(super) fn check(cx: &mut Context, entry: &Entry) {
    let usage = cx.usage;
    let Some(main) = entry.function.and_then(|name| usage.function(name)) else {
        return;
    };
    let mut unexplained: Vec<_> = conflicts(cx, entry, main.total).collect();
    if unexplained.is_empty() {
        return;
    }
    let callees = usage
        .reached_from(entry)
        .into_iter()
        .filter(|function| function.op != main.op);
    let culprits: Vec<_> = callees
        .flat_map(|callee| conflicts(cx, entry, callee.own).map(|rule| (callee.name, rule)))
        .collect();
    unexplained.retain(|rule| culprits.iter().all(|culprit| culprit.1 != *rule));
    cx.require(culprits.is_empty(), SmIncompatibleCallInEntry);
    cx.require(unexplained.is_empty(), SmIncompatibleOperation);
    for (function, rule) in unexplained
        .into_iter()
        .map(|rule| (main.name, rule))
        .chain(culprits)
    {
        cx.enter(Some(function));
        cx.report(rule, "");
    }
}
