//! Common subexpression elimination, in one walk of the dominator tree.

use std::hash::{BuildHasher, Hasher};

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;
use shale_ir::analysis::{Dominance, Node};
use shale_ir::pass::{PassContext, PassInfo};
use shale_ir::{Entity, Ir, Op, Traits, Values};

/// The pass `cse`.
pub static CSE: PassInfo = PassInfo {
    name: "cse",
    doc: "Replaces an op by an equal one that has already run.\n\n\
          A convergent op is replaced only if no branch lies between the two, and one that reads memory only \
          if no effect does either.",
    options: &[],
    run: |context, root| {
        context.preserve::<Dominance>();
        crate::for_each_function(context, root, eliminate)
    },
};

/// An op that later ones may be equal to.
struct Available {
    op: Op,
    node: Node,
    /// How many branches and effects came before it.
    epoch: u32,
    hash: u32,
}

fn eliminate(context: &mut PassContext, function: Op) {
    let dominance = context.analysis::<Dominance>(function);
    let Dominance { graph, tree } = &*dominance;
    let mut table = HashTable::<Available>::with_capacity(4 * graph.len());
    let (mut epoch, mut eliminated) = (0, 0);
    for node in tree.preorder() {
        epoch += 1;
        // The last op is a terminator or has regions, and so is left alone.
        let mut next = graph.first_op(context.ir, node);
        while let Some(op) = next.filter(|&op| Some(op) != graph.last_op(node)) {
            let ir = &*context.ir;
            next = ir.next_op(op);
            let traits = ir.traits(op);
            if !traits.intersects(Traits::PURE | Traits::READ_ONLY | Traits::CONSTANT) {
                epoch += u32::from(!traits.intersects(Traits::ALLOCATES));
                continue;
            }
            let new = Available {
                op,
                node,
                epoch,
                hash: hash(ir, op),
            };
            let is_equal = |old: &Available| old.hash == new.hash && are_equal(ir, old.op, op);
            let mut entry = match table.entry(widen(new.hash), is_equal, |old| widen(old.hash)) {
                Entry::Occupied(entry) => entry,
                Entry::Vacant(entry) => {
                    entry.insert(new);
                    continue;
                }
            };
            let old = entry.get();
            let holds = match traits {
                _ if traits.intersects(Traits::READ_ONLY) => old.epoch == epoch,
                _ if traits.intersects(Traits::CONVERGENT) => old.node == node,
                _ => tree.dominates(old.node, node),
            };
            if holds && context.may_rewrite("merge equal ops", op) {
                context
                    .ir
                    .replace_op(op, &Values::from_slice(context.ir.results(old.op)));
                eliminated += 1;
            } else {
                // In a preorder, nothing later is dominated by the old one and not by this one.
                *entry.get_mut() = new;
            }
        }
    }
    context.count("ops merged", eliminated);
}

fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[inline]
fn hash(ir: &Ir, op: Op) -> u32 {
    let mut hasher = FxBuildHasher.build_hasher();
    hasher.write_usize(std::ptr::from_ref(ir.info(op)).addr());
    match *ir.operands(op) {
        [a, b] => hasher.write_u64((a.min(b).index() as u64) << 32 | a.max(b).index() as u64),
        ref all => all
            .iter()
            .for_each(|value| hasher.write_usize(value.index())),
    }
    for slot in ir.slots(op).iter().flatten() {
        hasher.write_usize(slot.index());
    }
    for &result in ir.results(op).iter() {
        hasher.write_usize(ir.type_of(result).index());
    }
    hasher.finish() as u32
}

fn are_equal(ir: &Ir, one: Op, other: Op) -> bool {
    let (these, those) = (ir.operands(one), ir.operands(other));
    let swapped = || {
        ir.has(one, Traits::COMMUTATIVE) && these.len() == 2 && these.iter().eq(those.iter().rev())
    };
    let types = |op| ir.results(op).iter().map(|&result| ir.type_of(result));
    ir.info(one) == ir.info(other)
        && (these == those || swapped())
        && ir.slots(one) == ir.slots(other)
        && ir.dictionary(one) == ir.dictionary(other)
        && types(one).eq(types(other))
        && ir.regions(one).is_empty()
}
