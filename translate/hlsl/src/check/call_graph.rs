//! A shader has no stack, so no function that an entry point reaches may lead back to itself.

use shale_translate_cfamily::Unit;

use crate::program::{FunctionId, Program};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    Never,
    Open,
    Done,
}

/// Reports the first recursion under each entry point and each exported function.
pub(super) fn check(unit: &mut Unit, program: &Program<'_>) {
    let signatures = program
        .entry_points
        .iter()
        .flat_map(|entry| [Some(&entry.signature), entry.patch_constants.as_ref()]);
    let roots = signatures
        .flatten()
        .map(|signature| signature.function)
        .chain(program.exports.iter().copied());
    let callees = |id: FunctionId| {
        program[id]
            .definition
            .map_or(&[][..], |definition| definition.callees)
            .iter()
    };
    let mut visits = vec![Visit::Never; program.functions.len()];
    for root in roots {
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
                    unit.note(point, "it is called again here");
                    return;
                }
                Some(&(callee, _)) if visits[callee.0] == Visit::Never => {
                    visits[callee.0] = Visit::Open;
                    path.push((callee, callees(callee)));
                }
                Some(_) => {}
            }
        }
    }
}
