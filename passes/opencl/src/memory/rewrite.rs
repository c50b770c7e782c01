//! Replaces the pointers of one function by offsets, and by tags where they have a choice of variables.

use rustc_hash::FxHashMap;
use shale_ir::{Builder, Ir, Op, Result, SmallVec, Traits, Type, Value, Values};
use shale_opencl::{self as opencl, Scalar, Space, Target};

use super::Access;
use super::cells::{Address, Cells};
use super::origins::{Origins, is_pointer};
use super::storage::Storage;
use crate::term::{Emitter, Term};

/// How many steps of pointer arithmetic are followed back to their variable.
const LONGEST_SUM: usize = 8;

struct Rewriter<'r> {
    origins: &'r Origins,
    storages: &'r FxHashMap<Op, Storage>,
    /// The offset of each pointer.
    values: FxHashMap<Value, Value>,
    tags: FxHashMap<Value, Value>,
}

pub fn rewrite(
    ir: &mut Ir,
    function: Op,
    target: &Target,
    origins: &Origins,
    storages: &FxHashMap<Op, Storage>,
) -> Result<()> {
    let mut rewriter = Rewriter {
        origins,
        storages,
        values: FxHashMap::default(),
        tags: FxHashMap::default(),
    };
    let ops: Vec<_> = ir
        .walk(function)
        .map(|op| (op, Access::of(ir, op)))
        .collect();
    ops.iter()
        .for_each(|&(op, _)| rewriter.retype_joins(ir, op));
    let mut replaced = Vec::new();
    for (op, access) in ops {
        let is_replaced = std::ptr::eq(ir.info(op).dialect, &opencl::DIALECT)
            || ir.result(op).is_some_and(|result| is_pointer(ir, result));
        if is_replaced {
            let outcome = Emitter::run(&mut Builder::before(ir, op), target, |emitter| {
                rewriter.replace(emitter, op, access)
            });
            outcome.map_err(|error| error.at(ir.place(op)))?;
            replaced.extend((!ir.is::<opencl::Variable>(op)).then_some(op));
        } else if ir.has(op, Traits::TERMINATOR) {
            Emitter::run(&mut Builder::before(ir, op), target, |emitter| {
                rewriter.reconnect(emitter, op)
            });
        }
    }
    replaced.into_iter().rev().for_each(|op| ir.erase(op));
    Ok(())
}

impl Rewriter<'_> {
    /// Makes offsets of the pointers that `op` has as block arguments or gets from its region.
    fn retype_joins(&mut self, ir: &mut Ir, op: Op) {
        let Some(&region) = ir.regions(op).first() else {
            return;
        };
        for block in ir
            .blocks(region)
            .map(Some)
            .chain([None])
            .collect::<SmallVec<[_; 8]>>()
        {
            let joined = block.map_or(ir.results(op), |block| ir.arguments(block));
            for pointer in joined
                .iter()
                .copied()
                .filter(|&value| is_pointer(ir, value))
                .collect::<Values>()
            {
                ir.set_type(pointer, Type::I32);
                self.values.insert(pointer, pointer);
                if self.origins.of(pointer).len() > 1 {
                    let tag = match block {
                        Some(block) => ir.add_argument(block, Type::I32),
                        None => ir.add_result(op, Type::I32),
                    };
                    self.tags.insert(pointer, tag);
                }
            }
        }
    }

    /// Makes a terminator pass offsets, and then the tags that its targets take.
    fn reconnect(&self, emitter: Emitter, op: Op) {
        let passed = |given: Values, targets: Values| -> Values {
            let tags = given
                .iter()
                .zip(&targets)
                .filter(|(_, target)| self.tags.contains_key(target))
                .map(|(&pointer, _)| self.tag(emitter, pointer).value);
            given
                .iter()
                .map(|&value| self.value(value))
                .chain(tags)
                .collect()
        };
        for edge in emitter.build(|ir| SmallVec::<[_; 2]>::from_slice(ir.edges(op))) {
            let (given, targets) = emitter.build(|ir| {
                (
                    ir.edge_arguments(edge).into(),
                    ir.arguments(ir.target(edge)).into(),
                )
            });
            let values = passed(given, targets);
            emitter.build(|ir| ir.set_edge_arguments(edge, &values));
        }
        if let Some(outer) = emitter.build(|ir| ir.parent(op).filter(|_| ir.has(op, Traits::YIELD)))
        {
            let values = passed(
                emitter.build(|ir| ir.operands(op).into()),
                emitter.build(|ir| ir.results(outer).into()),
            );
            emitter.build(|ir| ir.set_operands(op, &values));
        }
    }

    fn value(&self, old: Value) -> Value {
        self.values.get(&old).copied().unwrap_or(old)
    }

    fn offset<'a>(&self, emitter: Emitter<'a>, pointer: Value) -> Term<'a> {
        emitter.term(self.value(pointer), Scalar::Uint)
    }

    fn tag<'a>(&self, emitter: Emitter<'a>, pointer: Value) -> Term<'a> {
        match self.tags.get(&pointer) {
            Some(&tag) => emitter.term(tag, Scalar::Uint),
            None => emitter.uint(
                self.origins
                    .tag(self.origins.of(pointer).first().copied().flatten()),
            ),
        }
    }

    fn replace(&mut self, emitter: Emitter, op: Op, access: Option<Access>) -> Result<()> {
        let result = emitter.build(|ir| ir.result(op));
        let replace = |old, new: Term| emitter.build(|ir| ir.replace_all_uses(old, new.value));
        if let Some(access) = access {
            match self.access(emitter, op, access)?.zip(result) {
                Some((stored, pointer)) if emitter.build(|ir| is_pointer(ir, pointer)) => {
                    self.tags.insert(pointer, stored.lane(0).value);
                    self.values.insert(pointer, stored.lane(1).value);
                }
                Some((new, old)) => replace(old, new),
                None => {}
            }
        } else if let Some(step) = emitter.build(|ir| ir.get::<opencl::Offset>(op)) {
            let bytes = self.offset(emitter, step.base)
                + emitter.term(step.index, Scalar::Uint) * u64::from(step.stride);
            self.values.insert(step.result, bytes.value);
            self.tags
                .get(&step.base)
                .copied()
                .map(|tag| self.tags.insert(step.result, tag));
        } else if let Some(locate) = emitter.build(|ir| ir.get::<opencl::Locate>(op)) {
            replace(locate.variable, self.tag(emitter, locate.pointer));
            replace(locate.offset, self.offset(emitter, locate.pointer));
        } else if let Some(cast) = emitter.build(|ir| ir.get::<opencl::Cast>(op)) {
            replace(cast.result, emitter.term(cast.value, Scalar::Uint));
        } else if let Some(start) = result {
            self.values.insert(start, emitter.uint(0).value);
        }
        Ok(())
    }

    fn address<'a>(&self, emitter: Emitter<'a>, mut pointer: Value) -> Address<'a> {
        let (bytes, mut indices, mut constant) =
            (self.offset(emitter, pointer), SmallVec::new(), 0_u32);
        for _ in 0..LONGEST_SUM {
            let Some(step) = emitter.build(|ir| ir.defining_op::<opencl::Offset>(pointer)) else {
                break;
            };
            let index = emitter.term(step.index, Scalar::Uint);
            match index.constant() {
                Some(index) => {
                    constant = constant.wrapping_add((index as u32).wrapping_mul(step.stride))
                }
                None => indices.insert(0, (index, step.stride)),
            }
            pointer = step.base;
        }
        let is_start = self.offset(emitter, pointer).constant() == Some(0);
        Address {
            bytes,
            sum: is_start.then_some((indices, constant)),
        }
    }

    /// Performs `op` on whichever variable its pointer points into, and gives what it reads.
    fn access<'a>(&self, emitter: Emitter<'a>, op: Op, access: Access) -> Result<Option<Term<'a>>> {
        let (address, atomic) = (
            &self.address(emitter, access.pointer),
            emitter.build(|ir| ir.get::<opencl::Atomic>(op)),
        );
        let stored = emitter
            .build(|ir| ir.get::<opencl::Store>(op))
            .map(|store| match self.values.contains_key(&store.value) {
                true => emitter.vector([
                    self.tag(emitter, store.value),
                    self.offset(emitter, store.value),
                ]),
                false => emitter.term(store.value, access.ty),
            });
        let mut outcome = Ok(());
        let mut perform = |variable: Op| {
            let cells = Cells {
                storage: self.storages[&variable],
                address,
                access,
            };
            match (&atomic, stored) {
                (Some(atomic), _) => cells
                    .atomic(atomic)
                    .map_err(|error| outcome = Err(error))
                    .ok(),
                (_, Some(value)) => {
                    cells.store(value);
                    None
                }
                _ => Some(cells.load()),
            }
        };
        let mut variables: SmallVec<[Op; 2]> = self.origins.variables(access.pointer).collect();
        // A pointer that was read from memory has more origins than its type allows.
        let is_shared =
            |variable: &Op| matches!(self.storages[variable].space, Space::Global | Space::Local);
        if access.is_atomic && variables.iter().any(is_shared) {
            variables.retain(|variable| is_shared(variable));
        }
        let result = self.dispatch(emitter, access, &variables, &mut perform);
        outcome.map(|()| result)
    }

    fn dispatch<'a>(
        &self,
        emitter: Emitter<'a>,
        access: Access,
        variables: &[Op],
        perform: &mut dyn FnMut(Op) -> Option<Term<'a>>,
    ) -> Option<Term<'a>> {
        match *variables {
            [] => access.reads.then(|| emitter.undefined(access.ty)),
            [only] => perform(only),
            [first, ref rest @ ..] => {
                let is_first = self
                    .tag(emitter, access.pointer)
                    .equals(u64::from(self.origins.tag(Some(first))));
                emitter.branch(is_first, access.reads.then_some(access.ty), |truth| {
                    if truth {
                        perform(first)
                    } else {
                        self.dispatch(emitter, access, rest, perform)
                    }
                })
            }
        }
    }
}
