//! Local rewrites, and the driver that applies them until none is left.
//!
//! ```
//! # use shale_ir::rewrite::{Pattern, Rewriter};
//! # use shale_ir::*;
//! # #[derive(Op)]
//! # #[op(name = "demo.negate", traits(Pure, SameOperandsAndResultType))]
//! # struct Negate { operand: Operand, result: OpResult }
//! # static DIALECT: DialectInfo = DialectInfo::EMPTY;
//! /// `-(-x)` is `x`.
//! fn double_negation(outer: View<Negate>, rewriter: &mut Rewriter) -> Option<()> {
//!     let inner = rewriter.defining_op::<Negate>(outer.operand)?;
//!     rewriter.replace(outer, &[inner.operand]);
//!     Some(())
//! }
//!
//! # fn main() {
//! let patterns: Vec<Pattern> = vec![pattern!(double_negation)];
//! # }
//! ```

mod constants;
mod greedy;
mod pattern;
mod rewriter;

pub use constants::ConstantPool;
pub use greedy::{apply_greedily, canonicalize};
pub use pattern::{Pattern, PatternSet};
pub use rewriter::Rewriter;
