//! Gives glibc's heap huge pages, for a process that lives for milliseconds.
//!
//! Page faults are a quarter of the time of a large input, and even a small shader's cost more than
//! clearing one huge page. mimalloc is as fast on large inputs, but slower on small ones, and takes
//! up to twice the memory.

use std::hint::black_box;
use std::mem;

const HUGE_PAGE: usize = 2 << 20;

/// More than the heap has at the start.
const PROBE: usize = 256 << 10;

/// How much of the heap may have huge pages. A page takes memory only once it is written.
const RESERVE: i32 = 128 << 20;

/// Once that is used up, blocks of this size are mapped one by one, to grow without leaving holes.
const MAPPING_THRESHOLD: i32 = 4 << 20;

/// How much glibc adds each time that it extends a heap after that.
const GROWTH: i32 = 1 << 20;

/// Call it before any thread starts. Each step is only advice, and may fail without harm.
pub fn prepare() {
    // SAFETY: no call reads or writes through a pointer. `mallopt` sets numbers, `sbrk(0)` only
    // asks where the heap ends, and `MADV_HUGEPAGE` changes the size of pages, not their content.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, MAPPING_THRESHOLD);
        libc::mallopt(libc::M_TRIM_THRESHOLD, i32::MAX);
        libc::mallopt(libc::M_TOP_PAD, RESERVE);
        let mut probe = Vec::<u8>::new();
        let has_grown = probe.try_reserve_exact(PROBE).is_ok();
        libc::mallopt(libc::M_TOP_PAD, GROWTH);
        let (start, end) = (black_box(probe.as_ptr()).addr(), libc::sbrk(0));
        drop(probe);
        // glibc has written where the probe ended, and a huge page cannot take in a small one.
        let boundary = (start + 2 * PROBE).next_multiple_of(HUGE_PAGE);
        if has_grown && boundary < end.addr() {
            let (first, length) = (end.with_addr(boundary), end.addr() - boundary);
            libc::madvise(first, length, libc::MADV_HUGEPAGE);
            // The heap starts anywhere, so a block that is never written fills the gap.
            mem::forget(black_box(Vec::<u8>::with_capacity(boundary - start)));
        }
    }
}
