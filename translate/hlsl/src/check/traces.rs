//! Finds the declarations that change the program even if nothing names them.

use shale_translate_cfamily::Point;

use super::Checker;

impl Checker<'_, '_> {
    /// Runs `check` on what is declared at `point`, which adds `functions` of its own, and notes if
    /// it leaves a trace beyond those.
    pub(super) fn tracing<T>(
        &mut self,
        point: Point,
        functions: usize,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (before, globals) = (self.extent() + functions, self.program.globals.len());
        let result = check(self);
        if self.extent() != before
            || self.program.globals[globals..]
                .iter()
                .any(|global| global.has_effects)
        {
            self.program.traces.insert(point);
        }
        result
    }

    /// A number that grows with each warning, and with all that other declarations could notice.
    fn extent(&self) -> usize {
        self.unit.diagnostics.len()
            + self.program.functions.len()
            + self.program.records.len()
            + self.program.spirv_types.len()
            + self.named_spirv_types.len()
            + self.templates.extent()
    }
}
