//! Operations on the inputs and outputs of a stage, and what must hold of them all together.

use rustc_hash::FxHashMap;
use shale_dxil::model::{Entry, SignatureElement};
use shale_dxil::*;
use shale_ir::{Name, Value};

use crate::Context;
use crate::Rule::*;

const ELEMENT_IDS: [Param; 3] = [Param::InputSigId, Param::OutputSigId, Param::OutputSigID];
const ROWS: [Param; 3] = [Param::RowIndex, Param::InputRowIndex, Param::Row];
const COLUMNS: [Param; 3] = [Param::ColIndex, Param::InputColIndex, Param::Col];

/// What the operations seen so far have done.
#[derive(Default)]
pub(crate) struct Observed {
    /// The columns written, by function, signature and element.
    written: FxHashMap<(Name, usize, usize), u32>,
    /// Whether each entry point reads `Coverage`, and whether it reads `InnerCoverage`.
    coverage: FxHashMap<Name, [bool; 2]>,
    /// Whether the counter behind each handle goes up.
    counts_up: FxHashMap<Value, bool>,
}

/// Which of an entry point's signatures an operation works on.
fn signature_of(opcode: Opcode) -> Option<usize> {
    use Opcode::*;
    match opcode {
        LoadInput | EvalSnapped | EvalSampleIndex | EvalCentroid | AttributeAtVertex => Some(0),
        StoreOutput | StoreVertexOutput | LoadOutputControlPoint => Some(1),
        LoadPatchConstant | StorePatchConstant | StorePrimitiveOutput => Some(2),
        _ => None,
    }
}

pub(super) fn check(cx: &mut Context, call: Invocation, observed: &mut Observed) {
    use Opcode::*;
    if let (BufferUpdateCounter, Some(handle), Some(step)) =
        (call.opcode, call.handle(), call.integer(Param::Inc))
    {
        let source = usage::handle_source(cx.ir, handle).and_then(|source| cx.ir.result(source.op));
        let is_up = step == 1;
        cx.require(
            *observed
                .counts_up
                .entry(source.unwrap_or(handle))
                .or_insert(is_up)
                == is_up,
            InstrOnlyOneAllocConsume,
        );
    }
    let signature = signature_of(call.opcode);
    let is_stage_bound = matches!(
        call.opcode,
        DomainLocation | OutputControlPointID | Coverage | InnerCoverage | ViewID
    ) || (EmitStream..=EmitThenCutStream).contains(&call.opcode);
    let is_thread_id = (ThreadId..=FlattenedThreadIdInGroup).contains(&call.opcode);
    if signature.is_none() && !is_stage_bound && !is_thread_id {
        return;
    }
    let (Some(entry), Some(function)) = (cx.entry(), cx.function) else {
        cx.require(is_thread_id, InstrSignatureOperationNotInEntry);
        return;
    };
    let is_patch_phase = entry.tessellation.patch_function == Some(function);
    let is_in_its_phase = match call.opcode {
        StoreOutput | OutputControlPointID => !is_patch_phase,
        StorePatchConstant => is_patch_phase,
        LoadOutputControlPoint => is_patch_phase || entry.kind != ShaderKind::Hull,
        _ => true,
    };
    if !cx.require_of(
        is_in_its_phase,
        SmOpcodeInInvalidFunction,
        "it is for the other phase of the hull shader",
    ) {
        return;
    }
    match call.opcode {
        Coverage | InnerCoverage => {
            observed.coverage.entry(function).or_default()
                [usize::from(call.opcode == InnerCoverage)] = true
        }
        _ => check_stage_operands(cx, call, entry),
    }
    // `dxv` does not look at which patch constant is read.
    if let Some(which) = signature.filter(|_| call.opcode != LoadPatchConstant)
        && let Some((position, column)) = check_access(cx, call, &entry.signatures[which].elements)
        && call.get(Param::Value).is_some()
    {
        *observed
            .written
            .entry((function, which, position))
            .or_default() |= 1u32.unbounded_shl(column);
    }
}

fn check_stage_operands(cx: &mut Context, call: Invocation, entry: &Entry) {
    use Opcode::*;
    let launch = entry.node.launch.filter(|_| entry.kind == ShaderKind::Node);
    match call.opcode {
        LoadInput => {
            let vertices = match entry.kind {
                ShaderKind::Geometry => entry.geometry.input_vertices(),
                ShaderKind::Hull | ShaderKind::Domain => entry.tessellation.input_points,
                _ => {
                    cx.require_of(
                        !call.is_given(Param::GsVertexAxis),
                        SmOperand,
                        "gsVertexAxis",
                    );
                    return;
                }
            };
            let vertex = call.integer(Param::GsVertexAxis).filter(|_| vertices > 0);
            cx.require_of(
                vertex.is_none_or(|vertex| vertex < vertices.into()),
                InstrOperandRange,
                "gsVertexAxis",
            );
        }
        DomainLocation => {
            let components = if entry.tessellation.domain == Some(TessellatorDomain::Tri) {
                3
            } else {
                2
            };
            cx.require(
                call.integer(Param::Component).unwrap_or(0) < components,
                SmDomainLocationIdxOOB,
            );
        }
        EmitStream | CutStream | EmitThenCutStream => match call.integer(Param::StreamId) {
            Some(stream) => {
                _ = cx.require_of(
                    entry.geometry.streams.max(1).unbounded_shr(stream as u32) & 1 != 0,
                    InstrOperandRange,
                    "streamId",
                )
            }
            None => cx.report(InstrOpConst, "streamId"),
        },
        ThreadId | GroupId => {
            _ = cx.require(
                launch.is_none_or(|launch| launch == NodeLaunchType::Broadcasting),
                InstrSVConflictingLaunchMode,
            )
        }
        ThreadIdInGroup | FlattenedThreadIdInGroup => {
            _ = cx.require(
                launch != Some(NodeLaunchType::Thread),
                InstrSVConflictingLaunchMode,
            )
        }
        _ => {}
    }
}

/// Checks the element, the row and the column that `call` names, and returns the first and the last.
fn check_access(
    cx: &mut Context,
    call: Invocation,
    elements: &[SignatureElement],
) -> Option<(usize, u32)> {
    let integer = |names: &[Param]| cx.ir.constant_integer(call.any(names)?);
    let (id, row, column) = (integer(&ELEMENT_IDS), integer(&ROWS), integer(&COLUMNS));
    cx.require_of(
        id.is_some() && column.is_some(),
        InstrOpConst,
        "the element and the column",
    );
    let element = elements.get(id? as usize);
    cx.require_of(
        element.is_some(),
        InstrOpConstRange,
        "the signature has no such element",
    );
    let (element, column) = (element?, column?);
    cx.require_of(
        row.is_none_or(|row| row < element.rows.into()),
        InstrOperandRange,
        "the row",
    );
    cx.require_of(
        column <= element.columns.into(),
        InstrOperandRange,
        "the column",
    );
    match call.opcode {
        Opcode::EvalSnapped | Opcode::EvalSampleIndex | Opcode::EvalCentroid => {
            cx.require(
                element.interpolation.is_linear(),
                InstrEvalInterpolationMode,
            );
            cx.require(
                element.kind != SemanticKind::Position,
                InstrCannotPullPosition,
            );
        }
        Opcode::AttributeAtVertex => {
            cx.require(
                element.interpolation == InterpolationMode::Constant,
                InstrAttributeAtVertexNoInterpolation,
            );
        }
        _ => {}
    }
    Some((id? as usize, column as u32))
}

impl Observed {
    /// Checks what can be known only when all the code has been seen.
    pub(crate) fn check(&self, cx: &mut Context) {
        for entry in &cx.program.entries {
            let Some(main) = entry
                .function
                .filter(|&main| cx.program.definition(main).is_some())
            else {
                continue;
            };
            cx.enter(Some(main));
            cx.require(
                self.coverage.get(&main) != Some(&[true, true]),
                SmPSCoverageAndInnerCoverage,
            );
            // A hull shader may leave parts of its control points unwritten.
            match entry.tessellation.patch_function {
                Some(patch) => self.check_outputs(cx, entry, patch, 2),
                None => self.check_outputs(cx, entry, main, 1),
            }
        }
    }

    fn check_outputs(&self, cx: &mut Context, entry: &Entry, function: Name, which: usize) {
        for (position, element) in entry.signatures[which].elements.iter().enumerate() {
            let written = self
                .written
                .get(&(function, which, position))
                .copied()
                .unwrap_or(0);
            let is_complete = written == 1u32.unbounded_shl(element.columns.into()).wrapping_sub(1);
            let may_be_partial =
                matches!(element.kind, SemanticKind::Arbitrary | SemanticKind::Target);
            cx.require_of(
                is_complete || may_be_partial,
                SmUndefinedOutput,
                cx.quoted(element.name),
            );
            cx.require(
                element.kind != SemanticKind::Position || written == 0b1111,
                SmCompletePosition,
            );
        }
    }
}
