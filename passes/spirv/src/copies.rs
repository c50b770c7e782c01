//! Copy propagation for what `mem2reg` must leave: an array that is indexed dynamically, but is only
//! a copy of read-only memory, is read from that memory instead.

use shale_ir::analysis::Dominance;
use shale_ir::interfaces::Access;
use shale_ir::pass::{PassContext, PassInfo};
use shale_ir::{Builder, Ir, Name, Op, SmallVec, Type, Value, Values, View};
use shale_spirv::ops::{AddressOf, Variable};
use shale_spirv::{Opcode, build, constants, literals, memory, opcode, types};

pub static PASS: PassInfo = PassInfo {
    name: "spirv-propagate-copies",
    doc: "Reads a variable that is only a copy of an input, a constant buffer or resources from the original.",
    options: &[],
    run: |context, root| {
        context.preserve::<Dominance>();
        shale_passes::for_each_function(context, root, |context, function| {
            let variables: Vec<View<Variable>> = context
                .ir
                .walk(function)
                .filter_map(|op| context.ir.get(op))
                .collect();
            for variable in variables {
                _ = propagate(context, function, &variable);
            }
        })
    },
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Index {
    Constant(u32),
    Dynamic(Value),
}

/// A part of a global variable.
#[derive(Clone, PartialEq, Eq)]
struct Place {
    variable: Name,
    pointer: Type,
    path: SmallVec<[Index; 4]>,
}

impl Place {
    /// The read-only memory that `value` is a copy of, perhaps with another layout.
    fn of(ir: &Ir, value: Value, depth: usize) -> Option<Self> {
        const DEEPEST: usize = 8;
        let op = ir.definition(value).filter(|_| depth < DEEPEST)?;
        match (opcode(ir, op)?, ir.operands(op)) {
            (Opcode::Load, &[pointer])
                if memory::is_read_only(ir, pointer)
                    && ir.access(op).is_some()
                    && ir.dictionary(op).is_none() =>
            {
                let (root, indices) = memory::root(ir, pointer);
                let index = |&index| {
                    constants::integer_of(ir, index)
                        .and_then(|bits| bits.try_into().ok())
                        .map_or(Index::Dynamic(index), Index::Constant)
                };
                let variable = ir.defining_op::<AddressOf>(root)?.variable.0;
                Some(Self {
                    variable,
                    pointer: ir.type_of(root),
                    path: indices.iter().map(index).collect(),
                })
            }
            (Opcode::CopyLogical, &[original]) => Self::of(ir, original, depth + 1),
            (Opcode::CompositeExtract, &[whole]) => {
                let mut place = Self::of(ir, whole, depth + 1)?;
                place
                    .path
                    .extend(literals(ir, op).iter().copied().map(Index::Constant));
                Some(place)
            }
            (Opcode::CompositeConstruct, parts) => {
                let whole = |(index, &part): (u32, &Value)| {
                    let mut place = Self::of(ir, part, depth + 1)?;
                    (place.path.pop()? == Index::Constant(index)).then_some(place)
                };
                let mut wholes = (0..).zip(parts).map(whole);
                let first = wholes.next()??;
                wholes
                    .all(|other| other.as_ref() == Some(&first))
                    .then_some(first)
                    .filter(|place| {
                        place
                            .content(ir)
                            .is_some_and(|content| types::are_alike(ir, content, ir.type_of(value)))
                    })
            }
            _ => None,
        }
    }

    fn content(&self, ir: &Ir) -> Option<Type> {
        self.path.iter().try_fold(
            types::pointee(ir, self.pointer)?,
            |ty, index| match *index {
                Index::Constant(index) => types::part(ir, ty, index),
                Index::Dynamic(_) => types::element(ir, ty),
            },
        )
    }

    /// Loads the part of it at `indices`.
    fn load(&self, builder: &mut Builder, indices: &[Value]) -> Value {
        let own = self.path.iter().map(|&index| match index {
            Index::Constant(index) => build::index(builder, index),
            Index::Dynamic(index) => index,
        });
        let all: Values = own.chain(indices.iter().copied()).collect();
        let variable = build::address_of(builder, self.variable, self.pointer);
        let pointer = build::access_chain(builder, variable, &all);
        build::load(builder, pointer)
    }
}

/// `value` as a `ty`, which is alike.
fn reshape(builder: &mut Builder, value: Value, ty: Type) -> Value {
    if builder.type_of(value) == ty {
        return value;
    }
    let part_types: Vec<Type> = (0..types::part_count(builder, ty).unwrap_or(0))
        .filter_map(|index| types::part(builder, ty, index))
        .collect();
    let parts = (0..).zip(part_types).map(|(index, ty)| {
        let part = build::extract(builder, value, &[index]);
        reshape(builder, part, ty)
    });
    let parts: Values = parts.collect();
    build::value(builder, Opcode::CompositeConstruct, ty, &parts)
}

/// The accesses of a variable that is stored once, whole.
#[derive(Default)]
struct Accesses {
    store: Option<(Op, Value)>,
    loads: Vec<Op>,
    chains: Vec<Op>,
}

impl Accesses {
    fn of(ir: &Ir, variable: Value) -> Option<Self> {
        let (mut accesses, mut pointers) = (Self::default(), vec![variable]);
        while let Some(pointer) = pointers.pop() {
            for user in ir.users(pointer) {
                match ir.access(user)? {
                    Access::Store(target, value)
                        if target == variable && accesses.store.is_none() =>
                    {
                        accesses.store = Some((user, value))
                    }
                    Access::Load(_) => accesses.loads.push(user),
                    Access::Project(..) => {
                        accesses.chains.push(user);
                        pointers.extend(ir.result(user));
                    }
                    _ => return None,
                }
            }
        }
        Some(accesses)
    }
}

fn propagate(context: &mut PassContext, function: Op, variable: &View<Variable>) -> Option<()> {
    let Accesses {
        store,
        loads,
        chains,
    } = Accesses::of(context.ir, variable.result).filter(|_| variable.initializer.is_none())?;
    let (store, value) = store?;
    let place = Place::of(context.ir, value, 0)?;
    // A load before the store gives anything, so only a dynamic index needs the store to come first.
    if place
        .path
        .iter()
        .any(|index| matches!(index, Index::Dynamic(_)))
    {
        let (dominance, ir) = (context.analysis::<Dominance>(function), &*context.ir);
        let Dominance { graph, tree } = &*dominance;
        let home = graph.node_of(ir, store)?;
        let is_before = |load| {
            graph
                .ops(ir, home)
                .take_while(|&op| op != store)
                .any(|op| op == load)
        };
        loads
            .iter()
            .all(|&load| {
                graph
                    .node_of(ir, load)
                    .is_some_and(|node| tree.dominates(home, node))
                    && !is_before(load)
            })
            .then_some(())?;
    }
    context
        .may_rewrite("propagate a copy", variable.op)
        .then_some(())?;
    for load in loads {
        let builder = &mut Builder::before(context.ir, load);
        let (indices, ty) = (
            memory::root(builder, builder.operands(load)[0]).1,
            builder.type_of(builder.result(load)?),
        );
        let original = place.load(builder, &indices);
        let value = reshape(builder, original, ty);
        builder.replace_op(load, &[value]);
    }
    for op in chains.into_iter().chain([store, variable.op]) {
        context.ir.erase(op);
    }
    context.count("copies propagated", 1);
    Some(())
}
