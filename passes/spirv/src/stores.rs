//! Load and store forwarding, and dead stores, for memory that cannot be promoted.

use shale_ir::analysis::Dominance;
use shale_ir::interfaces::Access;
use shale_ir::pass::{PassContext, PassInfo};
use shale_ir::{Ir, Name, Op, SmallVec, Traits, Value};
use shale_spirv::grammar::StorageClass;
use shale_spirv::ops::{AddressOf, Variable};
use shale_spirv::types::{self, PointerType, StructType};
use shale_spirv::{constants, memory};

pub static PASS: PassInfo = PassInfo {
    name: "spirv-forward-stores",
    doc: "Replaces a load by what was just stored or loaded there, and erases a store that is just overwritten.\n\n\
          It looks along straight code only, and forgets everything at a barrier, a call or any other effect. Two \
          buffers are taken to overlap.",
    options: &[],
    run: |context, root| {
        context.preserve::<Dominance>();
        shale_passes::for_each_function(context, root, forward)
    },
};

/// How many places are remembered at once.
const REMEMBERED: usize = 24;

/// A pointer, taken apart.
struct Address {
    root: Value,
    path: SmallVec<[Value; 8]>,
}

impl Address {
    fn new(ir: &Ir, pointer: Value) -> Self {
        let (root, path) = memory::root(ir, pointer);
        Self { root, path }
    }

    fn may_overlap(&self, ir: &Ir, other: &Self) -> bool {
        if self.root == other.root {
            let differ = |(&one, &other)| {
                constants::integer_of(ir, one)
                    .zip(constants::integer_of(ir, other))
                    .is_some_and(|(one, other)| one != other)
            };
            return !self.path.iter().zip(&other.path).any(differ);
        }
        let storage = |root| types::storage_class(ir, ir.type_of(root));
        let (this, that) = (storage(self.root), storage(other.root));
        match (Separate::of(ir, self.root), Separate::of(ir, other.root)) {
            (Some(one), Some(other)) => one == other,
            (None, None) => true,
            _ => this == that || [this, that].contains(&Some(StorageClass::Generic)),
        }
    }
}

/// A variable that shares its memory with no other.
#[derive(PartialEq, Eq)]
enum Separate {
    Local(Value),
    Global(Name),
}

impl Separate {
    fn of(ir: &Ir, root: Value) -> Option<Self> {
        use StorageClass::{Function, Output, Private, Workgroup};
        let pointer = ir.type_of(root).get::<PointerType>(ir)?;
        // Blocks in workgroup memory all start at the same place.
        let structure = pointer.pointee.get::<StructType>(ir);
        let is_block = structure.is_some_and(|block| !block.decorations.is_empty());
        match pointer.storage {
            Function => ir.defining_op::<Variable>(root).map(|_| Self::Local(root)),
            Private | Output | Workgroup if !is_block => {
                Some(Self::Global(ir.defining_op::<AddressOf>(root)?.variable.0))
            }
            _ => None,
        }
    }
}

/// What is in one place.
struct Known {
    pointer: Value,
    address: Address,
    value: Value,
    /// The store that put it there, while nothing can have read it.
    unread: Option<Op>,
}

fn forward(context: &mut PassContext, function: Op) {
    let dominance = context.analysis::<Dominance>(function);
    let Dominance { graph, tree } = &*dominance;
    let (mut known, mut previous) = (Vec::<Known>::new(), None);
    for &node in tree.reverse_postorder() {
        let goes_on =
            graph.predecessors(node) == previous.as_slice() && tree.parent(node) == previous;
        known.retain(|_| goes_on);
        known.iter_mut().for_each(|each| each.unread = None);
        previous = Some(node);
        let mut next = graph.first_op(context.ir, node);
        while let Some(op) = next.filter(|&op| Some(op) != graph.last_op(node)) {
            next = context.ir.next_op(op);
            if !context.ir.has(op, Traits::PURE | Traits::ALLOCATES) {
                visit(context, op, &mut known);
            }
        }
    }
}

/// Whether a dead store of `value` may go. An engine binds the resources that it finds in use, so one
/// that only such a store to the outside uses stays, as it does with DXC and spirv-opt.
fn may_drop(ir: &Ir, pointer: Value, value: Value) -> bool {
    let storage = types::storage_class(ir, ir.type_of(pointer));
    matches!(
        storage,
        Some(StorageClass::Function | StorageClass::Private)
    ) || ir.constant(value).is_some()
        || ir
            .users(value)
            .any(|user| !matches!(ir.access(user), Some(Access::Store(..))))
}

fn visit(context: &mut PassContext, op: Op, known: &mut Vec<Known>) {
    let ir = &*context.ir;
    let (pointer, value, is_store) = match (ir.access(op), ir.result(op)) {
        (Some(Access::Load(pointer)), _)
            if memory::is_read_only(ir, pointer) && known.is_empty() =>
        {
            return;
        }
        (Some(Access::Load(pointer)), Some(value)) => (pointer, value, false),
        (Some(Access::Store(pointer, value)), _) => (pointer, value, true),
        _ if ir.is_removable(op) => return known.iter_mut().for_each(|each| each.unread = None),
        _ => return known.clear(),
    };
    let same = known
        .iter()
        .find(|each| each.pointer == pointer)
        .map(|each| (each.value, each.unread));
    let is_handle = memory::is_handle(ir, ir.type_of(value));
    match same {
        Some((there, _))
            if !is_store && !is_handle && context.may_rewrite("forward to a load", op) =>
        {
            context.count("loads forwarded", 1);
            return context.ir.replace_op(op, &[there]);
        }
        Some((old, Some(earlier)))
            if is_store
                && may_drop(context.ir, pointer, old)
                && context.may_rewrite("erase a dead store", earlier) =>
        {
            context.count("stores erased", 1);
            context.ir.erase(earlier);
        }
        _ => {}
    }
    let (ir, address) = (&*context.ir, Address::new(context.ir, pointer));
    if is_store {
        known.retain(|each| !each.address.may_overlap(ir, &address));
    } else {
        for each in known
            .iter_mut()
            .filter(|each| each.unread.is_some() && each.address.may_overlap(ir, &address))
        {
            each.unread = None;
        }
    }
    if known.len() == REMEMBERED {
        known.remove(0);
    }
    known.push(Known {
        pointer,
        address,
        value,
        unread: is_store.then_some(op),
    });
}
