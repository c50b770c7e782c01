//! Making ops one after another.

use std::ops::{Deref, DerefMut};

use crate::{Attribute, Block, InsertionPoint, Ir, Location, Op, OpInfo, Type, Value};

/// An [`Ir`] with a place where new ops go, and the location that they get.
pub struct Builder<'a> {
    /// The IR, which the builder also dereferences to.
    pub ir: &'a mut Ir,
    /// Where new ops go.
    pub point: InsertionPoint,
    /// Where new ops come from.
    pub location: Location,
}

impl<'a> Builder<'a> {
    /// A builder whose ops go in no block.
    pub fn new(ir: &'a mut Ir) -> Self {
        Self {
            ir,
            point: InsertionPoint::Detached,
            location: Location::UNKNOWN,
        }
    }

    /// A builder at the end of `block`.
    pub fn at_end(ir: &'a mut Ir, block: Block) -> Self {
        Self {
            point: InsertionPoint::End(block),
            ..Self::new(ir)
        }
    }

    /// A builder just before `op`, with its location.
    pub fn before(ir: &'a mut Ir, op: Op) -> Self {
        Self {
            point: InsertionPoint::Before(op),
            location: ir.location(op),
            ir,
        }
    }

    /// A builder just after `op`, with its location.
    pub fn after(ir: &'a mut Ir, op: Op) -> Self {
        Self {
            point: InsertionPoint::after(ir, op),
            location: ir.location(op),
            ir,
        }
    }

    /// A builder at `point` with this one's location, which leaves this one where it is.
    pub fn at(&mut self, point: InsertionPoint) -> Builder<'_> {
        Builder {
            ir: self.ir,
            point,
            location: self.location,
        }
    }

    /// Goes to the end of `block`.
    pub fn go_to_end(&mut self, block: Block) {
        self.point = InsertionPoint::End(block);
    }

    /// Goes to just before `op`, and takes its location.
    pub fn go_before(&mut self, op: Op) {
        (self.point, self.location) = (InsertionPoint::Before(op), self.ir.location(op));
    }

    /// The block that new ops go in.
    pub fn block(&self) -> Option<Block> {
        self.point.block(self.ir)
    }

    /// Makes an op of any kind. A derived op's `build` is the typed way.
    pub fn create(
        &mut self,
        info: &'static OpInfo,
        operands: &[Value],
        result_types: &[Type],
        slots: &[Option<Attribute>],
    ) -> Op {
        let op = self
            .ir
            .create_op(info, self.location, operands, result_types, slots);
        self.ir.move_op(op, self.point);
        op
    }
}

impl Deref for Builder<'_> {
    type Target = Ir;

    #[inline]
    fn deref(&self) -> &Ir {
        self.ir
    }
}

impl DerefMut for Builder<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Ir {
        self.ir
    }
}
