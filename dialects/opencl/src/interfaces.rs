//! What the generic passes need to know of OpenCL C.

use shale_ir::interfaces::{Access, Constants, Memory};
use shale_ir::{Ir, Op};

use crate::{Constant, Load, Store, Undefined, Variable};

pub(crate) static CONSTANTS: Constants = Constants {
    build: |builder, value, ty| {
        (value.ty(builder) == Some(ty)).then(|| Constant::build(builder, value, ty).result)
    },
    undefined: |builder, ty| Undefined::build(builder, ty).result,
};

pub(crate) static MEMORY: Memory = Memory {
    access,
    aggregates: None,
};

/// Nothing else can see a private variable, so it may be promoted even if it is volatile.
fn access(ir: &Ir, op: Op) -> Option<Access<'_>> {
    (ir.get::<Load>(op).map(|load| Access::Load(load.pointer)))
        .or_else(|| {
            ir.get::<Store>(op)
                .map(|store| Access::Store(store.pointer, store.value))
        })
        .or_else(|| {
            ir.get::<Variable>(op).map(|variable| Access::Allocate {
                content: variable.ty,
                initial: None,
            })
        })
}
