//! Dead code elimination. Everything is taken to be dead until an effect turns out to need it, so
//! values that only feed themselves round a loop go too.

use shale_ir::interfaces::Access;
use shale_ir::pass::{PassContext, PassInfo};
use shale_ir::{Block, EntityMap, Ir, Op, Owner, SmallVec, Traits, Value};

/// The pass `dce`.
pub static DCE: PassInfo = PassInfo {
    name: "dce",
    doc: "Erases the ops, block arguments and regions that no effect depends on.\n\n\
          That includes stores to a variable that is never read, and a loop that has no effect.",
    options: &[],
    run: |context, root| crate::for_each_function(context, root, eliminate),
};

struct Marker<'a> {
    ir: &'a Ir,
    ops: EntityMap<Op, bool>,
    /// Only block arguments and the results of inline ops are marked one by one.
    values: EntityMap<Value, bool>,
    pending_ops: Vec<Op>,
    pending_values: Vec<Value>,
}

impl Marker<'_> {
    #[inline]
    fn need_op(&mut self, op: Op) {
        if !std::mem::replace(&mut self.ops[op], true) {
            self.pending_ops.push(op);
        }
    }

    #[inline]
    fn need_value(&mut self, value: Value) {
        match self.ir.definition(value) {
            Some(op) if !self.ir.has(op, Traits::INLINE) => self.need_op(op),
            _ if std::mem::replace(&mut self.values[value], true) => {}
            _ => self.pending_values.push(value),
        }
    }

    fn run(&mut self, function: Op) {
        loop {
            if let Some(op) = self.pending_ops.pop() {
                self.follow_op(op, function);
            } else if let Some(value) = self.pending_values.pop() {
                self.follow_value(value);
            } else {
                return;
            }
        }
    }

    #[inline]
    fn follow_op(&mut self, op: Op, function: Op) {
        let ir = self.ir;
        if op != function
            && let Some(parent) = ir.parent(op)
        {
            self.need_op(parent);
        }
        if inline_parent(ir, op).is_none() {
            for &operand in ir.operands(op).iter() {
                self.need_value(operand);
            }
        }
        // The shape of a needed op stays, with the branches that leave inner ops for its blocks.
        for &region in ir.regions(op) {
            for block in ir.blocks(region) {
                let sources = ir.incoming(block).map(|edge| ir.source(edge));
                for branch in ir.terminator(block).into_iter().chain(sources) {
                    self.need_op(branch);
                }
            }
        }
        if let Some(variable) = ir.result(op).filter(|_| ir.has(op, Traits::ALLOCATES)) {
            self.need_stores(variable);
        }
    }

    fn follow_value(&mut self, value: Value) {
        let (ir, position) = (self.ir, self.ir.position(value));
        match ir.owner(value) {
            Owner::Op(op) => {
                self.need_op(op);
                if let Some(last) = yield_of(ir, op) {
                    self.need_value(ir.operands(last)[position]);
                }
            }
            Owner::Block(block) => {
                let arguments = ir
                    .incoming(block)
                    .filter_map(|edge| ir.edge_arguments(edge).get(position));
                arguments.for_each(|&argument| self.need_value(argument));
            }
            Owner::Nothing => {}
        }
    }

    fn need_stores(&mut self, variable: Value) {
        let (ir, mut pointers) = (self.ir, SmallVec::<[Value; 8]>::from_slice(&[variable]));
        while let Some(pointer) = pointers.pop() {
            for user in ir.users(pointer) {
                match ir.access(user) {
                    Some(Access::Store(target, _)) if target == pointer => self.need_op(user),
                    Some(Access::Project(base, _)) if base == pointer => {
                        pointers.extend(ir.result(user))
                    }
                    _ => {}
                }
            }
        }
    }
}

/// The inline op that `op` yields from, if it does.
#[inline]
fn inline_parent(ir: &Ir, op: Op) -> Option<Op> {
    ir.has(op, Traits::YIELD)
        .then(|| ir.parent(op))?
        .filter(|&parent| ir.has(parent, Traits::INLINE))
}

/// The op that gives the inline op `op` its results.
pub(crate) fn yield_of(ir: &Ir, op: Op) -> Option<Op> {
    ir.last_op(ir.last_block(*ir.regions(op).first()?)?)
        .filter(|&last| ir.has(last, Traits::YIELD))
}

/// Whether `op` is needed whatever else is.
#[inline]
fn has_effect(ir: &Ir, op: Op) -> bool {
    if ir.has(op, Traits::INLINE | Traits::YIELD) || ir.is_removable(op) {
        return false;
    } else if ir.has(op, Traits::TERMINATOR) {
        return ir.edges(op).is_empty();
    }
    let Some(Access::Store(mut pointer, _)) = ir.access(op) else {
        return true;
    };
    loop {
        match ir.definition(pointer).and_then(|op| ir.access(op)) {
            Some(Access::Project(base, _)) => pointer = base,
            access => return !matches!(access, Some(Access::Allocate { .. })),
        }
    }
}

fn eliminate(context: &mut PassContext, function: Op) {
    let ir = &*context.ir;
    let all: Vec<Op> = ir.walk(function).collect();
    let mut marker = Marker {
        ir,
        ops: EntityMap::default(),
        values: EntityMap::default(),
        pending_ops: Vec::new(),
        pending_values: Vec::new(),
    };
    marker.need_op(function);
    for &op in all.iter().filter(|&&op| has_effect(ir, op)) {
        marker.need_op(op);
    }
    marker.run(function);
    let Marker {
        ops: needed,
        values,
        ..
    } = marker;
    let has_spare_parts =
        |op| !ir.regions(op).is_empty() && spare_parts(ir, op, &values).next().is_some();
    let is_spare = |&op: &Op| !needed[op] || has_spare_parts(op);
    let spare: Vec<Op> = all.into_iter().filter(is_spare).collect();
    // What is dead uses other dead things, so all of it goes or none.
    if spare.is_empty() || !context.may_rewrite("erase dead code", function) {
        return;
    }
    context.count(
        "ops erased",
        spare.iter().filter(|&&op| !needed[op]).count(),
    );
    let ir = &mut *context.ir;
    for op in spare {
        match ir.is_erased(op) {
            true => {}
            false if needed[op] => trim(ir, op, &values),
            false => ir.erase(op),
        }
    }
}

fn trim(ir: &mut Ir, op: Op, needed: &EntityMap<Value, bool>) {
    for block in spare_parts(ir, op, needed).collect::<SmallVec<[_; 4]>>() {
        let values = block.map_or(ir.results(op), |block| ir.arguments(block));
        let keep: SmallVec<[bool; 16]> = values.iter().map(|&value| needed[value]).collect();
        match block {
            Some(block) => ir.retain_arguments(block, &keep),
            None => retain_inline_results(ir, op, &keep),
        }
    }
}

/// The blocks of `op` that have an argument that is not `needed`, and `None` if a result is so.
fn spare_parts<'a>(
    ir: &'a Ir,
    op: Op,
    needed: &'a EntityMap<Value, bool>,
) -> impl Iterator<Item = Option<Block>> {
    let any_spare = |values: &[Value]| values.iter().any(|&value| !needed[value]);
    let blocks = ir
        .regions(op)
        .iter()
        .flat_map(move |&region| ir.blocks(region).skip(1));
    let passes_all = move |block| {
        ir.incoming(block)
            .all(|edge| ir.edge_arguments(edge).len() == ir.arguments(block).len())
    };
    let blocks = blocks.filter(move |&block| any_spare(ir.arguments(block)) && passes_all(block));
    blocks
        .map(Some)
        .chain((ir.has(op, Traits::INLINE) && any_spare(ir.results(op))).then_some(None))
}

/// Removes each result of the inline op `op` whose entry in `keep` is false.
pub(crate) fn retain_inline_results(ir: &mut Ir, op: Op, keep: &[bool]) {
    ir.retain_results(op, keep);
    if let Some(last) = yield_of(ir, op) {
        ir.retain_operands(last, keep);
    }
}
