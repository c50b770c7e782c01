//! Moves `NonUniform` from an index to where Vulkan wants it: on the operand that a resource is
//! accessed through ("Descriptor Set Interface").
//!
//! Whatever is computed from a marked index is not uniform either. An index that a resource gives is
//! not followed, since the source must mark that one itself.

use rustc_hash::FxHashSet;
use shale_ir::{Ir, Op, Traits, Value, Values};
use shale_spirv::grammar::{Class, Decoration, StorageClass};
use shale_spirv::{decorations, opcode, ops, types};

/// Marks what the copies in `marks` select, and removes them.
pub fn spread(ir: &mut Ir, marks: &[Op]) {
    let mut pending: Vec<Value> = marks.iter().filter_map(|&mark| ir.result(mark)).collect();
    let mut seen: FxHashSet<Value> = pending.iter().copied().collect();
    let mut selections = Vec::new();
    while let Some(value) = pending.pop() {
        let reached = ir.uses(value).flat_map(|usage| match ir.edge_of(usage) {
            Some(edge) => {
                let pairs = ir
                    .edge_arguments(edge)
                    .iter()
                    .zip(ir.arguments(ir.target(edge)));
                pairs
                    .filter(|(given, _)| **given == value)
                    .map(|(_, &argument)| argument)
                    .collect()
            }
            None => carried_by(ir, ir.user(usage), value),
        });
        pending.extend(reached.filter(|&next| seen.insert(next)));
        selections.extend(
            ir.definition(value)
                .filter(|&op| is_resource(ir, value) && !ir.has(op, Traits::INLINE)),
        );
    }
    selections
        .iter()
        .for_each(|&op| decorations::decorate(ir, op, Decoration::NonUniform, &[]));
    for &mark in marks {
        let index = ir.operands(mark)[0];
        if !is_resource(ir, index) {
            ir.replace_op(mark, &[index]);
        }
    }
}

/// The values that `user` makes of `value` and that are no more uniform than it.
fn carried_by(ir: &Ir, user: Op, value: Value) -> Values {
    if ir.has(user, Traits::YIELD) {
        let results = ir
            .parent(user)
            .map_or(&[][..], |construct| ir.results(construct));
        return ir
            .operands(user)
            .iter()
            .zip(results)
            .filter(|(given, _)| **given == value)
            .map(|(_, &result)| result)
            .collect();
    }
    let Some(result) = ir.result(user) else {
        return Values::new();
    };
    let carries = match ir.get::<ops::AccessChain>(user) {
        Some(chain) => {
            chain.base == value
                || chain.indices.first() == Some(&value) && is_descriptor_array(ir, chain.base)
        }
        None if is_resource(ir, value) => is_resource(ir, result),
        None => {
            ir.has(user, Traits::PURE)
                && opcode(ir, user).is_some_and(|opcode| opcode.info().class != Class::Image)
        }
    };
    carries.then_some(result).into_iter().collect()
}

/// Whether `value` is an image, a sampler or the like, or points to or into a resource.
fn is_resource(ir: &Ir, value: Value) -> bool {
    use StorageClass::{Image, StorageBuffer, Uniform, UniformConstant};
    let ty = ir.type_of(value);
    matches!(
        types::storage_class(ir, ty),
        Some(Image | StorageBuffer | Uniform | UniformConstant)
    ) || ty.is::<types::ImageType>(ir)
        || ty.is::<types::SampledImageType>(ir)
        || ty.is::<types::SamplerType>(ir)
        || ty.is::<types::OtherType>(ir)
}

fn is_descriptor_array(ir: &Ir, pointer: Value) -> bool {
    let is_array =
        types::pointee(ir, ir.type_of(pointer)).is_some_and(|ty| !ty.is::<types::StructType>(ir));
    is_array && is_resource(ir, pointer) && ir.defining_op::<ops::AddressOf>(pointer).is_some()
}
