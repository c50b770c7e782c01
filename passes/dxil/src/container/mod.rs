//! The parts of the container, against the module that they describe.

mod root_layout;
mod root_signature;

use rustc_hash::FxHashSet;
use shale_dxil::Part;
use shale_dxil::parts::{self, FourCc, PipelineState, ProgramVersion, Words};

use crate::Context;
use crate::Rule::*;

/// The parts that any container may have, whatever they hold.
const UNCHECKED: [&[u8; 4]; 5] = [b"STAT", b"ILDB", b"ILDN", b"PRIV", b"RDEF"];

pub(crate) fn check(cx: &mut Context) {
    let (ir, program) = (cx.ir, cx.program);
    let mut names = FxHashSet::default();
    for part in parts::listed(ir, program.module) {
        match FourCc::from_name(ir, part.name) {
            Some(name) if names.insert(name) => check_part(cx, name, &part),
            Some(name) => cx.report(ContainerPartRepeated, name),
            None => cx.report(ContainerPartInvalid, cx.quoted(part.name)),
        }
    }
    // A module that lists no parts gets the right ones when it is written.
    if names.is_empty() {
        if let Some(state) = PipelineState::new(program, cx.usage) {
            check_pipeline_state(cx, &state.to_bytes(), &state);
        }
        let own = parts::derive(program, cx.usage, FourCc::ROOT_SIGNATURE, &[]);
        return own
            .into_iter()
            .for_each(|bytes| root_signature::check(cx, &bytes));
    }
    for name in parts::required(program) {
        cx.require_of(names.contains(&name), ContainerPartMissing, name);
    }
}

fn check_part(cx: &mut Context, name: FourCc, part: &Part) {
    let program = cx.program;
    if let Some(version) = part.version {
        cx.require(
            version.shader == ProgramVersion::of(program).shader,
            SmProgramVersion,
        );
    }
    let Some(bytes) = part.content.as_ref().map(|content| &content.0[..]) else {
        return;
    };
    match name {
        _ if UNCHECKED.contains(&&name.0) => {}
        FourCc::HASH => _ = cx.require_of(bytes.len() == 20, ContainerPartInvalid, name),
        FourCc::COMPILER_VERSION => {
            _ = cx.require_of(
                program.is_library() && is_compiler_version(bytes),
                ContainerPartInvalid,
                name,
            )
        }
        FourCc::ROOT_SIGNATURE if !program.is_library() => root_signature::check(cx, bytes),
        FourCc::PIPELINE_STATE if let Some(expected) = PipelineState::new(program, cx.usage) => {
            check_pipeline_state(cx, bytes, &expected)
        }
        _ => match parts::derive(program, cx.usage, name, &part.subobjects) {
            Some(expected)
                if FourCc::SIGNATURES.contains(&name)
                    && parts::is_same_signature(bytes, &expected) => {}
            Some(expected) => _ = cx.require_of(bytes == expected, ContainerPartMatches, name),
            None => cx.report(ContainerPartInvalid, name),
        },
    }
}

/// Two words of version and flags, a count of commits, and then strings with their size before them.
fn is_compiler_version(bytes: &[u8]) -> bool {
    let mut rest = Words(bytes);
    let strings = rest
        .words()
        .and_then(|[_, _, _, size]| rest.bytes(size.into()));
    strings.is_some_and(|strings| strings.last().is_none_or(|&last| last == 0)) && rest.0.len() < 4
}

fn check_pipeline_state(cx: &mut Context, bytes: &[u8], expected: &PipelineState) {
    let name = FourCc::PIPELINE_STATE;
    let found = PipelineState::read(Words(bytes));
    if matches!(&found, Some((found, true)) if found == expected) {
        return;
    }
    match found.filter(|(found, _)| found.has_layout_of(expected)) {
        Some((found, all_used)) => {
            cx.require_of(found == *expected, ContainerContentMatches, name);
            cx.require_of(all_used, ContainerUnusedItemInTable, name);
        }
        None => cx.report(ContainerContentInvalid, name),
    }
    cx.report(ContainerPartMatches, name);
}
