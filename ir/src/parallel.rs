//! Work that only reads a large module is shared among threads, with the feature `parallel`.

use crate::Ir;

/// Below this many ops, starting threads costs more than it saves.
const LARGE: usize = 40_000;

/// How many pieces the work is cut into, however many threads there are.
pub(crate) const PIECES: usize = 32;

/// Whether [`map_pieces`] would cut up `count` items of `ir`.
pub(crate) fn is_worthwhile(ir: &Ir, count: usize) -> bool {
    cfg!(feature = "parallel") && count >= PIECES && ir.op_count() >= LARGE
}

/// The result of `work` on each piece of `items`, in order. Little work is one piece.
pub(crate) fn map_pieces<T: Sync, R: Send>(
    ir: &Ir,
    items: &[T],
    work: impl Fn(&[T]) -> R + Sync + Send,
) -> Vec<R> {
    match is_worthwhile(ir, items.len()) {
        #[cfg(feature = "parallel")]
        true => {
            use rayon::prelude::*;
            items
                .par_chunks(items.len().div_ceil(PIECES))
                .map(work)
                .collect()
        }
        _ => vec![work(items)],
    }
}
