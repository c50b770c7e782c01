//! What the names of values and blocks stand for while a file is read.
//!
//! A name may be used before it is defined. A value is then a placeholder until its definition
//! replaces it. A label that its region never defines is passed out to the region around it.

use rustc_hash::FxHashMap;

use super::{Cursor, Mark};
use crate::{Block, Ir, Owner, Result, Type, Value};

/// `%name#number`.
pub(super) type ValueName<'a> = (&'a str, u32);

struct Label {
    block: Block,
    /// Where it was first used, until it is defined.
    undefined: Option<Mark>,
}

#[derive(Default)]
pub(super) struct Scopes<'a> {
    values: FxHashMap<ValueName<'a>, Value>,
    /// The names that the open regions have defined, outermost first.
    defined: Vec<ValueName<'a>>,
    /// Each placeholder, with its first use.
    forward: Vec<(ValueName<'a>, Value, Mark)>,
    /// For each open region, how much of `defined` is from outside it, and its labels.
    regions: Vec<(usize, FxHashMap<&'a str, Label>)>,
    spare_labels: Vec<FxHashMap<&'a str, Label>>,
}

impl<'a> Scopes<'a> {
    pub fn depth(&self) -> usize {
        self.regions.len()
    }

    pub fn open(&mut self) {
        self.regions.push((
            self.defined.len(),
            self.spare_labels.pop().unwrap_or_default(),
        ));
    }

    pub fn close(&mut self, ir: &mut Ir, cursor: &Cursor) -> Result<()> {
        let (outside, mut labels) = self.regions.pop().expect("a region is open");
        for name in self.defined.drain(outside..) {
            self.values.remove(&name);
        }
        let mut undefined: Vec<_> = labels
            .drain()
            .filter(|(_, label)| label.undefined.is_some())
            .collect();
        undefined.sort_unstable_by_key(|(_, label)| label.block);
        const SMALL: usize = 16;
        self.spare_labels
            .extend((labels.capacity() <= SMALL).then_some(labels));
        for (name, label) in undefined {
            match (self.regions.last_mut(), label.undefined) {
                (Some((_, outer)), _) => {
                    ir.redirect(label.block, outer.entry(name).or_insert(label).block)
                }
                (None, used) => {
                    return Err(cursor.error_at(
                        used.unwrap_or(cursor.mark()),
                        format!("no block is called `^{name}`"),
                    ));
                }
            }
        }
        Ok(())
    }

    /// Fails if a value was used and never defined.
    pub fn finish(&self, cursor: &Cursor) -> Result<()> {
        match self
            .forward
            .iter()
            .find(|(name, value, _)| self.values.get(name) == Some(value))
        {
            Some(&((name, _), _, used)) => {
                Err(cursor.error_at(used, format!("no value called `%{name}` is in scope")))
            }
            None => Ok(()),
        }
    }

    #[inline]
    pub fn use_value(&mut self, ir: &mut Ir, name: ValueName<'a>, at: Mark) -> Value {
        *self.values.entry(name).or_insert_with(|| {
            let placeholder = ir.placeholder(Type::NONE);
            self.forward.push((name, placeholder, at));
            placeholder
        })
    }

    #[inline]
    pub fn define_value(
        &mut self,
        ir: &mut Ir,
        name: ValueName<'a>,
        value: Value,
    ) -> Result<(), String> {
        self.defined.push(name);
        let Some(earlier) = self.values.insert(name, value) else {
            return Ok(());
        };
        let (used_as, ty) = (ir.type_of(earlier), ir.type_of(value));
        if ir.owner(earlier) != Owner::Nothing {
            Err(format!("`%{}` is already defined", name.0))
        } else if used_as != Type::NONE && used_as != ty {
            Err(format!(
                "`%{}` is {}, but was used as {}",
                name.0,
                ty.display(ir),
                used_as.display(ir)
            ))
        } else {
            ir.replace_all_uses(earlier, value);
            Ok(())
        }
    }

    fn label(&mut self, ir: &mut Ir, name: &'a str, at: Mark) -> &mut Label {
        let (_, labels) = self.regions.last_mut().expect("a region is open");
        labels.entry(name).or_insert_with(|| Label {
            block: ir.create_block(),
            undefined: Some(at),
        })
    }

    pub fn use_block(&mut self, ir: &mut Ir, name: &'a str, at: Mark) -> Block {
        self.label(ir, name, at).block
    }

    /// The block called `name`, unless this region has defined one.
    pub fn define_block(&mut self, ir: &mut Ir, name: &'a str, at: Mark) -> Option<Block> {
        let label = self.label(ir, name, at);
        label.undefined.take().map(|_| label.block)
    }
}
