//! Dialect conversion: replaces every illegal op in one walk, and converts types on the way.
//!
//! A [`Conversion`] says which ops are [legal](Legality), what each type becomes, and how to rewrite
//! an op. [`convert`] visits the ops that exist at its start, each once, outer before inner and in
//! order. A rewrite builds the new ops before the old one and tells the [`Converter`] what stands
//! for each result. Old ops stay until the walk ends, so a rewrite can still look at the ops and the
//! types that its operands had.
//!
//! Nothing is rolled back: what a rewrite builds must be legal, and its error ends the conversion.
//! Where a legal op meets a value whose type has changed, an [`UnrealizedConversionCast`] goes
//! between them.

#[cfg(test)]
mod tests;

use std::ops::{Deref, DerefMut};

use rustc_hash::FxHashMap;

use crate::builtin::UnrealizedConversionCast;
use crate::{
    Builder, Entity, EntityMap, InsertionPoint, Ir, Op, Owner, Result, SmallVec, Traits, Type, Use,
    Value, Values,
};

/// What a conversion does with an op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Legality {
    /// It stays as it is.
    Legal,
    /// It stays, and its operands, results and block arguments take the converted types.
    Retyped,
    /// It is rewritten, and then erased.
    Illegal,
}

/// The rules of one conversion, and whatever state they need.
pub trait Conversion<'ir> {
    /// The converter that its rewrites build with.
    fn converter(&mut self) -> &mut Converter<'ir>;

    /// What to do with `op`.
    fn legality(&self, op: Op) -> Legality;

    /// What values of type `ty` become.
    fn convert_type(&mut self, ty: Type) -> Result<Type> {
        Ok(ty)
    }

    /// Builds what replaces the illegal `op`, before which the converter stands.
    ///
    /// The ops in blocks that it moves out of `op` are converted in their turn. If what it builds
    /// ends in a terminator, the rest of the block is dropped.
    fn rewrite(&mut self, op: Op) -> Result<()>;
}

/// A builder that also knows what each old value has become.
pub struct Converter<'ir> {
    builder: Builder<'ir>,
    values: EntityMap<Value, Option<Value>>,
    /// The types that values had before they were retyped in place.
    source_types: FxHashMap<Value, Type>,
    /// The values that have been replaced or retyped.
    changed: Vec<Value>,
}

impl<'ir> Converter<'ir> {
    /// A converter that has converted nothing.
    pub fn new(ir: &'ir mut Ir) -> Self {
        Self {
            builder: Builder::new(ir),
            values: EntityMap::default(),
            source_types: FxHashMap::default(),
            changed: Vec::new(),
        }
    }

    /// What stands for `old`, which is `old` itself until it is [replaced](Self::replace).
    #[inline]
    pub fn value(&self, old: Value) -> Value {
        self.values[old].unwrap_or(old)
    }

    /// What stands for each of `old`.
    pub fn values(&self, old: &[Value]) -> Values {
        old.iter().map(|&old| self.value(old)).collect()
    }

    /// Makes `new` stand for `old`.
    #[inline]
    pub fn replace(&mut self, old: Value, new: Value) {
        self.values[old] = Some(new);
        self.changed.push(old);
    }

    /// Gives `value` its converted type in place.
    pub fn retype(&mut self, value: Value, ty: Type) {
        let old = self.type_of(value);
        if old != ty {
            self.source_types.entry(value).or_insert(old);
            self.replace(value, value);
            self.set_type(value, ty);
        }
    }

    /// The type that `old` had before the conversion.
    #[inline]
    pub fn source_type(&self, old: Value) -> Type {
        if self.values[old] == Some(old)
            && let Some(&ty) = self.source_types.get(&old)
        {
            return ty;
        }
        self.type_of(old)
    }

    /// `value` as a `ty`, through a cast if it is not one.
    fn materialize(&mut self, value: Value, ty: Type) -> Value {
        if self.type_of(value) == ty {
            return value;
        }
        UnrealizedConversionCast::build(self, &[value], &[ty]).outputs[0]
    }

    fn is_cast_of(&self, new: Value, old: Value) -> bool {
        self.defining_op::<UnrealizedConversionCast>(new)
            .is_some_and(|cast| cast.inputs[..] == [old])
    }

    /// Makes `usage` of `old` take the new value: as it is, or else in the type that `old` had.
    fn reconnect(&mut self, usage: Use, old: Value, keep_type: bool) {
        let (mut new, ty, user) = (self.value(old), self.source_type(old), self.user(usage));
        if keep_type && self.type_of(old) == ty && self.is_cast_of(new, old) {
            return;
        }
        if keep_type {
            self.go_before(user);
            new = self.materialize(new, ty);
        }
        self.set_use(usage, new);
    }

    /// Puts in `values` the results of `op` and the arguments of its blocks.
    #[inline]
    fn list_definitions(&self, op: Op, values: &mut Vec<Value>) {
        values.clear();
        values.extend_from_slice(self.results(op));
        for block in self.blocks_of(op) {
            values.extend_from_slice(self.arguments(block));
        }
    }

    /// Erases what follows `op` if a terminator now comes before it.
    fn drop_unreachable(&mut self, op: Op) {
        if self
            .previous_op(op)
            .is_some_and(|last| self.has(last, Traits::TERMINATOR))
        {
            while let Some(next) = self.next_op(op) {
                self.erase(next);
            }
        }
    }
}

impl<'ir> Deref for Converter<'ir> {
    type Target = Builder<'ir>;

    #[inline]
    fn deref(&self) -> &Builder<'ir> {
        &self.builder
    }
}

impl DerefMut for Converter<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.builder
    }
}

/// Converts `root` and all that is in it. An error without a place gets that of its op.
pub fn convert<'ir>(conversion: &mut impl Conversion<'ir>, root: Op) -> Result<()> {
    let ops: Vec<Op> = conversion.converter().walk(root).collect();
    let first_new = conversion.converter().op_count();
    let (mut replaced, mut values) = (Vec::with_capacity(ops.len()), Vec::new());
    for op in ops {
        if conversion.converter().is_erased(op) {
            continue;
        }
        let legality = conversion.legality(op);
        let outcome = if legality == Legality::Illegal {
            replaced.push(op);
            conversion.converter().go_before(op);
            conversion
                .rewrite(op)
                .map(|()| conversion.converter().drop_unreachable(op))
        } else {
            conversion.converter().list_definitions(op, &mut values);
            values
                .iter()
                .try_for_each(|&value| adapt(conversion, op, value, legality))
        };
        let ir = conversion.converter();
        outcome.map_err(|error| ir.locate(error, ir.location(op)))?;
    }
    let converter = conversion.converter();
    for op in replaced.into_iter().rev() {
        converter.erase(op);
    }
    // Only the ops that stay still use old values.
    for old in std::mem::take(&mut converter.changed) {
        let uses: SmallVec<[Use; 4]> = conversion.converter().uses(old).collect();
        for usage in uses {
            let user = conversion.converter().user(usage);
            if user.index() < first_new {
                let keep_type = conversion.legality(user) == Legality::Legal;
                conversion.converter().reconnect(usage, old, keep_type);
            }
        }
    }
    Ok(())
}

/// Gives `value`, which `op` defines and which stays, its converted type: in place, or if `op` is
/// legal then through a cast for the users that expect it.
fn adapt<'ir>(
    conversion: &mut impl Conversion<'ir>,
    op: Op,
    value: Value,
    legality: Legality,
) -> Result<()> {
    let old = conversion.converter().source_type(value);
    let new = conversion.convert_type(old)?;
    if new == old {
        return Ok(());
    }
    if legality == Legality::Retyped {
        conversion.converter().retype(value, new);
        return Ok(());
    }
    let users: Vec<Op> = conversion.converter().users(value).collect();
    if users
        .into_iter()
        .any(|user| conversion.legality(user) != Legality::Legal)
    {
        let converter = conversion.converter();
        converter.location = converter.location(op);
        converter.point = match converter.owner(value) {
            Owner::Block(block) => InsertionPoint::start(converter, block),
            _ => InsertionPoint::after(converter, op),
        };
        let cast = converter.materialize(value, new);
        converter.replace(value, cast);
    }
    Ok(())
}
