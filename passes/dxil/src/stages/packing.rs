//! Which elements may share a row of a signature (DXIL.rst, "Packing constraints").

use std::ops::Range;

use shale_dxil::model::{Signature, SignatureElement};
use shale_dxil::{InterpolationMode, SemanticInterpretationKind};

use crate::Context;
use crate::Rule::{self, *};

const ROWS: u32 = 32;
const COLUMNS: u32 = 4;

/// The rows and the columns of an element that lies within the signature.
fn extent(element: &SignatureElement) -> Option<[Range<u32>; 2]> {
    let (row, column) = (
        u32::try_from(element.start_row).ok()?,
        u32::try_from(element.start_column).ok()?,
    );
    let [rows, columns] = [
        row..row.checked_add(element.rows)?,
        column..column + u32::from(element.columns),
    ];
    (!rows.is_empty() && !columns.is_empty() && rows.end <= ROWS && columns.end <= COLUMNS)
        .then_some([rows, columns])
}

fn overlap(first: &Range<u32>, second: &Range<u32>) -> bool {
    first.start < second.end && second.start < first.end
}

/// Where an element belongs in a row, from the left.
fn rank(element: &SignatureElement) -> u8 {
    match element.interpretation {
        SemanticInterpretationKind::Arb | SemanticInterpretationKind::Target => 0,
        SemanticInterpretationKind::Sgv => 2,
        _ => 1,
    }
}

/// Whether `element` keeps an array that takes `other_rows` from being indexed in its own rows.
fn hinders(element: &SignatureElement, rows: &Range<u32>, other_rows: &Range<u32>) -> bool {
    use SemanticInterpretationKind::*;
    match element.interpretation {
        Sv | Sgv => other_rows.len() > 1,
        TessFactor => other_rows.start < rows.start || other_rows.end > rows.end,
        _ => false,
    }
}

/// The rule that two elements break by where they lie.
fn conflict(cx: &Context, first: &SignatureElement, second: &SignatureElement) -> Option<Rule> {
    let ([first_rows, first_columns], [second_rows, second_columns]) =
        (extent(first)?, extent(second)?);
    let (left, right) = if first_columns.start < second_columns.start {
        (first, second)
    } else {
        (second, first)
    };
    let rules = [
        (
            hinders(first, &first_rows, &second_rows) || hinders(second, &second_rows, &first_rows),
            MetaSignatureIndexConflict,
        ),
        (
            first.interpolation != InterpolationMode::Undefined
                && first.interpolation != second.interpolation,
            MetaInterpModeInOneRow,
        ),
        (
            !cx.has_minimum_precision()
                && (first.component.width() == 16) != (second.component.width() == 16),
            MetaSignatureDataWidth,
        ),
        (
            overlap(&first_columns, &second_columns),
            MetaSignatureOverlap,
        ),
        (rank(left) > rank(right), MetaSignatureIllegalComponentOrder),
    ];
    rules
        .into_iter()
        .find(|&(is_broken, _)| is_broken && overlap(&first_rows, &second_rows))
        .map(|(_, rule)| rule)
}

/// Checks the elements of one stream. Only those that fit are placed, which are 128 at most.
pub(super) fn check(cx: &mut Context, elements: &[&SignatureElement]) {
    let mut placed: Vec<&SignatureElement> = Vec::new();
    for element in elements.iter().filter(|element| extent(element).is_some()) {
        match placed
            .iter()
            .find_map(|earlier| Some((conflict(cx, earlier, element)?, earlier.name)))
        {
            Some((rule, earlier)) => cx.report(
                rule,
                format_args!("{} and {}", cx.quoted(earlier), cx.quoted(element.name)),
            ),
            None => placed.push(element),
        }
    }
}

/// Whether one more integer fits among `inputs`.
pub(super) fn has_room_for_view(inputs: &Signature) -> bool {
    inputs.rows(0) < ROWS
}
