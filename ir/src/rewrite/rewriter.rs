//! The builder that patterns use, which notes what each change may have made rewritable.

use std::ops::{Deref, DerefMut};

use super::ConstantPool;
use crate::{Attribute, Builder, EntityMap, Op, Type, Value};

/// What is left to look at.
pub(super) struct Worklist {
    /// Ops to look at again, before the first sweep goes on.
    pub again: Vec<Op>,
    /// Which ops have been looked at and are not in `again`.
    pub settled: EntityMap<Op, bool>,
    pub constants: ConstantPool,
}

/// A [`Builder`] just before the op that a pattern matched. Make changes to existing ops through its
/// own methods, so that what they affect is looked at again.
pub struct Rewriter<'a> {
    pub(super) builder: Builder<'a>,
    pub(super) root: Op,
    pub(super) work: &'a mut Worklist,
}

impl<'a> Deref for Rewriter<'a> {
    type Target = Builder<'a>;

    #[inline]
    fn deref(&self) -> &Builder<'a> {
        &self.builder
    }
}

impl DerefMut for Rewriter<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.builder
    }
}

impl Worklist {
    #[inline]
    pub fn revisit(&mut self, op: Op) {
        if self.settled[op] {
            self.settled[op] = false;
            self.again.push(op);
        }
    }
}

impl Rewriter<'_> {
    /// Makes what uses the results of `op` use `values`, and erases it.
    pub fn replace(&mut self, op: impl Into<Op>, values: &[Value]) {
        let op = op.into();
        debug_assert_eq!(self.results(op).len(), values.len());
        for (position, &value) in values.iter().enumerate() {
            self.replace_all_uses(self.results(op)[position], value);
        }
        self.erase(op);
    }

    /// Makes what uses `old` use `new`.
    pub fn replace_all_uses(&mut self, old: Value, new: Value) {
        for user in self.builder.users(old) {
            self.work.revisit(user);
        }
        self.builder.replace_all_uses(old, new);
    }

    /// Erases `op`, whose results are unused.
    pub fn erase(&mut self, op: impl Into<Op>) {
        let op = op.into();
        let inputs = self.inputs(op);
        if self.builder.point == crate::InsertionPoint::Before(op) {
            self.builder.point = crate::InsertionPoint::after(self, op);
        }
        self.builder.erase(op);
        self.release(&inputs);
    }

    /// Changes `op` in place.
    pub fn modify(&mut self, op: impl Into<Op>, change: impl FnOnce(&mut Builder)) {
        let op = op.into();
        let inputs = self.inputs(op);
        change(&mut self.builder);
        self.release(&inputs);
        for &result in self.builder.ir.results(op) {
            for user in self.builder.users(result) {
                self.work.revisit(user);
            }
        }
        self.work.revisit(op);
    }

    /// Notes that each of `values` has lost a use.
    fn release(&mut self, values: &[Value]) {
        for &value in values.iter().filter(|&&value| !self.builder.is_used(value)) {
            if let Some(op) = self.builder.definition(value) {
                self.work.revisit(op);
            }
        }
    }

    /// The constant `attribute` of type `ty`, if the dialect of the matched op can make it.
    pub fn build_constant(&mut self, attribute: Attribute, ty: Type) -> Option<Value> {
        self.work
            .constants
            .constant(self.builder.ir, attribute, ty, self.root)
    }

    /// A value of type `ty` that may be anything, if the dialect of the matched op can make one.
    pub fn build_undefined(&mut self, ty: Type) -> Option<Value> {
        self.work
            .constants
            .undefined(self.builder.ir, ty, self.root)
    }
}
