//! Static members of an instance, whose values are given outside the template of their struct.

use shale_translate_cfamily::{Outcome, Point};

use super::Pattern;
use crate::check::Checker;
use crate::program::GlobalId;
use crate::syntax::Declaration;

impl<'a> Checker<'a, '_> {
    /// Gives the static `member`, which is used at `point`, the most special definition that fits.
    pub(super) fn define_instance_member(&mut self, member: GlobalId, point: Point) -> Outcome<()> {
        let Some(record) = self.program[member].undefined_in else {
            return Ok(());
        };
        let definitions = self.member_patterns(record, self.program[member].name, point);
        let Some(&(Pattern { syntax, .. }, scope)) = definitions.first() else {
            return Ok(());
        };
        let Declaration::Variables(variables) = syntax.declaration else {
            return Ok(());
        };
        self.instantiating(point, |checker| {
            checker.in_scope(scope, |checker| {
                variables.each().try_for_each(|declared| {
                    let ty = checker.declared_type(&declared)?.ty;
                    checker.define_member(member, &declared, ty)
                })
            })
        })
    }
}
