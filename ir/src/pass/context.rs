//! What a running pass can reach besides the IR: its options, cached analyses, and ways to report.

use std::any::{Any, TypeId};
use std::str::FromStr;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::PassInfo;
use crate::analysis::Analysis;
use crate::{Diagnostic, Ir, Op, Result};

/// What lasts from one pass to the next.
#[derive(Default)]
pub struct PassState {
    /// The warnings and remarks so far.
    pub diagnostics: Vec<Diagnostic>,
    /// By pass and name, what the passes have counted.
    pub statistics: FxHashMap<(&'static str, &'static str), u64>,
    /// How many rewrites may be made in all. The last one allowed is reported as a remark.
    pub rewrite_limit: Option<u64>,
    rewrites: u64,
    analyses: FxHashMap<(TypeId, Op), Arc<dyn Any + Send + Sync>>,
}

impl PassState {
    /// Runs `pass` on `op`, and then drops the analyses that it did not say that it preserves.
    pub fn run(
        &mut self,
        ir: &mut Ir,
        pass: &'static PassInfo,
        options: &[(String, String)],
        op: Op,
    ) -> Result<()> {
        let mut context = PassContext {
            ir,
            pass,
            options,
            state: self,
            preserved: Some(Vec::new()),
        };
        let result = (pass.run)(&mut context, op);
        if let Some(kept) = context.preserved {
            self.analyses.retain(|(kind, _), _| kept.contains(kind));
        }
        result
    }

    /// How many rewrites have been made.
    pub fn rewrites(&self) -> u64 {
        self.rewrites
    }
}

/// What a pass is given.
pub struct PassContext<'a> {
    /// The IR.
    pub ir: &'a mut Ir,
    pass: &'static PassInfo,
    options: &'a [(String, String)],
    state: &'a mut PassState,
    /// The analyses that still hold after the pass, or `None` for all.
    preserved: Option<Vec<TypeId>>,
}

impl PassContext<'_> {
    /// The value of the option `name`, which the pass has declared.
    pub fn option<T: FromStr>(&self, name: &str) -> Result<T> {
        let given = self
            .options
            .iter()
            .rev()
            .find(|(key, _)| key == name)
            .map(|(_, value)| value.as_str());
        let declared = self.pass.options.iter().find(|option| option.name == name);
        let text = given.unwrap_or(
            declared
                .expect("a pass declares the options that it reads")
                .default,
        );
        text.parse().map_err(|_| {
            Diagnostic::error(format!(
                "`{text}` is not a value of `{}{{{name}}}`",
                self.pass.name
            ))
        })
    }

    /// Runs another pass, with its default options, as a step of this one. It gets no cached
    /// analysis, since this one may have changed anything.
    pub fn run(&mut self, pass: &'static PassInfo, op: Op) -> Result<()> {
        self.state.analyses.clear();
        self.state.run(self.ir, pass, &[], op)
    }

    /// The analysis `A` of `op`, worked out only if it is not cached.
    pub fn analysis<A: Analysis>(&mut self, op: Op) -> Arc<A> {
        let cached = self
            .state
            .analyses
            .entry((TypeId::of::<A>(), op))
            .or_insert_with(|| Arc::new(A::compute(self.ir, op)));
        Arc::clone(cached)
            .downcast()
            .expect("the cache is keyed by type")
    }

    /// Drops the cached analysis `A` of `op`, after a change that makes it wrong.
    pub fn invalidate<A: Analysis>(&mut self, op: Op) {
        self.state.analyses.remove(&(TypeId::of::<A>(), op));
    }

    /// Says that the cached analyses of kind `A` still hold when the pass ends.
    pub fn preserve<A: Analysis>(&mut self) {
        for kept in self.preserved.iter_mut() {
            kept.push(TypeId::of::<A>());
        }
    }

    /// Says that the pass changes nothing.
    pub fn preserve_all(&mut self) {
        self.preserved = None;
    }

    /// Reports a warning or a remark. An error is returned instead.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.state.diagnostics.push(diagnostic);
    }

    /// Adds to one of the pass's statistics.
    pub fn count(&mut self, statistic: &'static str, amount: usize) {
        if amount > 0 {
            *self
                .state
                .statistics
                .entry((self.pass.name, statistic))
                .or_default() += amount as u64;
        }
    }

    /// How many rewrites have been made, which tells whether a step changed anything.
    pub fn rewrites(&self) -> u64 {
        self.state.rewrites
    }

    /// Whether the limit on rewrites has been reached.
    #[inline]
    pub fn is_exhausted(&self) -> bool {
        self.state
            .rewrite_limit
            .is_some_and(|limit| self.state.rewrites >= limit)
    }

    /// Asks to make the rewrite called `what` at `op`, and counts it. A pass asks before each change
    /// that it could do without, so that a limit on rewrites can find the one that breaks something.
    #[inline]
    #[must_use]
    pub fn may_rewrite(&mut self, what: &'static str, op: Op) -> bool {
        let allowed = !self.is_exhausted();
        self.state.rewrites += u64::from(allowed);
        if allowed && self.is_exhausted() {
            self.report_last_rewrite(what, op);
        }
        allowed
    }

    #[cold]
    fn report_last_rewrite(&mut self, what: &str, op: Op) {
        let message = format!(
            "rewrite {}, the last allowed, is `{what}` in `{}`",
            self.state.rewrites, self.pass.name
        );
        self.report(Diagnostic::new(crate::Severity::Remark, message).at(self.ir.place(op)));
    }
}
