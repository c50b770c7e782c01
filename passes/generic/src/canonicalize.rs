//! Folding and each dialect's own simplifications, applied greedily.

use shale_ir::pass::PassInfo;
use shale_ir::rewrite::canonicalize;

/// The pass `canonicalize`.
pub static CANONICALIZE: PassInfo = PassInfo {
    name: "canonicalize",
    doc: "Folds ops, erases dead ones and applies each dialect's simplifying patterns.\n\n\
          Equal constants become one, at the start of their function.",
    options: &[],
    run: canonicalize,
};
