//! Typed ops. The struct that defines an op is also a snapshot of one: its fields are the op's
//! values and attributes, copied out, so that reading them borrows nothing.

use std::ops::{Deref, Range};

use smallvec::SmallVec;

use super::{AnyType, Arity, Constraint, OpInfo, ValueField};
use crate::builtin::DenseArrayAttr;
use crate::{Attribute, Edge, Ir, Op, Type, Value, Values};

/// Lets the aliases below name a constraint that only the derive reads.
pub trait Constrained {
    /// Always [`Value`].
    type Value;
}

impl<C: Constraint> Constrained for C {
    type Value = Value;
}

/// A field that is one operand, whose type meets `C`.
pub type Operand<C = AnyType> = <C as Constrained>::Value;
/// A field that is any number of operands.
pub type Operands<C = AnyType> = SmallVec<[Operand<C>; 4]>;
/// A field that is one result, whose type meets `C`.
pub type OpResult<C = AnyType> = <C as Constrained>::Value;
/// A field that is any number of results.
pub type OpResults<C = AnyType> = SmallVec<[OpResult<C>; 4]>;
/// A field that is one edge.
pub type Successor = Edge;
/// A field that is any number of edges.
pub type Successors = SmallVec<[Edge; 4]>;

/// A struct that defines a kind of op. `#[derive(Op)]` implements it.
pub trait OpDefinition: Sized {
    /// What a dialect lists.
    const INFO: &'static OpInfo;

    /// Copies out the fields of `op`, if it has their shape.
    fn read(ir: &Ir, op: Op) -> Option<Self>;
}

/// An op, with its fields as they were when it was looked at.
#[derive(Clone, Copy, Debug)]
pub struct View<T> {
    /// The op.
    pub op: Op,
    /// Its fields, which the view also dereferences to.
    pub fields: T,
}

impl<T> Deref for View<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.fields
    }
}

impl<T> From<View<T>> for Op {
    fn from(view: View<T>) -> Self {
        view.op
    }
}

impl<T> From<&View<T>> for Op {
    fn from(view: &View<T>) -> Self {
        view.op
    }
}

impl Ir {
    /// Whether `op` is a `T`.
    #[inline]
    pub fn is<T: OpDefinition>(&self, op: Op) -> bool {
        self.info(op) == T::INFO
    }

    /// `op` as a `T`, if it is one.
    #[inline(always)]
    pub fn get<T: OpDefinition>(&self, op: Op) -> Option<View<T>> {
        if !self.is::<T>(op) {
            return None;
        }
        T::read(self, op).map(|fields| View { op, fields })
    }

    /// The op whose result `value` is, if it is a `T`.
    #[inline]
    pub fn defining_op<T: OpDefinition>(&self, value: Value) -> Option<View<T>> {
        self.get(self.definition(value)?)
    }
}

/// How the operands or results of an op divide among its fields.
pub struct Groups<'a> {
    values: &'a [Value],
    fields: &'static [ValueField],
    sizes: Option<&'a [u64]>,
}

impl<'a> Groups<'a> {
    /// The operands of `op`, if there are as many as its fields take.
    #[inline]
    pub fn operands(ir: &'a Ir, op: Op) -> Option<Self> {
        let schema = ir.info(op).schema;
        let sizes = if schema.is_segmented() {
            Some(&(*ir.slots(op).last()?)?.get::<DenseArrayAttr>(ir)?.bits[..])
        } else {
            None
        };
        Self {
            values: ir.operands(op),
            fields: schema.operands,
            sizes,
        }
        .checked()
    }

    /// The results of `op`, if there are as many as its fields take.
    #[inline]
    pub fn results(ir: &'a Ir, op: Op) -> Option<Self> {
        Self {
            values: ir.results(op),
            fields: ir.info(op).schema.results,
            sizes: None,
        }
        .checked()
    }

    /// The content of a [`SEGMENT_SIZES`](super::SEGMENT_SIZES) slot.
    pub fn sizes(ir: &mut Ir, sizes: &[usize]) -> Attribute {
        let bits = sizes.iter().map(|&size| size as u64).collect();
        ir.intern(DenseArrayAttr {
            element: Type::I32,
            bits,
        })
    }

    #[inline]
    fn checked(self) -> Option<Self> {
        let fits = match self.sizes {
            Some(sizes) => {
                let total = sizes
                    .iter()
                    .fold(0, |total: u64, &size| total.saturating_add(size));
                sizes.len() == self.fields.len()
                    && total == self.values.len() as u64
                    && self
                        .fields
                        .iter()
                        .zip(sizes)
                        .all(|(field, &size)| field.arity.allows(size as usize))
            }
            None => match self.fields.iter().find(|field| field.arity != Arity::One) {
                Some(varying) => (self.values.len() + 1)
                    .checked_sub(self.fields.len())
                    .is_some_and(|count| varying.arity.allows(count)),
                None => self.values.len() == self.fields.len(),
            },
        };
        fits.then_some(self)
    }

    /// The positions of the values of one field.
    #[inline]
    pub fn range(&self, field: usize) -> Range<usize> {
        let size = |field: usize| match self.sizes {
            Some(sizes) => sizes[field] as usize,
            None if self.fields[field].arity == Arity::One => 1,
            None => self.values.len() + 1 - self.fields.len(),
        };
        let start = (0..field).map(size).sum();
        start..start + size(field)
    }

    /// The values of one field.
    #[inline]
    pub fn get(&self, field: usize) -> &'a [Value] {
        &self.values[self.range(field)]
    }

    /// A copy of the values of one field.
    #[inline]
    pub fn many(&self, field: usize) -> Values {
        Values::from_slice(self.get(field))
    }
}
