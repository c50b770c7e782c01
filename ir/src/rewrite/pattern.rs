//! Patterns, and the index that finds those of one kind of op.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Rewriter;
use crate::{Op, OpDefinition, OpInfo, View};

/// A rewrite of one kind of op.
#[derive(Clone, Copy)]
pub struct Pattern {
    /// What reports call it.
    pub name: &'static str,
    /// The kind of op that it starts from.
    pub root: &'static OpInfo,
    /// Rewrites the op, or else changes nothing and returns `None`.
    pub apply: fn(Op, &mut Rewriter) -> Option<()>,
}

impl Pattern {
    #[doc(hidden)]
    pub fn root_of<T: OpDefinition>(
        _: fn(View<T>, &mut Rewriter) -> Option<()>,
    ) -> &'static OpInfo {
        T::INFO
    }
}

/// The [`Pattern`] of a `fn(View<T>, &mut Rewriter) -> Option<()>`, or, given a kind of op too, of a
/// `fn(Op, &mut Rewriter) -> Option<()>`.
#[macro_export]
macro_rules! pattern {
    ($function:path) => {
        $crate::rewrite::Pattern {
            name: stringify!($function),
            root: $crate::rewrite::Pattern::root_of($function),
            apply: |op, rewriter| $function(rewriter.get(op)?, rewriter),
        }
    };
    ($root:expr, $function:path) => {
        $crate::rewrite::Pattern {
            name: stringify!($function),
            root: $root,
            apply: $function,
        }
    };
}

/// Patterns by the kind of op that they start from. Those of one kind are tried in order.
#[derive(Clone, Default)]
pub struct PatternSet {
    by_root: FxHashMap<&'static OpInfo, SmallVec<[Pattern; 2]>>,
}

impl PatternSet {
    /// The patterns that start from `root`.
    #[inline]
    pub fn get(&self, root: &'static OpInfo) -> &[Pattern] {
        self.by_root.get(root).map_or(&[], |patterns| patterns)
    }
}

impl FromIterator<Pattern> for PatternSet {
    fn from_iter<I: IntoIterator<Item = Pattern>>(patterns: I) -> Self {
        let mut set = Self::default();
        for pattern in patterns {
            set.by_root.entry(pattern.root).or_default().push(pattern);
        }
        set
    }
}
