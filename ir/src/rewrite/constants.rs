//! One op for each constant, at the start of its function, where it is in scope everywhere.

use rustc_hash::FxHashMap;

use crate::interfaces::Constants;
use crate::{Attribute, Block, Builder, InsertionPoint, Ir, Op, Traits, Type, Value};

/// The constants and undefined values of one function, or of any other isolated region.
pub struct ConstantPool {
    entry: Block,
    /// The last op that the pool put at the start of the block.
    last: Option<Op>,
    values: FxHashMap<(Option<Attribute>, Type), Value>,
}

impl ConstantPool {
    /// An empty pool that puts its ops at the start of `entry`.
    pub fn new(entry: Block) -> Self {
        Self {
            entry,
            last: None,
            values: FxHashMap::default(),
        }
    }

    fn point(&self, ir: &Ir) -> InsertionPoint {
        match self.last.filter(|&last| !ir.is_erased(last)) {
            Some(last) => InsertionPoint::after(ir, last),
            None => InsertionPoint::start(ir, self.entry),
        }
    }

    fn find(&self, ir: &Ir, key: (Option<Attribute>, Type)) -> Option<Value> {
        self.values
            .get(&key)
            .copied()
            .filter(|&value| ir.definition(value).is_some_and(|op| !ir.is_erased(op)))
    }

    fn get(&mut self, ir: &mut Ir, key: (Option<Attribute>, Type), user: Op) -> Option<Value> {
        self.find(ir, key).or_else(|| {
            let constants = ir.interface::<Constants>(user)?;
            let mut builder = Builder {
                point: self.point(ir),
                location: ir.location(user),
                ir,
            };
            let value = match key {
                (Some(attribute), ty) => (constants.build)(&mut builder, attribute, ty)?,
                (None, ty) => (constants.undefined)(&mut builder, ty),
            };
            self.last = ir.definition(value);
            self.values.insert(key, value);
            Some(value)
        })
    }

    /// The constant `attribute` of type `ty`, made by the dialect of `user` if it is new.
    pub fn constant(
        &mut self,
        ir: &mut Ir,
        attribute: Attribute,
        ty: Type,
        user: Op,
    ) -> Option<Value> {
        self.get(ir, (Some(attribute), ty), user)
    }

    /// A value of type `ty` that may be anything, made by the dialect of `user` if it is new.
    pub fn undefined(&mut self, ir: &mut Ir, ty: Type, user: Op) -> Option<Value> {
        self.get(ir, (None, ty), user)
    }

    /// Takes in `op`, if it is a constant without a dictionary. Returns the pool's own value if it
    /// has that constant already, which should then replace `op`.
    #[inline]
    pub fn adopt(&mut self, ir: &mut Ir, op: Op) -> Option<Value> {
        let value = ir
            .result(op)
            .filter(|_| ir.has(op, Traits::CONSTANT) && ir.dictionary(op).is_none())?;
        let key = (Some(ir.constant(value)?), ir.type_of(value));
        let known = self.find(ir, key);
        if known.is_none() {
            ir.move_op(op, self.point(ir));
            self.last = Some(op);
            self.values.insert(key, value);
        }
        known.filter(|&known| known != value)
    }
}
