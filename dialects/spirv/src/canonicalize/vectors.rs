//! Swizzles. Each component is traced to where it was computed, and the vector is then made again
//! from those places by one instruction, if one can do it.

use shale_ir::rewrite::{Pattern, Rewriter};
use shale_ir::{Attribute, Ir, Op, SmallVec, Value, Values, View, pattern};

use super::{is_undefined, kind, made_by, replace_by, turn_into};
use crate::ops::CompositeExtract;
use crate::{Opcode, constants, literals, opcode};

pub(super) fn patterns() -> Vec<Pattern> {
    vec![
        pattern!(extract_component),
        pattern!(kind(Opcode::VectorShuffle), gather),
        pattern!(kind(Opcode::CompositeConstruct), gather),
        pattern!(kind(Opcode::CompositeInsert), gather),
        pattern!(kind(Opcode::VectorExtractDynamic), constant_index),
        pattern!(kind(Opcode::VectorInsertDynamic), constant_index),
        pattern!(kind(Opcode::FMul), times_splat),
    ]
}

/// Where a component comes from. It is undefined if it has neither.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Source {
    /// A scalar that it is.
    scalar: Option<Value>,
    /// A vector that it is a component of, and which.
    lane: Option<(Value, u32)>,
}

/// How many instructions a component is traced through. Those before were simplified first.
const LONGEST_TRACE: usize = 8;

fn trace(ir: &Ir, mut vector: Value, mut index: u32) -> Source {
    let length = |value| ir.type_of(value).vector_length(ir);
    for _ in 0..LONGEST_TRACE {
        let Some(op) = ir.definition(vector) else {
            break;
        };
        let parts = match (opcode(ir, op), ir.operands(op), literals(ir, op)) {
            (Some(Opcode::Undef), ..) => return Source::default(),
            (Some(Opcode::CompositeInsert), &[object, _], &[at]) if at == index => {
                return of_scalar(ir, object);
            }
            (Some(Opcode::CompositeInsert), [_, older @ ..], _) => older,
            (Some(Opcode::CompositeConstruct), parts, _) => parts,
            (Some(Opcode::VectorShuffle), parts, components) => {
                index = components.get(index as usize).copied().unwrap_or(u32::MAX);
                parts
            }
            _ => break,
        };
        let holds = |part: &&Value| {
            index
                .checked_sub(length(**part).unwrap_or(1))
                .inspect(|&rest| index = rest)
                .is_none()
        };
        match parts.iter().find(holds) {
            Some(&part) if length(part).is_some() => vector = part,
            Some(&scalar) => return of_scalar(ir, scalar),
            None => return Source::default(),
        }
    }
    Source {
        scalar: None,
        lane: Some((vector, index)),
    }
}

fn of_scalar(ir: &Ir, scalar: Value) -> Source {
    let lane = made_by(ir, scalar, Opcode::CompositeExtract)
        .zip(ir.definition(scalar))
        .and_then(|([vector], op)| {
            ir.type_of(vector)
                .vector_length(ir)
                .and(Some((vector, *literals(ir, op).first()?)))
        });
    Source {
        scalar: Some(scalar).filter(|&scalar| !is_undefined(ir, scalar)),
        lane,
    }
}

impl Source {
    fn constant(self, ir: &mut Ir) -> Option<Attribute> {
        match (self.scalar, self.lane) {
            (Some(scalar), _) => ir.constant(scalar),
            (_, Some((vector, index))) => constants::part(ir, ir.constant(vector)?, index),
            _ => None,
        }
    }
}

/// A component is taken from where it was computed.
fn extract_component(extract: View<CompositeExtract>, rewriter: &mut Rewriter) -> Option<()> {
    rewriter
        .type_of(extract.composite)
        .vector_length(rewriter)?;
    match trace(rewriter, extract.composite, *extract.indices.first()?) {
        Source {
            scalar: Some(scalar),
            ..
        } => replace_by(rewriter, extract.op, scalar),
        Source {
            lane: Some((vector, index)),
            ..
        } => turn_into(
            rewriter,
            extract.op,
            Opcode::CompositeExtract,
            &[vector],
            &[index],
        ),
        _ => rewriter
            .build_undefined(rewriter.type_of(extract.result))
            .map(|undefined| rewriter.replace(extract, &[undefined])),
    }
}

/// A vector that only moves components about becomes the simplest instruction that gives them.
fn gather(op: Op, rewriter: &mut Rewriter) -> Option<()> {
    let result = rewriter.result(op)?;
    let ty = rewriter.type_of(result);
    let sources: SmallVec<[Source; 4]> = (0..ty.vector_length(rewriter)?)
        .map(|index| trace(rewriter, result, index))
        .collect();
    if sources.iter().all(|&source| source == Source::default()) {
        return rewriter
            .build_undefined(ty)
            .map(|undefined| rewriter.replace(op, &[undefined]));
    }
    let constants: SmallVec<[_; 4]> = sources
        .iter()
        .map(|source| source.constant(rewriter))
        .collect();
    let mut vectors = SmallVec::<[Value; 4]>::new();
    let mut is_shuffle = true;
    for (source, _) in sources
        .iter()
        .zip(&constants)
        .filter(|(_, constant)| constant.is_none())
    {
        is_shuffle &= source.lane.is_some() || source.scalar.is_none();
        vectors.extend(
            source
                .lane
                .map(|(vector, _)| vector)
                .filter(|vector| !vectors.contains(vector)),
        );
    }
    match vectors.len() + usize::from(constants.iter().any(Option::is_some)) {
        1 | 2 if is_shuffle => shuffle(op, rewriter, &sources, &constants, vectors),
        _ => construct(op, rewriter, &sources, &constants),
    }
}

/// Makes `op` a shuffle of `vectors` and, if there are `constants`, of a vector of those.
fn shuffle(
    op: Op,
    rewriter: &mut Rewriter,
    sources: &[Source],
    constants: &[Option<Attribute>],
    mut vectors: Values,
) -> Option<()> {
    let ty = rewriter.type_of(rewriter.result(op)?);
    if let Some(&any) = constants.iter().flatten().next() {
        let parts: SmallVec<[_; 4]> = constants
            .iter()
            .map(|constant| constant.unwrap_or(any))
            .collect();
        let constant = constants::composite(rewriter, ty, &parts);
        vectors.push(rewriter.build_constant(constant, ty)?);
    }
    let (first, second) = (vectors[0], vectors[vectors.len() - 1]);
    let length = rewriter.type_of(first).vector_length(rewriter)?;
    let component = |(position, (source, constant)): (u32, (&Source, &Option<Attribute>))| {
        let (vector, index) = constant
            .map(|_| (second, position))
            .or(source.lane)
            .unwrap_or((first, position.min(length - 1)));
        if vector == first {
            index
        } else {
            length + index
        }
    };
    let components: SmallVec<[u32; 4]> = (0..)
        .zip(sources.iter().zip(constants))
        .map(component)
        .collect();
    if components.iter().copied().eq(0..length) {
        replace_by(rewriter, op, first)
    } else {
        turn_into(
            rewriter,
            op,
            Opcode::VectorShuffle,
            &[first, second],
            &components,
        )
    }
}

/// Makes `op` a construction from scalars and whole vectors, if all of those exist.
fn construct(
    op: Op,
    rewriter: &mut Rewriter,
    sources: &[Source],
    constants: &[Option<Attribute>],
) -> Option<()> {
    let scalar = rewriter.type_of(rewriter.result(op)?).scalar(rewriter);
    let (mut parts, mut position) = (SmallVec::<[Result<Value, Option<Attribute>>; 4]>::new(), 0);
    while let Some(&source) = sources.get(position) {
        let whole = source
            .lane
            .filter(|_| constants[position].is_none())
            .and_then(|(vector, _)| {
                let length = rewriter.type_of(vector).vector_length(rewriter)?;
                let run = sources.get(position..position + length as usize)?;
                (0..)
                    .zip(run)
                    .all(|(index, source)| source.lane == Some((vector, index)))
                    .then_some((vector, run.len()))
            });
        parts.push(match (whole, source.scalar) {
            (Some((value, _)), _) | (_, Some(value)) => Ok(value),
            _ if source.lane.is_some() => Err(Some(constants[position]?)),
            _ => Err(None),
        });
        position += whole.map_or(1, |(_, length)| length);
    }
    let parts = parts.into_iter().map(|part| match part {
        Ok(value) => Some(value),
        Err(Some(constant)) => rewriter.build_constant(constant, scalar),
        Err(None) => rewriter.build_undefined(scalar),
    });
    let parts = parts.collect::<Option<Values>>()?;
    turn_into(rewriter, op, Opcode::CompositeConstruct, &parts, &[])
}

/// A dynamic index that is a constant becomes a literal.
fn constant_index(op: Op, rewriter: &mut Rewriter) -> Option<()> {
    let operands = Values::from_slice(rewriter.operands(op));
    let length = rewriter
        .type_of(*operands.first()?)
        .vector_length(rewriter)?;
    let index = constants::integer_of(rewriter, *operands.last()?)
        .filter(|&index| index < length.into())? as u32;
    match operands[..] {
        [vector, _] => turn_into(rewriter, op, Opcode::CompositeExtract, &[vector], &[index]),
        [vector, object, _] => turn_into(
            rewriter,
            op,
            Opcode::CompositeInsert,
            &[object, vector],
            &[index],
        ),
        _ => None,
    }
}

/// `v * s.xxx` is `v * s`.
fn times_splat(op: Op, rewriter: &mut Rewriter) -> Option<()> {
    let &[left, right] = rewriter.operands(op) else {
        return None;
    };
    let length = rewriter.type_of(left).vector_length(rewriter)? as usize;
    let repeated = |vector| {
        let construct = rewriter
            .definition(vector)
            .filter(|&op| opcode(rewriter, op) == Some(Opcode::CompositeConstruct))?;
        let parts = rewriter.operands(construct);
        (parts.len() == length && parts.iter().all(|&part| part == parts[0])).then_some(parts[0])
    };
    let operands = repeated(right)
        .map(|scalar| [left, scalar])
        .or_else(|| Some([right, repeated(left)?]))?;
    turn_into(rewriter, op, Opcode::VectorTimesScalar, &operands, &[])
}
