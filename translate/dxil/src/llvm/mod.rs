//! Facts about LLVM 3.7 that its bitcode and its text share.

pub(crate) mod attributes;
pub(crate) mod debug;
pub(crate) mod dwarf;

/// The calling conventions that have names. The others are written `cc7`.
pub(crate) const CONVENTIONS: [(&str, u32); 5] = [
    ("ccc", 0),
    ("fastcc", 8),
    ("coldcc", 9),
    ("x86_stdcallcc", 64),
    ("x86_thiscallcc", 70),
];

/// The kinds of metadata whose numbers LLVM fixes.
pub(crate) const FIXED_KINDS: [&str; 14] = [
    "dbg",
    "tbaa",
    "prof",
    "fpmath",
    "range",
    "tbaa.struct",
    "invariant.load",
    "alias.scope",
    "noalias",
    "nontemporal",
    "llvm.mem.parallel_loop_access",
    "nonnull",
    "dereferenceable",
    "dereferenceable_or_null",
];

/// The number of a kind of metadata that LLVM fixes. Any other comes after those.
pub(crate) fn kind_order(kind: &str) -> usize {
    FIXED_KINDS
        .iter()
        .take_while(|&&fixed| fixed != kind)
        .count()
}
