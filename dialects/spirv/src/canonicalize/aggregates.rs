//! Extracting from and inserting into structs, arrays and matrices.

use shale_ir::rewrite::{Pattern, Rewriter};
use shale_ir::{Ir, SmallVec, Value, Values, View, pattern};

use super::{is_undefined, replace_by, turn_into};
use crate::ops::{CompositeConstruct, CompositeExtract, CompositeInsert};
use crate::{Opcode, build, constants, literals, opcode, types};

pub(super) fn patterns() -> Vec<Pattern> {
    vec![
        pattern!(extract_from_source),
        pattern!(reassembled),
        pattern!(insert_what_is_there),
        pattern!(insert_into_parts),
    ]
}

/// How far back through insertions a part is looked for, which keeps a long chain from costing its
/// square.
const LONGEST_SEARCH: usize = 256;

/// The oldest value that has the part of `whole` at `path`, and the path to it there.
fn source(ir: &Ir, mut whole: Value, path: &[u32]) -> (Value, SmallVec<[u32; 4]>) {
    let mut path = SmallVec::from_slice(path);
    for _ in 0..LONGEST_SEARCH {
        let Some(op) = ir.definition(whole).filter(|_| !path.is_empty()) else {
            break;
        };
        let (operands, indices) = (ir.operands(op), literals(ir, op));
        match (opcode(ir, op), operands) {
            (Some(Opcode::CompositeExtract), &[outer]) => {
                path.insert_from_slice(0, indices);
                whole = outer;
            }
            (Some(Opcode::CompositeInsert), &[object, _]) if path.starts_with(indices) => {
                path.drain(..indices.len());
                whole = object;
            }
            (Some(Opcode::CompositeInsert), &[_, older]) if !indices.starts_with(&path) => {
                whole = older
            }
            (Some(Opcode::CompositeConstruct), _)
                if types::part_count(ir, ir.type_of(whole)) == Some(operands.len() as u32) =>
            {
                let Some(&part) = operands.get(path[0] as usize) else {
                    break;
                };
                path.remove(0);
                whole = part;
            }
            (Some(Opcode::CopyLogical), &[original])
                if types::part_at(ir, ir.type_of(original), &path)
                    == types::part_at(ir, ir.type_of(whole), &path) =>
            {
                whole = original;
            }
            _ => break,
        }
    }
    (whole, path)
}

/// A part is taken from where it was first, and not from what it was put into.
fn extract_from_source(extract: View<CompositeExtract>, rewriter: &mut Rewriter) -> Option<()> {
    let (whole, path) = source(rewriter, extract.composite, &extract.indices);
    if path.is_empty() {
        replace_by(rewriter, extract.op, whole)
    } else if is_undefined(rewriter, whole) {
        let undefined = rewriter.build_undefined(rewriter.type_of(extract.result))?;
        replace_by(rewriter, extract.op, undefined)
    } else {
        turn_into(
            rewriter,
            extract.op,
            Opcode::CompositeExtract,
            &[whole],
            &path,
        )
    }
}

/// A composite made of each part of another, in order, is that one.
fn reassembled(construct: View<CompositeConstruct>, rewriter: &mut Rewriter) -> Option<()> {
    let first = rewriter.defining_op::<CompositeExtract>(*construct.constituents.first()?)?;
    let (_, prefix) = first.indices.split_last()?;
    let is_part = |(index, &part): (u32, &Value)| {
        let extract = rewriter.defining_op::<CompositeExtract>(part);
        extract.is_some_and(|extract| {
            extract.composite == first.composite
                && extract.indices.split_last() == Some((&index, prefix))
        })
    };
    let ty = types::part_at(rewriter, rewriter.type_of(first.composite), prefix)?;
    (ty == rewriter.type_of(construct.result) && (0..).zip(&construct.constituents).all(is_part))
        .then_some(())?;
    match prefix {
        [] => replace_by(rewriter, construct.op, first.composite),
        _ => turn_into(
            rewriter,
            construct.op,
            Opcode::CompositeExtract,
            &[first.composite],
            prefix,
        ),
    }
}

/// Putting a part back changes nothing, and neither does a part that is overwritten at once.
fn insert_what_is_there(insert: View<CompositeInsert>, rewriter: &mut Rewriter) -> Option<()> {
    let is_put_back = |extract: View<CompositeExtract>| {
        extract.composite == insert.composite && extract.indices == insert.indices
    };
    if is_undefined(rewriter, insert.object)
        || rewriter.defining_op(insert.object).is_some_and(is_put_back)
    {
        return replace_by(rewriter, insert.op, insert.composite);
    }
    let earlier = rewriter
        .defining_op::<CompositeInsert>(insert.composite)
        .filter(|earlier| earlier.indices.starts_with(&insert.indices))?;
    turn_into(
        rewriter,
        insert.op,
        Opcode::CompositeInsert,
        &[insert.object, earlier.composite],
        &insert.indices,
    )
}

/// An insertion into a small composite whose parts are all at hand is a construction.
fn insert_into_parts(insert: View<CompositeInsert>, rewriter: &mut Rewriter) -> Option<()> {
    const MOST_PARTS: u32 = 16;
    let (ty, (&index, rest)) = (
        rewriter.type_of(insert.result),
        insert.indices.split_first()?,
    );
    let count = types::part_count(rewriter, ty).filter(|&count| {
        index < count && count <= MOST_PARTS && ty.vector_length(rewriter).is_none()
    })?;
    let constant = rewriter.constant(insert.composite);
    let mut parts = match rewriter.defining_op::<CompositeConstruct>(insert.composite) {
        Some(construct) if rest.is_empty() || rewriter.only_use(insert.composite).is_some() => {
            construct.fields.constituents
        }
        None if constant.is_some() || is_undefined(rewriter, insert.composite) => (0..count)
            .map(|index| {
                let ty = types::part(rewriter, ty, index)?;
                match constant {
                    Some(whole) => constants::part(rewriter, whole, index)
                        .and_then(|part| rewriter.build_constant(part, ty)),
                    None => rewriter.build_undefined(ty),
                }
            })
            .collect::<Option<Values>>()?,
        _ => return None,
    };
    let part = parts.get_mut(index as usize)?;
    *part = build::insert(rewriter, insert.object, *part, rest);
    turn_into(rewriter, insert.op, Opcode::CompositeConstruct, &parts, &[])
}
