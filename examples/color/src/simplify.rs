//! What `canonicalize` does to the dialect.

use shale_ir::interfaces::{Canonicalization, Folded, Folding};
use shale_ir::rewrite::Rewriter;
use shale_ir::*;

use crate::dialect::{Convert, Pack, Unpack};

/// A conversion to the space that a colour is in does nothing.
pub static FOLD_CONVERT: Folding = Folding {
    fold: |ir, op, _| {
        let convert = ir.get::<Convert>(op)?;
        let is_same = ir.type_of(convert.color) == ir.type_of(convert.converted);
        is_same.then_some(Folded::Value(convert.color))
    },
};

pub static CANONICALIZATION: Canonicalization =
    Canonicalization::new(|| vec![pattern!(convert_twice), pattern!(unpack_packed)]);

/// Two conversions in a row are one.
fn convert_twice(outer: View<Convert>, rewriter: &mut Rewriter) -> Option<()> {
    let inner = rewriter.defining_op::<Convert>(outer.color)?;
    let ty = rewriter.type_of(outer.converted);
    let direct = Convert::build(rewriter, inner.color, ty);
    rewriter.replace(outer, &[direct.converted]);
    Some(())
}

/// `unpack(pack(x))` is `x`.
fn unpack_packed(unpack: View<Unpack>, rewriter: &mut Rewriter) -> Option<()> {
    let pack = rewriter.defining_op::<Pack>(unpack.color)?;
    rewriter.replace(unpack, &[pack.channels]);
    Some(())
}
