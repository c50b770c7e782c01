//! Taking constant composites apart and putting them together.

use shale_ir::interfaces::KnownOperands;
use shale_ir::{Attribute, Ir, Op, SmallVec};

use crate::constants::{self, composite, part};
use crate::{Opcode, literals, types};

/// Replacing a part of a longer constant copies all the others, each time.
const MOST_PARTS: u32 = 64;

type Parts = SmallVec<[Attribute; 4]>;

fn parts(ir: &mut Ir, whole: Attribute) -> Option<Parts> {
    let count = types::part_count(ir, constants::type_of(ir, whole)?)
        .filter(|&count| count <= MOST_PARTS)?;
    (0..count).map(|index| part(ir, whole, index)).collect()
}

/// The components of vectors and scalars, one after another.
fn components(ir: &mut Ir, known: KnownOperands) -> Option<Parts> {
    let mut all = Parts::new();
    for &constant in known.iter().flatten() {
        match constants::type_of(ir, constant)?.vector_length(ir) {
            Some(_) => all.extend(parts(ir, constant)?),
            None => all.push(constant),
        }
    }
    Some(all)
}

fn insert(ir: &mut Ir, whole: Attribute, path: &[u32], new: Attribute) -> Option<Attribute> {
    let Some((&index, rest)) = path.split_first() else {
        return Some(new);
    };
    let mut parts = parts(ir, whole)?;
    let old = parts.get_mut(index as usize)?;
    *old = insert(ir, *old, rest, new)?;
    Some(composite(ir, constants::type_of(ir, whole)?, &parts))
}

/// The result of `op`, all of whose operands are `known`.
pub(super) fn fold(ir: &mut Ir, op: Op, opcode: Opcode, known: KnownOperands) -> Option<Attribute> {
    let (ty, indices) = (
        ir.type_of(ir.result(op)?),
        SmallVec::<[u32; 4]>::from_slice(literals(ir, op)),
    );
    let parts = match opcode {
        Opcode::CompositeExtract => {
            return indices
                .iter()
                .try_fold(known[0]?, |whole, &index| part(ir, whole, index));
        }
        Opcode::CompositeInsert => return insert(ir, (*known.get(1)?)?, &indices, known[0]?),
        Opcode::CompositeConstruct if ty.vector_length(ir).is_some() => components(ir, known)?,
        Opcode::CompositeConstruct => known.iter().flatten().copied().collect(),
        Opcode::VectorShuffle => {
            let all = components(ir, known)?;
            indices
                .iter()
                .map(|&index| all.get(index as usize).or(all.first()).copied())
                .collect::<Option<_>>()?
        }
        _ => return None,
    };
    (types::part_count(ir, ty)? as usize == parts.len()).then(|| composite(ir, ty, &parts))
}
