//! SPIR-V's limit on nested control flow (section 2.17). A front end holds each function to it, but
//! inlining and conditional expressions nest further.

use shale_ir::pass::{PassContext, PassInfo};
use shale_ir::{EntityMap, Op, Result, Traits};

pub static PASS: PassInfo = PassInfo {
    name: "spirv-check-nesting",
    doc: "Refuses a function whose selections and loops nest deeper than SPIR-V allows.",
    options: &[],
    run: check,
};

const DEEPEST: u16 = 1023;

fn check(context: &mut PassContext, root: Op) -> Result<()> {
    context.preserve_all();
    let ir = &*context.ir;
    if ir.op_count() <= DEEPEST.into() {
        return Ok(());
    }
    let mut depths = EntityMap::<Op, u16>::default();
    for op in ir.walk(root).filter(|&op| ir.has(op, Traits::INLINE)) {
        depths[op] = ir.parent(op).map_or(0, |parent| depths[parent]) + 1;
        if depths[op] > DEEPEST {
            let message =
                format!("control flow nests deeper here than SPIR-V's limit of {DEEPEST}");
            return Err(ir.error(op, message));
        }
    }
    Ok(())
}
