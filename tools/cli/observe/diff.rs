//! What a pass changed, as the lines of a unified diff.

use std::time::Duration;

use similar::{Algorithm, ChangeTag, DiffOp, TextDiff, udiff::UnifiedHunkHeader};

/// What a line of a diff says.
#[derive(Clone, Copy)]
pub(super) enum Change {
    /// Where the next lines are.
    Position,
    Kept,
    Removed,
    Added,
}

/// The lines that turn `before` into `after`, each with its sign and without its line ending.
///
/// Values and blocks are numbered as they are printed, so erasing one op renames all later ones.
/// Lines are therefore paired without those numbers, and shown with them.
pub(super) fn lines(before: &str, after: &str) -> Vec<(Change, String)> {
    const CONTEXT: usize = 3;
    // Past this, the diff is still right, but no longer the shortest.
    const PATIENCE: Duration = Duration::from_secs(2);
    let keys = (without_numbers(before), without_numbers(after));
    let mut configuration = TextDiff::configure();
    let diff = configuration
        .algorithm(Algorithm::Patience)
        .timeout(PATIENCE);
    let mut hunks = diff.diff_lines(&keys.0, &keys.1).grouped_ops(CONTEXT);
    if hunks.is_empty() {
        hunks = diff.diff_lines(before, after).grouped_ops(CONTEXT);
    }
    let (old, new): (Vec<_>, Vec<_>) = (before.lines().collect(), after.lines().collect());
    let mut lines = Vec::new();
    for hunk in hunks {
        lines.push((Change::Position, UnifiedHunkHeader::new(&hunk).to_string()));
        let changes = hunk
            .iter()
            .flat_map(|op: &DiffOp| op.iter_changes(&old, &new));
        lines.extend(
            changes.map(|change| match (change.tag(), change.new_index()) {
                (ChangeTag::Equal, Some(index)) => (Change::Kept, format!(" {}", new[index])),
                (ChangeTag::Insert, _) => (Change::Added, format!("+{}", change.value())),
                _ => (Change::Removed, format!("-{}", change.value())),
            }),
        );
    }
    lines
}

/// `text` without the digits of `%12`, `%name_3` and `^bb4`.
fn without_numbers(text: &str) -> String {
    let mut in_name = false;
    let keep = |&character: &char| {
        in_name = matches!(character, '%' | '^')
            || (in_name && (character.is_alphanumeric() || character == '_'));
        !(in_name && (character.is_ascii_digit() || character == '_'))
    };
    text.chars().filter(keep).collect()
}
