//! Checks one op against the fields and traits of its kind.

use crate::builtin::Unregistered;
use crate::{Arity, Edge, Groups, Ir, Op, Result, Traits, Value, ValueField};

pub(super) fn check(ir: &Ir, op: Op) -> Result<()> {
    check_all(ir, op).map_err(|message| ir.op_error(op, message))
}

#[inline]
fn check_all(ir: &Ir, op: Op) -> Checked {
    check_fields(ir, op)?;
    check_traits(ir, op)?;
    for &edge in ir.edges(op) {
        check_edge(ir, op, edge)?;
    }
    check_regions(ir, op)
}

type Checked = Result<(), String>;

/// Whether each of `fields` takes just one of `values`, and accepts it. Most ops pass this way.
#[inline]
fn fit_one_each(ir: &Ir, fields: &[ValueField], values: &[Value]) -> bool {
    let fits = |(field, &value): (&ValueField, &Value)| {
        let accepts = field.constraint.accepts;
        field.arity == Arity::One && accepts.is_none_or(|accepts| accepts(ir, ir.type_of(value)))
    };
    fields.len() == values.len() && fields.iter().zip(values).all(fits)
}

fn check_values(
    ir: &Ir,
    what: &str,
    fields: &[ValueField],
    groups: Option<Groups>,
    all: &[Value],
) -> Checked {
    let Some(groups) = groups else {
        let names: Vec<&str> = fields.iter().map(|field| field.name).collect();
        return Err(format!(
            "has {} {what}s, which do not fit ({})",
            all.len(),
            names.join(", ")
        ));
    };
    for (
        position,
        ValueField {
            name, constraint, ..
        },
    ) in fields.iter().enumerate()
    {
        let Some(accepts) = constraint.accepts else {
            continue;
        };
        if let Some(ty) = groups
            .get(position)
            .iter()
            .map(|&value| ir.type_of(value))
            .find(|&ty| !accepts(ir, ty))
        {
            return Err(format!(
                "{what} `{name}` must be {}, but is {}",
                constraint.description,
                ty.display(ir)
            ));
        }
    }
    Ok(())
}

#[inline]
fn check_fields(ir: &Ir, op: Op) -> Checked {
    let schema = ir.info(op).schema;
    for (field, &slot) in schema.attributes.iter().zip(ir.slots(op)) {
        if !(field.content.accepts)(ir, slot) {
            let found = slot.map_or("missing".into(), |attribute| attribute.display(ir));
            return Err(format!(
                "attribute `{}` must be {}, but is {found}",
                field.name,
                field.content.description()
            ));
        }
    }
    let (operands, results) = (ir.operands(op), ir.results(op));
    if !fit_one_each(ir, schema.operands, operands) {
        check_values(
            ir,
            "operand",
            schema.operands,
            Groups::operands(ir, op),
            operands,
        )?;
    }
    if !fit_one_each(ir, schema.results, results) {
        check_values(
            ir,
            "result",
            schema.results,
            Groups::results(ir, op),
            results,
        )?;
    }
    let (regions, edges) = (ir.regions(op).len(), ir.edges(op).len());
    let edges_fit = match schema.successors.last() {
        Some(last) => (edges + 1)
            .checked_sub(schema.successors.len())
            .is_some_and(|count| Arity::allows(last.arity, count)),
        None => edges == 0,
    };
    match (regions == schema.regions.len(), edges_fit) {
        (true, true) => Ok(()),
        _ if ir.is::<Unregistered>(op) => Ok(()),
        (false, _) => Err(format!(
            "has {regions} regions, but needs {}",
            schema.regions.len()
        )),
        (_, false) => Err(format!(
            "has {edges} successors, but needs {}",
            schema.successors.len()
        )),
    }
}

fn describe(ir: &Ir, values: &[Value]) -> String {
    let types: Vec<String> = values
        .iter()
        .map(|&value| ir.type_of(value).display(ir))
        .collect();
    format!("({})", types.join(", "))
}

fn same_types(ir: &Ir, these: &[Value], those: &[Value]) -> bool {
    these.len() == those.len()
        && these
            .iter()
            .zip(those)
            .all(|(&a, &b)| ir.type_of(a) == ir.type_of(b))
}

#[inline]
fn check_traits(ir: &Ir, op: Op) -> Checked {
    let operands = ir.operands(op);
    if ir.has(
        op,
        Traits::SAME_OPERANDS_AND_RESULT_TYPE | Traits::SAME_TYPE_OPERANDS,
    ) {
        let results = if ir.has(op, Traits::SAME_OPERANDS_AND_RESULT_TYPE) {
            ir.results(op)
        } else {
            &[]
        };
        let mut types = operands
            .iter()
            .chain(results)
            .map(|&value| ir.type_of(value));
        if types
            .next()
            .is_some_and(|first| types.any(|other| other != first))
        {
            return Err(format!(
                "needs one type throughout, but has {}",
                describe(ir, &[operands, results].concat())
            ));
        }
    }
    if (ir.has(op, Traits::TERMINATOR) || !ir.edges(op).is_empty()) && ir.next_op(op).is_some() {
        return Err("must be the last op of its block".into());
    }
    let parent = ir.has(op, Traits::YIELD).then(|| ir.parent(op)).flatten();
    match parent.filter(|&parent| ir.has(parent, Traits::INLINE)) {
        Some(_)
            if ir
                .block_of(op)
                .and_then(|block| ir.next_block(block))
                .is_some() =>
        {
            Err("must be in the last block of its region".into())
        }
        Some(parent) if !same_types(ir, operands, ir.results(parent)) => Err(format!(
            "gives {}, but the op around it has the results {}",
            describe(ir, operands),
            describe(ir, ir.results(parent))
        )),
        _ => Ok(()),
    }
}

#[inline(never)]
fn check_edge(ir: &Ir, op: Op, edge: Edge) -> Checked {
    let target = ir.target(edge);
    let mut reachable = std::iter::successors(ir.block_of(op), |&block| {
        ir.block_of(
            ir.op_around(block)
                .filter(|&outer| ir.has(outer, Traits::INLINE))?,
        )
    });
    let (arguments, wanted) = (ir.edge_arguments(edge), ir.arguments(target));
    if !reachable.any(|block| ir.region_of(block) == ir.region_of(target)) {
        Err("branches to a block of a region that it cannot leave to".into())
    } else if ir.previous_block(target).is_none() {
        Err("branches to the entry block of a region".into())
    } else if !same_types(ir, arguments, wanted) && !ir.is::<Unregistered>(op) {
        Err(format!(
            "passes {} to a block that takes {}",
            describe(ir, arguments),
            describe(ir, wanted)
        ))
    } else {
        Ok(())
    }
}

#[inline]
fn check_regions(ir: &Ir, op: Op) -> Checked {
    for &region in ir.regions(op) {
        if ir.info(op).schema.single_block && ir.blocks(region).take(2).count() != 1 {
            return Err("needs exactly one block in each region".into());
        }
        let ends = |last| ir.has(last, Traits::TERMINATOR) || ir.is::<Unregistered>(last);
        if !ir.has(op, Traits::NO_TERMINATOR)
            && !ir
                .blocks(region)
                .all(|block| ir.last_op(block).is_some_and(ends))
        {
            return Err("has a block that does not end in a terminator".into());
        }
        if ir.has(op, Traits::INLINE)
            && ir
                .first_block(region)
                .is_none_or(|entry| !ir.arguments(entry).is_empty())
        {
            return Err("needs an entry block without arguments".into());
        }
    }
    Ok(())
}
