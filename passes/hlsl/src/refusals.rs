//! Resources that Vulkan cannot have, but that are no error unless the shader uses them.
//!
//! A header may declare more than a shader needs, and only the optimizer knows what is left. So the
//! lowering marks such a variable with the reason, and a last pass looks for the marks.

use shale_ir::{Ir, Key, Name, Op, Result};
use shale_spirv::ops::Module;

use crate::emitter::GlobalVariable;

const REFUSAL: Key<Name> = Key::new("refusal");

/// Has `variable` be an error, for `reason` if there is one, unless it is dropped.
pub fn unless_dropped(ir: &mut Ir, variable: GlobalVariable, reason: Option<String>) {
    if let Some(reason) = reason {
        let reason = ir.name(&reason);
        REFUSAL.set(ir, variable.op, reason);
    }
}

/// Reports the first variable in `root` that is marked.
pub fn check(ir: &Ir, root: Op) -> Result<()> {
    let module = Module::find(ir, root)?;
    let refusal = |op| Some(ir.error(op, ir.text(REFUSAL.get(ir, op)?)));
    ir.children(module.op).find_map(refusal).map_or(Ok(()), Err)
}
