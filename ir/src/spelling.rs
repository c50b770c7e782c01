//! Guesses what a misspelt name was meant to be.

/// The candidate nearest to `word`, if a slip of the hand could explain the difference. Of equally
/// near ones, the first wins.
///
/// ```
/// use shale_ir::spelling::closest;
///
/// assert_eq!(closest("inlnie", ["cse", "inline"]), Some("inline"));
/// assert_eq!(closest("unroll", ["cse", "inline"]), None);
/// ```
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_NAME: usize = 256;
    let tolerance = word.len().div_ceil(3);
    let lowercase = word.to_lowercase();
    candidates
        .into_iter()
        .filter(|name| name.len() <= LONGEST_NAME && name.len().abs_diff(word.len()) <= tolerance)
        .map(|name| (strsim::osa_distance(&lowercase, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= tolerance && distance < word.len())
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}

/// Says that `word` is no known `kind` of thing, and which of `known` may have been meant.
pub fn unknown<'a>(kind: &str, word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    match closest(word, known) {
        Some(meant) => format!("unknown {kind} `{word}`; did you mean `{meant}`?"),
        None => format!("unknown {kind} `{word}`"),
    }
}
