//! The verifier, which checks in three steps: each op against its definition, each use against the
//! place of its value, and then each op's own rules, which may rely on the first two.
//!
//! It takes all three steps on one isolated op, such as a function, before it goes on to the next,
//! so that the op is still in the cache.

mod shape;
mod uses;

use rustc_hash::FxHashMap;

use crate::{Diagnostic, Ir, Op, Result, SymbolTable, Traits, parallel};

/// Checks `root` and all that is in it, and returns the first fault.
pub fn verify(ir: &Ir, root: Op) -> Result<()> {
    let (mut level, mut tables, mut outer) = (vec![root], Tables::default(), Vec::new());
    while !level.is_empty() {
        let pieces = parallel::map_pieces(ir, &level, |piece| {
            let mut verifier = Verifier {
                ir,
                checker: uses::Checker::new(ir, root),
                outer_tables: &tables,
                found: Found::default(),
                simple: Vec::new(),
            };
            piece
                .iter()
                .try_for_each(|&isolated| verifier.check_inside(isolated))
                .map(|()| verifier.found)
        });
        level.clear();
        for found in pieces {
            let found = found?;
            level.extend(found.isolated);
            tables.extend(found.tables);
            outer.extend(found.nesting);
        }
    }
    // An op's rules run after those of the ops in it.
    outer
        .into_iter()
        .rev()
        .try_for_each(|op| check_rules(ir, op))
}

type Tables = FxHashMap<Op, SymbolTable>;

/// What checking some isolated ops leaves for later.
#[derive(Default)]
struct Found {
    /// The isolated ops in them.
    isolated: Vec<Op>,
    tables: Tables,
    /// The ops with regions whose rules have yet to run, outermost first.
    nesting: Vec<Op>,
}

struct Verifier<'a> {
    ir: &'a Ir,
    checker: uses::Checker<'a>,
    outer_tables: &'a Tables,
    found: Found,
    /// The ops without regions whose rules have yet to run.
    simple: Vec<Op>,
}

#[inline]
fn check_rules(ir: &Ir, op: Op) -> Result<()> {
    ir.info(op)
        .schema
        .verify
        .map_or(Ok(()), |rules| rules(ir, op))
}

impl Verifier<'_> {
    /// Checks `isolated` and what is in it, except for the isolated ops there. If there are any, the
    /// rules of ops with regions wait for them.
    fn check_inside(&mut self, isolated: Op) -> Result<()> {
        let ir = self.ir;
        let (waiting, first) = (self.found.isolated.len(), self.found.nesting.len());
        self.check_shape(isolated)?;
        self.found.nesting.push(isolated);
        let mut next = ir.step(isolated, isolated);
        while let Some(op) = next {
            if ir.has(op, Traits::ISOLATED_FROM_ABOVE) {
                self.found.isolated.push(op);
                next = ir.step_over(op, isolated);
                continue;
            }
            self.check_shape(op)?;
            match ir.regions(op) {
                [] => self.simple.push(op),
                _ => self.found.nesting.push(op),
            }
            next = ir.step(op, isolated);
        }
        for &region in ir.regions(isolated).iter() {
            self.checker.check(region)?;
        }
        for op in self.simple.drain(..) {
            check_rules(ir, op)?;
        }
        let ready = if self.found.isolated.len() == waiting {
            first
        } else {
            self.found.nesting.len()
        };
        self.found
            .nesting
            .drain(ready..)
            .rev()
            .try_for_each(|op| check_rules(ir, op))
    }

    #[inline]
    fn check_shape(&mut self, op: Op) -> Result<()> {
        let ir = self.ir;
        shape::check(ir, op)?;
        if ir.has(op, Traits::SYMBOL_TABLE) {
            self.found.tables.insert(op, unique_symbols(ir, op)?);
        }
        if let Some(name) = ir.callee(op)
            && let Some(symbols) = ir.symbol_table_of(op).and_then(|table| {
                self.found
                    .tables
                    .get(&table)
                    .or(self.outer_tables.get(&table))
            })
            && !symbols
                .get(name)
                .is_some_and(|callee| ir.has(callee, Traits::FUNCTION))
        {
            return Err(ir.op_error(
                op,
                format_args!("calls `@{}`, which is not a function here", ir.text(name)),
            ));
        }
        Ok(())
    }
}

fn unique_symbols(ir: &Ir, table: Op) -> Result<SymbolTable> {
    let mut symbols = SymbolTable::default();
    for (name, op) in ir
        .children(table)
        .filter_map(|op| Some((ir.symbol_name(op)?, op)))
    {
        if let Some(earlier) = symbols.insert(name, op) {
            let note = Diagnostic::note("the first definition is here").at(ir.place(earlier));
            return Err(ir
                .error(
                    op,
                    format!("the symbol `@{}` is defined twice", ir.text(name)),
                )
                .with_note(note));
        }
    }
    Ok(symbols)
}
