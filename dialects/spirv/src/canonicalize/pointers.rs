//! Access chains, and copies and stores that can be plainer.

use shale_ir::rewrite::{Pattern, Rewriter};
use shale_ir::{Op, Value, Values, View, pattern};

use super::{is_undefined, kind, turn_into};
use crate::grammar::StorageClass;
use crate::ops::{CopyMemory, Store};
use crate::{Opcode, build, constants, memory, types};

pub(super) fn patterns() -> Vec<Pattern> {
    vec![
        pattern!(kind(Opcode::AccessChain), chain_of_chain),
        pattern!(kind(Opcode::AccessChain), negative_index),
        pattern!(copy_of_variable),
        pattern!(store_of_undefined),
    ]
}

/// An access chain that goes on from another is one chain.
fn chain_of_chain(outer: Op, rewriter: &mut Rewriter) -> Option<()> {
    let (base, indices) = memory::chain(rewriter, outer)?;
    let inner = rewriter.definition(base)?;
    memory::chain(rewriter, inner)?;
    let operands: Values = rewriter
        .operands(inner)
        .iter()
        .chain(indices)
        .copied()
        .collect();
    // The one chain is as non-uniform as either was.
    match (rewriter.dictionary(inner), rewriter.dictionary(outer)) {
        (Some(inner), Some(outer)) if inner != outer => return None,
        (inner, own) => rewriter.set_dictionary(outer, own.or(inner)),
    }
    turn_into(rewriter, outer, Opcode::AccessChain, &operands, &[])
}

/// A constant index must not be negative, even where it is never reached, as unrolling can leave it.
/// Without a sign it is as far out of bounds.
fn negative_index(chain: Op, rewriter: &mut Rewriter) -> Option<()> {
    let negative = |(position, &index): (usize, &Value)| {
        let ty = rewriter.type_of(index);
        let bits = constants::integer_of(rewriter, index)?;
        (bits >> (ty.bit_width(rewriter)? - 1) != 0 && types::is_signed(rewriter, ty))
            .then_some(position)
    };
    let position = memory::chain(rewriter, chain)?
        .1
        .iter()
        .enumerate()
        .find_map(negative)?;
    let mut operands = Values::from_slice(rewriter.operands(chain));
    operands[1 + position] = build::index(rewriter, u32::MAX);
    turn_into(rewriter, chain, Opcode::AccessChain, &operands, &[])
}

/// A copy to or from a function's variable is a load and a store, which `mem2reg` sees through.
fn copy_of_variable(copy: View<CopyMemory>, rewriter: &mut Rewriter) -> Option<()> {
    let [target, source] = [copy.target, copy.source].map(|pointer| rewriter.type_of(pointer));
    let is_local = |ty| types::storage_class(rewriter, ty) == Some(StorageClass::Function);
    let is_plain = copy.access.is_none()
        && types::pointee(rewriter, target)? == types::pointee(rewriter, source)?;
    (is_plain && (is_local(target) || is_local(source))).then_some(())?;
    let value = build::load(rewriter, copy.source);
    build::store(rewriter, copy.target, value);
    rewriter.erase(copy);
    Some(())
}

/// What a variable of this invocation holds already is as good as an undefined value. An output
/// stays written, so that reflection finds it in use.
fn store_of_undefined(store: View<Store>, rewriter: &mut Rewriter) -> Option<()> {
    let storage = types::storage_class(rewriter, rewriter.type_of(store.pointer))
        .filter(|_| is_undefined(rewriter, store.value))?;
    let is_own = matches!(storage, StorageClass::Function | StorageClass::Private);
    (is_own && !memory::is_volatile(rewriter, store.op)).then(|| rewriter.erase(store))
}
