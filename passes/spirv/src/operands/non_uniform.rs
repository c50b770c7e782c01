//! Moves `NonUniform` from an index to where Vulkan wants it: on the operand that a resource is
//! accessed through ("Descriptor Set Interface").
//!
//! Whatever is computed from a marked index is not uniform either, through branches, variables and
//! calls. A variable counts as a whole. An index that is read from a resource is not followed, since
//! the source must mark that one itself.

use rustc_hash::{FxHashMap, FxHashSet};
use shale_ir::{Ir, Name, Op, SymbolTable, Traits, Value, Values};
use shale_spirv::grammar::{Class, Decoration, StorageClass};
use shale_spirv::{decorations, opcode, ops, types};

/// Marks what the copies in `marks` select, and removes them.
pub fn spread(ir: &mut Ir, module: Op, symbols: &SymbolTable, marks: &[Op]) {
    if marks.is_empty() {
        return;
    }
    let flow = Flow::new(ir, module, symbols);
    let mut reached: Vec<Value> = marks.iter().filter_map(|&mark| ir.result(mark)).collect();
    let (mut seen, mut next) = (FxHashSet::from_iter(reached.iter().copied()), 0);
    while let Some(&value) = reached.get(next) {
        reached.extend(
            flow.successors(value)
                .into_iter()
                .filter(|&value| seen.insert(value)),
        );
        next += 1;
    }
    for value in reached {
        if let Some(op) = ir
            .definition(value)
            .filter(|&op| is_resource(ir, value) && !ir.has(op, Traits::INLINE))
        {
            decorations::decorate(ir, op, Decoration::NonUniform, &[]);
        }
    }
    for &mark in marks {
        if let &[index] = ir.operands(mark)
            && !is_resource(ir, index)
        {
            ir.replace_op(mark, &[index]);
        }
    }
}

/// Where values go. A pointer to a variable stands for what the variable holds.
struct Flow<'a> {
    ir: &'a Ir,
    symbols: &'a SymbolTable,
    /// The calls of each function, and the addresses of each global variable.
    references: FxHashMap<Name, Vec<Op>>,
}

impl<'a> Flow<'a> {
    fn new(ir: &'a Ir, module: Op, symbols: &'a SymbolTable) -> Self {
        let mut references = FxHashMap::<Name, Vec<Op>>::default();
        for op in ir.walk(module) {
            if let Some(symbol) = ir
                .callee(op)
                .or_else(|| Some(ir.get::<ops::AddressOf>(op)?.variable.0))
            {
                references.entry(symbol).or_default().push(op);
            }
        }
        Self {
            ir,
            symbols,
            references,
        }
    }

    fn references(&self, symbol: Option<Name>) -> impl Iterator<Item = Op> {
        symbol
            .and_then(|symbol| self.references.get(&symbol))
            .into_iter()
            .flatten()
            .copied()
    }

    /// The values that are no more uniform than `value`.
    fn successors(&self, value: Value) -> Values {
        let ir = self.ir;
        let mut found = if is_variable(ir, value) {
            self.aliases(value)
        } else {
            Values::new()
        };
        for usage in ir.uses(value) {
            let (user, position) = (ir.user(usage), ir.use_position(usage));
            if let Some(edge) = ir.edge_of(usage) {
                found.extend(ir.arguments(ir.target(edge)).get(position).copied());
            } else if ir.has(user, Traits::YIELD) {
                found.extend(
                    ir.parent(user)
                        .and_then(|construct| ir.results(construct).get(position))
                        .copied(),
                );
            } else if ir.has(user, Traits::RETURN) {
                let function = ir.ancestors(user).find(|&op| ir.has(op, Traits::FUNCTION));
                found.extend(
                    self.references(function.and_then(|op| ir.symbol_name(op)))
                        .filter_map(|call| ir.result(call)),
                );
            } else if let Some(callee) = ir.callee(user) {
                let entry = self
                    .symbols
                    .get(callee)
                    .and_then(|function| ir.body(function));
                found.extend(
                    entry
                        .and_then(|entry| ir.arguments(entry).get(position))
                        .copied(),
                );
            } else if let Some(store) = ir.get::<ops::Store>(user) {
                found.extend(is_variable(ir, store.pointer).then_some(store.pointer));
            } else {
                found.extend(
                    ir.result(user)
                        .filter(|&result| carries(ir, user, value, result)),
                );
            }
        }
        found
    }

    /// The pointers that `pointer` comes from, and so shares its variable with.
    fn aliases(&self, pointer: Value) -> Values {
        let ir = self.ir;
        if let Some(chain) = ir.defining_op::<ops::AccessChain>(pointer) {
            return Values::from_slice(&[chain.base]);
        }
        if let Some(address) = ir.defining_op::<ops::AddressOf>(pointer) {
            return self
                .references(Some(address.variable.0))
                .filter_map(|op| ir.result(op))
                .collect();
        }
        let function = ir
            .defining_block(pointer)
            .filter(|_| ir.definition(pointer).is_none())
            .and_then(|block| ir.op_around(block));
        let calls = self.references(function.and_then(|op| ir.symbol_name(op)));
        calls
            .filter_map(|call| ir.operands(call).get(ir.position(pointer)).copied())
            .collect()
    }
}

/// Whether the `result` that `user` makes of `value` is no more uniform than it.
fn carries(ir: &Ir, user: Op, value: Value, result: Value) -> bool {
    match ir.get::<ops::AccessChain>(user) {
        Some(chain) => {
            chain.base == value
                || is_variable(ir, result)
                || chain.indices.first() == Some(&value) && is_descriptor_array(ir, chain.base)
        }
        None if is_resource(ir, value) => is_resource(ir, result),
        None if is_variable(ir, value) => ir.is::<ops::Load>(user),
        None => {
            ir.has(user, Traits::PURE)
                && opcode(ir, user).is_some_and(|opcode| opcode.info().class != Class::Image)
        }
    }
}

/// Whether `value` points to memory of the thread's own.
fn is_variable(ir: &Ir, value: Value) -> bool {
    matches!(
        types::storage_class(ir, ir.type_of(value)),
        Some(StorageClass::Function | StorageClass::Private)
    )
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
    is_array && is_resource(ir, pointer) && ir.defining_op::<ops::AccessChain>(pointer).is_none()
}
