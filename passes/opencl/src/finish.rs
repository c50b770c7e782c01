//! Puts optimized code in the form that clspv writes, so that the two compilers' modules compare
//! line by line, and checks written for one hold for the other.

use rustc_hash::FxHashMap;
use shale_ir::pass::PassInfo;
use shale_ir::{Builder, EntityMap, Ir, Op, Traits, Value};
use shale_spirv::build;
use shale_spirv::ops::{CompositeExtract, Load};
use shale_spirv::types::StructType;

use crate::module;

pub static PASS: PassInfo = PassInfo {
    name: "opencl-finish",
    doc: "Takes a struct argument out of its block before its members, and puts the later operand of a \
          commutative instruction first, as clspv does.",
    options: &[],
    run: |context, root| {
        for function in context.ir.functions(root) {
            extract_arguments(context.ir, function);
            order_operands(context.ir, function);
        }
        Ok(())
    },
};

fn extract_arguments(ir: &mut Ir, function: Op) {
    let mut arguments = FxHashMap::<(Value, u32), Value>::default();
    for extract in module::all::<CompositeExtract>(ir, function) {
        let (Some(load), [member, rest @ ..]) = (
            ir.defining_op::<Load>(extract.composite),
            &extract.indices[..],
        ) else {
            continue;
        };
        let part = shale_spirv::types::part(ir, ir.type_of(load.result), *member);
        if rest.is_empty() || !part.is_some_and(|part| part.is::<StructType>(ir)) {
            continue;
        }
        // A first use in a nested block does not come before every other.
        let argument = *arguments.entry((load.result, *member)).or_insert_with(|| {
            let is_beside = ir.block_of(extract.op) == ir.block_of(load.op);
            let mut builder = if is_beside {
                Builder::before(ir, extract.op)
            } else {
                Builder::after(ir, load.op)
            };
            build::extract(&mut builder, load.result, &[*member])
        });
        let value = build::extract(&mut Builder::before(ir, extract.op), argument, rest);
        ir.replace_op(extract.op, &[value]);
    }
}

fn order_operands(ir: &mut Ir, function: Op) {
    let mut ranks = EntityMap::<Value, u32>::default();
    for (rank, op) in (1..).zip(ir.walk(function).collect::<Vec<_>>()) {
        if let &[first, second] = ir.operands(op)
            && ir.has(op, Traits::COMMUTATIVE)
            && ranks[first] < ranks[second]
        {
            ir.set_operands(op, &[second, first]);
        }
        if let Some(result) = ir.result(op).filter(|_| !ir.has(op, Traits::CONSTANT)) {
            ranks[result] = rank;
        }
    }
}
