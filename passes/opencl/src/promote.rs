//! Turns private variables into values, which above all frees the pointers and images in them.

use std::collections::BTreeMap;

use shale_ir::analysis::Dominance;
use shale_ir::pass::{PassContext, PassInfo};
use shale_ir::{Builder, Ir, Op, Result, Type, View};
use shale_opencl::{self as opencl, Load, Offset, Store, Variable};
use shale_passes::MEM2REG;

use crate::module;

pub static PASS: PassInfo = PassInfo {
    name: "opencl-promote-variables",
    doc: "Splits the variables that are only accessed at constant offsets, and turns the parts into values.\n\n\
          That may leave a variable whose address was in another, so it repeats while any goes.",
    options: &[],
    run: |context, root| {
        context
            .ir
            .functions(root)
            .into_iter()
            .try_for_each(|function| promote(context, function))
    },
};

/// A variable that is behind more pointers than this stays in memory.
const MOST_ROUNDS: usize = 16;

fn promote(context: &mut PassContext, function: Op) -> Result<()> {
    let mut variables = module::all::<Variable>(context.ir, function);
    for _ in 0..MOST_ROUNDS {
        if variables.is_empty() {
            break;
        }
        variables
            .iter()
            .for_each(|variable| _ = split(context.ir, variable));
        context.invalidate::<Dominance>(function);
        context.run(&MEM2REG, function)?;
        if !variables
            .iter()
            .any(|variable| context.ir.is_erased(variable.op))
        {
            break;
        }
        variables = module::all(context.ir, function);
    }
    Ok(())
}

/// Gives each part of `variable` that is accessed a variable of its own, if no two overlap.
fn split(ir: &mut Ir, variable: &View<Variable>) -> Option<()> {
    let is_whole =
        !variable.ty.is::<opencl::StructType>(ir) && !variable.ty.is::<opencl::ArrayType>(ir);
    if is_whole && !ir.users(variable.result).any(|user| ir.is::<Offset>(user)) {
        return None;
    }
    let mut parts = BTreeMap::<u32, (Type, Vec<Op>)>::new();
    let (mut pending, mut offsets) = (vec![(variable.result, 0_u32)], Vec::new());
    while let Some((pointer, position)) = pending.pop() {
        for user in ir.users(pointer) {
            if let Some(offset) = ir.get::<Offset>(user) {
                let bytes = (ir.constant_integer(offset.index)? as u32).wrapping_mul(offset.stride);
                pending.push((offset.result, position.wrapping_add(bytes)));
                offsets.push(user);
                continue;
            }
            let stored = || {
                ir.get::<Store>(user)
                    .map(|store| store.value)
                    .filter(|&value| value != pointer)
            };
            let ty = ir.type_of(
                ir.get::<Load>(user)
                    .map(|load| load.result)
                    .or_else(stored)?,
            );
            let (known, accesses) = parts.entry(position).or_insert((ty, Vec::new()));
            (*known == ty).then(|| accesses.push(user))?;
        }
    }
    parts.iter().try_fold(0, |end, (&start, &(ty, _))| {
        start
            .checked_add(opencl::size_of(ir, ty))
            .filter(|_| start >= end)
    })?;
    for (ty, accesses) in parts.into_values() {
        let part = Variable::build(&mut Builder::before(ir, variable.op), variable.name, ty).result;
        for access in accesses {
            if ir.is::<Load>(access) {
                Load::set_pointer(ir, access, part)
            } else {
                Store::set_pointer(ir, access, part)
            }
        }
    }
    offsets
        .into_iter()
        .rev()
        .chain([variable.op])
        .for_each(|op| ir.erase(op));
    Some(())
}
