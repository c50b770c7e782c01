//! The attributes of ops and values.
//!
//! Those that an op's definition names lie in fixed slots. Any others, such as decorations, are in
//! a dictionary, which a block argument can have too.

use std::marker::PhantomData;

use super::{Ir, Op, Value};
use crate::builtin::DictionaryAttr;
use crate::{Attribute, Name, OpDefinition, Property, View};

/// Something that has a dictionary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    /// An op.
    Op(Op),
    /// A block argument. The attributes of a result are those of its op.
    Argument(Value),
}

impl From<Op> for Holder {
    fn from(op: Op) -> Self {
        Self::Op(op)
    }
}

impl<T: OpDefinition> From<&View<T>> for Holder {
    fn from(view: &View<T>) -> Self {
        Self::Op(view.op)
    }
}

impl From<Value> for Holder {
    fn from(argument: Value) -> Self {
        Self::Argument(argument)
    }
}

impl Ir {
    /// The attributes of `op` that its definition names, in their order there.
    #[inline]
    pub fn slots(&self, op: Op) -> &[Option<Attribute>] {
        let data = &self.graph.ops[op];
        &self.graph.slots[data.first_slot as usize..][..data.info.schema.attributes.len()]
    }

    /// Changes one slot of `op`.
    pub fn set_slot(&mut self, op: Op, slot: usize, attribute: Option<Attribute>) {
        assert!(slot < self.slots(op).len(), "the op has such a slot");
        self.graph.slots[self.graph.ops[op].first_slot as usize + slot] = attribute;
    }

    /// The whole dictionary, a [`DictionaryAttr`], if it has any entry.
    #[inline]
    pub fn dictionary(&self, holder: impl Into<Holder>) -> Option<Attribute> {
        match holder.into() {
            Holder::Op(op) => self.graph.ops[op].dictionary,
            Holder::Argument(value) => self.graph.value_dictionaries.get(&value).copied(),
        }
    }

    /// Changes the whole dictionary.
    #[inline]
    pub fn set_dictionary(&mut self, holder: impl Into<Holder>, dictionary: Option<Attribute>) {
        match (holder.into(), dictionary) {
            (Holder::Op(op), _) => self.graph.ops[op].dictionary = dictionary,
            (Holder::Argument(value), Some(new)) => {
                _ = self.graph.value_dictionaries.insert(value, new)
            }
            (Holder::Argument(value), None) => _ = self.graph.value_dictionaries.remove(&value),
        }
    }

    /// The entries of the dictionary, sorted by name.
    #[inline]
    pub fn attributes(&self, holder: impl Into<Holder>) -> &[(Name, Attribute)] {
        let dictionary = self
            .dictionary(holder)
            .and_then(|all| all.get::<DictionaryAttr>(self));
        dictionary.map_or(&[], DictionaryAttr::entries)
    }

    /// The entry of the dictionary under `name`.
    #[inline]
    pub fn attribute(&self, holder: impl Into<Holder>, name: &str) -> Option<Attribute> {
        let entry = self
            .attributes(holder)
            .iter()
            .find(|(key, _)| self.text(*key) == name);
        entry.map(|&(_, attribute)| attribute)
    }

    /// Adds, changes or removes the entry of the dictionary under `name`.
    pub fn set_attribute(
        &mut self,
        holder: impl Into<Holder>,
        name: &str,
        attribute: Option<Attribute>,
    ) {
        let (holder, name) = (holder.into(), self.name(name));
        let others = self
            .attributes(holder)
            .iter()
            .copied()
            .filter(|&(key, _)| key != name);
        let entries = DictionaryAttr::new(self, others.chain(attribute.map(|new| (name, new))));
        let dictionary = (!entries.entries().is_empty()).then(|| self.intern(entries));
        self.set_dictionary(holder, dictionary);
    }
}

/// The name and the Rust type of a dictionary entry.
///
/// ```
/// # use shale_ir::{Builder, Ir, Key, builtin::Module};
/// const WEIGHT: Key<u32> = Key::new("demo.weight");
///
/// let mut ir = Ir::new();
/// let module = Module::create(&mut Builder::new(&mut ir)).0;
/// WEIGHT.set(&mut ir, module, 3);
/// assert_eq!(WEIGHT.get(&ir, module), Some(3));
/// ```
pub struct Key<T> {
    /// The entry's name.
    pub name: &'static str,
    content: PhantomData<fn() -> T>,
}

impl<T: Property> Key<T> {
    /// The key of entries called `name`.
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            content: PhantomData,
        }
    }

    /// The entry of `holder`, if it is there and is a `T`.
    #[inline]
    pub fn get(&self, ir: &Ir, holder: impl Into<Holder>) -> Option<T> {
        T::load(ir, ir.attribute(holder, self.name)?)
    }

    /// Whether `holder` has the entry.
    #[inline]
    pub fn is_on(&self, ir: &Ir, holder: impl Into<Holder>) -> bool {
        ir.attribute(holder, self.name).is_some()
    }

    /// Sets the entry. `false`, `None` and an empty list remove it.
    pub fn set(&self, ir: &mut Ir, holder: impl Into<Holder>, content: T) {
        let attribute = content.to_slot(ir);
        ir.set_attribute(holder, self.name, attribute);
    }

    /// Removes the entry.
    pub fn remove(&self, ir: &mut Ir, holder: impl Into<Holder>) {
        ir.set_attribute(holder, self.name, None);
    }
}
