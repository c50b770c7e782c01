//! The verifier, which checks in three steps: each op against its definition, each use against the
//! place of its value, and then each op's own rules, which may rely on the first two.

mod shape;
mod uses;

use crate::{Diagnostic, Ir, Op, Result, SymbolTable, Traits};

/// Checks `root` and all that is in it, and returns the first fault.
pub fn verify(ir: &Ir, root: Op) -> Result<()> {
    let mut scopes = Vec::new();
    let (mut simple, mut nesting) = (Vec::new(), Vec::new());
    for op in ir.walk(root) {
        shape::check(ir, op)?;
        let has_regions = !ir.regions(op).is_empty();
        if has_regions
            && (op == root || ir.has(op, Traits::ISOLATED_FROM_ABOVE | Traits::SYMBOL_TABLE))
        {
            scopes.push(op);
        }
        if let Some(rules) = ir.info(op).schema.verify {
            if has_regions {
                nesting.push((op, rules))
            } else {
                simple.push((op, rules))
            }
        }
    }
    let mut checker = uses::Checker::new(ir, root);
    for op in scopes {
        if ir.has(op, Traits::SYMBOL_TABLE) {
            check_symbols(ir, op)?;
        }
        if op == root || ir.has(op, Traits::ISOLATED_FROM_ABOVE) {
            ir.regions(op)
                .iter()
                .try_for_each(|&region| checker.check(region))?;
        }
    }
    // An op's rules run after those of the ops in it.
    simple
        .into_iter()
        .chain(nesting.into_iter().rev())
        .try_for_each(|(op, rules)| rules(ir, op))
}

fn check_symbols(ir: &Ir, table: Op) -> Result<()> {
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
    let mut next = ir.step(table, table);
    while let Some(op) = next {
        if let Some(name) = ir.callee(op).filter(|&name| {
            !symbols
                .get(name)
                .is_some_and(|callee| ir.has(callee, Traits::FUNCTION))
        }) {
            return Err(ir.op_error(
                op,
                format_args!("calls `@{}`, which is not a function here", ir.text(name)),
            ));
        }
        next = if ir.has(op, Traits::SYMBOL_TABLE) {
            ir.step_over(op, table)
        } else {
            ir.step(op, table)
        };
    }
    Ok(())
}
