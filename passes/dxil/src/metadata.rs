//! The target, the versions, the shader flags, and the metadata that DXIL knows.

use shale_dxil::metadata::attachments;
use shale_dxil::usage::Flags;
use shale_dxil::{ArrayType, Constant, Module, Switch, constants, parts};
use shale_ir::builtin::StringAttr;
use shale_ir::{Attribute, Holder, Traits};

use crate::Context;
use crate::Rule::*;

/// The last minor version of DXIL and of the validator that a module may ask for.
const LATEST_VERSION: u32 = 10;

const KNOWN_LISTS: &str = "dx.version dx.valver dx.shaderModel dx.entryPoints dx.resources dx.typeAnnotations \
    dx.controlflow.hints dx.viewIdState dx.dxrPayloadAnnotations dx.counters dx.rootSignature dx.subobjects \
    dx.intermediateOptions dx.source.contents dx.source.defines dx.source.mainFileName dx.source.args \
    dx.binding.table llvm.ident llvm.module.flags llvm.dbg.cu llvm.dbg.contents llvm.dbg.defines \
    llvm.dbg.mainFileName llvm.dbg.args";

pub(crate) fn check(cx: &mut Context) {
    let (ir, program) = (cx.ir, cx.program);
    let triple = ir
        .get::<Module>(program.module)
        .and_then(|module| module.triple);
    cx.require(
        triple.is_some_and(|triple| ir.text(triple) == "dxil-ms-dx"),
        MetaTarget,
    );
    check_lists(cx);
    check_versions(cx);
    check_flags(cx);
}

fn check_lists(cx: &mut Context) {
    let (ir, table) = (cx.ir, &cx.program.metadata);
    // A module that lists no parts has its debug information moved to one when it is written.
    let is_in_container = parts::listed(ir, cx.program.module).next().is_some();
    for list in table.all_named() {
        let name = ir.text(list.name);
        let is_known = KNOWN_LISTS.split(' ').any(|known| known == name)
            && !(is_in_container && name.starts_with("llvm.dbg."));
        cx.require_of(is_known, MetaKnown, cx.quoted(list.name));
        let mut tuples = list.nodes.iter().map(|&node| table.tuple(node));
        match name {
            "llvm.ident" => {
                let is_text = |tuple: Option<&[Attribute]>| matches!(tuple, Some([only]) if only.is::<StringAttr>(ir));
                cx.require_of(
                    tuples.all(is_text),
                    BitcodeValid,
                    "a node of llvm.ident must hold one string",
                );
            }
            "llvm.module.flags" => {
                let is_behaviour = |first| matches!(constants::integer(ir, first), Some(1..=6));
                let are_sound = tuples
                    .all(|tuple| matches!(tuple, Some(&[first, _, _]) if is_behaviour(first)));
                cx.require_of(
                    are_sound,
                    BitcodeValid,
                    "a module flag must be a behaviour, a name and a value",
                );
            }
            "dx.viewIdState" => {
                let is_array = |&only: &Attribute| {
                    Constant::of(ir, only).is_some_and(|(_, ty)| ty.is::<ArrayType>(ir))
                };
                cx.require_of(
                    tuples.all(|tuple| matches!(tuple, Some([only]) if is_array(only))),
                    MetaWellFormed,
                    "a node of dx.viewIdState must hold one array",
                );
            }
            _ => {}
        }
    }
}

fn check_versions(cx: &mut Context) {
    let (model, dxil_version) = (cx.program.model, cx.program.dxil_version);
    for (what, (major, minor)) in [
        ("validator", cx.program.validator_version),
        ("DXIL", dxil_version),
    ] {
        cx.require_of(
            major == 1 && minor <= LATEST_VERSION,
            MetaVersionSupported,
            format_args!("{what} {major}.{minor}"),
        );
    }
    let needed = model.minor.min(LATEST_VERSION);
    cx.require_of(
        dxil_version == (1, needed),
        SmDxilVersion,
        format_args!("{model} needs DXIL 1.{needed}"),
    );
}

fn check_flags(cx: &mut Context) {
    let (declared, actual) = (cx.program.flags, cx.usage.flags(cx.program));
    // Older compilers set this flag for subobjects too, which are no longer in the module.
    let unknowable = if cx.program.validator_is_at_least(8) {
        0
    } else {
        declared & Flags::RAYTRACING_1_1
    };
    cx.require_of(
        declared == actual | unknowable,
        MetaFlagsUsage,
        format_args!("declared {declared}, in use {actual}"),
    );
}

/// Checks what is attached to an instruction or a phi.
pub(crate) fn check_attachments(cx: &mut Context, instruction: Holder) {
    for (kind, node) in attachments(cx.ir, instruction) {
        let operands = cx.program.metadata.tuple(node).unwrap_or_default();
        match cx.ir.text(kind) {
            "dbg" | "dx.dbg.varlayout" | "noalias" | "alias.scope" | "range" => {}
            "llvm.loop" => check_loop(cx, node, operands),
            "tbaa" => check_alias_type(cx, operands),
            "dx.precise" => _ = marker(cx, operands),
            "dx.nonuniform" => {
                let value = marker(cx, operands);
                cx.require_of(
                    value.is_none_or(|value| value == 1),
                    MetaValueRange,
                    "dx.nonuniform must be 1",
                );
            }
            "dx.controlflow.hints" => check_hints(cx, instruction, operands),
            _ => cx.report(MetaUsed, cx.quoted(kind)),
        }
    }
}

/// A node of `tbaa` is a name or a node, then its parent, then whether the memory is constant.
fn check_alias_type(cx: &mut Context, operands: &[Attribute]) {
    /// More than any chain of types has links, though one may go in a circle.
    const LONGEST: usize = 64;
    let (ir, table) = (cx.ir, &cx.program.metadata);
    let mut chain =
        std::iter::successors(Some(operands), |operands| table.tuple(*operands.get(1)?))
            .take(LONGEST);
    let is_sound = |operands: &[Attribute]| match *operands {
        [_] => true,
        [_, parent] => table.tuple(parent).is_some(),
        [_, parent, constant] => {
            table.tuple(parent).is_some() && matches!(constants::integer(ir, constant), Some(0 | 1))
        }
        _ => false,
    };
    cx.require_of(chain.all(is_sound), MetaWellFormed, "in tbaa");
}

/// A loop's node refers to itself, and to nodes that say how to unroll the loop.
fn check_loop(cx: &mut Context, node: Attribute, operands: &[Attribute]) {
    let (ir, table) = (cx.ir, &cx.program.metadata);
    let is_hint = |operands: &[Attribute]| {
        let name = operands
            .first()
            .and_then(|name| name.get::<StringAttr>(ir))
            .map(|name| ir.text(name.0));
        match (name, operands) {
            (Some("llvm.loop.unroll.disable" | "llvm.loop.unroll.full"), [_]) => true,
            (Some("llvm.loop.unroll.count"), &[_, count]) => {
                constants::integer(ir, count).is_some()
            }
            _ => false,
        }
    };
    let mut hints = operands.iter().filter(|&&operand| operand != node);
    cx.require_of(
        is_hint(operands) || hints.all(|&hint| table.tuple(hint).is_some_and(is_hint)),
        MetaWellFormed,
        "a loop's hint is unknown",
    );
}

/// The one integer that a marker holds.
fn marker(cx: &mut Context, operands: &[Attribute]) -> Option<u64> {
    let value = <[_; 1]>::try_from(operands)
        .ok()
        .and_then(|[only]| constants::integer(cx.ir, only));
    cx.require_of(value.is_some(), MetaWellFormed, "expected one integer");
    value
}

/// The hints follow a reference to the node itself and its name.
fn check_hints(cx: &mut Context, instruction: Holder, operands: &[Attribute]) {
    const BRANCH: u64 = 1;
    const FLATTEN: u64 = 2;
    const FORCE_CASE: u64 = 5;
    let ir = cx.ir;
    let (Holder::Op(op), true) = (
        instruction,
        matches!(instruction, Holder::Op(op) if ir.has(op, Traits::TERMINATOR)),
    ) else {
        return cx.report(MetaControlFlowHintNotOnControlFlow, "");
    };
    let hints: Vec<_> = operands
        .iter()
        .skip(2)
        .map(|&hint| constants::integer(ir, hint).unwrap_or(0))
        .collect();
    cx.require(
        hints
            .iter()
            .all(|hint| [BRANCH, FLATTEN, FORCE_CASE].contains(hint)),
        MetaInvalidControlFlowHint,
    );
    cx.require(
        !(hints.contains(&BRANCH) && hints.contains(&FLATTEN)),
        MetaBranchFlatten,
    );
    cx.require(
        !hints.contains(&FORCE_CASE) || ir.is::<Switch>(op),
        MetaForceCaseOnSwitch,
    );
}
