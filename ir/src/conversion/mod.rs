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
use crate::{Builder, EntityMap, InsertionPoint, Ir, Op, Result, Traits, Type, Value, Values};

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
}

impl<'ir> Converter<'ir> {
    /// A converter that has converted nothing.
    pub fn new(ir: &'ir mut Ir) -> Self {
        Self {
            builder: Builder::new(ir),
            values: EntityMap::default(),
            source_types: FxHashMap::default(),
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
    }

    /// Gives `value` its converted type in place.
    pub fn retype(&mut self, value: Value, ty: Type) {
        let old = self.type_of(value);
        if old != ty {
            self.source_types.entry(value).or_insert(old);
            self.values[value] = Some(value);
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

    /// Makes `op` use the new values: as they are, or else in the types that the old ones had.
    fn reconnect(&mut self, op: Op, keep_types: bool) {
        let adapt = |converter: &mut Self, old: Value| {
            let (new, ty) = (converter.value(old), converter.source_type(old));
            let still_fits = converter.type_of(old) == ty && converter.is_cast_of(new, old);
            match keep_types {
                true if still_fits => old,
                true => converter.materialize(new, ty),
                false => new,
            }
        };
        for position in 0..self.operands(op).len() {
            let old = self.operands(op)[position];
            let new = adapt(self, old);
            if new != old {
                self.set_operand(op, position, new);
            }
        }
        for position in 0..self.edges(op).len() {
            let edge = self.edges(op)[position];
            let old = Values::from_slice(self.edge_arguments(edge));
            let new: Values = old.into_iter().map(|old| adapt(self, old)).collect();
            self.set_edge_arguments(edge, &new);
        }
    }

    /// The results of `op` and the arguments of its blocks.
    fn defined_by(&self, op: Op) -> Values {
        let blocks = self.blocks_of(op);
        self.results(op)
            .iter()
            .chain(blocks.flat_map(|block| self.arguments(block)))
            .copied()
            .collect()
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
    let mut replaced = Vec::with_capacity(ops.len());
    let mut kept = Vec::new();
    for op in ops {
        if conversion.converter().is_erased(op) {
            continue;
        }
        let place = conversion.converter().location(op);
        conversion.converter().go_before(op);
        let legality = conversion.legality(op);
        let outcome = match legality {
            Legality::Illegal => conversion.rewrite(op),
            Legality::Retyped => retype(conversion, op),
            Legality::Legal => adapt_definitions(conversion, op),
        };
        let converter = conversion.converter();
        match outcome {
            Err(error) if error.place.is_none() => return Err(error.at(place.place(converter))),
            outcome => outcome?,
        }
        if legality == Legality::Illegal {
            converter.drop_unreachable(op);
            replaced.push(op);
        } else {
            kept.push((op, legality));
        }
    }
    // A block may come before the one that defines its operands, so these wait for the whole walk.
    let converter = conversion.converter();
    for (op, legality) in kept {
        converter.go_before(op);
        converter.reconnect(op, legality == Legality::Legal);
    }
    for op in replaced.into_iter().rev() {
        converter.erase(op);
    }
    Ok(())
}

fn retype<'ir>(conversion: &mut impl Conversion<'ir>, op: Op) -> Result<()> {
    for value in conversion.converter().defined_by(op) {
        let old = conversion.converter().source_type(value);
        let new = conversion.convert_type(old)?;
        conversion.converter().retype(value, new);
    }
    Ok(())
}

/// Casts the values that the legal `op` defines, for the users that expect converted types.
fn adapt_definitions<'ir>(conversion: &mut impl Conversion<'ir>, op: Op) -> Result<()> {
    for value in conversion.converter().defined_by(op) {
        let old = conversion.converter().type_of(value);
        let new = conversion.convert_type(old)?;
        if new == old {
            continue;
        }
        let users: Vec<Op> = conversion.converter().users(value).collect();
        if users
            .into_iter()
            .any(|user| conversion.legality(user) != Legality::Legal)
        {
            let converter = conversion.converter();
            converter.point = match converter.defining_block(value) {
                Some(block) if converter.definition(value).is_none() => {
                    InsertionPoint::start(converter, block)
                }
                _ => InsertionPoint::after(converter, op),
            };
            let cast = converter.materialize(value, new);
            converter.replace(value, cast);
        }
    }
    Ok(())
}
