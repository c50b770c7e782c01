//! `ISG1`, `OSG1` and `PSG1`: a signature as Direct3D's runtime reads it, one record for each row.

use rustc_hash::FxHashMap;

use super::bytes::{Words, pad, put};
use crate::model::{Entry, Program, SignatureElement};
use crate::usage::Flags;
use crate::{
    ComponentType, SemanticInterpretationKind, SemanticKind, ShaderKind, TessellatorDomain,
};

const HEADER_SIZE: usize = 8;
const RECORD_SIZE: usize = 32;

/// The runtime's number for a system value.
fn system_value(kind: SemanticKind, domain: Option<TessellatorDomain>, row: usize) -> u32 {
    use SemanticKind::*;
    match (kind, domain) {
        (Position, _) => 1,
        (ClipDistance, _) => 2,
        (CullDistance, _) => 3,
        (RenderTargetArrayIndex, _) => 4,
        (ViewPortArrayIndex, _) => 5,
        (VertexID, _) => 6,
        (PrimitiveID, _) => 7,
        (InstanceID, _) => 8,
        (IsFrontFace, _) => 9,
        (SampleIndex, _) => 10,
        (TessFactor, Some(TessellatorDomain::Quad)) => 11,
        (InsideTessFactor, Some(TessellatorDomain::Quad)) => 12,
        (TessFactor, Some(TessellatorDomain::Tri)) => 13,
        (InsideTessFactor, Some(TessellatorDomain::Tri)) => 14,
        // An isoline's first factor is its density, and the second its detail.
        (TessFactor, Some(TessellatorDomain::IsoLine)) => 16 - u32::from(row == 1),
        (Barycentrics, _) => 23,
        (ShadingRate, _) => 24,
        (CullPrimitive, _) => 25,
        (Target, _) => 64,
        (Depth, _) => 65,
        (Coverage, _) => 66,
        (DepthGreaterEqual, _) => 67,
        (DepthLessEqual, _) => 68,
        (StencilRef, _) => 69,
        (InnerCoverage, _) => 70,
        _ => 0,
    }
}

/// The runtime's number for a component type.
pub(super) fn component_type(program: &Program, component: ComponentType) -> u8 {
    use ComponentType::*;
    match component {
        I1 => program.validator_is_at_least(5).into(),
        U32 => 1,
        I32 => 2,
        F32 => 3,
        U16 => 4,
        I16 => 5,
        F16 => 6,
        U64 => 7,
        I64 => 8,
        F64 => 9,
        _ => 0,
    }
}

fn minimum_precision(program: &Program, component: ComponentType) -> u32 {
    match component {
        _ if program.flags & Flags::NATIVE_LOW_PRECISION != 0 => 0,
        ComponentType::F16 => 1,
        ComponentType::I16 => 4,
        ComponentType::U16 => 5,
        _ => 0,
    }
}

/// The element's columns, and above them those that an input always reads or an output never writes.
fn masks(program: &Program, element: &SignatureElement, is_input: bool) -> u32 {
    let shift = if element.is_allocated() {
        element.start_column as u32
    } else {
        0
    };
    let columns =
        (1u32.unbounded_shl(element.columns.into()).wrapping_sub(1)).unbounded_shl(shift) & 0xFF;
    let used = element.usage_mask.unbounded_shl(shift);
    let second = match (program.validator_is_at_least(5), is_input) {
        (true, true) => used,
        (true, false) => !used & 0xF,
        (false, true) => 0,
        (false, false) => !columns,
    };
    columns | (second & 0xFF) << 8
}

type Record = [u32; 8];

fn order(&[stream, name, _, _, _, register, ..]: &Record) -> (u32, u32, u32) {
    (stream, register, name)
}

/// The steps of quicksort that come before a stable sort of short runs. DXC sorts in this way, and
/// its validator compares bytes, so records that tie must end up in the order that this leaves.
fn partition(records: &mut [Record], depth: u32) {
    const SHORT_RUN: usize = 16;
    if records.len() <= SHORT_RUN || depth == 0 {
        return;
    }
    let [first, middle, last] = [1, records.len() / 2, records.len() - 1];
    let is_less = |one: usize, other: usize| order(&records[one]) < order(&records[other]);
    let [lower, upper] = if is_less(first, middle) {
        [first, middle]
    } else {
        [middle, first]
    };
    let median = if is_less(upper, last) {
        upper
    } else if is_less(lower, last) {
        last
    } else {
        lower
    };
    records.swap(0, median);
    let (pivot, mut left, mut right) = (order(&records[0]), 1, records.len());
    loop {
        left += records[left..]
            .iter()
            .take_while(|record| order(record) < pivot)
            .count();
        right -= 1 + records[..right]
            .iter()
            .rev()
            .take_while(|record| pivot < order(record))
            .count();
        if left >= right {
            break;
        }
        records.swap(left, right);
        left += 1;
    }
    let (low, high) = records.split_at_mut(left);
    partition(low, depth - 1);
    partition(high, depth - 1);
}

/// Whether two parts differ at most in the order of records that tie, which depends on the C++
/// library that DXC was built with.
pub fn is_same_signature(one: &[u8], other: &[u8]) -> bool {
    fn split(part: &[u8]) -> Option<([u32; 2], Vec<Record>, &[u8])> {
        let mut rest = Words(part);
        let header = rest.words()?;
        let mut records: Vec<Record> = (0..header[0])
            .map(|_| rest.words())
            .collect::<Option<_>>()?;
        records
            .chunk_by_mut(|one, next| order(one) == order(next))
            .for_each(<[_]>::sort_unstable);
        Some((header, records, rest.0))
    }
    one == other || split(one).is_some_and(|one| Some(one) == split(other))
}

/// The part for the signature of `shader` at the position `which`.
pub(super) fn write(program: &Program, shader: &Entry, which: usize) -> Option<Vec<u8>> {
    use SemanticInterpretationKind::{Na, NotInSig};
    let is_input = which == 0 || (which == 2 && shader.kind == ShaderKind::Domain);
    let elements = shader.signatures[which].elements.iter();
    let elements = elements.filter(|element| !matches!(element.interpretation, Na | NotInSig));
    let names_start = HEADER_SIZE
        + RECORD_SIZE
            * elements
                .clone()
                .map(|element| element.indices.len())
                .sum::<usize>();

    let (mut records, mut names, mut offsets) =
        (Vec::new(), Vec::<u8>::new(), FxHashMap::default());
    for element in elements {
        // Older validators share only the names of system values among elements.
        if !program.validator_is_at_least(7) && element.kind == SemanticKind::Arbitrary {
            offsets.remove(&element.name);
        }
        let name = *offsets.entry(element.name).or_insert_with(|| {
            let offset = names_start + names.len();
            names.extend(element.semantic(program.ir).iter().chain(&[0]));
            offset
        });
        for (row, &index) in element.indices.iter().enumerate() {
            records.push([
                element.stream,
                u32::try_from(name).ok()?,
                index,
                system_value(element.kind, shader.tessellation.domain, row),
                component_type(program, element.component).into(),
                (element.start_row as u32).wrapping_add(if element.is_allocated() {
                    row as u32
                } else {
                    0
                }),
                masks(program, element, is_input),
                minimum_precision(program, element.component),
            ]);
        }
    }
    let depth = 2 * records.len().max(1).ilog2();
    partition(&mut records, depth);
    records.sort_by_key(order);

    let mut bytes = Vec::new();
    put(&mut bytes, &[records.len() as u32, HEADER_SIZE as u32]);
    put(&mut bytes, records.as_flattened());
    bytes.extend(names);
    if program.validator_is_at_least(7) {
        pad(&mut bytes);
    }
    Some(bytes)
}
