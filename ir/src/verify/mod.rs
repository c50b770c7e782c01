//! The verifier, which checks in three steps: each op against its definition, each use against the
//! place of its value, and then each op's own rules, which may rely on the first two.
//!
//! It takes all three steps on one isolated op, such as a function, before it goes on to the next,
//! so that the op is still in the cache.

mod shape;
mod uses;

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::{Diagnostic, Ir, Op, Result, SymbolTable, Traits};

/// Checks `root` and all that is in it, and returns the first fault.
pub fn verify(ir: &Ir, root: Op) -> Result<()> {
    let mut verifier = Verifier {
        ir,
        checker: uses::Checker::new(ir, root),
        tables: FxHashMap::default(),
        pending: VecDeque::from([root]),
        simple: Vec::new(),
        nesting: Vec::new(),
    };

    // An op's rules run after those of the ops in it.
    let mut outer = Vec::new();
    while let Some(isolated) = verifier.pending.pop_front() {
        let waiting = verifier.pending.len();
        verifier.check_inside(isolated)?;
        let nesting = verifier.nesting.drain(..);
        if verifier.pending.len() > waiting {
            outer.extend(nesting);
        } else {
            nesting.rev().try_for_each(|op| check_rules(ir, op))?;
        }
    }
    outer
        .into_iter()
        .rev()
        .try_for_each(|op| check_rules(ir, op))
}

struct Verifier<'a> {
    ir: &'a Ir,
    checker: uses::Checker<'a>,
    tables: FxHashMap<Op, SymbolTable>,
    /// The isolated ops that have been met and not yet checked.
    pending: VecDeque<Op>,
    /// The ops without regions whose rules have yet to run.
    simple: Vec<Op>,
    /// The same for ops with regions, outermost first.
    nesting: Vec<Op>,
}

#[inline]
fn check_rules(ir: &Ir, op: Op) -> Result<()> {
    ir.info(op)
        .schema
        .verify
        .map_or(Ok(()), |rules| rules(ir, op))
}

impl Verifier<'_> {
    /// Checks `isolated` and what is in it, except for the isolated ops there and the rules of ops
    /// with regions.
    fn check_inside(&mut self, isolated: Op) -> Result<()> {
        let ir = self.ir;
        self.check_shape(isolated)?;
        self.nesting.push(isolated);
        let mut next = ir.step(isolated, isolated);
        while let Some(op) = next {
            if ir.has(op, Traits::ISOLATED_FROM_ABOVE) {
                self.pending.push_back(op);
                next = ir.step_over(op, isolated);
                continue;
            }
            self.check_shape(op)?;
            match ir.regions(op) {
                [] => self.simple.push(op),
                _ => self.nesting.push(op),
            }
            next = ir.step(op, isolated);
        }
        ir.regions(isolated)
            .iter()
            .try_for_each(|&region| self.checker.check(region))?;
        self.simple.drain(..).try_for_each(|op| check_rules(ir, op))
    }

    #[inline]
    fn check_shape(&mut self, op: Op) -> Result<()> {
        let ir = self.ir;
        shape::check(ir, op)?;
        if ir.has(op, Traits::SYMBOL_TABLE) {
            self.tables.insert(op, unique_symbols(ir, op)?);
        }
        if let Some(name) = ir.callee(op)
            && let Some(symbols) = ir
                .symbol_table_of(op)
                .and_then(|table| self.tables.get(&table))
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
