//! How deep input may nest, and the stack that going so deep takes.
//!
//! Walks and analyses use work lists. Parsers and printers follow the shape of their grammar and
//! recurse: each counts its depth, refuses to pass a stated limit, and descends through [`descend`].

/// How deep regions may nest. SPIR-V allows 1,023 levels of control flow.
pub const REGION_LIMIT: usize = 4096;

/// How deep types and attributes may nest in one another.
pub const TYPE_LIMIT: usize = 512;

/// Runs `body`, a step of recursion at `depth`, on a stack that has room for it.
#[inline]
pub fn descend<T>(depth: usize, body: impl FnOnce() -> T) -> T {
    // Asking for the size of the stack costs a system call, which shallow input never pays.
    const ALWAYS_FITS: usize = 24;
    const RED_ZONE: usize = 256 << 10;
    const SEGMENT: usize = 4 << 20;
    if depth < ALWAYS_FITS {
        body()
    } else {
        stacker::maybe_grow(RED_ZONE, SEGMENT, body)
    }
}
