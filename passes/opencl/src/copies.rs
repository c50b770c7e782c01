//! Copies of structs and arrays as loads and stores of their parts.

use shale_ir::pass::PassInfo;
use shale_ir::{Builder, Type, Value};
use shale_opencl::{
    self as opencl, ArrayType, CopyMemory, Field, Load, Numeric, Scalar, Store, StructType,
    alignment_at,
};
use shale_spirv::constants;

use crate::module;
use crate::term::Emitter;

pub static PASS: PassInfo = PassInfo {
    name: "opencl-expand-copies",
    doc: "Replaces each `opencl.copy` by loads and stores, which for a large array are in a loop.",
    options: &[],
    run: |context, root| {
        module::for_each(context, root, |context, module, target| {
            for copy in module::all::<CopyMemory>(context.ir, module) {
                let mut budget = PART_LIMIT;
                let ends = Ends {
                    target: copy.target,
                    source: copy.source,
                    alignment: copy.alignment,
                };
                Emitter::run(
                    &mut Builder::before(context.ir, copy.op),
                    target,
                    |emitter| expand(emitter, ends, copy.ty, &mut budget),
                )
                .ok_or_else(|| {
                    context.ir.error(
                        copy.op,
                        format!("this copies more than the limit of {PART_LIMIT} members"),
                    )
                })?;
                context.ir.erase(copy.op);
            }
            Ok(())
        })
    },
};

/// An array with more parts than this is copied by a loop.
const MOST_UNROLLED: usize = 64;

/// How many loads and stores one copy may become.
const PART_LIMIT: usize = 1 << 16;

#[derive(Clone, Copy)]
struct Ends {
    target: Value,
    source: Option<Value>,
    alignment: u32,
}

impl Ends {
    /// Both ends after `step`, which moves a pointer by a multiple of `bytes`.
    fn moved(self, bytes: u32, step: impl Fn(Value) -> Value) -> Self {
        Self {
            target: step(self.target),
            source: self.source.map(&step),
            alignment: alignment_at(self.alignment, bytes),
        }
    }
}

fn expand(emitter: Emitter, ends: Ends, ty: Type, budget: &mut usize) -> Option<()> {
    *budget = budget.checked_sub(1)?;
    let at =
        |field: Field| ends.moved(field.offset, |pointer| emitter.after(pointer, field.offset));
    if let Some(record) = emitter.build(|ir| ty.get::<StructType>(ir).cloned()) {
        return record
            .fields
            .iter()
            .try_for_each(|&field| expand(emitter, at(field), field.ty, budget));
    }
    let Some(ArrayType { element, length }) = emitter.build(|ir| ty.get(ir).copied()) else {
        emitter.build(|builder| move_value(builder, ends, ty));
        return Some(());
    };
    if let Some(leaves) = emitter.build(|ir| opencl::leaves(ir, ty, MOST_UNROLLED)) {
        return leaves
            .into_iter()
            .try_for_each(|leaf| expand(emitter, at(leaf), leaf.ty, budget));
    }
    let (stride, mut outcome) = (emitter.build(|ir| opencl::size_of(ir, element)), None);
    emitter.repeat(
        [emitter.bits(Scalar::Uint.into(), 0)],
        |[index]| index.less(u64::from(length)),
        |[index]| {
            outcome = expand(
                emitter,
                ends.moved(stride, |pointer| emitter.offset(pointer, index, stride)),
                element,
                budget,
            );
            [index + 1]
        },
    );
    outcome
}

fn move_value(builder: &mut Builder, ends: Ends, ty: Type) {
    let alignment = ends.alignment.min(opencl::alignment_of(builder, ty));
    let value = match ends.source {
        Some(source) => Load::build(builder, source, alignment, false, ty).result,
        None if Numeric::of(builder, ty).is_some() => {
            let zero = constants::splat(builder, ty, 0);
            opencl::Constant::build(builder, zero, ty).result
        }
        None if ty.is::<opencl::PointerType>(builder) => opencl::Null::build(builder).result,
        None => return,
    };
    Store::build(builder, ends.target, value, alignment, false);
}
