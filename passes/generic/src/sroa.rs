//! Scalar replacement of aggregates: a variable of a struct or an array becomes one for each part.

use shale_ir::analysis::Dominance;
use shale_ir::interfaces::{Access, Aggregates, Memory};
use shale_ir::pass::{PassContext, PassInfo, PassOption};
use shale_ir::{Builder, Ir, Op, SmallVec, Traits, Type, Value, Values};

/// The pass `sroa`.
pub static SROA: PassInfo = PassInfo {
    name: "sroa",
    doc: "Splits a variable whose parts are only reached by constant indices into one variable for each part.",
    options: &[PassOption {
        name: "max-parts",
        doc: "A variable with more parts than this stays whole, unless it is only accessed by part, and as often as it has parts.",
        default: "128",
    }],
    run: |context, root| {
        let most = context.option("max-parts")?;
        context.preserve::<Dominance>();
        crate::for_each_function(context, root, |context, function| {
            split_variables(context, function, most)
        })
    },
};

/// How many variables one run makes in a function. A type can double its parts at each level.
const MOST_MADE: usize = 1 << 16;

/// Splits the variables of `function`, with `most` as `max-parts`.
pub fn split_variables(context: &mut PassContext, function: Op, most: u32) {
    let ir = &*context.ir;
    let mut pending: Vec<Op> = ir
        .walk(function)
        .filter(|&op| ir.has(op, Traits::ALLOCATES))
        .collect();
    let mut made = 0;
    while let Some(op) = pending.pop().filter(|_| made < MOST_MADE) {
        if let Some(variable) = Variable::new(context.ir, op, most)
            && context.may_rewrite("split a variable", op)
        {
            let parts = variable.split(context.ir);
            made += parts.len();
            pending.extend(parts);
            context.count("variables split", 1);
        }
    }
}

/// A variable that can be split.
struct Variable {
    op: Op,
    pointer: Value,
    content: Type,
    initial: Option<Value>,
    aggregates: &'static Aggregates,
    /// The variable of each part, once something has needed it.
    parts: SmallVec<[Option<Value>; 8]>,
}

impl Variable {
    fn new(ir: &Ir, op: Op, most: u32) -> Option<Self> {
        let aggregates = ir.interface::<Memory>(op)?.aggregates?;
        let Access::Allocate { content, initial } = ir.access(op)? else {
            return None;
        };
        let (pointer, count) = (ir.result(op)?, (aggregates.split_count)(ir, content)?);
        let (mut stores, mut loads, mut projections) = (u32::from(initial.is_some()), 0, 0);
        for user in ir.users(pointer) {
            match ir.access(user)? {
                Access::Load(_) => loads += 1,
                Access::Store(_, value) if value != pointer => stores += 1,
                Access::Project(_, &[first, ..]) if ir.constant_integer(first)? < count.into() => {
                    projections += 1
                }
                _ => return None,
            }
        }
        let is_small = count <= most || stores + loads == 0 && count <= projections;
        // One that is written once and only read whole is just a name for a value.
        (is_small && (projections > 0 || stores > 1)).then(|| Self {
            op,
            pointer,
            content,
            initial,
            aggregates,
            parts: SmallVec::from_elem(None, count as usize),
        })
    }

    fn part(&mut self, ir: &mut Ir, index: u32) -> Value {
        *self.parts[index as usize].get_or_insert_with(|| {
            let ty = (self.aggregates.part)(ir, self.content, index)
                .expect("the index is below the count of parts");
            let builder = &mut Builder::before(ir, self.op);
            let part = (self.aggregates.allocate)(builder, self.op, index, ty);
            if let Some(initial) = self.initial {
                let value = (self.aggregates.extract)(builder, initial, &[index]);
                (self.aggregates.store)(builder, part, value);
            }
            part
        })
    }

    /// Replaces the variable, and returns the ops of the new ones.
    fn split(mut self, ir: &mut Ir) -> Vec<Op> {
        let mut users: Vec<Op> = ir.users(self.pointer).collect();
        // Stores come last, so that they write only the parts that something else reaches.
        users.sort_by_key(|&user| (matches!(ir.access(user), Some(Access::Store(..))), user));
        users.into_iter().for_each(|user| self.rewrite(ir, user));
        ir.erase(self.op);
        self.parts
            .iter()
            .flatten()
            .filter_map(|&part| ir.definition(part))
            .collect()
    }

    fn rewrite(&mut self, ir: &mut Ir, user: Op) {
        let Aggregates {
            load,
            store,
            project,
            extract,
            construct,
            ..
        } = *self.aggregates;
        let replacement = match ir.access(user) {
            Some(Access::Store(_, whole)) => {
                let builder = &mut Builder::before(ir, user);
                for (index, part) in (0..)
                    .zip(&self.parts)
                    .filter_map(|(index, part)| Some((index, (*part)?)))
                {
                    let value = extract(builder, whole, &[index]);
                    store(builder, part, value);
                }
                None
            }
            Some(Access::Project(_, &[first, ref rest @ ..])) => {
                let (index, rest) = (
                    ir.constant_integer(first).expect("the index is constant"),
                    Values::from_slice(rest),
                );
                let (part, ty) = (self.part(ir, index as u32), ir.type_of(ir.results(user)[0]));
                Some(if rest.is_empty() {
                    part
                } else {
                    project(&mut Builder::before(ir, user), part, &rest, ty)
                })
            }
            _ => {
                let parts: Values = (0..self.parts.len() as u32)
                    .map(|index| self.part(ir, index))
                    .collect();
                let builder = &mut Builder::before(ir, user);
                let values: Values = parts.iter().map(|&part| load(builder, part)).collect();
                Some(construct(builder, self.content, &values))
            }
        };
        ir.replace_op(user, replacement.as_slice());
    }
}
