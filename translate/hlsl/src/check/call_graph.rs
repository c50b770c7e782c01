//! The rules of who may call whom. A shader has no stack, so no function may lead back to itself.

use shale_translate_cfamily::{Outcome, Unit};

use crate::program::{FunctionId, Program};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    Never,
    Open,
    Done,
}

/// The functions that are compiled.
pub(super) struct Reached(Vec<Visit>);

impl Reached {
    pub fn has(&self, function: FunctionId) -> bool {
        self.0[function.0] != Visit::Never
    }
}

/// Checks all that an entry point, an exported function or an initializer reaches.
pub(super) fn check(unit: &mut Unit, program: &Program<'_>) -> Outcome<Reached> {
    let mut roots = Vec::new();
    for entry in &program.entry_points {
        roots.push(entry.signature.function);
        roots.extend(entry.patch_constants.as_ref().map(|it| it.function));
    }
    roots.extend(program.exports.iter().chain(&program.startup_calls));
    let reached = reach(unit, program, &roots)?;
    for entry in &program.entry_points {
        let Some(patch_constants) = &entry.patch_constants else {
            continue;
        };
        let (main, patch) = (entry.signature.function, patch_constants.function);
        if reach(unit, program, &[patch])?.has(main) || reach(unit, program, &[main])?.has(patch) {
            let message = "a hull shader and its patch constant function cannot call one another";
            return Err(unit.error(program[main].syntax.head.point(), message));
        }
    }
    Ok(reached)
}

fn reach(unit: &mut Unit, program: &Program<'_>, roots: &[FunctionId]) -> Outcome<Reached> {
    let mut visits = vec![Visit::Never; program.functions.len()];
    for &root in roots {
        visit(unit, program, root, &mut visits)?;
    }
    Ok(Reached(visits))
}

/// Visits all that `root` reaches, and reports the first recursion.
fn visit(
    unit: &mut Unit,
    program: &Program<'_>,
    root: FunctionId,
    visits: &mut [Visit],
) -> Outcome<()> {
    let callees = |id: FunctionId| {
        program[id]
            .definition
            .map_or(&[][..], |definition| definition.callees)
            .iter()
    };
    visits[root.0] = Visit::Open;
    let mut path = vec![(root, callees(root))];
    while let Some((caller, rest)) = path.last_mut() {
        match rest.next() {
            None => {
                visits[caller.0] = Visit::Done;
                path.pop();
            }
            Some(&(callee, point)) if visits[callee.0] == Visit::Open => {
                let name = &unit.symbols[program[callee].name];
                unit.error(
                    program[callee].syntax.head.point(),
                    format!("'{name}' is recursive, which a shader cannot be"),
                );
                return Err(unit.note(point, "it is called again here"));
            }
            Some(&(callee, _)) if visits[callee.0] == Visit::Never => {
                visits[callee.0] = Visit::Open;
                path.push((callee, callees(callee)));
            }
            Some(_) => {}
        }
    }
    Ok(())
}
