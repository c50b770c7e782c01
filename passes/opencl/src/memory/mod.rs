//! The last lowering: pointers become offsets, and variables get their types.

mod cells;
mod origins;
mod rewrite;
mod storage;

use rustc_hash::FxHashMap;
use shale_ir::pass::{PassContext, PassInfo};
use shale_ir::{Builder, Ir, Op, Result, Value};
use shale_opencl::{self as opencl, Numeric, Scalar, Target};
use shale_spirv::grammar::MemorySemantics;
use shale_spirv::{Opcode, literals, opcode};

use crate::module::{self, TARGET};
use origins::Origins;
pub use storage::block;
use storage::{Storage, Usage};

pub static PASS: PassInfo = PassInfo {
    name: "opencl-resolve-pointers",
    doc: "Makes each variable an array of the type that suits its accesses, and each pointer an index into it.\n\n\
          A pointer that may point into several variables also carries which, and an access through it branches.",
    options: &[],
    run: |context, root| module::for_each(context, root, resolve),
};

/// How a pointer lies in memory: its variable, then its offset.
const STORED_POINTER: Numeric = Numeric {
    scalar: Scalar::Uint,
    lanes: 2,
};

/// A load, a store or an atomic.
#[derive(Clone, Copy)]
struct Access {
    pointer: Value,
    ty: Numeric,
    alignment: u32,
    is_volatile: bool,
    is_atomic: bool,
    reads: bool,
    writes: bool,
}

impl Access {
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        let plain = |pointer, value, alignment: u32, is_volatile, writes: bool| Self {
            pointer,
            ty: Numeric::of(ir, ir.type_of(value)).unwrap_or(STORED_POINTER),
            alignment: opencl::alignment_at(alignment, 0),
            is_volatile,
            is_atomic: false,
            reads: !writes,
            writes,
        };
        (ir.get::<opencl::Load>(op).map(|load| {
            plain(
                load.pointer,
                load.result,
                load.alignment,
                load.volatile,
                false,
            )
        }))
        .or_else(|| {
            ir.get::<opencl::Store>(op).map(|store| {
                plain(
                    store.pointer,
                    store.value,
                    store.alignment,
                    store.volatile,
                    true,
                )
            })
        })
        .or_else(|| {
            let atomic = ir.get::<opencl::Atomic>(op)?;
            let alignment = opencl::size_of(ir, ir.type_of(atomic.result));
            Some(Self {
                is_atomic: true,
                reads: true,
                ..plain(atomic.pointer, atomic.result, alignment, false, true)
            })
        })
    }
}

/// Whether `op` orders the accesses of work-items to buffers.
fn orders_buffers(ir: &Ir, op: Op) -> bool {
    let is_barrier = matches!(
        opcode(ir, op),
        Some(Opcode::ControlBarrier | Opcode::MemoryBarrier)
    );
    is_barrier
        && literals(ir, op)
            .last()
            .is_some_and(|&semantics| semantics & MemorySemantics::UNIFORM_MEMORY.0 != 0)
        || ir
            .get::<opencl::Atomic>(op)
            .is_some_and(|atomic| atomic.order != opencl::MemoryOrder::Relaxed)
}

fn resolve(context: &mut PassContext, module: Op, target: &Target) -> Result<()> {
    let ir = &mut *context.ir;
    let (functions, mut origins, mut usages) = (
        ir.functions(module),
        Origins::new(ir, module),
        FxHashMap::<Op, Usage>::default(),
    );
    for &function in &functions {
        origins.trace(ir, function)?;
        let is_ordered = ir.walk(function).any(|op| orders_buffers(ir, op));
        for access in ir.walk(function).filter_map(|op| Access::of(ir, op)) {
            origins
                .variables(access.pointer)
                .for_each(|variable| usages.entry(variable).or_default().add(access, is_ordered));
        }
    }
    let mut storages = FxHashMap::default();
    for &variable in origins.all() {
        if let Some(usage) = usages.get(&variable) {
            let storage =
                Storage::declare(&mut Builder::before(ir, variable), target, variable, usage);
            storages.insert(
                variable,
                storage.map_err(|error| error.at(ir.place(variable)))?,
            );
        }
    }
    for function in functions {
        rewrite::rewrite(ir, function, target, &origins, &storages)?;
    }
    origins
        .all()
        .iter()
        .for_each(|&variable| ir.erase(variable));
    TARGET.remove(ir, module);
    Ok(())
}
